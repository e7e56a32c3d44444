//! Divides a layer into parts, each with its share of the target.

use super::{
    fill::Even,
    ground::Stage,
    pattern::{Pattern, Turn},
    piles::Piles,
    stands,
};
use crate::{Result, family::Stock};
use std::collections::BTreeMap;
use strew_features::{Woodland, quotas, shares, split_evenly};
use strew_geometry::plan;
use strew_model::{
    Address, Diagnostic, Surface, prop_name,
    settings::{Amount, Band, Grouping},
};
use strew_runner::Artifact;

/// Under `count_each`, every prop has a draw made for it before any is placed.
const MOST_EACH_IN_ALL: u64 = 10_000_000;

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
    pub pattern: Box<dyn Pattern + 'a>,
    /// The part of the layer's ground that it keeps to.
    pub band: Option<&'a Band>,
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
    if let Amount::CountEach([_, most]) = layer.amount
        && most.saturating_mul(homes.len() as u64) > MOST_EACH_IN_ALL
    {
        let message = format!(
            "`{}` may need {most} props on each of {} nodes, and the most is {MOST_EACH_IN_ALL} in all",
            layer.name,
            homes.len()
        );
        return Err(stage.at("count_each", Diagnostic::error(message).help("lower it, or use `density`")).into());
    }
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
        let recipe = |name, address, pattern, band, target| Recipe {
            name,
            entry,
            stock,
            address,
            pattern,
            band,
            target,
            woodland,
        };
        let pattern: Box<dyn Pattern> = match (&layer.amount, &mix.grouping) {
            (Amount::Stations(stations), _) => Box::new(stations),
            (Amount::Hide(hide), _) => Box::new(hide),
            (_, Grouping::Even) => Box::new(Even(Turn::Last)),
            (_, Grouping::Patches(patches)) => Box::new(patches),
            // Each band is two parts: its piles, and the rest.
            (_, Grouping::Bands(bands)) => {
                let counts = split_evenly(target.nominal(stage.nominal_area()), bands.len() as u64);
                for ((band, count), number) in bands.iter().zip(counts).zip(0..) {
                    let (name, address) = (format!("{name}/band-{}", number + 1), address.named("band").with(number));
                    let piled = (band.pile_share * count as f64).round() as u64;
                    let in_band = |name, address, pattern, count| {
                        recipe(name, address, pattern, Some(band), Target::Count(count))
                    };
                    let piles: Box<dyn Pattern> = Box::new(Piles(band));
                    recipes.push(in_band(format!("{name}/piles"), address.named("piles"), piles, piled));
                    recipes.push(in_band(name, address, Box::new(Even(Turn::Bands)), count - piled));
                }
                continue;
            }
        };
        recipes.push(recipe(name, address, pattern, None, target));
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
