//! Finds the props near a prop: a uniform grid for the broad phase, then `penetration` for the narrow.

use crate::{
    Role, TOUCH,
    batch_context::BatchContext,
    body::Body,
    penetration::{Penetration, deepest},
};
use strew_geometry::{PlanGrid, Rect, plan};

pub(crate) struct BodyGrid<'a> {
    /// The subjects come first.
    pub bodies: Vec<Body<'a>>,
    pub subjects: usize,
    /// The bodies' bounds again, packed so that a search stays in the cache.
    bounds: Vec<Rect>,
    cells: PlanGrid,
}

/// Another prop within touching distance.
pub(crate) struct Touch {
    pub other: usize,
    /// Negative when there is a gap.
    pub depth: f64,
}

impl<'a> BodyGrid<'a> {
    /// The subjects, and those neighbours that could touch one or be within its spacing.
    pub fn around(subjects: &'a [BatchContext<'a>], neighbours: &'a [BatchContext<'a>]) -> Self {
        let mut bodies = bodies_of(subjects);
        let count = bodies.len();
        let extent = bodies.iter().fold(Rect::EMPTY, |extent, body| extent.union(body.bounds));
        for context in neighbours {
            let shares_layer = subjects.iter().any(|subject| subject.layer == context.layer);
            let extent = extent.grown(TOUCH + if shares_layer { context.batch.rules.spacing } else { 0.0 });
            for prop in context.batch.props {
                let reach = context.batch.shapes[usize::from(prop.asset)].reach * f64::from(prop.scale.abs());
                if extent.grown(reach).contains(plan(prop.position())) {
                    bodies.push(Body::new(context, prop));
                }
            }
        }
        Self::new(bodies, count)
    }

    /// Every prop, with the subjects numbered as in `around`.
    pub fn whole(contexts: &'a [BatchContext<'a>], subjects: usize) -> Self {
        Self::new(bodies_of(contexts), subjects)
    }

    fn new(bodies: Vec<Body<'a>>, subjects: usize) -> Self {
        let bounds: Vec<Rect> = bodies.iter().map(|body| body.bounds).collect();
        let cells = PlanGrid::new(bounds.len(), Rect::EVERYWHERE, |index| bounds[index]);
        Self { bodies, subjects, bounds, cells }
    }

    /// Replaces `near` with the others that could touch a body, or whose centres could be within `spacing` of its own.
    #[inline]
    pub fn find_near(&self, index: usize, spacing: f64, near: &mut Vec<usize>) {
        let (reach, centre) = (self.bounds[index].grown(TOUCH), self.bounds[index].centre());
        near.clear();
        self.cells.visit(reach.union(Rect::around(centre, spacing)), |other| {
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
        let Penetration { depth, .. } = deepest(self.bodies[index].solids(), self.bodies[other].solids(), TOUCH)?;
        Some(Touch { other, depth })
    }
}

fn bodies_of<'a>(contexts: &'a [BatchContext<'a>]) -> Vec<Body<'a>> {
    let count: usize = contexts.iter().map(|context| context.batch.props.len()).sum();
    // The spare room is for the neighbours along the border.
    let mut bodies = Vec::with_capacity(count + count / 4);
    for context in contexts {
        bodies.extend(context.batch.props.iter().map(|prop| Body::new(context, prop)));
    }
    bodies
}
