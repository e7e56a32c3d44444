//! One seam's state, and the pass that hides more of it.

use super::{
    Cause, CoverSize, Pass, UnhiddenRun,
    choose::{Chooser, Chosen},
    report::{FailedSpot, explain},
};
use crate::survey::{Piece, Totals, area_of, connected, occlusion::Occluders, runs};
use glam::{DAffine3, DVec3};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use strew_geometry::{Facet, Ground};
use strew_model::{Address, Code, Diagnostic, GatedSpots, Mesh, Reason, Seated, Seats};

/// By then the spacing has been halved many times, so further passes have no more room.
const MOST_PASSES: usize = 12;
/// Each pass after the first has at most this share of the spacing of the one before.
const TIGHTENING: f64 = 0.5;
/// Once props may overlap, a pass that leaves more than this share showing is the last: more would only pile up.
const MOST_SHOWING_SHARE: f64 = 0.75;
/// A prop's surface must be this many metres in front of what it hides, or the two would flicker.
const LEAST_DEPTH: f64 = 0.001;
/// A layer may have to hide this many of `CoverSize::cell`: about 100,000 props' worth.
const MOST_CELLS: f64 = 3e6;
/// So many passes are made before slow progress can end a seam, since the spacing holds the first ones back.
const SURE_PASSES: usize = 2;

/// The family that does the hiding. The lists are indexed by `Prop::asset`.
pub struct CoverFamily<'a> {
    pub meshes: &'a [&'a Mesh],
    /// From each asset's path.
    pub assets: &'a [Address],
    pub prop_size: CoverSize,
    pub bed_in: f64,
    pub address: Address,
}

impl CoverFamily<'_> {
    /// Where a prop will be once it is bedded in.
    pub(super) fn transform(&self, seated: &Seated) -> DAffine3 {
        DAffine3::from_translation(DVec3::NEG_Y * seated.bed_depth(self.bed_in)) * seated.prop.transform()
    }
}

/// A connected stretch of what shows, with the cover that it has so far.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Seam {
    pub showing: Vec<Piece>,
    pub placed: Vec<Seated>,
    pub passes: Vec<Pass>,
    /// `showing` as runs, after the last pass.
    pub left: Vec<UnhiddenRun>,
    is_given_up: bool,
}

/// Divides what shows into seams so far apart that the cover of one never meets another's.
pub fn seams(showing: &[Piece], prop_size: CoverSize) -> Result<Vec<Seam>, Diagnostic> {
    let area = area_of(showing);
    if area / (prop_size.cell() * prop_size.cell()) > MOST_CELLS {
        let message =
            format!("{area:.0} square metres show, which is too much for props {:.2} m long", 2.0 * prop_size.usual);
        return Err(Code::PastLimit.error(message).help("pick less in `hide`, or use larger props"));
    }
    let link = DVec3::splat(2.0 * (prop_size.farthest_offset() + prop_size.largest));
    let seam = |pieces: Vec<&Piece>| Seam { showing: pieces.into_iter().cloned().collect(), ..Seam::default() };
    Ok(connected(showing, link).into_iter().map(seam).collect())
}

/// One pass's candidates from every tile, in an order that owes nothing to the tiles.
pub fn pooled<'a>(tiles: impl IntoIterator<Item = (&'a GatedSpots, &'a Seats)>) -> Seats {
    let mut all = Seats::default();
    for (gated, seats) in tiles {
        all.seated.extend_from_slice(&seats.seated);
        all.refused.extend(gated.refused.iter().chain(&seats.refused).cloned());
    }
    all.seated.sort_by_cached_key(|seated| seated.prop.id);
    all
}

impl Seam {
    pub fn needs_a_pass(&self) -> bool {
        !self.showing.is_empty() && self.passes.len() < MOST_PASSES && !self.is_given_up
    }

    /// The next pass. The first has the layer's spacing; each later one tightens it until some prop fits.
    pub fn tightened(&self, candidates: &Seats, family: &CoverFamily, layer_spacing: f64) -> Self {
        let chooser = Chooser::new(&candidates.seated, family);
        let tighter = |last: &Pass| (last.spacing * TIGHTENING).min(2.0 * family.prop_size.largest);
        let mut spacing = self.passes.last().map_or(layer_spacing, tighter);
        loop {
            let chosen = chooser.choose(&self.showing, &self.placed, spacing);
            if !chosen.kept.is_empty() || !chosen.is_crowded_out.contains(&true) {
                return self.after_pass(chosen, &chooser, candidates, family, spacing);
            }
            spacing *= TIGHTENING;
        }
    }

    fn after_pass(
        &self,
        mut chosen: Chosen,
        chooser: &Chooser,
        candidates: &Seats,
        family: &CoverFamily,
        spacing: f64,
    ) -> Self {
        if self.passes.is_empty() {
            chosen.kept.extend(chooser.companions(&chosen.kept));
        }
        let new: Vec<Seated> = chosen.kept.iter().map(|&index| candidates.seated[index]).collect();
        let showing = still_showing(&self.showing, &new, family);
        let runs = runs(&showing);
        let pass = Pass { spacing, placed: new.len() as u64, showing: Totals::of(&runs), stalled: new.is_empty() };

        let refused = candidates
            .refused
            .iter()
            .map(|it| FailedSpot { at: it.at, cause: Cause::Refused(it.reason, it.node.clone()) });
        let passed_over = candidates.seated.iter().zip(chosen.is_crowded_out).map(|(seated, is_crowded_out)| {
            let cause = if is_crowded_out { Cause::Refused(Reason::Spacing, None) } else { Cause::TooSmall };
            FailedSpot { at: seated.prop.spot, cause }
        });
        let left = explain(runs, &refused.chain(passed_over).collect::<Vec<_>>(), family.prop_size.usual / 2.0);
        let is_tight = self.passes.len() >= SURE_PASSES && spacing < family.prop_size.usual;
        let is_given_up = pass.stalled || (is_tight && area_of(&showing) > MOST_SHOWING_SHARE * area_of(&self.showing));
        let (placed, passes) = ([&self.placed[..], &new].concat(), [&self.passes[..], &[pass]].concat());
        Self { showing, placed, passes, left, is_given_up }
    }
}

/// The exact survey again, with the triangles of `cover` in the way.
fn still_showing(pieces: &[Piece], cover: &[Seated], family: &CoverFamily) -> Vec<Piece> {
    let facets = cover.iter().flat_map(|seated| {
        let (mesh, transform) = (family.meshes[usize::from(seated.prop.asset)], family.transform(seated));
        mesh.corners()
            .map(move |corners| Facet { corners: corners.map(|at| transform.transform_point3(at)), surface: 0 })
    });
    let ground = Ground::new(facets.collect(), Vec::new());
    let occluders = Occluders::new(&ground, &[false]);
    let seen = |piece: &Piece| {
        let (view, height) = (piece.view, piece.height);
        let parts = occluders.divide(piece.corners.clone(), view, -LEAST_DEPTH).seen;
        parts.into_iter().map(move |corners| Piece { corners, view, height })
    };
    pieces.par_iter().flat_map_iter(seen).collect()
}
