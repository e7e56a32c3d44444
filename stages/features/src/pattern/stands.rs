//! Stands of one species, and the height ranks that run across them.

use crate::{AssetChoice, CentreSearch, Conditions, MeasuredFamily, odd_species};
use glam::DVec2;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use strew_geometry::{Outline, OutlinePiece, Rect, Shape, heading, plan};
use strew_model::{
    Address, Code, LayerDiagnostic, Pick, Purpose, Spot, Tile, round_up_geometric,
    settings::{Front, Layer, Range, StandAmount, Stands},
};

/// Counted stands keep this share of their mean distance apart, so that they are of about one size.
const CENTRE_GAP_SHARE: f64 = 0.65;
/// That spacing is rounded to so many steps in a doubling, so that most edits leave it alone.
const SPACING_STEPS: f64 = 4.0;
/// On a grid, a centre keeps this share of its cell from each side, so that no two nearly coincide...
const JITTER_INSET: f64 = 0.15;
/// ...and falls anywhere in the rest.
const JITTER_SPAN: f64 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stand {
    pub id: u64,
    pub centre: DVec2,
    pub species: Address,
}

/// Each spot belongs to the stand with the nearest centre, so stands are Voronoi cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Layout {
    Listed(Vec<Stand>),
    /// A jittered grid: one centre somewhere in each cell, with any of these species.
    Sized {
        address: Address,
        size: f64,
        species: Vec<Address>,
    },
}

/// Rows of props by height, from front to back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ranks {
    pub heights: Vec<Range>,
    /// Ranks divide this region from front to back; without one, they run away from the front outline.
    pub region: Option<Shape>,
    /// How deep each rank is, when there is no region.
    pub depth: f64,
}

/// Which species, and which heights, belong at each point of a layer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StandMap {
    pub layout: Layout,
    pub ranks: Option<Ranks>,
}

/// Rendezvous hashing, so that a new species only takes stands for itself.
fn pick_species(stand: u64, species: impl Iterator<Item = Address>) -> Option<Address> {
    species.max_by_key(|species| Address(stand).with(species.0))
}

impl StandMap {
    pub(crate) fn stand_at(&self, point: DVec2) -> Option<Stand> {
        let distance = |centre: DVec2| centre.distance_squared(point);
        match &self.layout {
            Layout::Listed(stands) => {
                stands.iter().min_by(|a, b| distance(a.centre).total_cmp(&distance(b.centre))).copied()
            }
            Layout::Sized { address, size, species } => {
                let home = Tile::of(point, *size);
                let centres = (0..9).map(|index| {
                    let cell = Tile { x: home.x + index % 3 - 1, z: home.z + index / 3 - 1 };
                    let id = address.cell(cell.x, cell.z);
                    let within = DVec2::new((id.0 >> 32) as f64, f64::from(id.0 as u32)) / f64::from(u32::MAX);
                    (id.0, cell.rect(*size).min + (JITTER_INSET + JITTER_SPAN * within) * *size)
                });
                let (id, centre) = centres.min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)))?;
                Some(Stand { id, centre, species: pick_species(id, species.iter().copied())? })
            }
        }
    }
}

impl Ranks {
    pub(crate) fn heights_at(&self, point: DVec2, front: Option<&Outline>) -> Range {
        let count = self.heights.len() as f64;
        let rank = match (&self.region, front) {
            (Some(region), _) => progress(region, point) * count,
            (None, Some(front)) => front.distance(point, [f64::MIN, f64::MAX], self.depth * (count - 0.5)) / self.depth,
            (None, None) => count,
        };
        self.heights[(rank as usize).min(self.heights.len() - 1)]
    }
}

/// From 0 at the front of a region to 1 at its back: outward from a circle's middle or a path, and otherwise along +Z.
fn progress(region: &Shape, point: DVec2) -> f64 {
    match region {
        Shape::Circle { center, radius: [inner, outer] } => (point.distance(*center) - inner) / (outer - inner),
        Shape::Path { width, .. } => 1.0 - region.depth(point) / (width / 2.0),
        Shape::Box { center, size, angle } => heading(angle.to_radians()).rotate(point - *center).y / size.y + 0.5,
        Shape::Polygon { .. } => (point.y - region.bounds().min.y) / region.bounds().size().y,
    }
}

/// The first range of heights that no asset of this species can be scaled into.
pub fn missing_rank(choices: &[AssetChoice], species: Address, heights: &[Range]) -> Option<Range> {
    let fills =
        |range: Range| choices.iter().any(|choice| choice.species == species && choice.scales_within(range).is_some());
    heights.iter().copied().find(|&range| !fills(range))
}

/// Gives each centre a species that its nearest earlier stands do not have, so that neighbouring stands differ.
fn assign_species(centres: &[Spot], species: &[Address]) -> Vec<Stand> {
    /// Greedy colouring against only the nearest few, which leaves species free to choose among.
    const NEIGHBOURS: usize = 3;
    let mut stands: Vec<Stand> = Vec::new();
    for spot in centres {
        let (centre, mut nearest) = (plan(spot.at), stands.clone());
        let kept = NEIGHBOURS.min(species.len().saturating_sub(1));
        if kept < nearest.len() {
            nearest
                .select_nth_unstable_by(kept, |a, b| a.centre.distance(centre).total_cmp(&b.centre.distance(centre)));
            nearest.truncate(kept);
        }
        let free = species.iter().copied().filter(|&species| nearest.iter().all(|stand| stand.species != species));
        stands.extend(pick_species(spot.id, free).map(|species| Stand { id: spot.id, centre, species }));
    }
    stands
}

