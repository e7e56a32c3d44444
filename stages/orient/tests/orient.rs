//! The poses that are drawn on slopes, and those that are taken by hand.

use glam::{DQuat, DVec2, DVec3, Quat, Vec3};
use strew_model::{Attitudes, Catalogue, Draw, GatedSpots, Measure, Pose, Spot, StableFace, settings::Rest};
use strew_orient::{Rules, orient, orient_held};

/// A face whose support tips at these gradients along X and along Z.
fn face(along: f64, across: f64, pose: Pose) -> StableFace {
    let sides = vec![(DVec2::X, along), (DVec2::Y, across), (-DVec2::X, along), (-DVec2::Y, across)];
    StableFace { rotation: DQuat::IDENTITY, sides, margin: along.min(across), pose, sketch: None }
}

/// A bottle that rolls at 3 degrees when lying and topples at 16 when standing, on ground that falls toward +X.
fn bottles(degrees: f64) -> Attitudes {
    let standing = Some(face(0.29, 0.29, Pose::Standing));
    let bottle = Measure { resting: vec![face(2.0, 0.05, Pose::Resting)], standing, ..Measure::default() };
    let normal = (DQuat::from_rotation_z(-degrees.to_radians()) * DVec3::Y).as_vec3();
    let spot = |id| Spot { id, at: DVec3::ZERO, normal, rank: 0.0, group: None, home: None, yaw: None };
    let gated = GatedSpots { spots: (0..2000).map(spot).collect(), ..GatedSpots::default() };
    let draws = vec![Some(Draw { asset: 0, scale: 1.0, group: None, stretch: 1.0 }); 2000];
    let rules = Rules { rest: Rest::Fallen, upright_share: 0.15, settle: true, lean: [0.0; 2], align: 0.0 };
    orient(&gated, &draws, &Catalogue { assets: vec![bottle] }, &rules)
}

#[test]
fn the_upright_share_stands_on_the_level() {
    let standing = bottles(0.0).iter().filter(|attitude| attitude.unwrap().pose == Pose::Standing).count();
    assert!((255..345).contains(&standing), "{standing} of 2000");
}

#[test]
fn a_round_prop_lies_with_its_length_down_the_slope() {
    for attitude in bottles(25.0).into_iter().map(Option::unwrap) {
        let length = attitude.rotation.as_dquat() * DVec3::X;
        assert_eq!(attitude.pose, Pose::Resting);
        // Across the slope by more than this, the pull over its narrow side would exceed 0.05.
        assert!(length.z.abs() < 0.05 / libm::tan(25f64.to_radians()), "{length}");
    }
}

#[test]
fn nothing_is_posed_where_it_would_slide() {
    assert!(bottles(34.0).iter().all(Option::is_none));
}

/// The pose that a crate gets on a spot with `normal`, when it is given `rotation` by hand.
fn held_pose(rest: Rest, settle: bool, normal: Vec3, rotation: Quat) -> Option<Pose> {
    let base = Some(face(1.0, 1.0, Pose::Placed));
    let asset = Measure { base, short_axes: vec![DVec3::Y], ..Measure::default() };
    let spot = Spot { id: 1, at: DVec3::ZERO, normal, rank: 0.0, group: None, home: None, yaw: None };
    let gated = GatedSpots { spots: vec![spot], ..GatedSpots::default() };
    let draws = vec![Some(Draw { asset: 0, scale: 1.0, group: None, stretch: 1.0 })];
    let rules = Rules { rest, upright_share: 0.0, settle, lean: [0.0; 2], align: 0.0 };
    let attitude = orient_held(&gated, &draws, &[Some(rotation)], &Catalogue { assets: vec![asset] }, &rules)[0]?;
    assert_eq!(attitude.rotation, rotation);
    Some(attitude.pose)
}

#[test]
fn a_rotation_given_by_hand_is_kept_only_if_the_way_of_resting_allows_it() {
    let poses = |degrees: f32| {
        let ways = [(Rest::Fallen, true), (Rest::Fallen, false), (Rest::Placed, true), (Rest::Planted, true)];
        ways.map(|(rest, settle)| held_pose(rest, settle, Vec3::Y, Quat::from_rotation_x(degrees.to_radians())))
    };
    // The crate has no stable face to lie on, which only settling needs.
    assert_eq!(poses(10.0), [None, Some(Pose::Resting), Some(Pose::Placed), Some(Pose::Planted)]);
    assert_eq!(poses(45.0), [None, None, None, Some(Pose::Planted)]);
    assert_eq!(poses(180.0), [None, Some(Pose::Resting), None, None]);
}

#[test]
fn a_placed_prop_is_judged_by_the_normal_and_a_planted_one_by_the_vertical() {
    let off_a_wall = Quat::from_rotation_arc(Vec3::Y, Vec3::X);
    assert_eq!(held_pose(Rest::Placed, true, Vec3::X, off_a_wall), Some(Pose::Placed));
    assert_eq!(held_pose(Rest::Planted, true, Vec3::X, off_a_wall), None);
}
