//! Props sorted into the tree that scene formats write: by layer, then by sector.

use crate::item::{Item, Kind, Transform};
use crate::sector::Sector;
use std::collections::BTreeMap;

/// A prop, with its position measured from its sector's centre.
pub struct Member {
    pub kind: usize,
    pub id: u64,
    /// Its place among the items, and in each column.
    pub row: usize,
    pub transform: Transform,
}

pub type Layout<'a> = BTreeMap<&'a str, BTreeMap<Sector, Vec<Member>>>;

/// Members keep the order of `items`.
pub fn layout<'a>(kinds: &[Kind<'a>], items: &[Item]) -> Layout<'a> {
    let mut layers = Layout::new();
    for (row, Item { kind, prop }) in items.iter().enumerate() {
        let kind = *kind as usize;
        let mut transform = Transform::of(prop, kinds[kind].axes);
        let sector = Sector::of(transform.position);
        transform.position -= sector.centre();
        let members = layers.entry(kinds[kind].layer).or_default().entry(sector).or_default();
        members.push(Member { kind, id: prop.id, row, transform });
    }
    layers
}
