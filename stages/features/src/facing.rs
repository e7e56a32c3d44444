//! Gives each spot the heading that its layer's `facing` asks for.

use glam::{DVec2, DVec3};
use strew_geometry::{Outline, OutlinePiece, lift, plan};
use strew_model::{
    Address, GatedSpots, Purpose, Spot,
    settings::{Aim, Course, Heading, Landmark, Range},
    yaw_toward,
};

/// Ground with less of a gradient than this has no downhill.
const LEAST_GRADIENT: f64 = 1e-4;

/// The segments of a rim, as something to face along.
pub fn outline_of_rim(rim: &[[DVec3; 2]]) -> Outline {
    let piece = |&[a, b]: &[DVec3; 2]| OutlinePiece {
        corners: [a, b, b].map(plan),
        pad: 0.0,
        span: [a.y.min(b.y), a.y.max(b.y)],
        is_wall: false,
    };
    Outline::new(rim.iter().map(piece).collect())
}

/// `picked` is what the heading's picks name, and `storey` gives the heights that are beside a spot at some height.
///
/// A spot that gives no direction, such as one on level ground under `slope`, keeps the yaw that it has.
pub fn turned(
    gated: &GatedSpots,
    heading: &Heading,
    picked: Option<&Outline>,
    storey: impl Fn(f64) -> Range,
) -> GatedSpots {
    let typed = match &heading.aim {
        Some(Aim::Along(Course::Paths(paths))) => {
            let segments =
                paths.iter().flat_map(|path| path.windows(2)).map(|ends| [0, 1].map(|end| lift(ends[end], 0.0)));
            Some(outline_of_rim(&Vec::from_iter(segments)))
        }
        _ => None,
    };
    let nearest = |spot: &Spot| match &typed {
        Some(typed) => typed.nearest(plan(spot.at), [f64::MIN, f64::MAX]),
        None => picked?.nearest(plan(spot.at), storey(spot.at.y)),
    };
    let toward = |landmark: &Landmark, spot: &Spot| match landmark {
        Landmark::Point(point) => (point - plan(spot.at)).try_normalize(),
        Landmark::Picks(_) => (nearest(spot)?.1 - plan(spot.at)).try_normalize(),
    };
    let downhill = |spot: &Spot| Some(plan(spot.normal.as_dvec3())).filter(|way| way.length() > LEAST_GRADIENT);
    let aimed = |spot: &Spot| {
        let direction: DVec2 = match heading.aim.as_ref()? {
            Aim::Angle(degrees) => return Some(degrees.to_radians()),
            Aim::Toward(landmark) => toward(landmark, spot)?,
            Aim::Away(landmark) => -toward(landmark, spot)?,
            Aim::Along(_) => nearest(spot).map(|(piece, _)| piece.corners[1] - piece.corners[0])?,
            Aim::Downhill => downhill(spot)?,
            Aim::Uphill => -downhill(spot)?,
        };
        Some(yaw_toward(direction))
    };
    let turn = |spot: &Spot| {
        let jitter = Address(spot.id).purpose(Purpose::Facing).stream().between([-heading.jitter, heading.jitter]);
        let yaw = aimed(spot).or(spot.yaw.map(f64::from)).map(|yaw| (yaw + jitter.to_radians()) as f32);
        Spot { yaw, ..*spot }
    };
    GatedSpots { spots: gated.spots.iter().map(turn).collect(), ..gated.clone() }
}
