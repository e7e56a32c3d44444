//! Breaks JSON into lines as text. Parsing it would lose the order of its fields and the spelling of its numbers.

/// Longer lines are broken, where they hold an object or an array.
const WIDTH: usize = 200;

/// The members of the outermost object or array in `json`, each with its trailing comma.
pub fn members(json: &str) -> Vec<&str> {
    let (mut members, mut start, mut depth) = (Vec::new(), 0, 0);
    let (mut is_in_string, mut is_escaped) = (false, false);
    for (at, byte) in json.bytes().enumerate() {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'"' => is_in_string = !is_in_string,
            _ if is_in_string => {}
            b'{' | b'[' if depth == 0 => (start, depth) = (at + 1, 1),
            b'{' | b'[' => depth += 1,
            b',' if depth == 1 => {
                members.push(&json[start..=at]);
                start = at + 1;
            }
            b'}' | b']' if depth == 1 => {
                members.push(&json[start..at]);
                break;
            }
            b'}' | b']' => depth -= 1,
            _ => {}
        }
    }
    members
}

/// `json` with line breaks and indents added, and nothing else changed.
pub fn lines(json: &str) -> Vec<String> {
    let members = members(json);
    if json.len() <= WIDTH || members.is_empty() {
        return vec![json.into()];
    }
    let (opening, closing) = json.rsplit_once(&members.concat()).unwrap();
    let inner = members.iter().flat_map(|member| lines(member)).map(|line| format!("  {line}"));
    [opening.into()].into_iter().chain(inner).chain([closing.into()]).collect()
}
