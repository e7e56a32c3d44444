//! Places in the frame of each parent.

use super::disorder::{entry_of, loosened};
use glam::DVec2;
use serde::{Deserialize, Serialize};
use strew_geometry::{Rect, plan};
use strew_model::{
    Address, Parent, Proposal,
    settings::{Layer, Side, SlotFacing, SlotPlaces, Slots},
    yaw_toward,
};

/// With no `distance`, a child of the usual width stands this many metres clear of its parent.
const CLEAR: f64 = 0.05;

/// The slots of one entry of a layer's mix.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SlotPlan {
    slots: Slots,
    address: Address,
    shares: Vec<f64>,
    entry: usize,
    /// Whether children rest on their parents, and so are looked for at their tops and not at their feet.
    is_on_parent: bool,
    /// Stands in for `distance`.
    usual_distance: f64,
}

/// A slot in its parent's frame.
struct Slot {
    /// Names it among its parent's.
    key: [u64; 2],
    at: DVec2,
    inward: DVec2,
}

impl SlotPlan {
    /// `child_width` is the mean width of a child.
    pub fn new(layer: &Layer, slots: &Slots, address: Address, entry: usize, child_width: f64) -> Self {
        Self {
            slots: slots.clone(),
            address,
            shares: crate::shares::shares_of_places(layer, entry),
            entry,
            is_on_parent: slots.of.iter().any(|pick| layer.site.on.contains(pick)),
            usual_distance: child_width / 2.0 + CLEAR,
        }
    }

    /// No slot is farther from the origin of a parent that reaches this far.
    pub fn reach(&self, parent_reach: f64) -> f64 {
        self.slots.disorder.jitter
            + match &self.slots.places {
                SlotPlaces::At(places) => places.iter().map(|at| at.length()).fold(0.0, f64::max),
                SlotPlaces::Sides { distance, .. } => parent_reach + distance.unwrap_or(self.usual_distance).abs(),
            }
    }

    pub fn proposals(&self, parents: &[Parent]) -> Vec<Proposal> {
        let mut found = Vec::new();
        for parent in parents {
            let group = parent.group(self.address);
            let height = Some(parent.origin.y + if self.is_on_parent { parent.height } else { 0.0 });
            for Slot { key, at, inward } in self.in_frame(parent.sides) {
                let front = match self.slots.facing {
                    SlotFacing::Inward => Some(inward),
                    SlotFacing::Outward => Some(-inward),
                    SlotFacing::Same => Some(DVec2::Y),
                    SlotFacing::Random => None,
                };
                let place = Proposal {
                    id: Address(group).with(key[0]).with(key[1]).0,
                    at: plan(parent.origin) + parent.direction(at),
                    height,
                    group: Some(group),
                    yaw: front.map(|front| yaw_toward(parent.direction(front)) as f32),
                    ..Proposal::default()
                };
                found.extend(
                    loosened(place, self.slots.disorder).filter(|it| entry_of(it.id, &self.shares) == self.entry),
                );
            }
        }
        found
    }

    fn in_frame(&self, parent: Rect) -> Vec<Slot> {
        let (sides, per_side, distance) = match &self.slots.places {
            SlotPlaces::At(places) => {
                let slot = |(number, &at): (u64, &DVec2)| Slot {
                    key: [u64::MAX, number],
                    at,
                    inward: (-at).normalize_or(DVec2::Y),
                };
                return (0..).zip(places).map(slot).collect();
            }
            SlotPlaces::Sides { sides, per_side, distance } => {
                (sides, *per_side, distance.unwrap_or(self.usual_distance))
            }
        };
        let on_side = |&side: &Side| {
            let outward = match side {
                Side::Front => DVec2::Y,
                Side::Back => DVec2::NEG_Y,
                Side::Left => DVec2::X,
                Side::Right => DVec2::NEG_X,
            };
            let middle = parent.centre() + outward * parent.size() / 2.0 + outward * distance;
            // Each has an equal share of the side, and stands in the middle of it.
            (0..per_side).map(move |number| {
                let share = (number as f64 + 0.5) / per_side as f64 - 0.5;
                Slot {
                    key: [side as u64, number],
                    at: middle + outward.perp() * parent.size() * share,
                    inward: -outward,
                }
            })
        };
        sides.iter().flat_map(on_side).collect()
    }
}
