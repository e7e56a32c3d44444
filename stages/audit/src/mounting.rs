//! How an attached prop meets the faces around it.

use crate::{
    body::Body,
    contact::{Obstacle, Pair, Parting},
    tolerance::{BEARING, VISIBLE},
};
use glam::DVec3;
use strew_geometry::{Facet, lift};

/// The face is looked for this many metres away.
pub(crate) const FARTHEST: f64 = 0.5;

/// The nearest of the faces that `on` names: behind a prop's back, over its top or under its foot.
pub(crate) struct Mounting {
    /// From the prop toward the face.
    pub toward: DVec3,
    pub meeting: Parting,
}

impl Mounting {
    /// Of several that it touches, as in a corner, the first counts.
    pub fn of(body: &Body) -> Option<Self> {
        let (gap, mut nearest) = (|it: &Self| it.meeting.distance.max(BEARING), None::<Self>);
        for mounting in Self::each_way(body) {
            if gap(&mounting) <= BEARING {
                return Some(mounting);
            }
            nearest = nearest.filter(|it| gap(it) <= gap(&mounting)).or(Some(mounting));
        }
        nearest
    }

    pub fn each_way<'a>(body: &'a Body) -> impl Iterator<Item = Self> + 'a {
        let [up, front] = [DVec3::Y, DVec3::Z].map(|axis| (body.transform.matrix3 * axis).normalize());
        let meet = move |toward: DVec3| {
            let is_own = |facet: &Facet| body.context.belongs_on(facet.surface);
            let pair = Pair::new(body.mesh(), Obstacle::Level(&body.context.terrain.ground, &is_own));
            // It starts from where its bed-in would have it just clear.
            let back = body.bed_allowance(toward) + VISIBLE;
            let meeting = pair.way_to(-toward * back, toward, FARTHEST + back).filter(|it| it.distance > 0.0)?;
            Some(Self { toward, meeting: Parting { distance: (meeting.distance - back).max(0.0), ..meeting } })
        };
        [-front, up, -up].into_iter().filter_map(meet)
    }
}

/// The heights of the level's floor below a prop, probed from its middle to an arm's length before it.
///
/// The probes zigzag, so that they cannot all fall in one gap between boards.
pub(crate) fn floors_below(body: &Body) -> Vec<f64> {
    const ARM: f64 = 0.6;
    const PROBES: u32 = 48;
    const ZIGZAG: f64 = 0.025;
    let (terrain, front) = (body.context.terrain, body.transform.matrix3.z_axis.with_y(0.0).normalize_or_zero());
    let start = body.believed_spot().unwrap_or(lift(body.centre(), 0.0));
    let floor = |probe: u32| {
        let aside = front.cross(DVec3::Y) * ZIGZAG * (f64::from(probe % 3) - 1.0);
        let (at, mut floor) = (start + aside + front * ARM * f64::from(probe) / f64::from(PROBES), None::<f64>);
        terrain.ground.visit_column(strew_geometry::plan(at), |hit| {
            let is_floor =
                hit.y <= body.bottom.midpoint(body.top) && terrain.surfaces[hit.surface as usize].layer.is_none();
            floor = floor.into_iter().chain(is_floor.then_some(hit.y)).reduce(f64::max);
        });
        floor
    };
    (0..=PROBES).filter_map(floor).collect()
}
