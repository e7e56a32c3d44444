//! A prop too deep in the ground. The threshold is the depth, in metres, allowed beyond twice the bed-in.

use super::{Definition, Fault, centimetres, is_on_ground, length_badness};
use crate::{
    body::Body, ground_contact::Probe, ground_finder::GroundFinder, solid::Solid, subject::Subject, tolerance::VISIBLE,
};
use glam::DVec3;
use std::cell::LazyCell;
use strew_geometry::{Rect, plan, polygon};
use strew_model::{Check, settings::Rest};

pub(super) const CHECK: Definition =
    Definition { check: Check::Buried, threshold: VISIBLE, applies: is_on_ground, follows_from: &[], measure };

/// A planted prop with more than this share of its height underground is more buried than not.
const DEEPEST_PLANTED: f64 = 0.5;

fn measure(subject: &Subject, threshold: f64) -> Option<Fault> {
    at_its_probes(subject, threshold).or_else(|| at_a_hump(subject, threshold))
}

/// A vertex of the ground that comes up through a flat planted prop, between all of its own.
#[inline]
fn at_a_hump(subject: &Subject, threshold: f64) -> Option<Fault> {
    let (body, ground) = (subject.body, &subject.terrain.ground);
    let height = body.shape.size.y * body.scale();
    if !body.is_planted() || body.bounds.size().min_element() <= height {
        return None;
    }
    let (finder, mut peaks) = (GroundFinder::of(body), Vec::new());
    let is_own = |surface: u32| body.context.belongs_on(surface);
    ground.visit_facets_of(body.bounds, &is_own, |facet| peaks.extend(facet.corners));
    let limit = height * (1.0 + body.rules().bed_in) + body.sink() + threshold;
    let sole =
        |solid: Solid| polygon::convex_hull(solid.points.iter().map(|&it| plan(body.transform.transform_point3(it))));
    let soles = LazyCell::new(|| Vec::from_iter(body.solids().map(sole)));
    let probe = |peak: DVec3| {
        (peak.y - body.bottom > limit && soles.iter().any(|sole| polygon::depth(sole, plan(peak)) > 0.0))
            .then_some(())?;
        let at = peak.with_y(body.hull_over(plan(peak))?[0]);
        let hit = finder.under(at).filter(|hit| is_own(hit.surface) && !finder.is_only_covered(at, hit))?;
        Some(Probe::over(at, hit))
    };
    fault(subject, peaks.into_iter().filter_map(probe).min_by(|a, b| a.gap.total_cmp(&b.gap))?, limit)
}

fn at_its_probes(subject: &Subject, threshold: f64) -> Option<Fault> {
    let body = subject.body;
    let mut deepest = subject.lowest()?;
    let mut deepen = |probe: Probe| deepest = if probe.gap < deepest.gap { probe } else { deepest };
    let limit = if body.is_planted() {
        let mut height = body.top - body.bottom;
        if body.shape.is_squat() {
            let finder = GroundFinder::of(body);
            for at in body.shape.graph.samples.iter().map(|&(_, vertex)| body.transform.transform_point3(vertex)) {
                height = height.max(at.y - body.bottom);
                if let Some(hit) = finder.under(at).filter(|hit| !finder.is_only_covered(at, hit)) {
                    deepen(Probe::over(at, hit));
                }
            }
        }
        // A slab on a hillside spans far more height than it has, and would be out of sight before it was half under.
        let depth = (DEEPEST_PLANTED * height + further_bed_in(body)).min(body.shape.size.y * body.scale());
        (depth + body.sink()).max(threshold)
    } else {
        // The probes of its hull have shown that it is not.
        subject.level?;
        subject.checks.limits().depth_in_ground(body, subject.ground_contact.normal())
    };
    fault(subject, deepest, limit)
}

/// How much deeper than is usual its family asks a planted prop to be.
#[inline]
fn further_bed_in(body: &Body) -> f64 {
    let further = body.rules().bed_in - Rest::Planted.usual_bed_in();
    if further <= 0.0 || body.rules().sink.is_some() {
        return 0.0;
    }
    let foot = Rect::of(body.shape.foot.iter().copied().map(plan));
    further * foot.size().max_element().min(body.shape.size.y) * body.scale()
}

#[inline]
fn fault(subject: &Subject, deepest: Probe, limit: f64) -> Option<Fault> {
    let depth = -deepest.gap;
    (depth > limit).then(|| Fault {
        at: deepest.at,
        value: depth,
        limit,
        badness: length_badness(depth),
        message: format!("is sunk {} into {}", centimetres(depth), subject.surface_name(deepest.surface)),
        mend: format!("raise it by at least {}", centimetres(depth - limit)),
    })
}