/// The stands of one family.
#[derive(Clone, Debug)]
pub struct StandPlan<'a> {
    layer: &'a Layer,
    stands: &'a Stands,
    address: Address,
    /// Those that have an asset for every rank.
    species: Vec<Address>,
    pub warnings: Vec<LayerDiagnostic>,
}

impl<'a> StandPlan<'a> {
    /// There is no substitute for a species that cannot fill every rank: it is left out and named.
    pub fn new(
        layer: &'a Layer,
        stands: &'a Stands,
        family: &MeasuredFamily,
        entry_address: Address,
    ) -> Result<Self, LayerDiagnostic> {
        let (choices, mut warnings) = (&family.pool.choices, Vec::new());
        let names: Vec<&str> = choices.iter().map(|choice| family.asset(choice.asset).species.as_str()).collect();
        if let Some(oddity) = odd_species(&names) {
            let message = format!("the species of family `{}` look wrong: {oddity}", family.name);
            let help = "`strew assets` shows them, and the family's `species` pattern sets them";
            warnings.push(Code::OddSpecies.warning(message).help(help).about("stands"));
        }
        let all: BTreeMap<&str, Address> = names.into_iter().zip(choices.iter().map(|choice| choice.species)).collect();
        let (mut species, mut left_out) = (Vec::new(), Vec::new());
        for (name, address) in all {
            match missing_rank(choices, address, &stands.rank_heights) {
                Some([low, high]) => left_out.push(format!("{name} (none from {low} to {high} m)")),
                None => species.push(address),
            }
        }
        let (left_out, help) =
            (left_out.join(", "), "widen the ranks or the family's `scale` or `size`, or add assets");
        if species.is_empty() {
            let message = format!("no species of family `{}` has an asset for every rank: {left_out}", family.name);
            return Err(Code::MissingRank.error(message).help(help).about("stands.rank_heights"));
        }
        if !left_out.is_empty() {
            let message = format!("species left out of the stands of `{}`: {left_out}", layer.name);
            warnings.push(Code::MissingRank.warning(message).help(help).about("stands.rank_heights"));
        }
        Ok(Self { layer, stands, address: entry_address.purpose(Purpose::Stands), species, warnings })
    }

    /// How to find the centres. Stands of a given size need none, since theirs lie on a grid.
    pub fn centre_search(&self, conditions: &Conditions) -> Option<CentreSearch> {
        let StandAmount::Count(count) = self.stands.amount else { return None };
        let spacing = round_up_geometric(CENTRE_GAP_SHARE * (conditions.area / count as f64).sqrt(), SPACING_STEPS);
        Some(CentreSearch::new(self.address, count, spacing, conditions))
    }

    /// `centres` are what `centre_search` found, and `bounds` is the box around the layer's ground.
    pub fn lay_out(self, centres: &[Spot], bounds: Rect) -> StandMap {
        let layout = match self.stands.amount {
            StandAmount::Size(size) => Layout::Sized { address: self.address, size, species: self.species },
            StandAmount::Count(_) => Layout::Listed(assign_species(centres, &self.species)),
        };
        let (region, depth) = match (&self.stands.front, &self.layer.site.within[..]) {
            (Front::Region, [region]) => (Some(region.shape.clone()), 0.0),
            (Front::Region, _) => (Some(Shape::Box { center: bounds.centre(), size: bounds.size(), angle: 0.0 }), 0.0),
            (Front::Nodes { depth, .. } | Front::Path { depth, .. }, _) => (None, *depth),
        };
        let heights = self.stands.rank_heights.clone();
        StandMap { layout, ranks: (!heights.is_empty()).then_some(Ranks { heights, region, depth }) }
    }
}

/// What a layer's ranks run away from, when that is not the front of its region.
pub enum RankFront<'a> {
    /// The outline of these, as far as `reach` from each tile.
    Nodes {
        picks: &'a [Pick],
        reach: f64,
    },
    Path(Outline),
}

pub fn rank_front(layer: &Layer) -> Option<RankFront<'_>> {
    let stands = layer.stands.as_ref().filter(|stands| !stands.rank_heights.is_empty())?;
    match &stands.front {
        Front::Region => None,
        Front::Nodes { from, depth } => {
            Some(RankFront::Nodes { picks: from, reach: depth * stands.rank_heights.len() as f64 })
        }
        Front::Path { points, .. } => {
            let leg = |ends: &[DVec2]| OutlinePiece {
                corners: [ends[0], ends[1], ends[1]],
                pad: 0.0,
                span: [0.0; 2],
                is_wall: false,
            };
            Some(RankFront::Path(Outline::new(points.windows(2).map(leg).collect())))
        }
    }
}
