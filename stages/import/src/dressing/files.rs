//! Joins the files of a scene into one, in metres with Y up.

use crate::{heightmap_scene, placement, roles, turned_placement};
use glam::DAffine3;
use std::collections::BTreeSet;
use strew_formats::StatedTransforms;
use strew_geometry::{HeightField, Rect};
use strew_model::{
    Diagnostic, Node, Scene, Source,
    settings::{Heightmap, LevelFile},
};

/// Only the first model's props can be moved.
pub struct SceneFiles<'a> {
    pub models: Vec<(&'a Source, &'a LevelFile)>,
    pub heightmaps: &'a [(Heightmap, HeightField)],
}

#[derive(Default)]
pub(super) struct Joined {
    /// The first model's nodes keep their numbers, and those of the others follow.
    pub scene: Scene,
    pub stated: StatedTransforms,
    /// The nodes that hold only collision. They are read so that they can move with their props.
    pub colliders: BTreeSet<u32>,
    /// The heightmaps that have a `yaw`.
    pub turned: Vec<(Scene, LevelFile)>,
    /// For each model, the number of its first node, and the transform from its space to the world.
    models: Vec<(u32, DAffine3)>,
}

impl SceneFiles<'_> {
    pub(super) fn join(&self) -> Result<Joined, Diagnostic> {
        let (mut joined, mut first) = (Joined::default(), 0);
        for &(source, settings) in &self.models {
            let (scene, stated) = strew_formats::read_scene_with_props(source, |uses| {
                let (uses, colliders) = roles::visible_and_colliders(uses);
                joined.colliders.extend(colliders.into_iter().map(|number| number + first));
                Ok(uses)
            })?;
            let (placement, first_mesh) = (placement(settings), joined.scene.meshes.len() as u32);
            let numbers = scene.nodes.iter().flat_map(|node| &node.lineage).chain(stated.keys());
            let next = first + numbers.max().map_or(0, |last| last + 1);
            joined.scene.nodes.extend(scene.nodes.into_iter().map(|mut node| {
                node.lineage.iter_mut().for_each(|number| *number += first);
                Node { mesh: node.mesh + first_mesh, transform: placement * node.transform, ..node }
            }));
            joined.scene.meshes.extend(scene.meshes);
            joined.stated.extend(stated.into_iter().map(|(number, stated)| (number + first, stated)));
            joined.models.push((first, placement));
            first = next;
        }
        for (settings, heights) in self.heightmaps.iter().filter(|(settings, _)| settings.yaw != 0.0) {
            joined.turned.push((heightmap_scene(heights, settings)?, turned_placement(settings)));
        }
        Ok(joined)
    }

    pub(super) fn unturned_heightmaps(&self) -> Vec<(&str, &HeightField)> {
        let unturned = self.heightmaps.iter().filter(|(settings, _)| settings.yaw == 0.0);
        unturned.map(|(settings, heights)| (settings.name.as_str(), heights)).collect()
    }

    /// Around the heightmaps, before any `yaw`.
    pub(super) fn heightmap_bounds(&self) -> Rect {
        self.heightmaps.iter().fold(Rect::EMPTY, |all, (_, heights)| all.union(heights.bounds()))
    }
}

impl Joined {
    /// Which model a node is in, and the transform from that model's space to the world.
    pub fn file_of(&self, node: u32) -> (usize, DAffine3) {
        let file = self.models.partition_point(|&(first, _)| first <= node) - 1;
        (file, self.models[file].1)
    }
}
