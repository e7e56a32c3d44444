use crate::Result;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use strew_audit::{AssetShape, Batch, Names, Rules, Verdict};
use strew_model::{Census, Mesh, Placed, Spread, Terrain, settings::Audit};
use strew_runner::{Artifact, Inputs};

job! {
    "audit.examine": Examine { mesh: Artifact<Mesh> } -> AssetShape,
    |inputs| strew_audit::examine(&*inputs.get(*mesh)?)
}

job! {
    "audit.specimens": Collect { assets: Vec<Artifact<AssetShape>> } -> Vec<AssetShape>,
    |inputs| inputs.all(assets)?.into_iter().map(Arc::unwrap_or_clone).collect()
}

job! {
    /// The props of some tiles that are in `window`. A change outside it then reruns no check.
    "audit.nearby": Nearby { placed: Vec<Artifact<Placed>>, window: strew_geometry::Rect } -> Placed,
    |inputs| {
        let tiles = inputs.all(placed)?;
        let props = tiles.iter().flat_map(|tile| &tile.props).filter(|prop| window.contains(strew_geometry::plan(prop.spot)));
        Placed { props: props.copied().collect(), ..Placed::default() }
    }
}

/// The finished props of one part of a layer, on some tiles.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Props {
    pub layer: String,
    pub rules: Arc<Rules>,
    pub assets: Artifact<Vec<AssetShape>>,
    pub placed: Vec<Artifact<Placed>>,
}

type Loaded = (Arc<Vec<AssetShape>>, Vec<Arc<Placed>>);

fn load(inputs: &Inputs, groups: &[Props]) -> Result<Vec<Loaded>> {
    groups.iter().map(|group| Ok((inputs.get(group.assets)?, inputs.all(&group.placed)?))).collect()
}

fn batches<'a>(groups: &'a [Props], loaded: &'a [Loaded]) -> Vec<Batch<'a>> {
    let tiles = groups.iter().zip(loaded).flat_map(|(group, (specimens, tiles))| {
        let (layer, rules) = (group.layer.as_str(), &*group.rules);
        tiles.iter().map(move |tile| Batch {
            layer,
            names: Names::Hashed(layer),
            rules,
            shapes: specimens,
            props: &tile.props,
        })
    });
    tiles.collect()
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Audited {
    /// Its readings are kept only for a layer small enough to show them one by one.
    pub verdict: Verdict,
    pub spread: Spread,
    /// What the generator said of the same props. It is only carried along; the audit never sees it.
    pub claimed: Census,
}

job! {
    #[derive(Clone)]
    "audit.check": Check { ground: Artifact<Terrain>, props: Vec<Props>, neighbours: Vec<Props>, audit: Arc<Audit>, itemised: bool } -> Audited,
    |inputs| {
        let (own, others) = (load(inputs, props)?, load(inputs, neighbours)?);
        let mut claimed = Census::default();
        own.iter().flat_map(|loaded| &loaded.1).for_each(|tile| claimed.absorb(&tile.census));
        let mut verdict = strew_audit::audit(&*inputs.get(*ground)?, &batches(props, &own), &batches(neighbours, &others), audit);
        let spread = Spread::of(&verdict.readings);
        if !itemised {
            verdict.readings = Vec::new();
        }
        Audited { verdict, spread, claimed }
    }
}
