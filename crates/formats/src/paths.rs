//! Paths as files spell them, taken as text on every platform.

/// In lower case, and empty when there is none.
pub(crate) fn extension(name: &str) -> String {
    name.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).unwrap_or_default()
}

/// A path with forward slashes and no empty steps, or `Err` with it if it is absolute or an address.
pub(crate) fn relative_path(text: &str) -> Result<String, String> {
    let path = text.replace('\\', "/");
    let steps: Vec<&str> = path.split('/').filter(|step| !matches!(*step, "" | ".")).collect();
    let is_absolute = path.starts_with('/') || steps.first().is_some_and(|first| first.contains(':'));
    if is_absolute { Err(path) } else { Ok(steps.join("/")) }
}

/// Where a `relative` path leads from the file at `holder`. Each `..` takes away the step before it, so that a file
/// has the same path from every holder.
pub(crate) fn beside(holder: &str, relative: &str) -> String {
    let mut steps: Vec<&str> = holder.split('/').collect();
    steps.pop();
    for step in relative.split('/') {
        if step == ".." && steps.last().is_some_and(|last| *last != "..") {
            steps.pop();
        } else {
            steps.push(step);
        }
    }
    steps.join("/")
}
