//! Lists the nodes and earlier props that a layer deals with one by one.

use crate::{
    failure::Result,
    load::family::LoadedFamily,
    place::layer_driver::{EarlierPart, LayerDriver},
};
use std::collections::BTreeMap;
use strew_geometry::{Rect, plan};
use strew_model::{Prop, Surface, prop_name};

pub struct Node<'a> {
    pub name: String,
    /// Holds all of it, in plan.
    pub bounds: Rect,
    /// If it is an earlier prop.
    pub prop: Option<(Prop, &'a LoadedFamily)>,
}

/// The nodes and earlier props that `on` names inside the layer's regions, by address.
pub fn named_by_on<'a>(layer: &LayerDriver<'a>) -> Result<BTreeMap<u64, Node<'a>>> {
    let (on, rules) = (&layer.layer.site.on, &layer.setup.rules);
    let mut nodes = BTreeMap::new();
    let mut add = |surface: &Surface, bounds: Rect, prop| {
        let (name, address) = surface.home(on);
        let node = nodes.entry(address).or_insert_with(|| Node { name: name.to_owned(), bounds, prop });
        node.bounds = node.bounds.union(bounds);
    };
    for (surface, extent) in layer.project.level.picked(on) {
        if rules.is_in_regions(plan(extent.low + extent.high) / 2.0) {
            add(surface, Rect { min: plan(extent.low), max: plan(extent.high) }, None);
        }
    }
    for EarlierPart { layer: earlier, part } in layer.parts_named(on) {
        for kept in part.kept.values() {
            for prop in
                layer.context.load(kept.placed)?.props.iter().filter(|prop| rules.is_in_regions(plan(prop.spot)))
            {
                let surface = Surface { path: vec![prop_name(&earlier.id, prop.id)], ..Surface::default() };
                add(
                    &surface,
                    part.family.measure(prop.asset).bounds().transformed(prop.transform()).in_plan(),
                    Some((*prop, &*part.family)),
                );
            }
        }
    }
    Ok(nodes)
}
