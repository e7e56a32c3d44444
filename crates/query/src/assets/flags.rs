//! What looks wrong about a family's assets.

use super::listing::{FamilyListing, RankListing};
use std::collections::BTreeSet;
use strew_build::{
    Context,
    load::{family::LoadedFamily, looks},
};
use strew_features::suspects::{self, Fault};
use strew_model::{Appearance, Code, VisiblePart, last_step};

/// The first few of `names`.
fn first_few(names: &[String]) -> String {
    /// Keeps a warning to a line or two.
    const SHOWN: usize = 8;
    let more = if names.len() > SHOWN { format!(" and {} more", names.len() - SHOWN) } else { String::new() };
    names[..names.len().min(SHOWN)].join(", ") + &more
}

pub(super) fn size_and_side(context: &Context, family: &LoadedFamily, listing: &mut FamilyListing) {
    let found = suspects::of(family, listing.rest);
    for suspect in &found {
        listing.assets[suspect.asset].flags.push(match suspect.fault {
            Fault::OutOfScale => "units",
            Fault::OnItsSide => "on-its-side",
        });
    }
    let place = context.place(&format!("family.{}.assets", family.name));
    suspects::warnings(family, &found).into_iter().for_each(|warning| context.note(warning.at(place)));
}

pub(super) fn poses(context: &Context, family: &LoadedFamily, listing: &mut FamilyListing) {
    let mut names = Vec::new();
    for (asset, measure) in listing.assets.iter_mut().zip(&family.measures.assets) {
        let has_any = !measure.resting.is_empty() || measure.standing.is_some() || measure.base.is_some();
        if !listing.rest.map_or(has_any, |_| family.orient.suits(measure)) {
            names.push(last_step(&asset.path).to_owned());
            asset.flags.push("no-stable-pose");
        }
    }
    // A family has said so already, as it does in a build.
    if listing.rest.is_none() && !names.is_empty() {
        let warning = Code::NoStablePose.warning(format!("no stable pose: {}", first_few(&names)));
        context.note(warning.help("use `rest = \"planted\"` for them, or `settle = false`"));
    }
}

/// Whether a part has a texture or a cut-out, and vertex colours that would turn it dark or garish. Shading that is painted on is pale.
fn has_weights_for_colours(appearance: &Appearance, part: &VisiblePart) -> bool {
    /// The mean of each vertex's weakest channel is lower than this.
    const LEAST_PALE: f32 = 0.15;
    let material = part.material.and_then(|index| appearance.materials.get(index as usize));
    let base = material.map(|text| strew_render::BaseColour::of(text, appearance.textures.len()));
    let has_texture = base.is_some_and(|base| base.texture.is_some() || base.cutoff.is_some());
    let weakest: f32 = part.colours.iter().map(|[red, green, blue, _]| red.min(*green).min(*blue)).sum();
    has_texture && weakest < LEAST_PALE * part.colours.len() as f32
}

/// The paths of the assets whose vertex colours are likely wind or blend weights.
pub fn stained_assets(context: &Context, family: &LoadedFamily) -> Vec<String> {
    // A look that cannot be read is for a build to report, and only one that exports it.
    let looks = family.assets.iter().zip(looks::of_family(context, family).unwrap_or_default());
    let is_stained = |look: &Appearance| look.parts.iter().any(|part| has_weights_for_colours(look, part));
    let stained = looks.filter(|&(_, look)| context.load(look).is_ok_and(|look| is_stained(&look.0)));
    stained.map(|(asset, _)| asset.path.clone()).collect()
}

pub(super) fn vertex_colours(context: &Context, family: &LoadedFamily, listing: &mut FamilyListing) {
    let (stained, mut names) = (BTreeSet::from_iter(stained_assets(context, family)), Vec::new());
    for asset in listing.assets.iter_mut().filter(|asset| stained.contains(&asset.path)) {
        names.push(last_step(&asset.path).to_owned());
        asset.flags.push("vertex-colors");
    }
    if !names.is_empty() {
        let warning = Code::SuspectAsset
            .warning(format!("vertex colours that are likely wind or blend weights: {}", first_few(&names)))
            .help("give their family `vertex_colors = false`, or they will stain its textures");
        context.note(warning.at(context.place(&format!("family.{}.assets", family.name))));
    }
}

pub(super) fn species(context: &Context, listing: &FamilyListing) {
    let names: Vec<&str> = listing.assets.iter().map(|asset| asset.species.as_str()).collect();
    if let Some(oddity) = strew_features::odd_species(&names) {
        let warning = Code::OddSpecies
            .warning(format!("the species look wrong: {oddity}"))
            .help("only stands use species, and a family's `species` pattern sets them");
        context.note(warning.at(context.place(&format!("family.{}.species", listing.name))));
    }
}

pub(super) fn thin_ranks(context: &Context, ranks: &RankListing, key: &str) {
    for (count, consequence) in
        [(0, "have no asset for a rank, and are left out"), (1, "repeat one asset all along a rank")]
    {
        let thin = ranks.assets.iter().filter(|(_, counts)| counts.iter().min() == Some(&count));
        let describe = |(species, counts): (&String, &Vec<usize>)| {
            let numbers =
                (1..).zip(counts).filter(|(_, own)| **own == count).map(|(rank, _): (u32, _)| rank.to_string());
            format!("{species} (rank {})", numbers.collect::<Vec<_>>().join(", "))
        };
        let names: Vec<String> = thin.map(describe).collect();
        if !names.is_empty() {
            let message =
                format!("thin ranks in `{}`: these species {consequence}: {}", ranks.layer, first_few(&names));
            let warning = Code::MissingRank
                .warning(message)
                .help("widen the ranks or the family's `scale` or `size`, or add assets");
            context.note(warning.at(context.place(key)));
        }
    }
}
