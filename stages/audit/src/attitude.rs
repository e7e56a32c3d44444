//! Which way up a prop is, and whether it could stand so.

use crate::{
    Role, asset::ConvexHull, body::Body, expectation::Up, ground_contact::GroundContact, ground_finder::GroundFinder,
    tolerance::VISIBLE,
};
use glam::{DVec2, DVec3};
use strew_geometry::{Hit, lift, polygon};

/// The cosine of 20 degrees: a prop may lean this far from the axis that it stands or lies on.
const NEARLY: f64 = 0.939_692_620_785_908_4;
/// A fallen prop whose short axis is this many degrees or more from the normal is nearer to standing than to lying.
const STANDING_TILT: f64 = 45.0;

/// A prop that is askew by fewer degrees than this against one normal of its ground needs no other.
const PLAINLY_SQUARE: f64 = 5.0;
/// One that is askew by fewer than this lies flush with a face, give or take a base that is not quite level.
const FLUSH: f64 = 10.0;

/// How a prop is turned against its ground.
#[derive(Clone, Copy)]
pub(crate) struct Stance {
    /// The ground's normal.
    pub normal: DVec3,
    /// The degrees from `normal` to the nearest direction that should be up.
    pub tilt: f64,
    /// The degrees from there to the nearest pose that it may have.
    pub askew: f64,
    /// Whether a fallen prop could as well be said to lie as to stand, since its short axes are in doubt.
    pub is_either: bool,
}

impl Stance {
    #[inline]
    pub fn of(body: &Body, ground_contact: &GroundContact) -> Self {
        let up = body.expectation().up;
        let degrees = |cosine: f64| libm::acos(cosine.clamp(-1.0, 1.0)).to_degrees();
        let on = |normal: DVec3| match up {
            Up::ShortAxis => {
                // A doubt counts for the prop: it lies if any likely short axis is up, and stands if all sure ones are level.
                let (sure, likely) = body.shape.short_axes.split_at(body.shape.sure_short_axes);
                let nearest = |axes| greatest_cosine(axes, body.local_direction(normal));
                let (to_sure, to_likely) = (nearest(sure), nearest(likely));
                let standing = degrees(to_sure);
                let lying = if to_likely > to_sure { degrees(to_likely) } else { standing };
                let tilt = if to_likely >= NEARLY || lying <= 90.0 - standing { lying } else { standing };
                let is_either = lying < STANDING_TILT && standing >= STANDING_TILT;
                Self { normal, tilt, askew: lying.min(90.0 - standing), is_either }
            }
            Up::Modelled => {
                let tilt = degrees(body.local_direction(normal).y);
                Self { normal, tilt, askew: tilt, is_either: false }
            }
            Up::Any => Self { normal: DVec3::Y, tilt: 0.0, askew: 0.0, is_either: false },
        };
        if matches!(up, Up::Any) {
            return on(DVec3::Y);
        }
        let fitted = on(ground_contact.normal());
        if fitted.askew < PLAINLY_SQUARE && (ground_contact.is_plain || !fitted.stands()) {
            return fitted;
        }
        // A scene's prop may jut over a table's edge, where a plane through table and floor means nothing.
        let local = body.is(Role::Found).then(|| lift(-ground_contact.local_slope, 1.0).normalize());
        let board = (!ground_contact.is_plain).then(|| normal_of_board(body)).flatten();
        // Beside a groove or a ledge, a fitted plane may be far from the face that the prop lies flush with.
        let is_flush = |&normal: &DVec3| on(normal).askew < FLUSH;
        let middle = (!body.is(Role::Found)).then(|| normal_under_middle(body)).flatten().filter(is_flush);
        local.into_iter().chain(board).chain(middle).map(on).fold(fitted, |best, other| {
            let is_either = best.is_either || other.is_either || best.stands() != other.stands();
            Self { is_either, ..if other.askew < best.askew { other } else { best } }
        })
    }

    /// Of a fallen prop.
    pub fn stands(&self) -> bool {
        self.tilt >= STANDING_TILT
    }
}

