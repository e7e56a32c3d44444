//! Divides a layer into parts: each is one family in one pattern, with its own random address and its own target.

use crate::{
    conditions::rounded_area,
    pattern::{bands, piles::Piling},
    shares::{entry_at, quotas, shares},
};
use std::collections::BTreeMap;
use strew_model::{
    Address, Code, LayerDiagnostic, NodeTarget, Purpose, Target,
    settings::{Amount, Band, Grid, Grouping, Hide, Layer, Patches, Rows, Run, Slots, Stations},
};

/// Under `count_each`, every prop has a draw made for it before any is placed, so their number is bounded.
const MOST_COUNTED_PROPS: u64 = 10_000_000;

/// A way of laying props out. Each has a planner in `pattern`, except cover, which the top-up stage plans.
#[derive(Clone, Debug, PartialEq)]
pub enum Pattern {
    Even,
    /// The props of a band that are not piled.
    Band(Band),
    Piles(Piling),
    Patches(Patches),
    Stations(Stations),
    Cover(Hide),
    /// To this share of each container's depth.
    Fill(f64),
    Grid(Grid),
    Slots(Slots),
    Rows(Rows),
    Run(Run),
}

/// When a part is placed within its layer. What needs a particular place goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum PlacingOrder {
    Piles,
    Bands,
    Patches,
    Last,
}

impl Pattern {
    fn placing_order(&self) -> PlacingOrder {
        match self {
            Self::Piles(_) => PlacingOrder::Piles,
            Self::Band(_) => PlacingOrder::Bands,
            Self::Patches(_) => PlacingOrder::Patches,
            Self::Even | Self::Stations(_) | Self::Cover(_) | Self::Fill(_) => PlacingOrder::Last,
            Self::Grid(_) | Self::Slots(_) | Self::Rows(_) | Self::Run(_) => PlacingOrder::Last,
        }
    }

    /// Why a place where a prop would fit has none.
    pub fn why_empty(&self) -> &'static str {
        match self {
            Self::Even | Self::Band(_) => "chance put none there, and a higher count or density may",
            Self::Piles(_) => "props go only at the sites of piles",
            Self::Patches(_) => "props go only around the centres of patches",
            Self::Stations(_) => "props go only at stations",
            Self::Fill(_) => "props go only where a container has room below the fill's level",
            Self::Grid(_) => "props go only at the points of the grid",
            Self::Slots(_) => "props go only in their parents' slots",
            Self::Rows(_) => "props go only in rows along the fronts of boards",
            Self::Run(_) => "pieces go only along the run and outside its `gaps`",
            Self::Cover(_) => "cover goes only where the hidden mesh shows",
        }
    }

    /// The band that its props keep to.
    pub fn band(&self) -> Option<&Band> {
        match self {
            Self::Band(band) => Some(band),
            Self::Piles(piling) => piling.band.as_ref(),
            _ => None,
        }
    }

    /// Whether its props may land on any spot, and not only in places that it lays out.
    pub fn goes_anywhere(&self) -> bool {
        matches!(self, Self::Even | Self::Band(_))
    }

    /// Whether its props rest on each other, so that none can be moved alone.
    pub fn is_piled(&self) -> bool {
        matches!(self, Self::Piles(_) | Self::Fill(_))
    }
}

/// One family in one pattern: the unit that is placed.
#[derive(Clone, Debug, PartialEq)]
pub struct PartPlan {
    /// What its jobs are labelled with.
    pub name: String,
    /// Its entry in the layer's mix.
    pub entry: usize,
    pub family: String,
    /// Seeds the part's random draws.
    pub address: Address,
    pub pattern: Pattern,
    /// How many props it should have.
    pub target: Target,
}

/// The name and the address that the parts of one entry of a layer's mix begin with.
pub fn entry_address(layer: &Layer, layer_address: Address, entry: usize) -> (String, Address) {
    let family = &layer.mix[entry].family;
    match layer.mix.len() {
        1 => (layer.id.clone(), layer_address),
        _ => (format!("{}/{family}", layer.id), layer_address.named(family)),
    }
}

