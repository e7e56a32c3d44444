//! Splits a scene that someone has dressed into its level and its props.

mod assignment;
mod colliders;
mod decisions;
mod files;
mod grouping;
mod guess;
mod instances;
mod kinds;
mod messages;
mod moves;
mod objects;
mod shapes;
mod stems;
mod translations;
mod tree;
mod upright;
mod words;

pub use decisions::{Decision, NodeRole};
pub use files::SceneFiles;

use crate::assemble;
use assignment::{Assignment, TransformSlot};
use files::Joined;
use glam::{DAffine3, DQuat};
use shapes::{ShapedProps, Shapes};
use strew_formats::{StatedTransforms, inside};
use strew_model::{
    Diagnostic, Mesh, Pick, Source, StatedRest, Terrain,
    settings::{LevelFile, Rest},
};
use tree::Tree;

/// Which of a scene's nodes are what.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    /// Globs on node names. Where several match a name, the longest decides.
    pub props: Vec<(Rest, String)>,
    pub on: Vec<Pick>,
    pub ignore: Vec<Pick>,
}

/// A shape under a uniform scale, then a rotation, then a move.
#[derive(Clone, Debug)]
pub struct FoundProp {
    /// The node's name, and for an instance its number: `Rocks[17]`.
    pub name: String,
    pub rest: Rest,
    /// Indexes the dressing's `kinds`.
    pub kind: usize,
    /// The same for props whose names begin with one word, but for a prefix such as `SM_`.
    pub stem: usize,
    /// Whether it is named as a rock, a plant or a soft thing such as a cushion.
    pub is_natural: bool,
    /// Whether it has only an editor's default name.
    pub is_unnamed: bool,
    /// Whether strew placed it.
    pub is_from_a_build: bool,
    /// How that build said that it rests, unless a glob says otherwise.
    pub stated: Option<StatedRest>,
    /// Whether it alone of its kind stands on another side.
    pub is_knocked_over: bool,
    /// Whether a skeleton poses it.
    pub is_skinned: bool,
    /// Whether an animation moves it, so that the file gives only one of its places.
    pub is_moving: bool,
    /// The prop that it is a child of and hovers over, as a hat may over its head.
    pub may_be_part_of: Option<usize>,
    /// Whether the shape's +Y is surely the way up that its author meant.
    pub is_up_sure: bool,
    pub shape: usize,
    /// The node's own transform in the world, which may stretch or mirror. The shape shares its pivot.
    pub frame: DAffine3,
    pub rotation: DQuat,
    pub scale: f64,
    slots: Vec<TransformSlot>,
}

/// A scene, split into its level and its props.
pub struct Dressing {
    /// Everything that is neither a prop nor ignored.
    pub level: Terrain,
    pub props: Vec<FoundProp>,
    /// What each kind of prop is called. Props that have only an editor's default name are kinds of their own.
    pub kinds: Vec<String>,
    /// What the nodes were taken for, if that was worked out.
    pub decisions: Vec<Decision>,
    pub warnings: Vec<Diagnostic>,
    /// Says that many objects were taken for level only because they are all in one place. It is not in `warnings`.
    pub kit: Option<Diagnostic>,
    shapes: Shapes,
    tree: Tree,
    /// Empty for a format that strew cannot rewrite.
    stated: StatedTransforms,
}

impl Dressing {
    /// Props that look alike share one shape.
    pub fn shape_count(&self) -> usize {
        self.shapes.count()
    }

    /// A shape as one welded mesh, with its modelled up along +Y.
    pub fn mesh(&self, shape: usize) -> Mesh {
        self.shapes.mesh(shape)
    }
}

/// Reads a scene, an earlier build's props included, and splits it. It needs only `Companions::Geometry`.
pub fn read_dressing(source: &Source, choice: &Choice) -> Result<Dressing, Diagnostic> {
    read_dressing_of(&SceneFiles { models: vec![(source, &LevelFile::default())], heightmaps: &[] }, choice, None)
}

/// The same for a scene of several files.
///
/// With `level`, every node's role is worked out, and the globs only correct that: `level` has those of the nodes that
/// are no props. Without, the props are just those that `choice` names.
pub fn read_dressing_of(files: &SceneFiles, choice: &Choice, level: Option<&[String]>) -> Result<Dressing, Diagnostic> {
    let here = |diagnostic| inside(files.models.first().map_or("", |(source, _)| &source.name), diagnostic);
    let mut dressing = split(files.join()?, files, choice, level).map_err(here)?;
    dressing.warnings = dressing.warnings.into_iter().map(here).collect();
    dressing.kit = dressing.kit.map(here);
    Ok(dressing)
}

fn split(
    joined: Joined,
    files: &SceneFiles,
    choice: &Choice,
    level: Option<&[String]>,
) -> Result<Dressing, Diagnostic> {
    let mut tree = Tree::of(&joined, choice, level);
    let Joined { mut scene, stated, turned, colliders, .. } = joined;
    let (Assignment { props: assigned, mut is_level }, others, mut warnings, kit) = match level {
        Some(level) => {
            let (assignment, others, kit) = guess::assign(&tree, &scene, files.heightmap_bounds());
            let kit = messages::kit_in_one_place(&tree, &kit);
            messages::check_guess(&tree, &assignment, kit.as_ref())?;
            (assignment, Some(others), messages::idle_corrections(&tree, choice, level), kit)
        }
        None => {
            messages::check_props(&tree, choice)?;
            (Assignment::of(&tree, &scene), None, Vec::new(), None)
        }
    };
    let ShapedProps { shapes, mut props, kinds, sizeless } = Shapes::of(&scene, &tree, assigned);
    props.iter().flat_map(|prop| &prop.slots).for_each(|slot| tree.nodes[slot.node].places_prop = true);
    warnings.extend(messages::sizeless_props(&sizeless));
    let decisions = others.map(|others| decisions::of(&tree, &props, &others)).unwrap_or_default();
    colliders::tie_to_props(&mut tree, &scene, &mut props);

    is_level.reverse();
    scene.nodes.retain(|used| is_level.pop() == Some(true) && !used.lineage.iter().any(|it| colliders.contains(it)));
    let in_place = LevelFile::default();
    let models = Vec::from_iter([(&scene, &in_place)].into_iter().chain(turned.iter().map(|(scene, at)| (scene, at))));
    let assembled = assemble(&models, &files.unturned_heightmaps(), &choice.ignore);
    warnings
        .extend(assembled.idle_ignores.iter().filter_map(|&idle| messages::idle_ignore(&tree, &choice.ignore[idle])));
    messages::check_ground(&assembled.terrain.surfaces, &choice.on, level.is_some())?;
    Ok(Dressing { level: assembled.terrain, props, kinds, decisions, warnings, kit, shapes, tree, stated })
}
