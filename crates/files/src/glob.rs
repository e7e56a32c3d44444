//! Finds model files by pattern, in any letter case, so that a project means the same on every system.

use std::{
    cell::OnceCell,
    collections::BTreeSet,
    path::{Component, Path, PathBuf},
};
use strew_model::{Glob, composed, folded, is_godot_file, is_model_file};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Match {
    /// Relative to the pipeline, spelt so that it opens the file.
    pub path: String,
    /// Where in `path` the pattern's first wildcard folder, or else the file's name, begins.
    pub open_from: usize,
}

/// The names in a folder, sorted.
pub fn names_in(folder: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    let spelt = |name: &String| composed_spelling(folder, name).filter(|other| names.binary_search(other).is_err());
    names.iter().map(|name| spelt(name).unwrap_or_else(|| name.clone())).collect()
}

fn spelt_as_on_disk(folder: &Path, name: &str) -> Option<String> {
    let (path, is_alike) = (folder.join(name), |other: &String| folded(other) == folded(name));
    if !path.exists() {
        return names_in(folder).into_iter().find(is_alike);
    }
    // A disk that ignores case finds any spelling, but an asset's name decides its spots and must not vary.
    let real = || path.canonicalize().ok()?.file_name()?.to_str().map(str::to_owned);
    // Linux never tells the disk's spelling, and asking it reads every folder of the path.
    let other = (!cfg!(target_os = "linux") && !path.is_symlink())
        .then(real)
        .flatten()
        .filter(|real| real != name && is_alike(real));
    Some(other.map_or_else(|| name.into(), |real| composed_spelling(folder, &real).unwrap_or(real)))
}

/// macOS opens a file by either form of its accents, so there outputs can spell it as other systems do.
fn composed_spelling(folder: &Path, name: &str) -> Option<String> {
    Some(composed(name)).filter(|other| other != name && folder.join(&**other).exists()).map(String::from)
}

/// The file or folder that `path` means in `folder`, whatever its letter case and the form of its accents.
pub fn in_any_case(folder: &Path, path: &str) -> Option<PathBuf> {
    Path::new(path).components().try_fold(folder.to_owned(), |folder, step| match step {
        Component::Normal(name) => Some(folder.join(spelt_as_on_disk(&folder, name.to_str()?)?)),
        _ => Some(folder.join(step)),
    })
}

struct Search<'a> {
    root: &'a Path,
    skipped: &'a [PathBuf],
    /// The real paths of those, once a wildcard has entered a folder.
    real_skipped: OnceCell<Vec<PathBuf>>,
    found: BTreeSet<Match>,
    visited: BTreeSet<PathBuf>,
    /// The real folders that `**` has entered, since links can form a loop.
    entered: BTreeSet<(PathBuf, usize)>,
}

impl Search<'_> {
    /// Depth-first, matching one of the pattern's `parts` at each level. `prefix` is empty or ends with a slash.
    fn walk(&mut self, prefix: &str, parts: &[&str], open_from: Option<usize>) {
        let Some((&part, rest)) = parts.split_first() else { return };
        let folder = self.root.join(prefix);
        let is_literal = part.is_empty() || !part.contains(['*', '?', '[']) || folder.join(part).exists();
        if is_literal && !rest.is_empty() {
            let name = spelt_as_on_disk(&folder, part).unwrap_or_else(|| part.into());
            return self.walk(&format!("{prefix}{name}/"), rest, open_from);
        }
        self.visited.insert(folder.clone());
        let Ok(real) = folder.canonicalize() else { return };
        let find_skipped = || self.skipped.iter().filter_map(|folder| folder.canonicalize().ok()).collect();
        let is_skipped = open_from.is_some() && self.real_skipped.get_or_init(find_skipped).contains(&real);
        if is_skipped || !self.entered.insert((real, parts.len())) {
            return;
        }
        let (glob, open_from) = (Glob::new(part), open_from.unwrap_or(prefix.len()));
        if part == "**" {
            self.walk(prefix, if rest.is_empty() { &["*"] } else { rest }, Some(open_from));
        }
        let candidates =
            if is_literal { spelt_as_on_disk(&folder, part).into_iter().collect() } else { names_in(&folder) };
        for name in candidates.iter().filter(|name| glob.matches(name) && (is_literal || !name.starts_with('.'))) {
            let path = format!("{prefix}{name}");
            if self.root.join(&path).is_dir() {
                self.walk(&format!("{path}/"), if part == "**" { parts } else { rest }, Some(open_from));
            } else if rest.is_empty() && (is_model_file(name) || is_literal || is_godot_file(part)) {
                self.found.insert(Match { path, open_from });
            }
        }
    }
}

/// The matches of `pattern` under `root`, and the folders whose content decides them.
pub fn expand_glob(root: &Path, pattern: &str, skipped: &[PathBuf]) -> (Vec<Match>, Vec<PathBuf>) {
    let (real_skipped, found, visited, entered) = Default::default();
    let mut search = Search { root, skipped, real_skipped, found, visited, entered };
    search.walk("", &pattern.split('/').collect::<Vec<_>>(), None);
    (search.found.into_iter().collect(), search.visited.into_iter().collect())
}
