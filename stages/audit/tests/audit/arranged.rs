//! Attached props, the joints of runs, and facing.

use crate::scene::*;
use glam::{DQuat, DVec2, DVec3, dvec3};
use strew_audit::Role;
use strew_model::{
    Check::*,
    Pick, Terrain,
    settings::{Aim, Heading, Landmark, Rest},
};

/// The wall's face is at Z = 0, with a window from X = 1 to 2. The ceiling is 3 m up.
fn room() -> Terrain {
    let wall = [[-4.0, 1.0], [2.0, 4.0]].map(|[from, to]| block([from, 0.0, -0.2], [to, 3.0, 0.0]));
    flat_with(&[("Wall", joined(&wall)), ("Ceiling", block([-4.0, 3.0, -0.2], [4.0, 3.2, 4.0]))])
}

/// 60 cm wide, 40 cm tall and 4 cm thick.
fn pictures(on: &str) -> Props {
    Props::new(Rest::Attached, &cuboid(0.6, 0.4, 0.04))
        .with(|rules| (rules.on, rules.open_sky) = (vec![Pick::parse(on)], false))
}

fn about_y(degrees: f64) -> DQuat {
    DQuat::from_rotation_y(degrees.to_radians())
}

#[test]
fn a_picture_touches_its_wall_upright_and_with_all_of_its_back() {
    let pictures = pictures("Wall");
    assert_eq!(pictures.at(0.0, 1.5, 0.0203).faults(&room()), []);
    let verdict = pictures.at(0.0, 1.5, 0.04).verdict(&room());
    assert_eq!(checks(&verdict), [Attached]);
    assert_near(verdict.findings[0].value, 0.02, 1e-4);
    assert_eq!(pictures.at(0.0, 1.5, 2.0).faults(&room()), [Attached]);
    assert_eq!(pictures.at(0.8, 1.5, 0.0203).faults(&room()), [Attached]);
    assert_eq!(pictures.turned_at(about_z(3.0), dvec3(0.0, 1.5, 0.0203)).faults(&room()), [Attached]);
    assert_eq!(pictures.turned_at(about_y(180.0), dvec3(0.0, 1.5, 0.0203)).faults(&room()), [Attached]);
    assert_eq!(pictures.at(0.0, 1.5, 0.0).faults(&room()), [Overlap]);
    assert!(pictures.at(0.0, 1.5, 0.0203).at(0.3, 1.6, 0.0203).faults(&room()).contains(&Overlap));
}

#[test]
fn a_lamp_touches_its_ceiling() {
    let lamps = pictures("Ceiling");
    assert_eq!(lamps.at(0.0, 2.5997, 2.0).faults(&room()), []);
    assert_eq!(lamps.at(0.0, 2.57, 2.0).faults(&room()), [Attached]);
    assert_eq!(lamps.at(3.9, 2.5997, 2.0).faults(&room()), [Attached]);
}

#[test]
fn the_middle_of_an_attached_prop_is_within_its_height() {
    let pictures = pictures("Wall").with(|rules| rules.siting.height = Some([1.4, 1.8]));
    let faults = |y: f64| pictures.at(0.0, y - 0.2, 0.0203).faults(&room());
    assert_eq!([1.37, 1.4, 1.8, 1.83].map(faults), [vec![Height], vec![], vec![], vec![Height]]);
    let boards = [-4.0, 0.005].map(|x| block([x, -0.03, 0.0], [x + 3.995, 0.0, 4.0]));
    let over_a_crack = level(&[("Wall", block([-4.0, -0.5, -0.2], [4.0, 3.0, 0.0])), ("Floor", joined(&boards))]);
    assert_eq!(pictures.at(0.0, 1.55, 0.0203).faults(&over_a_crack), []);
    let over_a_pit = level(&[("Wall", block([-4.0, 0.0, -0.2], [4.0, 3.0, 0.0]))]);
    assert_eq!(pictures.at(0.0, 1.4, 0.0203).faults(&over_a_pit), [Height]);
}

#[test]
fn the_pieces_of_a_run_meet_unless_gaps_are_meant() {
    let faults = |is_joined: bool, gap: f64| {
        let panels = Props::new(Rest::Planted, &cuboid(2.0, 1.0, 0.1)).role(Role::Run { is_joined });
        panels.at(0.0, -0.002, 0.0).at(2.0 + gap, -0.002, 0.0).faults(&flat())
    };
    assert_eq!([faults(true, 0.0), faults(true, 0.015), faults(false, 0.05)], [[]; 3]);
    assert_eq!(faults(true, 0.05), [Joint, Joint]);
    assert_eq!([faults(true, -0.1), faults(true, -1.5)], [vec![], vec![Overlap; 2]]);
}

#[test]
fn a_chair_faces_its_angle_or_its_point_within_its_jitter() {
    let faults = |aim: &Aim, degrees: f64| {
        let heading = Heading { aim: Some(aim.clone()), jitter: 10.0 };
        let chairs = Props::new(Rest::Placed, &cuboid(0.4, 0.5, 0.6)).with(|rules| rules.siting.facing = Some(heading));
        chairs.turned_at(about_y(degrees), DVec3::ZERO).faults(&flat())
    };
    let point = |x: f64| Landmark::Point(DVec2::X * x);
    for aim in [Aim::Angle(90.0), Aim::Toward(point(8.0)), Aim::Away(point(-8.0))] {
        assert_eq!([80.0, 100.0].map(|degrees| faults(&aim, degrees)), [[]; 2]);
        assert_eq!([0.0, 110.0, -90.0].map(|degrees| faults(&aim, degrees)), [[Facing]; 3]);
    }
}