/// The layer's parts, in the order that they are placed. Each keeps out of those before it.
///
/// `area` is the layer's ground in square metres. `nodes` are those that `count_each` counts on, named by address.
pub fn divide_layer(
    layer: &Layer,
    layer_address: Address,
    area: f64,
    nodes: &BTreeMap<u64, String>,
) -> Result<Vec<PartPlan>, LayerDiagnostic> {
    check_count_each(layer, nodes.len())?;
    let mut parts = Vec::new();
    for (entry, mix) in layer.mix.iter().enumerate() {
        let (name, address) = entry_address(layer, layer_address, entry);
        let target = target(layer, layer_address, nodes, entry);
        let part = |pattern| PartPlan { name, entry, family: mix.family.clone(), address, pattern, target };
        match (&layer.amount, &mix.grouping) {
            (Amount::Stations(stations), _) => parts.push(part(Pattern::Stations(stations.clone()))),
            (Amount::Hide(hide), _) => parts.push(part(Pattern::Cover(hide.clone()))),
            (&Amount::Fill(share), _) => parts.push(part(Pattern::Fill(share))),
            (&Amount::Grid(grid), _) => parts.push(part(Pattern::Grid(grid))),
            (Amount::Slots(slots), _) => parts.push(part(Pattern::Slots(slots.clone()))),
            (&Amount::Rows(rows), _) => parts.push(part(Pattern::Rows(rows))),
            (Amount::Run(run), _) => parts.push(part(Pattern::Run(run.clone()))),
            (_, Grouping::Even) => parts.push(part(Pattern::Even)),
            (_, &Grouping::Piles(piles)) => parts.push(counted(part(Pattern::Piles(Piling::anywhere(piles))), area)),
            (_, Grouping::Patches(patches)) => parts.push(part(Pattern::Patches(patches.clone()))),
            (_, Grouping::Bands(all)) => parts.extend(bands::divide(&part(Pattern::Even), all, rounded_area(area))),
        }
    }
    parts.retain(|part| part.target != Target::Count(0));
    parts.sort_by_key(|part| part.pattern.placing_order());
    Ok(parts)
}

/// The part with its density, if it has one, as a count on this much ground.
fn counted(part: PartPlan, area: f64) -> PartPlan {
    match part.target {
        Target::Density { .. } => PartPlan { target: Target::Count(part.target.on_area(rounded_area(area))), ..part },
        _ => part,
    }
}

fn check_count_each(layer: &Layer, nodes: usize) -> Result<(), LayerDiagnostic> {
    match layer.amount {
        Amount::CountEach([_, most]) if most.saturating_mul(nodes as u64) > MOST_COUNTED_PROPS => {
            let name = &layer.name;
            let message = format!(
                "`{name}` may need {most} props on each of {nodes} nodes, and the most is {MOST_COUNTED_PROPS} in all"
            );
            Err(Code::PastLimit.error(message).help("lower it, or use `density`").about("count_each"))
        }
        _ => Ok(()),
    }
}

/// One entry's share of what the layer asks for.
fn target(layer: &Layer, address: Address, nodes: &BTreeMap<u64, String>, entry: usize) -> Target {
    let shares = shares(&layer.mix);
    match layer.amount {
        Amount::Count(count) => Target::Count(quotas(&layer.mix, count)[entry]),
        Amount::Density(density) => {
            // Entries that are placed earlier use up room under the spacing. Grouped ones go before even ones.
            let goes_first = |other: &usize| *other < entry || layer.mix[*other].grouping != Grouping::Even;
            let earlier: f64 = (0..shares.len()).filter(goes_first).map(|other| shares[other]).sum();
            // Blended entries mostly have ground of their own.
            let taken = if layer.is_blended() { 0.0 } else { density * earlier };
            Target::Density { density: density * layer.tried_share(entry, shares[entry]), taken }
        }
        Amount::CountEach([least, most]) => {
            // Each of a node's props draws its entry of the mix for itself.
            let on_node = |(&node, name): (&u64, &String)| {
                let mut stream = address.purpose(Purpose::CountEach).with(node).stream();
                let count = least + stream.below((most - least + 1) as usize) as u64;
                let own: Vec<u64> = (0..count).filter(|_| entry_at(&shares, stream.unit()) == entry).collect();
                let least = own.partition_point(|&number| number < least) as u64;
                (node, NodeTarget { name: name.clone(), least, wanted: own.len() as u64 })
            };
            Target::Each(nodes.iter().map(on_node).collect())
        }
        Amount::Stations(_) | Amount::Hide(_) | Amount::Fill(_) => Target::All,
        Amount::Grid(_) | Amount::Slots(_) | Amount::Rows(_) | Amount::Run(_) => Target::All,
    }
}
