//! The report's pictures and binned maps, as jobs, so that a rebuild reuses them.

use crate::{
    html::Density,
    pictures::{self, CloseUpProp},
};
use glam::DVec3;
use strew_build::{Result, job_struct, jobs};
use strew_geometry::{Rect, plan};
use strew_import::Assembled;
use strew_model::{GatedSpots, Mesh, Placed, Reason, Seats};
use strew_runner::Artifact;
use strew_topup::Verdicts;

jobs! {
    "export.backdrop": DrawBackdrop { level: Artifact<Assembled>, frame: Rect, ceiling: f64, side: u32 } -> Vec<u8>,
    |inputs| pictures::backdrop(&inputs.get(*level)?.terrain, *frame, *ceiling, *side);

    "export.crowd": BinProps { placed: Artifact<Placed>, family: usize, frame: Rect, side: u32 } -> Density<usize>,
    |inputs| Density::of(*frame, *side, inputs.get(*placed)?.props.iter().map(|prop| (plan(prop.spot), *family)));

    "export.refusals": BinRefusals {
        spots: Artifact<GatedSpots>,
        seats: Artifact<Seats>,
        verdicts: Option<Artifact<Verdicts>>,
        frame: Rect,
        side: u32,
    } -> Density<Reason>,
    |inputs| {
        let (gated, seats, verdicts) = (inputs.get(*spots)?, inputs.get(*seats)?, inputs.maybe(*verdicts)?);
        let refused = gated.refused.iter().chain(&seats.refused).map(|refusal| (plan(refusal.at), refusal.reason));
        let judged = seats.seated.iter().zip(verdicts.iter().flat_map(|verdicts| verdicts.iter()));
        let thinned = judged.filter_map(|(seated, verdict)| Some((plan(seated.prop.spot), (*verdict)?)));
        Density::of(*frame, *side, refused.chain(thinned))
    };

    "export.close-up": CloseUp { level: Artifact<Assembled>, at: DVec3, props: Vec<Nearby> } -> Vec<u8>,
    |inputs| {
        let load = |group: &Nearby| Ok((inputs.all(&group.meshes)?, inputs.all(&group.placed)?));
        let loaded: Vec<_> = props.iter().map(load).collect::<Result<_>>()?;
        let close_up_props = loaded.iter().enumerate().flat_map(|(group, (_, tiles))| {
            tiles.iter().flat_map(|tile| &tile.props).map(move |prop| CloseUpProp {
                mesh: (group, usize::from(prop.asset)),
                transform: prop.transform(),
                is_at_fault: props[group].culprit == Some(prop.id),
            })
        });
        let mesh = |(group, asset): (usize, usize)| Mesh::clone(&loaded[group].0[asset]);
        pictures::close_up(&inputs.get(*level)?.terrain, *at, close_up_props, mesh)
    };
}

job_struct! {
    /// One part's props near a finding, and the id of the one at fault if it may be among them.
    Nearby { meshes: Vec<Artifact<Mesh>>, placed: Vec<Artifact<Placed>>, culprit: Option<u64> }
}
