//! Finding the props near a prop.

use crate::{
    Role, TOUCH,
    body::{Body, Lot},
    penetration::deepest,
};
use strew_geometry::{PlanGrid, Rect, plan};

pub(crate) struct Crowd<'a> {
    /// The subjects come first.
    pub bodies: Vec<Body<'a>>,
    pub subjects: usize,
    /// The bodies' bounds again, packed so that a search stays in the cache.
    bounds: Vec<Rect>,
    grid: PlanGrid,
}

/// Another prop within touching distance.
pub(crate) struct Touch {
    pub other: usize,
    /// Negative when there is a gap.
    pub depth: f64,
}

impl<'a> Crowd<'a> {
    /// The subjects, and those neighbours that could touch one or be within its spacing.
    pub fn around(subjects: &'a [Lot<'a>], neighbours: &'a [Lot<'a>]) -> Self {
        let mut bodies = bodies_of(subjects);
        let count = bodies.len();
        let region = bodies.iter().fold(Rect::EMPTY, |region, body| region.union(body.bounds));
        for lot in neighbours {
            let is_kin = subjects.iter().any(|subject| subject.layer == lot.layer);
            let region = region.grown(TOUCH + if is_kin { lot.batch.rules.spacing } else { 0.0 });
            for prop in lot.batch.props {
                let reach = lot.batch.shapes[usize::from(prop.asset)].reach * f64::from(prop.scale.abs());
                if region.grown(reach).contains(plan(prop.position())) {
                    bodies.push(Body::new(lot, prop));
                }
            }
        }
        Self::new(bodies, count)
    }

    /// Every prop, with the subjects numbered as in `around`.
    pub fn whole(lots: &'a [Lot<'a>], subjects: usize) -> Self {
        Self::new(bodies_of(lots), subjects)
    }

    fn new(bodies: Vec<Body<'a>>, subjects: usize) -> Self {
        let bounds: Vec<Rect> = bodies.iter().map(|body| body.bounds).collect();
        let grid = PlanGrid::new(bounds.len(), Rect::EVERYWHERE, |index| bounds[index]);
        Self { bodies, subjects, bounds, grid }
    }

    /// Replaces `near` with the others that could touch a body, or whose centres could be within `spacing` of its own.
    #[inline]
    pub fn find_near(&self, index: usize, spacing: f64, near: &mut Vec<usize>) {
        let (reach, centre) = (self.bounds[index].grown(TOUCH), self.bounds[index].centre());
        near.clear();
        self.grid.visit(reach.union(Rect::around(centre, spacing)), |other| {
            let bounds = self.bounds[other];
            let is_near = bounds.overlaps(reach) | (bounds.centre().distance_squared(centre) < spacing * spacing);
            if is_near & (other != index) {
                near.push(other);
            }
        });
        if near.len() > 1 {
            near.sort_unstable();
            near.dedup();
        }
    }

    /// Whether two bodies' boxes touch, and their roles let them matter to each other.
    pub fn may_touch(&self, index: usize, other: usize) -> bool {
        let (a, b) = (&self.bodies[index], &self.bodies[other]);
        a.bounds.grown(TOUCH).overlaps(b.bounds)
            && a.bottom <= b.top + TOUCH
            && b.bottom <= a.top + TOUCH
            && !(a.is(Role::Cover) && b.is(Role::Cover))
    }

    pub fn touch(&self, index: usize, other: usize) -> Option<Touch> {
        if !self.may_touch(index, other) {
            return None;
        }
        let (depth, _) = deepest(self.bodies[index].solids(), self.bodies[other].solids(), TOUCH)?;
        Some(Touch { other, depth })
    }
}

fn bodies_of<'a>(lots: &'a [Lot<'a>]) -> Vec<Body<'a>> {
    let count: usize = lots.iter().map(|lot| lot.batch.props.len()).sum();
    // The spare room is for the neighbours along the border.
    let mut bodies = Vec::with_capacity(count + count / 4);
    for lot in lots {
        bodies.extend(lot.batch.props.iter().map(|prop| Body::new(lot, prop)));
    }
    bodies
}
