//! Props that lean on a wall, or back on to one.

use crate::scene::*;
use glam::{DQuat, DVec3, dvec3};
use strew_model::{Check, Check::*, Mesh, Pick, Pose, Terrain, settings::Rest};

/// The wall's face is at X = 0.
fn yard() -> Terrain {
    flat_with(&[("Wall", block([0.0, 0.0, -3.0], [0.3, 3.0, 3.0])), ("Fence", block([0.0, 0.0, 4.0], [0.1, 3.0, 8.0]))])
}

fn ladder() -> Mesh {
    let rails = [-0.2, 0.16].map(|z| block([-0.05, 0.0, z], [0.0, 2.0, z + 0.04]));
    let rungs = [0.4, 0.8, 1.2, 1.6].map(|y| block([-0.04, y, -0.18], [-0.01, y + 0.03, 0.18]));
    joined(&[&rails[..], &rungs].concat())
}

fn against_wall(rest: Rest, mesh: &Mesh) -> Props {
    Props::new(rest, mesh).with(|rules| rules.against = vec![Pick::parse("Wall")])
}

/// A ladder at `degrees`, moved by `by` from where it would touch the ground and the wall.
fn leant(ladders: &Props, degrees: f64, by: DVec3) -> Props {
    ladders.turned_at(about_z(-degrees), dvec3(-2.0 * libm::sin(degrees.to_radians()) - 0.0004, 0.0004, 0.0) + by)
}

#[test]
fn a_ladder_leans_on_its_wall_with_its_foot_on_its_ground() {
    let ladders = against_wall(Rest::Leaning, &ladder());
    let faults = |by: DVec3| leant(&ladders, 15.0, by).faults(&yard());
    let verdict = leant(&ladders, 15.0, DVec3::ZERO).verdict(&yard());
    assert_eq!((checks(&verdict), verdict.census.poses), (vec![], [(Pose::Leaning, 1)].into()));
    assert_eq!(faults(DVec3::X * -0.03), [Against]);
    assert_eq!(faults(DVec3::Z * 6.0), [Against]);
    assert_eq!(faults(DVec3::X * 0.03), [Overlap]);
    assert_eq!(faults(DVec3::Y * 0.05), [Floating, Against]);
    let on_a_mat = flat_with(&[("Wall", block([0.0, 0.0, -3.0], [0.3, 3.0, 3.0])), ("Mat", cuboid(2.0, 0.02, 2.0))]);
    assert_eq!(leant(&ladders, 15.0, DVec3::Y * 0.02).faults(&on_a_mat), [WrongGround]);
}

#[test]
fn a_ladder_keeps_its_lean_however_it_was_modelled() {
    let lying = DQuat::from_rotation_x(1.1) * DQuat::from_rotation_y(0.5);
    let modelled = Mesh { vertices: ladder().vertices.iter().map(|&vertex| lying * vertex).collect(), ..ladder() };
    let faults = |degrees: f64| -> Vec<Check> {
        let mut ladders = leant(&against_wall(Rest::Leaning, &modelled), degrees, DVec3::ZERO);
        ladders.props[0].rotation *= lying.inverse().as_quat();
        ladders.faults(&yard())
    };
    assert_eq!([7.0, 9.0, 21.0, 23.0].map(faults), [vec![Lean], vec![], vec![], vec![Lean]]);
}

#[test]
fn a_ladder_that_leans_too_far_slips() {
    let ladders = against_wall(Rest::Leaning, &ladder()).with(|rules| rules.lean = [10.0, 85.0]);
    // With friction at both ends, it holds to twice the angle of friction.
    assert_eq!(leant(&ladders, 70.0, DVec3::ZERO).faults(&yard()), []);
    assert_eq!(leant(&ladders, 78.0, DVec3::ZERO).faults(&yard()), [Unbalanced]);
}

#[test]
fn a_placed_or_planted_prop_has_its_back_to_the_wall() {
    for rest in [Rest::Placed, Rest::Planted] {
        let benches = against_wall(rest, &cuboid(1.2, 0.5, 0.4));
        let facing = |degrees: f64, x| benches.turned_at(DQuat::from_rotation_y(degrees.to_radians()), DVec3::X * x);
        assert_eq!(facing(-90.0, -0.215).faults(&yard()), []);
        let verdict = facing(-90.0, -0.23).verdict(&yard());
        assert_eq!(checks(&verdict), [Against]);
        assert_near(verdict.findings[0].value, 0.03, 1e-4);
        assert_eq!(facing(90.0, -0.215).faults(&yard()), [Against]);
    }
}
