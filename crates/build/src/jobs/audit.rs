//! The audit's jobs.

use crate::{
    failure::Result,
    job::{
        explanation::Wording::Key,
        kind::Output,
        settings::{ASSETS, NEARBY_PROPS, WINDOW},
    },
    jobs::merged::{FoundProps, MergedNeighbours},
};
use serde::{Deserialize, Serialize};
use std::{any::Any, slice::from_ref, sync::Arc};
use strew_audit::{AssetShape, Batch, Names, Roofed, Rules, Verdict};
use strew_geometry::{Rect, plan};
use strew_import::Assembled;
use strew_model::{Census, Finding, Mesh, Placed, ReadingCounts, Terrain, settings::Audit};
use strew_runner::{Artifact, Inputs};

jobs! {
    "audit.examine": Examine { mesh: Artifact<Mesh> } -> AssetShape,
    |inputs| strew_audit::examine(&*inputs.get(*mesh)?);

    "audit.specimens": Collect { assets: Vec<Artifact<AssetShape>> => ASSETS } -> Vec<AssetShape>, transient,
    |inputs| inputs.all(assets)?.into_iter().map(Arc::unwrap_or_clone).collect();

    /// The props of some tiles that are in `window`. A change outside it then reruns no check.
    "audit.nearby": Nearby { placed: Vec<Artifact<Placed>> => NEARBY_PROPS, window: Rect => WINDOW } -> Placed, transient,
    |inputs| {
        let tiles = inputs.all(placed)?;
        let props = tiles.iter().flat_map(|tile| &tile.props).filter(|prop| window.contains(plan(prop.spot)));
        Placed { props: props.copied().collect(), ..Placed::default() }
    };

    /// The box of each group's members on one tile.
    "audit.extents": Extents { placed: Artifact<Placed> => NEARBY_PROPS } -> Vec<(u64, Rect)>,
    |inputs| strew_audit::reach::extents_of_groups(&inputs.get(*placed)?.props);

    /// How far the groups of a layer spread.
    "audit.spread": Spread { extents: Vec<Artifact<Vec<(u64, Rect)>>> => NEARBY_PROPS } -> f64,
    |inputs| strew_audit::reach::of_groups(inputs.all(extents)?.iter().flat_map(|tile| tile.iter().copied()));

    "audit.enclosed": Enclosed {
        level: Artifact<Assembled>,
        roofed: Vec<Roofed> => NEARBY_PROPS,
        audit: Arc<Audit> => Key("audit"),
    } -> Vec<Finding>,
    |inputs| {
        let findings = strew_audit::enclosed(&inputs.get(*level)?.terrain, roofed, audit);
        findings.into_iter().map(|(_, finding)| finding).collect()
    };

    "audit.check": Check {
        ground: Artifact<Terrain>,
        props: Vec<Props> => NEARBY_PROPS,
        neighbours: Vec<Props> => NEARBY_PROPS,
        merged: Option<Merged> => NEARBY_PROPS,
        named: Vec<Named> => NEARBY_PROPS,
        audit: Arc<Audit> => Key("audit"),
        itemised: bool,
    } -> Audited,
    |inputs| {
        let (own, others, ground) = (load(inputs, props)?, load(inputs, neighbours)?, inputs.get(*ground)?);
        let mut claimed = Census::default();
        own.iter().flat_map(|group| &group.tiles).for_each(|tile| claimed.absorb(&tile.census));
        let loaded: Vec<_> = named.iter().map(|named| load(inputs, from_ref(&named.props))).collect::<Result<_>>()?;
        let named = named.iter().zip(&loaded).flat_map(|(Named { name, props }, loaded)| {
            batches(from_ref(props), loaded).into_iter().map(|batch| Batch { layer: name, ..batch })
        });
        let (subjects, mut neighbours) = (batches(props, &own), batches(neighbours, &others));
        let found = merged.as_ref().map(|merged| merged.near(inputs, &subjects, &neighbours, audit)).transpose()?;
        neighbours.extend(found.iter().flatten().map(FoundProps::batch));
        let mut verdict = strew_audit::audit_among(&ground, &subjects, &neighbours, &Vec::from_iter(named), audit);
        let reading_counts = ReadingCounts::of(&verdict.readings);
        if !itemised {
            verdict.readings = Vec::new();
        }
        Audited { verdict, reading_counts, claimed }
    };
}

job_struct! {
    /// The finished props of one part of a layer, on some tiles.
    Props {
        layer: String,
        rules: Arc<Rules>,
        assets: Artifact<Vec<AssetShape>>,
        placed: Vec<Artifact<Placed>> => NEARBY_PROPS,
    }
}

job_struct! {
    /// Earlier props that `avoid` or `away` names, with their layer's name.
    Named { name: String, props: Props }
}

job_struct! {
    /// The blocks of earlier layers, and how far from its spot a prop under audit reaches.
    Merged { blocks: Vec<MergedNeighbours> => NEARBY_PROPS, reach: f64 => WINDOW }
}

impl Merged {
    /// The props near the subjects, or near the others of their layer, which may bear them.
    fn near(
        &self,
        inputs: &Inputs,
        subjects: &[Batch],
        neighbours: &[Batch],
        audit: &Audit,
    ) -> Result<Vec<FoundProps>> {
        let is_own = |batch: &&Batch| subjects.iter().any(|subject| subject.layer == batch.layer);
        let boxes = strew_audit::reach::boxes_of(subjects.iter().chain(neighbours).filter(is_own), self.reach, audit);
        let found: Vec<_> = self.blocks.iter().map(|block| block.reaching(inputs, &boxes)).collect::<Result<_>>()?;
        Ok(found.into_iter().flatten().collect())
    }
}

#[derive(Serialize, Deserialize)]
pub struct Audited {
    /// Its readings are kept only for a layer small enough to show them one by one.
    pub verdict: Verdict,
    #[serde(rename = "spread")]
    pub reading_counts: ReadingCounts,
    /// What the generator said of the same props. It is only carried along; the audit never sees it.
    pub claimed: Census,
}

/// The findings in any job's output.
pub fn findings_in(output: &dyn Output) -> &[Finding] {
    let output: &dyn Any = output;
    let checked = output.downcast_ref::<Audited>().map(|audited| &audited.verdict.findings);
    checked.or(output.downcast_ref()).map_or(&[], Vec::as_slice)
}

struct LoadedProps {
    assets: Arc<Vec<AssetShape>>,
    tiles: Vec<Arc<Placed>>,
}

fn load(inputs: &Inputs, groups: &[Props]) -> Result<Vec<LoadedProps>> {
    let one = |group: &Props| Ok(LoadedProps { assets: inputs.get(group.assets)?, tiles: inputs.all(&group.placed)? });
    groups.iter().map(one).collect()
}

fn batches<'a>(groups: &'a [Props], loaded: &'a [LoadedProps]) -> Vec<Batch<'a>> {
    let tiles = groups.iter().zip(loaded).flat_map(|(group, LoadedProps { assets, tiles })| {
        let (layer, rules) = (group.layer.as_str(), &*group.rules);
        tiles.iter().map(move |tile| Batch {
            layer,
            names: Names::Hashed(layer),
            rules,
            shapes: assets,
            props: &tile.props,
        })
    });
    tiles.collect()
}
