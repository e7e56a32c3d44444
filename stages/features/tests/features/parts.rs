//! Dividing a layer into parts.

use crate::{band, entry, layer};
use std::collections::{BTreeMap, BTreeSet};
use strew_features::{PartPlan, divide_layer};
use strew_model::{
    Address, Code, Target,
    settings::{Amount, Grouping, Layer, PileKind},
};

fn divide(layer: &Layer, nodes: u64) -> Vec<PartPlan> {
    let nodes = BTreeMap::from_iter((0..nodes).map(|node| (node, format!("Table{node}"))));
    divide_layer(layer, Address(1), 400.0, &nodes).unwrap()
}

fn counts(parts: &[PartPlan]) -> Vec<(&str, u64)> {
    parts.iter().map(|part| (part.name.as_str(), part.target.count())).collect()
}

#[test]
fn piles_go_first_and_the_parts_add_up_to_the_count() {
    let bands = Grouping::Bands(vec![band(PileKind::Stacked, 0.75), band(PileKind::Heaped, 0.0)]);
    let parts =
        divide(&layer(Amount::Count(101), vec![entry("weeds", 3.0, Grouping::Even), entry("logs", 2.0, bands)]), 0);
    let expected =
        [("yard/logs/band-1/piles", 15), ("yard/logs/band-1", 5), ("yard/logs/band-2", 20), ("yard/weeds", 61)];
    assert_eq!(counts(&parts), expected);
    assert_eq!(BTreeSet::from_iter(parts.iter().map(|part| part.address)).len(), parts.len());
}

#[test]
fn under_a_density_each_even_part_allows_for_those_before_it() {
    let mix = vec![entry("weeds", 1.0, Grouping::Even), entry("stones", 3.0, Grouping::Even)];
    let targets: Vec<Target> =
        divide(&layer(Amount::Density(2.0), mix), 0).into_iter().map(|part| part.target).collect();
    assert_eq!(targets, [Target::Density { density: 0.5, taken: 0.0 }, Target::Density { density: 1.5, taken: 0.5 }]);
}

#[test]
fn a_band_under_a_density_is_sized_by_the_layers_area_to_within_a_rounding_step() {
    let mix = vec![entry("logs", 1.0, Grouping::Bands(vec![band(PileKind::Loose, 0.0)]))];
    let count = divide(&layer(Amount::Density(0.5), mix), 0)[0].target.count();
    assert!((194..=206).contains(&count), "{count}");
}

#[test]
fn each_node_gets_a_count_in_its_range_which_other_nodes_do_not_change() {
    let mix = vec![entry("plates", 1.0, Grouping::Even), entry("mugs", 1.0, Grouping::Even)];
    let tables = layer(Amount::CountEach([2, 5]), mix);
    let totals = |nodes| {
        let mut totals: BTreeMap<u64, [u64; 2]> = BTreeMap::new();
        for part in divide(&tables, nodes) {
            let Target::Each(nodes) = part.target else { panic!("{:?}", part.target) };
            for (node, target) in nodes {
                let [least, wanted] = totals.entry(node).or_default();
                (*least, *wanted) = (*least + target.least, *wanted + target.wanted);
            }
        }
        Vec::from_iter(totals.into_values())
    };
    assert_eq!(BTreeSet::from_iter(totals(60)), BTreeSet::from([[2, 2], [2, 3], [2, 4], [2, 5]]));
    assert_eq!(totals(60)[..10], totals(10));
}

#[test]
fn too_many_props_on_too_many_nodes_are_refused_before_any_is_drawn() {
    let tables = layer(Amount::CountEach([1, 6_000_000]), vec![entry("plates", 1.0, Grouping::Even)]);
    let nodes = BTreeMap::from([(1, "A".into()), (2, "B".into())]);
    let refusal = divide_layer(&tables, Address(1), 1.0, &nodes).unwrap_err();
    assert_eq!((refusal.key.as_str(), refusal.diagnostic.code), ("count_each", Code::PastLimit));
}
