//! Finds the word that a name begins with, once any prefix of the whole scene is set aside.

use super::words;
use std::collections::{BTreeMap, BTreeSet};

/// A word that begins most of a scene's different names, and at least this many, is a prefix such as a pack's name.
const FEWEST_PREFIXED: usize = 8;

/// A number for each name. It is the same for `Env_Lamp` and `Env_Lamp_arm`, and another for `Env_Table`.
pub(super) fn stems(names: &[&str]) -> Vec<usize> {
    let all = Vec::from_iter(names.iter().map(|name| words::particular(name)));
    let distinct = BTreeSet::from_iter(all.iter().map(|words| &words[..]).filter(|words| !words.is_empty()));
    let mut begun = BTreeMap::<&[String], usize>::new();
    for words in &distinct {
        (1..words.len()).for_each(|length| *begun.entry(&words[..length]).or_default() += 1);
    }
    let is_prefix = |words: &[String]| {
        begun.get(words).is_some_and(|&count| count >= FEWEST_PREFIXED && 2 * count > distinct.len())
    };
    let mut numbers = BTreeMap::new();
    let stem = |words: &'_ Vec<String>| {
        let prefix = (1..words.len()).take_while(|&length| is_prefix(&words[..length])).count();
        let next = numbers.len();
        *numbers.entry(words.get(prefix).cloned()).or_insert(next)
    };
    all.iter().map(stem).collect()
}
