//! Whether a prop that is off the ground is carried by others.

use crate::{
    TOUCH,
    batch_context::BatchContext,
    body::Body,
    body_grid::BodyGrid,
    ground_contact::GroundContact,
    penetration::{Penetration, deepest},
};
use std::{
    cell::{OnceCell, RefCell},
    collections::{BTreeMap, BTreeSet},
    iter::once,
};

/// A prop on a planted one may be in its hull by this share of its own height, as on a stump's uneven top.
const ON_SURFACE: f64 = 0.1;
/// A contact carries weight if its normal rises this much: six degrees short of a wall.
const LEAST_LIFT: f64 = 0.1;

/// The graph of what rests on what, explored on demand by depth-first search.
pub(crate) struct SupportGraph<'a> {
    contexts: &'a [BatchContext<'a>],
    /// A chain of props may lead far from the subjects, so this leaves out no neighbour.
    whole: OnceCell<BodyGrid<'a>>,
    known: RefCell<BTreeMap<usize, bool>>,
}

impl<'a> SupportGraph<'a> {
    pub fn new(contexts: &'a [BatchContext<'a>]) -> Self {
        Self { contexts, whole: OnceCell::new(), known: RefCell::default() }
    }

    /// Whether a chain of props, each resting on the next, leads from a subject to one within `gap` of the ground.
    pub fn carries(&self, nearby: &BodyGrid, subject: usize, gap: f64) -> bool {
        if carriers(nearby, subject, gap).is_empty() {
            return false;
        }
        let grid = self.whole.get_or_init(|| BodyGrid::whole(self.contexts, nearby.subjects));
        let mut known = self.known.borrow_mut();
        let mut ground_contact = GroundContact::default();
        let mut seen = BTreeSet::from([subject]);
        let mut chain = vec![(subject, carriers(grid, subject, gap))];
        while let Some((_, untried)) = chain.last_mut() {
            let Some(next) = untried.pop() else {
                chain.pop();
                continue;
            };
            if known.get(&next) == Some(&false) || !seen.insert(next) {
                continue;
            }
            ground_contact.measure(&grid.bodies[next]);
            if known.contains_key(&next) || ground_contact.gap() <= gap {
                known.extend(chain.iter().map(|link| (link.0, true)));
                return true;
            }
            chain.push((next, carriers(grid, next, gap)));
        }
        known.extend(seen.into_iter().map(|index| (index, false)));
        false
    }
}

fn carriers(grid: &BodyGrid, index: usize, gap: f64) -> Vec<usize> {
    let mut near = Vec::new();
    grid.find_near(index, 0.0, &mut near);
    near.retain(|&other| grid.may_touch(index, other) && rests_on(&grid.bodies[index], &grid.bodies[other], gap));
    near
}

fn rests_on(body: &Body, other: &Body, gap: f64) -> bool {
    deepest(body.solids(), once(other.hull()), gap.min(TOUCH)).is_some_and(|Penetration { depth, direction }| {
        // The top of a stump carries things; the air inside a tree's hull does not.
        let is_on_surface = !other.is_planted() || depth <= TOUCH + ON_SURFACE * (body.top - body.bottom);
        is_on_surface && (direction.y > LEAST_LIFT || other.top < body.centre_of_mass().y)
    })
}
