//! Changes a glTF file value by value, since changed bytes seldom get past its lengths and its JSON.

use libfuzzer_sys::fuzzer_mutate;
use serde_json::{Value, json};
use strew_model::{Address, Stream};

const NUMBERS: [f64; 20] = [
    0.0,
    1.0,
    2.0,
    3.0,
    4.0,
    5.0,
    6.0,
    12.0,
    -1.0,
    0.5,
    1e-30,
    1e-200,
    1e11,
    1e38,
    1e300,
    255.0,
    4294967295.0,
    1.8e19,
    5121.0,
    5125.0,
];
const DICTIONARY: &str = include_str!("../dictionaries/gltf.dict");

/// libFuzzer's mutator: the new size of the file in `data`.
pub fn gltf(data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let random = &mut Address(seed.into()).stream();
    let changed = if random.below(8) == 0 { None } else { changed(&data[..size], random) };
    match changed.filter(|file| file.len() <= most) {
        Some(file) => {
            data[..file.len()].copy_from_slice(&file);
            file.len()
        }
        None => fuzzer_mutate(data, size, most),
    }
}

fn changed(file: &[u8], random: &mut Stream) -> Option<Vec<u8>> {
    let is_glb = file.starts_with(b"glTF");
    let (text, rest) = if is_glb {
        file.get(20..)?.split_at_checked(u32::from_le_bytes(*file[12..].first_chunk()?) as usize)?
    } else {
        (file, &[][..])
    };
    let (mut json, mut binary) = (serde_json::from_slice(text).ok()?, rest.get(8..).unwrap_or_default().to_vec());
    let length = binary.len();
    if length > 0 && random.below(4) == 0 {
        let mut copy = binary.clone();
        let size = fuzzer_mutate(&mut copy, length, length);
        binary[..size].copy_from_slice(&copy[..size]);
    } else {
        change(&mut json, random);
    }
    let mut text = json.to_string().into_bytes();
    if !is_glb {
        return Some(text);
    }
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |value: usize| (value as u32).to_le_bytes();
    let header = [*b"glTF", word(2), word(28 + text.len() + length), word(text.len()), *b"JSON"];
    Some([header.as_flattened(), &text, &word(length), b"BIN\0", &binary].concat())
}

fn change(root: &mut Value, random: &mut Stream) {
    let mut all = Vec::new();
    gather(root, "", "", &mut all);
    let [(_, place), (donor_key, donor)] = [(); 2].map(|()| all[random.below(all.len())].clone());
    let donor = root.pointer(&donor).cloned().unwrap_or_default();
    let Some(value) = root.pointer_mut(&place) else { return };
    let words: Vec<&str> = DICTIONARY.lines().map(|line| line.trim_matches('"')).collect();
    let (word, number) = (words[random.below(words.len())], NUMBERS[random.below(NUMBERS.len())]);
    match (value, random.below(6)) {
        (value, 0) => *value = [donor, json!([]), json!({}), Value::Null][random.below(4)].take(),
        (Value::Number(old), 1 | 2) => {
            let step = [-1.0, 1.0, -4.0, 4.0][random.below(4)];
            *old = old.as_f64().and_then(|old| serde_json::Number::from_f64(old + step)).unwrap_or(0.into());
        }
        (Value::Array(items), 1 | 2) if !items.is_empty() => drop(items.remove(random.below(items.len()))),
        (Value::Array(items), 3 | 4) if !items.is_empty() => items.push(items[random.below(items.len())].clone()),
        (Value::Array(items), _) => items.push(json!(number)),
        (Value::Object(members), 1 | 2) if !members.is_empty() => {
            let key = members.keys().nth(random.below(members.len())).cloned().unwrap_or_default();
            members.remove(&key);
        }
        (Value::Object(members), 3) => drop(members.insert(donor_key, donor)),
        (Value::Object(members), _) => {
            members.insert(word.into(), [json!(number), json!([number]), json!(true), donor][random.below(4)].take());
        }
        (Value::String(text), _) => *text = word.into(),
        (Value::Bool(flag), _) => *flag = !*flag,
        (value, _) => *value = json!(number),
    }
}

/// Lists the key and the JSON pointer of `value` and of all that is in it.
fn gather(value: &Value, key: &str, pointer: &str, all: &mut Vec<(String, String)>) {
    all.push((key.into(), pointer.into()));
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        gather(item, key, &format!("{pointer}/{index}"), all);
    }
    for (key, member) in value.as_object().into_iter().flatten() {
        gather(member, key, &format!("{pointer}/{key}"), all);
    }
}
