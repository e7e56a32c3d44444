//! What the words in a node's name say of it.

use super::{
    objects::{ROOMY, STOREY},
    translations::in_english,
    tree::Tree,
};
use strew_model::{name_words, settings::Rest, split_prop_name};

/// What editors call a new object, and words that only say that it is one.
const DEFAULT: &str = "cube plane sphere icosphere uvsphere cylinder cone circle torus box quad capsule tube object mesh \
    node group empty unnamed poly surface shape geo geometry model primitive instance static sm prop copy clone lod \
    bezier curve nurbs path text vert line default material mat csg rigid body cuboid beveled platonic";
/// These tell one piece of a kit from the next, and not what it is.
const VARIANT: &str = "small medium large big tall short long wide narrow half corner end straight left right front back \
    inner outer upper lower center centre middle edge";
const HELPER: &str = "sky skybox skydome skysphere cloud hlod impostor proxy collider collision hitbox trigger nav navmesh occluder icon gizmo \
    fog mist smoke steam flame spark ember particle vfx";
/// These begin the names of the boxes that mark out a part of a level for its scripts.
const REGION: &str = "area zone volume trigger";
/// These name the level only if the node is flat, unlike `Lamp_Floor`.
const FLOOR: &str = "floor ceiling road street footway sidewalk pavement verge water sea ocean lake river grass";
const STRUCTURE: &str =
    "ground terrain landscape hill island wall roof stair staircase chimney rafter dormer kerb curb";
/// These name the level wherever they come in the name, if the node is large enough to walk into.
const BUILDING: &str = "house building bld apartment shop cottage hut inn church castle ruin bridge platform dock pier";
const PLANT: &str = "tree pinetree palmtree pine oak palm birch fir spruce bush shrub hedge flower mushroom grass fern cactus stump crop \
    weed seaweed kelp reed cattail wheat corn vine foliage vegetation";
const HUNG: &str = "mirror poster curtain chandelier sconce banner bulb lightbulb hood logo";
const FLYING: &str = "butterfly butterflies dragonfly dragonflies firefly fireflies bee moth seagull balloon";
/// These hover where a player can collect them.
const PICKUP: &str = "pickup powerup collectible collectable heart";
/// So do these, if they stand on edge.
const TOKEN: &str = "coin star";
/// The game puts these where they belong when it starts.
const PLAYER: &str = "player hand spawn spawnpoint";
const WEB: &str = "web cobweb spiderweb";
/// These are let into a wall or hang from a ceiling, if the name begins with one.
const FIXTURE: &str = "door doorway window fireplace ceiling hanging pendant";
/// These give, so they may lie deep in what bears them.
const SOFT: &str = "pillow cushion blanket duvet towel corpse skeleton";
const POST: &str = "post lamppost lightpost signpost pole";
/// Logs lie among rocks, and as deep in them.
const ROCK: &str = "rock rockface stone boulder pebble cliff crag rubble scree gravel mountain log";
/// These lie as the tide left them, unless they are toys.
const VESSEL: &str = "boat ship wreck canoe";
const LITTER: &str = "litter debris branch twig leaf leaves bone";
/// These are litter on the ground, and the crown of a tree if they are taller than a storey.
const FOLIAGE: &str = "branches leaf leaves";
/// A stone wall is no stone, nor is a tree house a tree.
const MADE: &str = "pot vase box bench table chair wall house fence bridge bed";
/// A kit names its pieces of ground for what is on them, as in `block-grass-large`.
const TILE: &str = "block tile platform hex";
/// In metres. A `post_lantern` is taller, and a `PostIt` is not.
const LOWEST_POST: f64 = 1.5;
/// A disc on its edge has over this share of its width in height, however few its sides.
const ON_EDGE: f64 = 0.85;

fn is_among(word: &str, words: &str) -> bool {
    words.split_whitespace().any(|known| word == known || word.strip_suffix('s') == Some(known))
}

/// The words of a name that tell something. A build's prop goes by its layer.
pub(super) fn telling(name: &str) -> Vec<String> {
    let words = name_words(split_prop_name(name).map_or(name, |(layer, _)| layer));
    let mut words = Vec::from_iter(words.into_iter().map(in_english));
    words.retain(|word| word.chars().count() > 1 || !word.is_ascii());
    if words.iter().all(|word| is_among(word, DEFAULT)) { Vec::new() } else { words }
}

/// The same without the words that any object may have, such as the `SM` of `SM_Chair`.
pub(super) fn particular(name: &str) -> Vec<String> {
    telling(name).into_iter().filter(|word| !is_among(word, DEFAULT)).collect()
}

fn has(name: &str, words: &str) -> bool {
    telling(name).iter().any(|word| is_among(word, words))
}

