//! A plank on ground whose answer is known: level, in a gutter, over a ridge and at a step.

use glam::{DVec3, Quat, Vec3};
use strew_geometry::{Collider, Facet, Ground, Hull};
use strew_model::{
    Attitude, Catalogue, Draw, GatedSpots, Measure, Pick, Piece, Pose, Reason, Seats, Spot, Surface, Terrain,
    settings::{Rest, Site},
};
use strew_seat::{OrientedProps, Rules, Surroundings, bed, seat};

/// Ground that is the same at every Z, through these points of X and height.
fn profile(points: &[[f64; 2]]) -> Terrain {
    let facets = points.windows(2).flat_map(|ends| {
        let [a, b, c, d] =
            [(0, -9.0), (0, 9.0), (1, 9.0), (1, -9.0)].map(|(end, z)| DVec3::new(ends[end][0], ends[end][1], z));
        [[a, b, c], [a, c, d]].map(|corners| Facet { corners, surface: 0 })
    });
    let surfaces = vec![Surface { path: vec!["Ground".into()], ..Surface::default() }];
    Terrain { ground: Ground::new(facets.collect(), Vec::new()), surfaces }
}

/// The corners of a plank 1 m long and 0.1 m thick, far from its pivot.
fn corners() -> Vec<DVec3> {
    (0..8)
        .map(|bits| DVec3::new(f64::from(bits & 1), 0.1 * f64::from(bits >> 1 & 1), 0.4 * f64::from(bits >> 2)) + 3.0)
        .collect()
}

/// Seats the plank over the origin, where the ground is at height zero, starting level.
fn seat_plank(terrain: &Terrain, rest: Rest) -> Seats {
    let (hull, sole) = (Hull::of(&corners()), [0, 1, 5, 4].map(|index| corners()[index]).to_vec());
    let (low, high, centre_of_mass, short_axes) = (corners()[0], corners()[7], hull.mass().0, vec![DVec3::Y]);
    let (foot, pieces) = (sole.clone(), vec![Piece { sole, inner: Vec::new() }]);
    let collider = Collider::new(hull.vertices.clone(), hull.faces.clone());
    let plank = Measure {
        collider,
        low,
        high,
        centre_of_mass,
        hull,
        short_axes,
        foot,
        pieces,
        foot_size: 0.4,
        ..Measure::default()
    };
    let spot = Spot { id: 1, at: DVec3::ZERO, normal: Vec3::Y, rank: 0.0, group: None, home: None, yaw: None };
    let on = vec![Pick::parse("Ground")];
    let site = Site { on, open_sky: true, ..Site::default() };
    let pose = match rest {
        Rest::Fallen => Pose::Resting,
        Rest::Placed => Pose::Placed,
        Rest::Planted => Pose::Planted,
        Rest::Leaning => Pose::Leaning,
        Rest::Attached => Pose::Attached,
    };
    seat(
        OrientedProps {
            gated: &GatedSpots { spots: vec![spot], ..GatedSpots::default() },
            draws: &vec![Some(Draw { asset: 0, scale: 1.0, group: None, stretch: 1.0 })],
            attitudes: &vec![Some(Attitude { rotation: Quat::IDENTITY, pose, margin: 0.05 })],
            catalogue: &Catalogue { assets: vec![plank] },
        },
        &Rules { rest, settle: true, sink: None, least_bed_in: 0.0, clump_bed_in: 0.0, site },
        Surroundings { terrain, avoid: None },
    )
}

/// The heights of the plank's lower left and lower right ends.
fn ends(seats: &Seats, bed_in: f64) -> [f64; 2] {
    let transform = bed(seats.seated.iter(), bed_in).props[0].transform();
    [0, 1].map(|index| transform.transform_point3(corners()[index]).y)
}

#[track_caller]
fn assert_near(found: [f64; 2], expected: [f64; 2]) {
    assert!((0..2).all(|end| (found[end] - expected[end]).abs() < 1e-3), "{found:?} is not {expected:?}");
}

#[test]
fn the_underside_meets_the_ground_and_beds_in() {
    let seats = seat_plank(&profile(&[[-9.0, 0.0], [9.0, 0.0]]), Rest::Fallen);
    assert_near(ends(&seats, 0.0), [0.0, 0.0]);
    assert_near(ends(&seats, 0.04), [-0.004, -0.004]);
}

#[test]
fn a_plank_bridges_a_gutter_on_its_ends() {
    let seats = seat_plank(&profile(&[[-9.0, 0.9], [0.0, 0.0], [9.0, 0.9]]), Rest::Fallen);
    assert_near(ends(&seats, 0.0), [0.05, 0.05]);
}

#[test]
fn a_plank_lies_on_the_side_of_a_ridge_that_holds_its_weight() {
    // The ridge is 0.3 m to the right, and the plank's right end juts out over it, in line with the slope.
    let seats = seat_plank(&profile(&[[-9.0, -0.9], [0.3, 0.03], [9.0, -0.84]]), Rest::Fallen);
    let [left, right] = ends(&seats, 0.0);
    assert!((right - left - 0.0995).abs() < 1e-3 && (left + 0.0493).abs() < 1e-3, "{left} {right}");
}

#[test]
fn a_plank_balanced_on_a_ridge_or_over_a_step_or_a_ledge_is_refused() {
    let reason = |points: &[[f64; 2]]| seat_plank(&profile(points), Rest::Planted).refused[0].reason;
    assert_eq!(reason(&[[-9.0, 0.0], [0.3, 0.0]]), Reason::OffEdge);
    assert!(matches!(
        reason(&[[-9.0, 0.0], [0.3, 0.0], [0.3, -0.13], [9.0, -0.13]]),
        Reason::Obstructed | Reason::Uneven
    ));
    let ridge = seat_plank(&profile(&[[-9.0, -0.9], [0.0, 0.0], [9.0, -0.9]]), Rest::Fallen);
    assert_eq!(ridge.refused[0].reason, Reason::Unstable);
}

#[test]
fn a_planted_foot_sinks_to_the_lowest_ground_between_its_corners() {
    let seats = seat_plank(&profile(&[[-9.0, 0.45], [0.0, 0.0], [9.0, 0.45]]), Rest::Planted);
    assert!(ends(&seats, 0.0).iter().all(|&height| height < 0.004), "{:?}", ends(&seats, 0.0));
}
