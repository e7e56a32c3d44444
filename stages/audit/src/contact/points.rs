//! The points at which a prop and an obstacle can push on each other.
//!
//! They are the local minima of the distance between the two meshes. A corner or an edge belongs to several triangles,
//! and counts only if all of them agree, so that a seam in a flat wall is no ledge.

use super::{
    Pair,
    triangle_pair::{Nearness, visit_nearness},
};
use crate::tolerance::BEARING;
use glam::{DVec2, DVec3};
use strew_geometry::polygon;

/// The cosine of 8 degrees. Contacts with normals this alike are one patch, of which only the outline matters.
const ONE_PATCH: f64 = 0.99;
/// An outline keeps this many corners. A round one is then within 3.5% of its radius.
const MOST_CORNERS: usize = 12;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    /// On the obstacle.
    pub at: DVec3,
    /// The way in which the obstacle pushes.
    pub normal: DVec3,
    /// Along the normal, and negative where the prop has sunk in.
    pub gap: f64,
    pub surface: u32,
}

impl Contact {
    pub fn is_sunk(&self) -> bool {
        self.gap < -BEARING
    }
}

impl Pair<'_> {
    /// The contacts within `margin`. `parted` is a move after which no triangles cross, where they are measured.
    pub fn contacts(&self, parted: DVec3, margin: f64) -> Vec<Contact> {
        let mut found: Vec<(Nearness, u32)> = Vec::new();
        self.visit(parted, -parted, margin, |own, other| {
            visit_nearness(own, other.corners, -parted, margin, |near| found.push((near, other.surface)));
        });
        let points =
            |(near, _): &(Nearness, u32)| [near.own, near.other].map(|point| point.to_array().map(f64::to_bits));
        found.sort_by_key(|one| (points(one), one.1));
        let mut contacts = Vec::new();
        for same in found.chunk_by(|a, b| points(a) == points(b)) {
            let is_summit = same.iter().all(|(near, _)| near.is_summit);
            for &(Nearness { other, normal, gap, .. }, surface) in same.chunk_by(|a, b| a.1 == b.1).map(|on| &on[0]) {
                let contact = Contact { at: other, normal, gap: gap - parted.dot(normal), surface };
                contacts.extend((is_summit || contact.is_sunk()).then_some(contact));
            }
        }
        contacts
    }
}

impl Contact {
    /// Few contacts that can bear what all of these can: the corners of the outline of each patch.
    pub fn outlines(mut contacts: Vec<Self>) -> Vec<Self> {
        // The nearest contact of a patch has the truest normal.
        contacts.sort_by(|a, b| a.gap.total_cmp(&b.gap));
        let mut patches: Vec<Vec<Self>> = Vec::new();
        for contact in contacts {
            let is_alike =
                |first: &Self| first.surface == contact.surface && first.normal.dot(contact.normal) > ONE_PATCH;
            match patches.iter_mut().find(|patch| is_alike(&patch[0])) {
                Some(patch) => patch.push(contact),
                None => patches.push(vec![contact]),
            }
        }
        patches.iter().flat_map(|patch| outline(patch)).collect()
    }
}

/// The convex hull of a patch, as seen along its normal, thinned by dropping the least corners (Visvalingam-Whyatt).
fn outline(patch: &[Contact]) -> impl Iterator<Item = Contact> {
    let (u, v) = patch[0].normal.any_orthonormal_pair();
    let flat =
        move |contact: &Contact| DVec2::new((contact.at - patch[0].at).dot(u), (contact.at - patch[0].at).dot(v));
    let mut corners = polygon::convex_hull(patch.iter().map(flat));
    while corners.len() > MOST_CORNERS {
        let count = corners.len();
        let area = |at: usize| {
            (corners[at] - corners[(at + count - 1) % count]).perp_dot(corners[(at + 1) % count] - corners[at])
        };
        let least = (0..count).min_by(|&a, &b| area(a).total_cmp(&area(b))).unwrap_or(0);
        corners.remove(least);
    }
    corners.into_iter().filter_map(move |corner| patch.iter().find(|contact| flat(contact) == corner).copied())
}
