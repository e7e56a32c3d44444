//! What the English words in an asset's name say of its size and its stance.

use strew_model::{asset_as_file, last_step, name_words, settings::Range};

/// Held in the hand.
const SMALL: &str = "can bottle cup mug glass jar plate bowl fork knife spoon apple pear banana fruit book coin key \
    candle cigarette litter cone leaf acorn twig";
/// Carried by one or two.
const MIDDLING: &str = "chair stool table desk bench sofa bed shelf cabinet crate barrel bucket basket bin box sack \
    bag pot tyre tire pallet plank board flower grass tuft fern weed seed sapling";
/// Taller than wide as they stand.
const TALL: &str = "tree pine oak palm birch fir spruce cactus post lamppost lightpost signpost pole";
const LARGE: &str = "rock stone boulder cliff mountain hill island cloud house home building barn shed hall church \
    temple castle tower ruin mill windmill bridge wall road track pier crane ship boat plane train wagon bus truck \
    container statue arch pillar column";
/// Parts of trees, which are modelled lying as often as not.
const LYING: &str = "log fallen felled trunk branch root stump";

/// In metres: the longest sides that each kind may have. They are wide, since packs are often stylised or miniature.
const SIZES: [(&str, Range); 5] = [
    (SMALL, [0.003, 3.0]),
    (MIDDLING, [0.01, 8.0]),
    (TALL, [0.05, 120.0]),
    (LYING, [0.01, 60.0]),
    (LARGE, [0.003, 300.0]),
];

fn words(path: &str) -> Vec<String> {
    let file = asset_as_file(path);
    name_words(last_step(&file).rsplit_once('.').map_or(&file, |(stem, _)| stem))
}

fn is_among(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|entry| matches!(word.strip_prefix(entry), Some("" | "s" | "es")))
}

/// The sizes that any of its words allows, so that an `apple_tree` may be as large as a tree.
pub(crate) fn likely_sizes(path: &str) -> Option<Range> {
    let words = words(path);
    let named = SIZES.into_iter().filter(|(list, _)| words.iter().any(|word| is_among(word, list)));
    named.map(|(_, sizes)| sizes).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

/// Whether it is one tall thing, or nothing if its name does not tell.
pub(crate) fn is_tall(path: &str) -> Option<bool> {
    let words = words(path);
    // The last word says what a thing is, as in `pine_cone`. Several `trees` may stand in a row.
    let last = words.iter().rfind(|word| SIZES.iter().any(|(list, _)| is_among(word, list)))?;
    Some(TALL.split_whitespace().any(|tall| tall == last) && !words.iter().any(|word| is_among(word, LYING)))
}