/// The last word says what a thing is, as in `WallClock` and `StoneWall`.
fn ends_in(name: &str, words: &str) -> bool {
    let says_what = |word: &&String| !is_among(word, DEFAULT) && !is_among(word, VARIANT);
    telling(name).iter().rfind(says_what).is_some_and(|word| is_among(word, words))
}

fn begins_with(name: &str, words: &str) -> bool {
    particular(name).first().is_some_and(|word| is_among(word, words))
}

fn is_made(name: &str) -> bool {
    ends_in(name, MADE) || has(name, TILE)
}

/// Whether it is in the file for the engine's sake, or is too far off to touch.
pub(super) fn is_helper(name: &str) -> bool {
    ends_in(name, HELPER) || (has(name, "sky") && ends_in(name, "dome"))
}

/// Whether it is a thing that has a collider, as `Table_Collision` is if it holds a mesh that is named `table_long`.
pub(super) fn holds_its_model(name: &str, mesh_name: &str) -> bool {
    ends_in(name, "collision collider")
        && particular(mesh_name).iter().any(|word| particular(name).contains(word))
        && !is_helper(mesh_name)
}

pub(super) fn is_region(name: &str) -> bool {
    begins_with(name, REGION)
}

pub(super) fn is_level(name: &str, is_flat: bool, is_roomy: bool) -> bool {
    let is_tile_of =
        |tile: &str, ground: &str| is_among(tile, TILE) && [FLOOR, STRUCTURE].iter().any(|it| is_among(ground, it));
    let is_ground_tile = telling(name).array_windows().any(|[a, b]| is_tile_of(a, b) || is_tile_of(b, a));
    ends_in(name, STRUCTURE) || is_ground_tile || (is_flat && ends_in(name, FLOOR)) || (is_roomy && has(name, BUILDING))
}

/// Whether it is a piece of a kit, by its size and a word of its name: `wall_doorway` is, and `WallClock` is not.
pub(super) fn is_kit_piece(name: &str, is_slab: bool, is_storey_high: bool) -> bool {
    (is_storey_high && has(name, "wall")) || (is_slab && begins_with(name, "floor ceiling roof road"))
}

/// Whether it is named for a material, as in `Concrete-material`.
pub(super) fn is_material(name: &str) -> bool {
    name_words(name).last().is_some_and(|word| word == "material")
}

pub(super) fn is_wall(name: &str) -> bool {
    ends_in(name, "wall")
}

/// The node's own name, or if that tells nothing, its parent's.
fn telling_name(tree: &Tree, node: usize) -> &str {
    let node = &tree.nodes[node];
    node.parent.filter(|_| telling(&node.name).is_empty()).map_or(&node.name, |parent| &tree.nodes[parent].name)
}

fn is_crown(tree: &Tree, node: usize) -> bool {
    ends_in(telling_name(tree, node), FOLIAGE) && tree.nodes[node].bounds.size().y > STOREY
}

fn is_vessel(tree: &Tree, node: usize) -> bool {
    let name = telling_name(tree, node);
    (begins_with(name, VESSEL) || ends_in(name, VESSEL)) && tree.nodes[node].bounds.size().max_element() > ROOMY
}

/// A `chairCushion` that is taller than it is wide is the whole chair.
fn is_soft(tree: &Tree, node: usize) -> bool {
    let (name, size) = (telling_name(tree, node), tree.nodes[node].bounds.size());
    ends_in(name, SOFT) && !(has(name, "chair stool bench") && size.y > size.x.max(size.z))
}

pub(super) fn is_natural(tree: &Tree, node: usize) -> bool {
    let name = telling_name(tree, node);
    ((has(name, PLANT) || has(name, ROCK) || is_crown(tree, node)) && !is_made(name))
        || is_soft(tree, node)
        || is_vessel(tree, node)
}

pub(super) fn rest(tree: &Tree, node: usize) -> Option<Rest> {
    let name = telling_name(tree, node);
    let size = tree.nodes[node].bounds.size();
    let (is_tall, is_on_edge) = (size.y > LOWEST_POST, size.y > ON_EDGE * size.x.max(size.z));
    match () {
        () if is_made(name) => None,
        () if [HUNG, FLYING, PICKUP, PLAYER].iter().any(|words| ends_in(name, words))
            || has(name, WEB)
            || begins_with(name, FIXTURE) =>
        {
            Some(Rest::Attached)
        }
        () if is_on_edge && begins_with(name, TOKEN) && !has(name, "stack pile") => Some(Rest::Attached),
        () if is_crown(tree, node) => Some(Rest::Attached),
        () if has(name, ROCK) || has(name, LITTER) || is_vessel(tree, node) => Some(Rest::Fallen),
        () if has(name, PLANT) || ends_in(name, POST) || (is_tall && begins_with(name, POST)) => Some(Rest::Planted),
        () => None,
    }
}
