//! Friction, load, walls, and the doubt about where a prop's mass is.

use crate::scene::*;
use glam::{DQuat, DVec3, dvec3};
use strew_audit::{Role, audit};
use strew_model::{
    Address,
    Check::*,
    settings::{Audit, CheckSetting, Rest},
};

fn piled(size: [f64; 3]) -> Props {
    Props::new(Rest::Fallen, &cuboid(size[0], size[1], size[2])).role(Role::Pile).with(|rules| rules.bed_in = 0.0)
}

#[test]
fn a_brick_slips_on_a_steep_slope_unless_it_is_bedded_into_it() {
    let brick = Props::new(Rest::Fallen, &cuboid(0.4, 0.1, 0.2));
    let on = |degrees: f64, height: f64| {
        let slope = level(&[("Ground", sheet(|x, _| libm::tan(degrees.to_radians()) * x))]);
        brick.turned_at(about_z(degrees), DVec3::Y * height).faults(&slope)
    };
    assert_eq!([on(35.0, 0.0), on(39.0, 0.0), on(39.0, -0.005)], [vec![], vec![Unbalanced], vec![]]);
}

#[test]
fn a_load_tips_what_it_lies_on_and_a_counterweight_holds_it() {
    let shelf = piled([0.4, 0.1, 0.2]).at(0.0, 0.0, 0.0);
    let plank = piled([1.2, 0.02, 0.2]).at(0.0, 0.1004, 0.0);
    let faults = |weights: &Props| {
        checks(&audit(&flat(), &[shelf.batch(), plank.batch(), weights.batch()], &[], &Audit::default()))
    };
    let weight = piled([0.3, 0.3, 0.3]).at(0.55, 0.1208, 0.0);
    assert_eq!(faults(&weight), [Unbalanced, Unbalanced]);
    assert_eq!(faults(&weight.at(-0.45, 0.1208, 0.0)), []);
}

#[test]
fn steps_that_each_balance_on_the_next_topple_together() {
    let steps = |count: i32| {
        (0..count).map(f64::from).fold(piled([0.4, 0.1, 0.2]), |pile, step| pile.at(0.09 * step, 0.1003 * step, 0.0))
    };
    assert_eq!(steps(4).faults(&flat()), []);
    assert!(steps(6).faults(&flat()).contains(&Unbalanced));
}

#[test]
fn a_wall_holds_up_a_member_of_a_pile_and_a_seam_in_it_does_not() {
    let courses = [0.0, 0.3].map(|y| block([0.0, y, -2.0], [0.3, y + 0.3, 2.0]));
    let (yard, mesh) = (flat_with(&[("Wall", joined(&courses))]), block([-0.03, 0.0, -0.1], [0.0, 0.5, 0.1]));
    let planks = Props::new(Rest::Fallen, &mesh).role(Role::Pile).with(|rules| rules.bed_in = 0.0);
    let leaning = |z: f64| dvec3(-0.0004 - 0.5 * libm::sin(25f64.to_radians()), 0.0, z);
    let pair = planks.turned_at(about_z(-25.0), leaning(0.0)).turned_at(about_z(-25.0), leaning(0.3));
    assert_eq!(pair.faults(&yard), []);
    assert_eq!(pair.faults(&flat()), [Unbalanced, Unbalanced]);
    assert_eq!(piled([0.2, 0.1, 0.2]).at(-0.1004, 0.3005, 0.0).faults(&yard), [Floating]);
}

#[test]
fn a_prop_is_unbalanced_only_wherever_its_mass_may_be() {
    // Most of its skin is in the fins at one end, and its hull is a plain box.
    let fins: Vec<_> =
        (0..10).map(|fin| moved(&cuboid(0.002, 0.2, 0.4), dvec3(-0.5 + 0.01 * f64::from(fin), 0.0, 0.0))).collect();
    let frame = [block([-0.5, 0.0, -0.2], [0.5, 0.01, 0.2]), block([0.498, 0.0, -0.2], [0.5, 0.2, 0.2])];
    let rack = Props::new(Rest::Placed, &joined(&[&fins[..], &frame].concat()));
    let ledge = level(&[("Ground", joined(&[block([-5.0, -1.0, -5.0], [0.0, 0.0, 5.0]), sheet(|_, _| -0.05)]))]);
    assert_eq!(rack.at(0.15, 0.0, 0.0).faults(&ledge), []);
    assert_eq!(rack.at(0.35, 0.0, 0.0).faults(&ledge), [Unbalanced]);
    let other_way = |x| rack.turned_at(DQuat::from_rotation_y(std::f64::consts::PI), DVec3::X * x).faults(&ledge);
    assert_eq!([other_way(-0.02), other_way(0.02)], [vec![], vec![Unbalanced]]);
}

#[test]
fn the_threshold_is_how_far_the_centre_may_be_beyond_the_contacts() {
    let overhanging = piled([0.4, 0.1, 0.2]).at(0.0, 0.0, 0.0).at(0.23, 0.1, 0.0);
    let values = |threshold| {
        let setting = CheckSetting { threshold: Some(threshold), severity: None };
        let settings = Audit { checks: [(Unbalanced, setting)].into(), baseline: None };
        Vec::from_iter(audit(&flat(), &[overhanging.batch()], &[], &settings).findings.iter().map(|found| found.value))
    };
    assert_eq!(values(0.031).len(), 0);
    assert_near(values(0.028)[0], 0.03, 1e-4);
}

#[test]
fn one_loose_brick_is_found_among_a_thousand() {
    let (mut stack, mut random) = (piled([0.2, 0.06, 0.1]), Address(5).stream());
    let one = stack.at(0.0, 0.0, 0.0).props[0];
    for index in 0..1000 {
        let (course, column, row) = (index / 50, f64::from(index % 5), f64::from(index / 5 % 10));
        let bond = f64::from(course % 2) * dvec3(0.06, 0.0, 0.03);
        let jitter = dvec3(random.unit(), 0.0, random.unit()) * 0.008;
        let place = dvec3(0.21 * column, 0.0604 * f64::from(course), 0.11 * row) + bond + jitter;
        stack.props.push(strew_model::Prop { id: index as u64, spot: one.spot + place, ..one });
    }
    assert_eq!(stack.faults(&flat()), []);
    let verdict = stack.at(-0.09, 0.0604 * 20.0, 0.3).verdict(&flat());
    assert_eq!((checks(&verdict), verdict.culprits), (vec![Unbalanced], vec![1000]));
}
