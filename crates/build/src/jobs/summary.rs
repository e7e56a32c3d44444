//! The jobs that measure what grouping did.

use crate::{
    job::settings::{NEARBY_PROPS, TILES},
    jobs::gate::Scatter,
};
use strew_features::spacing_report::Nearest;
use strew_geometry::plan;
use strew_model::{GatedSpots, Placed};
use strew_runner::Artifact;

jobs! {
    /// Spots drawn uniformly, only to be compared with. No prop is placed on them.
    "summary.uniform": Uniform { draw: Scatter } -> GatedSpots, transient,
    |inputs| draw.run(inputs)?;

    "summary.nearest": MeasureNearest {
        placed: Vec<Artifact<Placed>> => NEARBY_PROPS,
        uniform: Vec<Artifact<GatedSpots>> => TILES,
    } -> Nearest,
    |inputs| {
        let props: Vec<_> = inputs.all(placed)?.iter().flat_map(|tile| &tile.props).map(|prop| plan(prop.spot)).collect();
        Nearest::measure(&props, inputs.all(uniform)?.iter().flat_map(|tile| tile.spots.clone()).collect())
    };
}
