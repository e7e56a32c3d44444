//! Hollow and leggy props among each other, which their hulls would misjudge.

use crate::scene::*;
use glam::{DQuat, DVec3, dvec3};
use strew_audit::{Role, audit};
use strew_model::{
    Check::*,
    Mesh, Pick, Pose,
    settings::{Audit, Rest},
};

fn loose(mesh: &Mesh) -> Props {
    Props::new(Rest::Fallen, mesh).with(|rules| rules.bed_in = 0.0)
}

/// 5 mm thick, and 30 cm across at its rim.
fn bowl() -> Mesh {
    turned_on_lathe(&[(0.0, 0.0), (0.06, 0.0), (0.15, 0.09), (0.145, 0.092), (0.058, 0.005), (0.0, 0.005)])
}

/// 60 cm across and 20 cm high, with a hole of 40 cm.
fn tyre() -> Mesh {
    turned_on_lathe(&[(0.2, 0.0), (0.3, 0.0), (0.3, 0.2), (0.2, 0.2), (0.2, 0.0)])
}

#[test]
fn a_brick_may_lie_under_a_table_but_not_through_its_leg() {
    let tables = Props::new(Rest::Placed, &table()).at(0.0, 0.0, 0.0).of_earlier_layer();
    let brick = loose(&cuboid(0.2, 0.06, 0.1));
    assert_eq!(brick.at(0.0, 0.0, 0.0).faults_beside(&flat(), &tables), []);
    assert_eq!(brick.at(0.325, 0.0, 0.45).faults_beside(&flat(), &tables), []);
    assert_eq!(brick.at(0.35, 0.0, 0.45).faults_beside(&flat(), &tables), [Overlap]);
}

#[test]
fn an_apple_lies_in_a_bowl_whichever_way_the_bowl_is_wound() {
    let sheet = turned_on_lathe(&[(0.15, 0.09), (0.06, 0.005), (0.0, 0.005)]);
    for mesh in [bowl(), flipped(&bowl()), joined(&[sheet.clone(), flipped(&sheet)]), sheet] {
        let bowls = Props::new(Rest::Placed, &mesh).at(0.0, 0.0, 0.0).of_earlier_layer();
        let apple = loose(&cylinder(0.035, 0.05, 12));
        assert_eq!(apple.at(0.0, 0.0055, 0.0).faults_beside(&flat(), &bowls), []);
        assert_eq!(apple.at(0.0, 0.025, 0.0).faults_beside(&flat(), &bowls), [Floating]);
        assert_eq!(apple.at(0.09, 0.0055, 0.0).faults_beside(&flat(), &bowls), [Overlap]);
    }
}

#[test]
fn bowls_nest_but_two_are_not_on_one_spot() {
    let bowls = Props::new(Rest::Placed, &bowl()).role(Role::Pile);
    let nested = (0..8).fold(bowls.clone(), |nested, step| nested.at(0.0, 0.0078 * f64::from(step), 0.0));
    assert_eq!(nested.faults(&flat()), []);
    assert_eq!(bowls.at(0.0, 0.0, 0.0).at(0.0, 0.0, 0.0).faults(&flat()), [Overlap, Overlap]);
}

#[test]
fn a_bucket_does_not_hover_over_the_hole_of_a_tyre() {
    let tyres = loose(&tyre()).role(Role::Pile).at(0.0, 0.0, 0.0);
    let bucket = loose(&turned_on_lathe(&[(0.0, 0.0), (0.12, 0.0), (0.15, 0.28)])).role(Role::Pile);
    assert_eq!(bucket.at(0.0, 0.2004, 0.0).faults_with(&flat(), &tyres), [Floating]);
    assert_eq!(bucket.at(0.0, 0.0, 0.0).faults_with(&flat(), &tyres), []);
    assert_eq!(bucket.at(0.25, 0.2004, 0.0).faults_with(&flat(), &tyres), []);
    assert_eq!(bucket.at(0.15, 0.2004, 0.0).faults_with(&flat(), &tyres), [Unbalanced]);
}

#[test]
fn tables_interlock_with_their_legs_between_each_other() {
    let tables = loose(&table()).role(Role::Pile).turned_at(about_x(180.0), dvec3(0.0, 0.75, 0.0));
    // The upper one stands on the lower one's underside with two legs, and on a block with the others.
    let ground = flat_with(&[("Step", block([0.6, 0.0, -1.0], [2.0, 0.05, 1.0]))]);
    let tables = tables.with(|rules| rules.on.push(Pick::parse("Step")));
    assert_eq!(tables.at(0.7, 0.0504, 0.1).faults(&ground), []);
    assert_eq!(tables.at(0.88, 0.0504, 0.02).faults(&ground), [Overlap, Overlap]);
}

