//! Divides a layer into parts, each with its share of the target.

use super::{ground::Stage, stands};
use crate::{Result, family::Stock};
use std::collections::BTreeMap;
use strew_features::{Woodland, quotas, shares, split_evenly};
use strew_geometry::plan;
use strew_model::{
    Address, Surface, prop_name,
    settings::{Amount, Band, Grouping, Hide, Patches, Stations},
};
use strew_runner::Artifact;

pub(super) enum Pattern<'a> {
    Piles(&'a Band),
    Band(&'a Band),
    Patches(&'a Patches),
    Stations(&'a Stations),
    Cover(&'a Hide),
    Even,
}

impl Pattern<'_> {
    /// When it is placed within its layer. What needs a particular place goes first.
    fn turn(&self) -> u8 {
        match self {
            Self::Piles(_) => 0,
            Self::Band(_) => 1,
            Self::Patches(_) => 2,
            Self::Stations(_) | Self::Cover(_) | Self::Even => 3,
        }
    }

    /// Why a place where a prop would fit has none.
    pub fn why_empty(&self) -> &'static str {
        match self {
            Self::Even | Self::Band(_) => "chance put none there, and a higher count or density may",
            Self::Patches(_) => "props go only around the centres of patches",
            Self::Piles(_) => "props go only at the sites of piles",
            Self::Stations(_) => "props go only at stations",
            Self::Cover(_) => "cover goes only where the hidden mesh shows",
        }
    }
}

/// How many props go on one node under `count_each`.
pub(super) struct Portion {
    pub node: String,
    pub least: u64,
    pub wanted: u64,
}

pub(super) enum Target {
    Count(u64),
    /// `taken` is the density of the parts before it.
    Density {
        density: f64,
        taken: f64,
    },
    Each(BTreeMap<u64, Portion>),
    /// Whatever the pattern proposes.
    All,
}

pub(super) struct Recipe<'a> {
    pub name: String,
    /// Its entry in the layer's mix.
    pub entry: usize,
    pub stock: &'a Stock,
    pub address: Address,
    pub pattern: Pattern<'a>,
    pub target: Target,
    pub woodland: Option<Artifact<Woodland>>,
}

/// The entry of a mix that a uniform `draw` lands on.
pub(super) fn entry_at(shares: &[f64], mut draw: f64) -> usize {
    let is_drawn = |share: &f64| {
        draw -= share;
        draw < 0.0
    };
    shares.iter().position(is_drawn).unwrap_or(shares.len() - 1)
}

pub(super) fn recipes<'a>(stage: &Stage<'a, '_>) -> Result<Vec<Recipe<'a>>> {
    let layer = stage.layer;
    let shares = shares(&layer.mix);
    let homes = if matches!(layer.amount, Amount::CountEach(_)) { homes(stage)? } else { BTreeMap::new() };
    let mut recipes = Vec::new();
    for (entry, mix) in layer.mix.iter().enumerate() {
        let Some(stock) = stage.world.stocks.iter().find(|stock| stock.name == mix.family) else { continue };
        let is_alone = layer.mix.len() == 1;
        let name = if is_alone { layer.id.clone() } else { format!("{}/{}", layer.id, mix.family) };
        let address = if is_alone { stage.address } else { stage.address.named(&mix.family) };
        let woodland = layer
            .stands
            .as_ref()
            .map(|settings| stands::woodland(stage, stock, settings, &name, address))
            .transpose()?;
        let target = match &layer.amount {
            Amount::Count(count) => Target::Count(quotas(&layer.mix, *count)[entry]),
            Amount::Density(density) => {
                let goes_first = |other: &usize| *other < entry || layer.mix[*other].grouping != Grouping::Even;
                let taken = density * (0..shares.len()).filter(goes_first).map(|other| shares[other]).sum::<f64>();
                Target::Density { density: density * shares[entry], taken }
            }
            Amount::CountEach(range) => Target::Each(portions(stage, &homes, *range, &shares, entry)),
            Amount::Stations(_) | Amount::Hide(_) => Target::All,
        };
        let recipe = |name, address, pattern, target| Recipe { name, entry, stock, address, pattern, target, woodland };
        match (&layer.amount, &mix.grouping) {
            (Amount::Stations(stations), _) => recipes.push(recipe(name, address, Pattern::Stations(stations), target)),
            (Amount::Hide(hide), _) => recipes.push(recipe(name, address, Pattern::Cover(hide), target)),
            (_, Grouping::Even) => recipes.push(recipe(name, address, Pattern::Even, target)),
            (_, Grouping::Patches(patches)) => recipes.push(recipe(name, address, Pattern::Patches(patches), target)),
            (_, Grouping::Bands(bands)) => {
                let counts = split_evenly(target.nominal(stage.nominal_area()), bands.len() as u64);
                for (number, (band, count)) in bands.iter().zip(counts).enumerate() {
                    let (name, address) =
                        (format!("{name}/band-{}", number + 1), address.named("band").with(number as u64));
                    let piled = (band.pile_share * count as f64).round() as u64;
                    recipes.push(recipe(
                        format!("{name}/piles"),
                        address.named("piles"),
                        Pattern::Piles(band),
                        Target::Count(piled),
                    ));
                    recipes.push(recipe(name, address, Pattern::Band(band), Target::Count(count - piled)));
                }
            }
        }
    }
    recipes.retain(|recipe| !matches!(recipe.target, Target::Count(0)));
    recipes.sort_by_key(|recipe| recipe.pattern.turn());
    Ok(recipes)
}

impl Target {
    /// About how many props it comes to on this much ground.
    pub fn nominal(&self, area: f64) -> u64 {
        match self {
            Self::Count(count) => *count,
            Self::Density { density, .. } => (density * area).round() as u64,
            Self::Each(portions) => portions.values().map(|portion| portion.wanted).sum(),
            Self::All => 0,
        }
    }
}

/// The nodes and earlier props that `on` names inside the layer's regions, by address.
fn homes(stage: &Stage) -> Result<BTreeMap<u64, String>> {
    let site = &stage.layer.site;
    let is_inside = |at| {
        let inside = |region: &strew_model::settings::Region| region.shape.depth(at) >= 0.0;
        (site.within.is_empty() || site.within.iter().any(inside)) && !site.without.iter().any(inside)
    };
    let mut homes = BTreeMap::new();
    let mut add = |surface: &Surface| {
        let (name, address) = surface.home(&site.on);
        homes.insert(address, name.to_owned());
    };
    for (surface, extent) in stage.level.picked(&site.on) {
        if is_inside(plan(extent.low + extent.high) / 2.0) {
            add(surface);
        }
    }
    for (layer, part) in stage.parts_named(&site.on) {
        for kept in part.kept.values() {
            for prop in stage.context.load(kept.placed)?.props.iter().filter(|prop| is_inside(plan(prop.spot))) {
                add(&Surface { path: vec![prop_name(&layer.id, prop.id)], ..Surface::default() });
            }
        }
    }
    Ok(homes)
}

/// One entry's part of each node's count. Each of a node's props draws its entry of the mix for itself.
fn portions(
    stage: &Stage,
    homes: &BTreeMap<u64, String>,
    [least, most]: [u64; 2],
    shares: &[f64],
    entry: usize,
) -> BTreeMap<u64, Portion> {
    let portion = |(&home, node): (&u64, &String)| {
        let mut stream = stage.address.named("count_each").with(home).stream();
        let count = least + stream.below((most - least + 1) as usize) as u64;
        let own: Vec<u64> = (0..count).filter(|_| entry_at(shares, stream.unit()) == entry).collect();
        let least = own.partition_point(|&number| number < least) as u64;
        (home, Portion { node: node.clone(), least, wanted: own.len() as u64 })
    };
    homes.iter().map(portion).collect()
}
