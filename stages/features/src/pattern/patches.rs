//! Patches: a Thomas cluster process. Centres are seeded first, and members fall around each in a bell curve.

use crate::{
    CentreSearch, Conditions, PartPlan, centres_by_density,
    conditions::{LEAST_AREA, rounded_area},
    limits,
};
use glam::DVec2;
use std::collections::BTreeMap;
use strew_geometry::{Rect, heading, plan};
use strew_model::{
    Address, CandidateRequest, Effort, Expected, LayerDiagnostic, Proposal, Purpose, SizedTile, SpacingYield, Spot,
    Target, Tile, round_up_geometric,
    settings::{Layer, PatchAmount, Patches},
};

/// No member lies more than this many spreads from its centre.
const MOST_SPREADS: f64 = 4.0;
/// The most members that are tried for each one that is wanted...
const MOST_TRIES: f64 = 100.0;
/// ...and this many more for each patch under a count, since a small patch may lie mostly off its ground.
const SPARE_TRIES: f64 = 1000.0;
/// The first pass for a count aims this much over it, and at one more in each patch.
const FIRST_ALLOWANCE: f64 = 1.1;
/// In an even scatter of one prop per square metre, the median distance to the nearest is this many metres.
const EVEN_GAP: f64 = 0.47;
/// Centres keep this many spreads apart, so that patches do not merge...
const CENTRE_SPREADS: f64 = 6.0;
/// ...or this share of their mean distance, at which they still look random.
const CENTRE_GAP_SHARE: f64 = 0.45;
/// The centres' spacing and the default spread are rounded to so many steps in a doubling, so most edits keep them.
const SPACING_STEPS: f64 = 2.0;
const SPREAD_STEPS: f64 = 4.0;

/// How to find the centres.
#[derive(Clone, Debug)]
pub enum CentrePlan {
    /// Every spot of `request` that keeps `spacing`. Members are thinned by the soft rules, and thinning their
    /// centres too would square the effect, so the gate should apply only its hard ones.
    Density { request: CandidateRequest, spacing: f64 },
    /// A number of them, inside `window` if there is one.
    Count { search: CentreSearch, window: Option<Rect> },
}

/// The patches of one part: find `centres`, then propose `members` around them with growing `effort`.
#[derive(Clone, Debug)]
pub struct PatchPlan<'a> {
    part: &'a PartPlan,
    patches: &'a Patches,
    /// Of the members.
    conditions: Conditions,
    /// Props per square metre of the layer's ground.
    pub density: f64,
    /// How many props a patch has on average.
    members: f64,
    /// The standard deviation of a member's offset from its centre, along each axis.
    pub spread: f64,
}

impl<'a> PatchPlan<'a> {
    pub fn new(part: &'a PartPlan, patches: &'a Patches, conditions: &Conditions) -> Self {
        let area = rounded_area(conditions.area);
        let density = match part.target {
            Target::Density { density, .. } => density,
            ref target => target.count() as f64 / area,
        };
        let members = match patches.amount {
            PatchAmount::Count(count) => density * area / count as f64,
            PatchAmount::Density(patches) => density / patches,
        };
        let spread = patches.spread.unwrap_or_else(|| default_spread(members, density, conditions));
        Self { part, patches, conditions: *conditions, density, members, spread }
    }

    /// `for_centres` describes where centres may be, which `around` can make less than the members' ground.
    pub fn centres(&self, layer: &Layer, for_centres: &Conditions) -> Result<CentrePlan, LayerDiagnostic> {
        let address = self.part.address.purpose(Purpose::PatchCentres);
        let spacing = |density: f64| {
            round_up_geometric((CENTRE_SPREADS * self.spread).min(CENTRE_GAP_SHARE / density.sqrt()), SPACING_STEPS)
        };
        match self.patches.amount {
            PatchAmount::Density(density) => {
                limits::check_candidates(layer, self.part, for_centres, density)?;
                let spacing = spacing(density);
                Ok(CentrePlan::Density { request: centres_by_density(address, density, spacing, for_centres), spacing })
            }
            PatchAmount::Count(count) => {
                limits::check_patches(self.part, count as f64, for_centres.area)?;
                let spacing = spacing(count as f64 / for_centres.area.max(LEAST_AREA));
                let search = CentreSearch::new(address, count, spacing, for_centres);
                Ok(CentrePlan::Count { search, window: self.inner_window(for_centres) })
            }
        }
    }

