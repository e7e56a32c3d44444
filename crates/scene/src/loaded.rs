//! A scene that has been read and split, and is ready for the audit stage.

use crate::{files, setup::Setup};
use glam::Vec3;
use rayon::prelude::*;
use std::path::PathBuf;
use strew_audit::{
    AssetShape, examine,
    found::{Demands, Fault, FoundScene, SceneProp},
};
use strew_geometry::HeightField;
use strew_import::{Dressing, FoundProp, SceneFiles, read_dressing_of};
use strew_model::{Diagnostic, Pose, Prop, Source, settings::Heightmap};

/// The contents of a setup's files.
pub(super) struct Sources {
    pub models: Vec<Source>,
    heightmaps: Vec<(Heightmap, HeightField)>,
}

pub(super) struct Loaded<'a> {
    pub setup: &'a Setup,
    pub dressing: Dressing,
    shapes: Vec<AssetShape>,
}

impl Sources {
    pub fn read(setup: &Setup) -> Result<Self, Diagnostic> {
        let heights = |(folder, settings): &(PathBuf, Heightmap)| {
            Ok((settings.clone(), files::read_heightmap(folder, settings)?))
        };
        Ok(Self {
            models: setup.models.iter().map(|(path, _)| files::read_level(path)).collect::<Result<_, _>>()?,
            heightmaps: setup.heightmaps.iter().map(heights).collect::<Result<_, Diagnostic>>()?,
        })
    }
}

impl<'a> Loaded<'a> {
    /// `first` stands in for the first of the models.
    pub fn new(setup: &'a Setup, sources: &Sources, first: &Source) -> Result<Self, Diagnostic> {
        let models = [first].into_iter().chain(&sources.models[1..]).zip(setup.models.iter().map(|(_, file)| file));
        let files = SceneFiles { models: models.collect(), heightmaps: &sources.heightmaps };
        let dressing = read_dressing_of(&files, &setup.choice, setup.level_nodes.as_deref())?;
        let shapes = (0..dressing.shape_count()).into_par_iter().map(|shape| examine(&dressing.mesh(shape))).collect();
        Ok(Self { setup, dressing, shapes })
    }

    /// Measures every prop. They keep the order of the dressing's.
    pub fn measure(&self) -> FoundScene<'_> {
        let prop = |(found, id): (&FoundProp, u64)| scene_prop(found, id, self.setup.vouches_for(&found.name));
        let props = self.dressing.props.iter().zip(0..).map(prop).collect();
        let Setup { choice, headroom, checks, level_nodes, .. } = self.setup;
        FoundScene::new(
            &self.dressing.level,
            &self.shapes,
            props,
            Demands { on: &choice.on, headroom: *headroom, checks, are_props_named: level_nodes.is_none() },
        )
    }

    pub fn kind_of(&self, prop: usize) -> &str {
        &self.dressing.kinds[self.dressing.props[prop].kind]
    }

    pub fn warnings(&self, scene: &FoundScene, misreading: Option<Diagnostic>) -> Vec<Diagnostic> {
        let mut doubts =
            Vec::from_iter([self.dressing.kit.clone(), self.odd_unit(scene), misreading].into_iter().flatten());
        doubts.dedup();
        self.setup.warnings.iter().chain(&self.dressing.warnings).cloned().chain(doubts).collect()
    }
}

/// Every fault, worst first.
pub(super) fn sorted_faults(scene: &FoundScene) -> Vec<Fault> {
    let mut faults = scene.faults();
    faults.sort_by(|a, b| a.finding.order(&b.finding).then(a.prop.cmp(&b.prop)));
    faults
}

fn scene_prop(found: &FoundProp, id: u64, is_vouched_for: bool) -> SceneProp {
    let prop = Prop {
        id,
        spot: found.frame.translation,
        offset: Vec3::ZERO,
        rotation: found.rotation.as_quat(),
        scale: found.scale as f32,
        stretch: 1.0,
        asset: 0,
        // The audit measures the pose for itself.
        pose: Pose::Resting,
        group: None,
    };
    let FoundProp { kind, rest, is_natural, is_unnamed, is_from_a_build, is_knocked_over, is_skinned, shape, .. } =
        *found;
    SceneProp {
        name: found.name.clone(),
        kind,
        stem: found.stem,
        rest,
        is_natural,
        is_unnamed,
        is_vouched_for,
        is_from_a_build,
        is_knocked_over,
        stated: found.stated,
        is_up_sure: found.is_up_sure,
        is_skinned,
        is_moving: found.is_moving,
        may_be_part_of: found.may_be_part_of,
        shape,
        prop,
    }
}
