//! Splits a scene that someone has dressed into its level and its props.

mod assignment;
mod grouping;
mod instances;
mod messages;
mod moves;
mod shapes;
mod tree;

use crate::{assemble, roles};
use assignment::{Assignment, TransformSlot};
use glam::{DAffine3, DQuat};
use shapes::{ShapedProps, Shapes};
use strew_formats::{StatedTransforms, inside};
use strew_model::{
    Diagnostic, Mesh, Pick, Scene, Source, Terrain,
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
    pub warnings: Vec<Diagnostic>,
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
    let here = |diagnostic| inside(&source.name, diagnostic);
    let (scene, stated) = strew_formats::read_scene_with_props(source, |uses| Ok(roles::only_visible(uses)))?;
    let mut dressing = split(scene, stated, choice).map_err(here)?;
    dressing.warnings = dressing.warnings.into_iter().map(here).collect();
    Ok(dressing)
}

fn split(mut scene: Scene, stated: StatedTransforms, choice: &Choice) -> Result<Dressing, Diagnostic> {
    let mut tree = Tree::of(&scene, &stated, choice);
    messages::check_props(&tree, choice)?;
    let Assignment { props: assigned, mut is_level } = Assignment::of(&tree, &scene);
    let ShapedProps { shapes, props, sizeless } = Shapes::of(&scene, &tree, assigned);
    props.iter().flat_map(|prop| &prop.slots).for_each(|slot| tree.nodes[slot.node].places_prop = true);
    let mut warnings: Vec<Diagnostic> = messages::sizeless_props(&sizeless).into_iter().collect();

    is_level.reverse();
    scene.nodes.retain(|_| is_level.pop() == Some(true));
    let assembled = assemble(&[(&scene, &LevelFile::default())], &[], &choice.ignore);
    warnings
        .extend(assembled.idle_ignores.iter().filter_map(|&idle| messages::idle_ignore(&tree, &choice.ignore[idle])));
    messages::check_ground(&assembled.terrain.surfaces, &choice.on)?;
    Ok(Dressing { level: assembled.terrain, props, warnings, shapes, tree, stated })
}