    /// With only a few patches, one that is cut off by the end of the world would be missed. So they keep inside.
    fn inner_window(&self, &Conditions { area, bounds, .. }: &Conditions) -> Option<Rect> {
        /// Ground that fills less of its box than this may have nothing in the middle of it.
        const LEAST_FILLED_SHARE: f64 = 0.7;
        /// Of the box's size, on each side.
        const MOST_INSET: f64 = 0.25;
        let inset = (bounds.size() * MOST_INSET).min(DVec2::splat(MOST_SPREADS * self.spread));
        let is_counted = matches!(self.part.target, Target::Count(_));
        (is_counted && self.patches.around.is_empty() && area > LEAST_FILLED_SHARE * bounds.size().element_product())
            .then(|| Rect { min: bounds.min + inset, max: bounds.max - inset })
    }

    /// The centres whose members may fall on each of `ground_tiles`, which are sorted.
    pub fn centres_by_tile(&self, centres: &[Spot], ground_tiles: &[Tile]) -> BTreeMap<Tile, Vec<Spot>> {
        let mut by_tile: BTreeMap<Tile, Vec<Spot>> = BTreeMap::new();
        for centre in centres {
            let reach = Rect::around(plan(centre.at), MOST_SPREADS * self.spread).intersection(self.conditions.bounds);
            let tiles = Tile::covering(reach, self.conditions.tile_size);
            for tile in tiles.filter(|tile| ground_tiles.binary_search(tile).is_ok()) {
                by_tile.entry(tile).or_default().push(*centre);
            }
        }
        by_tile
    }

    /// In members for each patch, given how many centres were found.
    pub fn effort(&self, centres: usize) -> Effort {
        let Target::Count(count) = self.part.target else {
            let expected = Expected::InAll(self.members * centres as f64);
            return Effort::Once { tries: self.tries_for(self.members), expected };
        };
        let each = count as f64 / centres.max(1) as f64;
        let most = round_up_geometric(MOST_TRIES * each + SPARE_TRIES, 1.0);
        Effort::Growing { first: self.tries_for(FIRST_ALLOWANCE * each + 1.0), most }
    }

    /// How many members to try so that `members` are left after spacing, which takes most from the middle.
    fn tries_for(&self, members: f64) -> f64 {
        /// Centres keep apart, so a patch meets about this share of the other patches' mean density.
        const NEIGHBOURS_MET: f64 = 0.5;
        /// They are never taken to leave it less than this share of its room.
        const LEAST_LEFT: f64 = 0.25;
        let excluded = SpacingYield::excluded_area(self.conditions.spacing);
        // `SpacingYield` integrated over the bell curve gives members = room * ln(1 + tries / room).
        let room = std::f64::consts::TAU * self.spread * self.spread / excluded;
        let alone = if room.is_finite() { room * libm::expm1(members / room) } else { members };
        let left = (1.0 - NEIGHBOURS_MET * excluded * self.density * alone / members).max(LEAST_LEFT);
        (alone / left).min(MOST_TRIES * members)
    }
}

/// A spread at which so many props read as one patch.
fn default_spread(members: f64, density: f64, conditions: &Conditions) -> f64 {
    /// In a patch, the median distance to the nearest member is about this many spreads over root members.
    const NEAREST_SPREADS: f64 = 1.7;
    /// Neighbours read as a group within this many of their widths...
    const GROUPED_WIDTHS: f64 = 3.0;
    /// ...and only if that is no more than this share of an even scatter's gap.
    const OF_EVEN_GAP: f64 = 0.3;
    /// They need this many times their least distance, or the patch jams.
    const OF_LEAST_GAP: f64 = 1.2;
    let (least_gap, even_gap) = (conditions.spacing.max(conditions.props.footprint), EVEN_GAP / density.sqrt());
    let gap = (GROUPED_WIDTHS * conditions.props.width).min(OF_EVEN_GAP * even_gap).max(OF_LEAST_GAP * least_gap);
    round_up_geometric(gap * members.max(1.0).sqrt() / NEAREST_SPREADS, SPREAD_STEPS)
}

/// The first `most` members of each patch that fall on one tile. A member's rank is its number in its patch.
pub fn members(centres: &[Spot], spread: f64, most: f64, square: SizedTile) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for centre in centres {
        let address = Address(centre.id).purpose(Purpose::PatchMembers);
        let mut stream = address.stream();
        for number in 0u32.. {
            let rank = f64::from(number) + stream.unit();
            if rank > most {
                break;
            }
            // A Rayleigh radius, drawn again past the reach.
            let mut radii = std::iter::repeat_with(|| (2.0 * stream.exponential()).sqrt());
            let radius = radii.find(|&radius| radius <= MOST_SPREADS).unwrap_or_default();
            let at = plan(centre.at) + heading(stream.angle()) * radius * spread;
            if square.owns(at) {
                let (id, height, group) = (address.with(u64::from(number)).0, Some(centre.at.y), Some(centre.id));
                proposals.push(Proposal { id, at, rank: rank as f32, height, group, ..Proposal::default() });
            }
        }
    }
    proposals
}
