//! Props that are the wrong way up.

use crate::scene::*;
use glam::{DQuat, DVec3, dvec3};
use strew_model::{Check::*, Pose, settings::Rest};

#[test]
fn a_crisp_bag_with_its_modelled_up_upward_is_on_its_edge() {
    let mesh = cuboid(0.092, 0.106, 0.007);
    let bag = Props::new(Rest::Fallen, &mesh);
    assert_eq!(bag.at(0.0, -0.001, 0.0).faults(&flat()), [OnEdge]);
    assert_eq!(bag.lowest_at(&mesh, about_x(45.0), -0.001).faults(&flat()), [Propped]);
    assert_eq!(bag.lowest_at(&mesh, about_x(90.0), -0.001).faults(&flat()), []);
    assert_eq!(bag.lowest_at(&mesh, about_x(-90.0), -0.001).faults(&flat()), []);
}

#[test]
fn a_bottle_may_stand_or_lie_on_any_side() {
    let mesh = cylinder(0.038, 0.3, 24);
    let bottle = Props::new(Rest::Fallen, &mesh);
    for roll in 0..8 {
        let lying = about_x(90.0) * DQuat::from_rotation_y(f64::from(roll) * 0.4);
        let verdict = bottle.lowest_at(&mesh, lying, -0.003).at(1.0, -0.012, 0.0).verdict(&flat());
        assert_eq!(checks(&verdict), []);
        assert_eq!(verdict.census.poses, [(Pose::Resting, 1), (Pose::Standing, 1)].into());
        let [least, greatest] = verdict.census.gaps.unwrap();
        assert_near(least, -0.012, 1e-6);
        assert_near(greatest, -0.003, 1e-6);
    }
}

#[test]
fn jitter_does_not_put_a_standing_bottle_on_its_edge() {
    let mesh = cylinder(0.038, 0.3, 24);
    let bottle = Props::new(Rest::Fallen, &mesh).with(|rules| rules.settle = false);
    assert_eq!(bottle.lowest_at(&mesh, about_x(8.0) * about_z(8.0), -0.003).faults(&flat()), []);
}

#[test]
fn a_sheet_of_no_thickness_lies_flat() {
    let mesh = cuboid(0.2, 0.0, 0.3);
    let paper = Props::new(Rest::Fallen, &mesh);
    assert_eq!(paper.at(0.0, 0.0, 0.0).faults(&flat()), []);
    assert_eq!(paper.lowest_at(&mesh, about_x(90.0), 0.0).faults(&flat()), [OnEdge]);
}

#[test]
fn angles_are_taken_from_the_ground() {
    let slope = level(&[("Ground", sheet(|x, _| libm::tan(25f64.to_radians()) * x))]);
    let brick = Props::new(Rest::Fallen, &cuboid(0.4, 0.1, 0.2));
    assert_eq!(brick.turned_at(about_z(25.0), DVec3::ZERO).faults(&slope), []);
    assert_eq!(brick.turned_at(DQuat::IDENTITY, dvec3(0.0, 0.093, 0.0)).faults(&slope), [Propped]);
}

#[test]
fn a_placed_prop_keeps_its_modelled_up() {
    let mesh = cuboid(0.3, 0.4, 0.05);
    let frame = Props::new(Rest::Placed, &mesh);
    let verdict = frame.at(0.0, 0.0, 0.0).verdict(&flat());
    assert_eq!((checks(&verdict), verdict.census.poses), (vec![], [(Pose::Placed, 1)].into()));
    for degrees in [30.0, 90.0, 180.0] {
        assert_eq!(frame.lowest_at(&mesh, about_x(degrees), 0.0).faults(&flat()), [Propped]);
    }
}

#[test]
fn a_carton_that_is_nearly_square_lies_on_either_side() {
    let mesh = cuboid(0.065, 0.14, 0.07);
    for roll in [0.0, 90f64] {
        let lying = about_x(90.0) * DQuat::from_rotation_y(roll.to_radians());
        let verdict = Props::new(Rest::Fallen, &mesh).lowest_at(&mesh, lying, 0.0).verdict(&flat());
        assert_eq!((checks(&verdict), verdict.census.poses), (vec![], [(Pose::Resting, 1)].into()));
    }
}

#[test]
fn a_prop_that_stands_is_not_propped_by_a_direction_that_is_only_nearly_its_thinnest() {
    // A spindle, which is under 10% wider at 21 degrees from level than at its thinnest.
    let profile = [(0.0, 0.0), (0.05, 0.0), (0.1, 0.04), (0.12, 0.15), (0.1, 0.24), (0.0, 0.3)];
    let verdict = Props::new(Rest::Fallen, &turned_on_lathe(&profile)).at(0.0, 0.0, 0.0).verdict(&flat());
    assert_eq!((checks(&verdict), verdict.census.poses), (vec![], [(Pose::Standing, 1)].into()));
}
