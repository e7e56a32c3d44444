//! A footprint that leaves `within` or enters `without`. The threshold is by how much, in metres.

use super::{Definition, Fault, centimetres, length_badness};
use crate::{body::Body, subject::Subject, tolerance::VISIBLE};
use glam::DVec2;
use std::cell::LazyCell;
use strew_geometry::{Shape, lift, polygon};
use strew_model::Check;

pub(super) const CHECK: Definition = Definition {
    check: Check::Region,
    threshold: VISIBLE,
    applies: |rules| !(rules.siting.within.is_empty() && rules.siting.without.is_empty()),
    follows_from: &[],
    measure,
};

/// The search ends when the greatest trespass is known to this share of itself, and this many metres.
const PRECISION_SHARE: f64 = 0.05;
const PRECISION: f64 = VISIBLE / 10.0;

fn measure(subject: &Subject, limit: f64) -> Option<Fault> {
    let (body, siting) = (subject.body, &subject.body.rules().siting);
    let deepest = |shapes: &[Shape], point| shapes.iter().map(|shape| shape.depth(point)).fold(f64::MIN, f64::max);
    let outside = (!siting.within.is_empty()).then(|| worst(body, limit, |point| -deepest(&siting.within, point)));
    let (words, (at, value)) = match outside.flatten() {
        Some(found) => ("outside `within`", found),
        None => ("into `without`", worst(body, limit, |point| deepest(&siting.without, point))?),
    };
    Some(Fault {
        at: lift(at, body.bottom),
        value,
        limit,
        badness: length_badness(value),
        message: format!("reaches {} {words}", centimetres(value)),
        mend: "move it into the layer's region".into(),
    })
}

/// The point of the footprint where `trespass` is greatest, if it is over `limit` there.
///
/// A signed distance changes no faster than position, so a triangle is halved only while it could hold a greater value
/// (Lipschitz branch and bound).
fn worst(body: &Body, limit: f64, trespass: impl Fn(DVec2) -> f64) -> Option<(DVec2, f64)> {
    let footprint = LazyCell::new(|| body.footprint());
    if trespass(body.centre()) + body.bounds.size().length() / 2.0 <= limit {
        return None;
    }
    let corners = footprint.iter().map(|&corner| (corner, trespass(corner)));
    let mut best = corners.max_by(|a, b| a.1.total_cmp(&b.1))?;
    let mut open: Vec<[DVec2; 3]> = polygon::sides(&footprint).map(|(a, b)| [footprint[0], a, b]).collect();
    while let Some(mut corners) = open.pop() {
        let middle = corners.iter().sum::<DVec2>() / 3.0;
        let (value, radius) =
            (trespass(middle), corners.iter().map(|corner| corner.distance(middle)).fold(0.0, f64::max));
        best = if value > best.1 { (middle, value) } else { best };
        if value + radius > limit.max(best.1 * (1.0 + PRECISION_SHARE)) + PRECISION {
            let length = |side: usize| corners[side].distance_squared(corners[(side + 1) % 3]);
            let longest = (0..3).max_by(|&a, &b| length(a).total_cmp(&length(b))).unwrap_or(0);
            corners.rotate_left(longest);
            let [a, b, c] = corners;
            open.extend([[a, a.midpoint(b), c], [a.midpoint(b), b, c]]);
        }
    }
    (best.1 > limit).then_some(best)
}
