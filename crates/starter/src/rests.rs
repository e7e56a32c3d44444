//! Guesses how a prop rests, from the English words in its path and from its shape.

use strew_features::name_words;
use strew_model::{Measure, settings::Rest};

/// A file's name and the two folders above it may say what it is. Higher ones name the pack.
const NAMING_STEPS: usize = 3;
/// A prop that is named for nothing is taken to stand if it is this many metres tall, and this many times its width.
const LEAST_STANDING: [f64; 2] = [1.2, 1.3];
/// Nor is one likely to have been dropped if it is this many metres long, as a desk or a truck is.
const LONGEST_DROPPED: f64 = 0.75;

#[derive(Clone, Copy, PartialEq)]
enum Named {
    Standing,
    Lying,
    /// A piece of ground, which is often named for its grass too.
    Tile,
    Cover,
    Growing,
    /// It lies as it fell, unless it is modelled tall.
    Stone,
}

/// The first that fits a name counts, so that a `flower_pot` stands and a `pine_log` lies.
const WORDS: [(Named, &str); 7] = [
    (
        Named::Standing,
        "crate barrel table desk chair bench tent house building fence cart plate bowl pot planter statue grave \
         gravestone cross crypt coffin altar urn wall gate pillar column lantern stool sofa bed shelf shelving cabinet \
         car truck vehicle bin railing bridge campfire stack cliff hill mountain barrier",
    ),
    (Named::Lying, "log branch twig debris litter ladder rake broom shovel"),
    (Named::Tile, "tile hex road path platform driveway"),
    (Named::Cover, "grass tuft clover weed"),
    (
        Named::Growing,
        "tree pine oak palm birch fir cactus post lamppost lightpost signpost pole bush shrub plant flower mushroom \
         fern stump crop lamp sign flag trunk stalagmite reed",
    ),
    (Named::Stone, "rock stone boulder pebble rubble"),
    // This is last because it is also a shade.
    (Named::Growing, "light streetlight"),
];

fn named(name: &str) -> Option<Named> {
    let own = name_words(name);
    let has = |word: &str| own.iter().any(|own| matches!(own.strip_prefix(word), Some("" | "s" | "es")));
    let found = WORDS.into_iter().find(|(_, words)| words.split_whitespace().any(has))?.0;
    Some(if found == Named::Cover && has("ground") { Named::Tile } else { found })
}

/// Also says whether it is ground cover.
pub(super) fn rest_of(path: &str, measure: &Measure) -> (Rest, bool) {
    // A pack may name the kind in a folder, as in trees/maple/large.glb. One called `grass` holds more than tufts.
    let mut names = path.rsplit('/').take(NAMING_STEPS).map(named);
    let named = names.next().flatten().or_else(|| names.flatten().find(|&kind| kind != Named::Cover));
    let (size, can_lie, can_be_set_down) = (measure.size(), !measure.resting.is_empty(), measure.base.is_some());
    let is_upright = size.y >= LEAST_STANDING[0] && size.y >= LEAST_STANDING[1] * size.x.max(size.z);
    let stands = match named {
        Some(Named::Cover) => return (Rest::Planted, true),
        Some(Named::Growing) => return (Rest::Planted, false),
        Some(Named::Standing | Named::Tile) => true,
        Some(Named::Lying) => false,
        Some(Named::Stone) => is_upright,
        None => is_upright || (can_be_set_down && size.max_element() >= LONGEST_DROPPED),
    };
    match () {
        () if can_lie && !stands => (Rest::Fallen, false),
        () if can_be_set_down => (Rest::Placed, false),
        // What stands but would topple, as a thin fence would, is set into the ground.
        () => (Rest::Planted, false),
    }
}
