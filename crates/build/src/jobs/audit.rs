//! The audit's jobs.

use crate::{
    failure::Result,
    job::{
        explanation::Wording::Key,
        kind::Output,
        settings::{ASSETS, NEARBY_PROPS, WINDOW},
    },
};
use serde::{Deserialize, Serialize};
use std::{any::Any, sync::Arc};
use strew_audit::{AssetShape, Batch, Names, Rules, Verdict};
use strew_geometry::{Rect, plan};
use strew_model::{Census, Finding, Mesh, Placed, ReadingCounts, Terrain, settings::Audit};
use strew_runner::{Artifact, Inputs};

jobs! {
    "audit.examine": Examine { mesh: Artifact<Mesh> } -> AssetShape,
    |inputs| strew_audit::examine(&*inputs.get(*mesh)?);

    "audit.specimens": Collect { assets: Vec<Artifact<AssetShape>> => ASSETS } -> Vec<AssetShape>,
    |inputs| inputs.all(assets)?.into_iter().map(Arc::unwrap_or_clone).collect();

    /// The props of some tiles that are in `window`. A change outside it then reruns no check.
    "audit.nearby": Nearby { placed: Vec<Artifact<Placed>> => NEARBY_PROPS, window: Rect => WINDOW } -> Placed,
    |inputs| {
        let tiles = inputs.all(placed)?;
        let props = tiles.iter().flat_map(|tile| &tile.props).filter(|prop| window.contains(plan(prop.spot)));
        Placed { props: props.copied().collect(), ..Placed::default() }
    };

    "audit.check": Check {
        ground: Artifact<Terrain>,
        props: Vec<Props> => NEARBY_PROPS,
        neighbours: Vec<Props> => NEARBY_PROPS,
        audit: Arc<Audit> => Key("audit"),
        itemised: bool,
    } -> Audited,
    |inputs| {
        let (own, others, ground) = (load(inputs, props)?, load(inputs, neighbours)?, inputs.get(*ground)?);
        let mut claimed = Census::default();
        own.iter().flat_map(|group| &group.tiles).for_each(|tile| claimed.absorb(&tile.census));
        let mut verdict = strew_audit::audit(&ground, &batches(props, &own), &batches(neighbours, &others), audit);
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
