//! Which way up a prop is, and whether it could stand so.

use crate::{Role, body::Body, expectation::Up, ground_contact::GroundContact};
use glam::{DVec2, DVec3};
use strew_geometry::{Hull, lift, polygon};

/// The cosine of 20 degrees: a standing prop may lean this far from the axis that it stands on.
const NEARLY: f64 = 0.939_692_620_785_908_4;
/// A fallen prop whose short axis is this many degrees or more from the normal is nearer to standing than to lying.
pub(crate) const STANDING_TILT: f64 = 45.0;

/// How a prop is turned against its ground.
pub(crate) struct Stance {
    /// The ground's normal.
    pub normal: DVec3,
    /// The degrees from `normal` to the nearest direction that should be up.
    pub tilt: f64,
}

impl Stance {
    #[inline]
    pub fn of(body: &Body, ground_contact: &GroundContact) -> Self {
        let up = body.expectation().up;
        let on = |slope: DVec2| {
            let normal = lift(-slope, 1.0).normalize();
            let cosine = match up {
                Up::ShortAxis => cosine_to_short_axis(body, body.local_direction(normal)),
                Up::Modelled => body.local_direction(normal).y,
                Up::Any => return Self { normal: DVec3::Y, tilt: 0.0 },
            };
            Self { normal, tilt: libm::acos(cosine.clamp(-1.0, 1.0)).to_degrees() }
        };
        let fitted = on(ground_contact.slope);
        if !body.is(Role::Found) {
            return fitted;
        }
        // A scene's prop may jut over a table's edge, where a plane through table and floor means nothing.
        let local = on(ground_contact.local_slope);
        if up.askew(local.tilt) < up.askew(fitted.tilt) { local } else { fitted }
    }
}

fn cosine_to_short_axis(body: &Body, direction: DVec3) -> f64 {
    let cosines = body.shape.short_axes.iter().map(|axis| axis.dot(direction).abs());
    cosines.fold(0.0, |best, cosine| if cosine > best { cosine } else { best })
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
fn base(hull: &Hull, up: DVec3) -> Option<DVec3> {
    let area = |face: &[u32; 3]| {
        let [a, b, c] = face.map(|corner| hull.vertices[corner as usize]);
        (b - a).cross(c - a).length_squared()
    };
    let downward = hull.faces.iter().zip(&hull.planes).filter(|(_, plane)| plane.normal.dot(up) <= -NEARLY);
    downward.max_by(|a, b| area(a.0).total_cmp(&area(b.0))).map(|(_, plane)| plane.normal)
}

fn roundness_along(hull: &Hull, up: DVec3) -> f64 {
    let (x, z) = up.any_orthonormal_pair();
    let outline = polygon::convex_hull(hull.vertices.iter().map(|vertex| DVec2::new(vertex.dot(x), vertex.dot(z))));
    let across = polygon::narrowest(&outline);
    let (short, long) = (polygon::width(&outline, across), polygon::width(&outline, across.perp()));
    if hull.width(up) > long { short / long } else { 0.0 }
}