#[test]
fn a_prop_is_not_hidden_inside_another() {
    let (solid, pebble) = (cuboid(1.0, 0.8, 1.0), loose(&cuboid(0.1, 0.05, 0.08)).at(0.1, 0.0, 0.0));
    let within = |mesh: &Mesh| {
        let outer = Props::new(Rest::Placed, mesh).at(0.0, 0.0, 0.0).of_earlier_layer();
        let findings = audit(&flat(), &[pebble.batch()], &[outer.batch()], &Audit::default()).findings;
        findings.into_iter().map(|finding| finding.message).collect::<Vec<_>>()
    };
    for mesh in [solid.clone(), flipped(&solid), open_toward(&solid, DVec3::NEG_Y)] {
        assert_eq!(within(&mesh), ["is hidden inside prop-0000000000000000"]);
    }
    assert_eq!(within(&open_toward(&solid, DVec3::Y)), [""; 0]);
    assert_eq!(within(&open_toward(&solid, DVec3::X)), [""; 0]);
}

#[test]
fn a_crown_keeps_out_of_earlier_solid_props_only() {
    let tree = joined(&[cylinder(0.1, 1.2, 8), block([-1.5, 1.0, -1.5], [1.5, 3.0, 1.5])]);
    let (trees, crates) = (Props::new(Rest::Planted, &tree), Props::new(Rest::Placed, &cuboid(2.0, 2.0, 2.0)));
    let (tree, earlier_crate) = (trees.at(0.0, -0.01, 0.0), |x| crates.at(x, 0.0, 0.0).of_earlier_layer());
    assert_eq!(tree.faults_beside(&flat(), &earlier_crate(1.8)), [Overlap]);
    assert_eq!(tree.faults_beside(&flat(), &earlier_crate(2.45)), []);
    assert_eq!(crates.at(1.8, 0.0, 0.0).faults_beside(&flat(), &tree.of_earlier_layer()), []);
    assert_eq!(tree.faults_beside(&flat(), &trees.at(1.0, -0.01, 0.0).of_earlier_layer()), []);
}

#[test]
fn a_fill_lies_at_any_angle_under_its_container_s_lid() {
    let sides = [-0.3, 0.28].map(|x| block([x, 0.0, -0.3], [x + 0.02, 0.6, 0.3]));
    let slabs = [0.0, 0.58].map(|y| block([-0.3, y, -0.3], [0.3, y + 0.02, 0.3]));
    let level = flat_with(&[("Bin", joined(&[sides, slabs].concat()))]);
    let mesh = cuboid(0.2, 0.06, 0.1);
    let brick =
        loose(&mesh).with(|rules| (rules.on, rules.siting.slope) = (vec![Pick::parse("Bin")], Some([5.0, 9.0])));
    let on_edge = brick.lowest_at(&mesh, DQuat::from_rotation_x(std::f64::consts::FRAC_PI_2), 0.0204);
    let verdict = on_edge.role(Role::Fill).verdict(&level);
    assert_eq!((checks(&verdict), verdict.census.poses), (vec![], [(Pose::Piled, 1)].into()));
    assert_eq!(on_edge.faults(&level), [UnderCover, OnEdge, Slope]);
    assert_eq!(brick.role(Role::Fill).at(0.0, 0.2, 0.0).faults(&level), [Floating]);
    assert_eq!(brick.role(Role::Fill).at(0.21, 0.0204, 0.0).faults(&level), [Overlap]);
}

#[test]
fn by_shape_a_brick_may_lie_over_the_buried_foot_of_a_post_but_not_in_the_post() {
    let foot = cuboid(0.6, 0.05, 0.6);
    let posts =
        Props::new(Rest::Planted, &joined(&[foot, cuboid(0.1, 1.5, 0.1)])).at(0.0, -0.06, 0.0).of_earlier_layer();
    let brick = loose(&cuboid(0.1, 0.06, 0.1));
    assert_eq!(brick.at(0.2, 0.0, 0.2).faults_beside(&flat(), &posts), [Overlap]);
    let brick = brick.with(|rules| rules.collides_by_shape = true);
    assert_eq!(brick.at(0.2, 0.0, 0.2).faults_beside(&flat(), &posts), []);
    assert_eq!(brick.at(0.06, 0.0, 0.0).faults_beside(&flat(), &posts), [Overlap]);
}