/// The normal of its own ground under the middle of its footprint.
fn normal_under_middle(body: &Body) -> Option<DVec3> {
    let mut nearest: Option<Hit> = None;
    body.context.terrain.ground.visit_column(body.centre(), |hit| {
        let is_nearer = nearest.is_none_or(|best| (hit.y - body.bottom).abs() < (best.y - body.bottom).abs());
        if hit.cross.y > 0.0 && body.context.belongs_on(hit.surface) && is_nearer {
            nearest = Some(hit);
        }
    });
    nearest.filter(|hit| (body.bottom - VISIBLE..=body.top).contains(&hit.y)).map(|hit| hit.up())
}

/// The normal of a stiff board laid on the prop's ground, which bridges joints and gaps: that of the upper side of the
/// convex hull of some points of the ground.
fn normal_of_board(body: &Body) -> Option<DVec3> {
    /// The board reaches this many metres beyond the prop, which is across any joint and onto the next stone.
    const BEYOND: f64 = 0.15;
    const SAMPLES_ACROSS: u32 = 9;
    let (board, finder) = (body.bounds.grown(BEYOND), GroundFinder::of(body));
    let sample = |index: u32| {
        let share = DVec2::new(f64::from(index % SAMPLES_ACROSS), f64::from(index / SAMPLES_ACROSS));
        let at = board.min + board.size() * share / f64::from(SAMPLES_ACROSS - 1);
        let hit = finder.under(lift(at, body.bottom)).filter(|hit| body.context.belongs_on(hit.surface))?;
        Some(lift(at - body.centre(), hit.y - body.bottom))
    };
    let ground: Vec<DVec3> = (0..SAMPLES_ACROSS * SAMPLES_ACROSS).filter_map(sample).collect();
    let upward = ConvexHull::of(&ground).planes.into_iter().filter(|plane| ground.len() > 2 && plane.normal.y > 0.5);
    upward.min_by(|a, b| (a.offset / a.normal.y).total_cmp(&(b.offset / b.normal.y))).map(|plane| plane.normal)
}

fn greatest_cosine(axes: &[DVec3], direction: DVec3) -> f64 {
    axes.iter()
        .map(|axis| axis.dot(direction).abs())
        .fold(0.0, |best, cosine| if cosine > best { cosine } else { best })
}

/// The short side of the footprint over the long, or zero if the prop is no taller than that long side.
///
/// A lean stretches the footprint, so it is also measured along the asset's own nearest axis and on its base.
pub(crate) fn roundness(body: &Body, normal: DVec3, enough: f64) -> f64 {
    let (hull, up) = (&body.shape.hull, body.local_direction(normal));
    let as_it_is = roundness_along(hull, up);
    if as_it_is >= enough {
        return as_it_is;
    }
    let axes = DVec3::AXES.into_iter().filter(|axis| axis.dot(up).abs() >= NEARLY);
    axes.chain(base(hull, up)).map(|axis| roundness_along(hull, axis)).fold(as_it_is, f64::max)
}

/// The normal of the largest face that looks nearly down.
fn base(hull: &ConvexHull, up: DVec3) -> Option<DVec3> {
    let area = |face: &[u32; 3]| {
        let [a, b, c] = face.map(|corner| hull.vertices[corner as usize]);
        (b - a).cross(c - a).length_squared()
    };
    let downward = hull.faces.iter().zip(&hull.planes).filter(|(_, plane)| plane.normal.dot(up) <= -NEARLY);
    downward.max_by(|a, b| area(a.0).total_cmp(&area(b.0))).map(|(_, plane)| plane.normal)
}

fn roundness_along(hull: &ConvexHull, up: DVec3) -> f64 {
    let (x, z) = up.any_orthonormal_pair();
    let outline = polygon::convex_hull(hull.vertices.iter().map(|vertex| DVec2::new(vertex.dot(x), vertex.dot(z))));
    let across = polygon::narrowest(&outline);
    let (short, long) = (polygon::width(&outline, across), polygon::width(&outline, across.perp()));
    let heights = hull.vertices.iter().map(|vertex| vertex.dot(up));
    let height = heights.clone().fold(f64::MIN, f64::max) - heights.fold(f64::MAX, f64::min);
    if height > long { short / long } else { 0.0 }
}
