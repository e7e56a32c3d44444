//! Props on floors that are no plane.

use crate::scene::*;
use glam::{DVec3, dvec3};
use strew_geometry::hemisphere;
use strew_model::{Check::*, Mesh, settings::Rest};

#[test]
fn a_table_stands_across_the_gaps_between_floorboards() {
    let board =
        |number: i32| block([0.15 * f64::from(number), -0.02, -3.0], [0.15 * f64::from(number) + 0.14, 0.0, 3.0]);
    let floor = level(&[("Ground", joined(&Vec::from_iter((-20..20).map(board)))), ("Cellar", sheet(|_, _| -2.0))]);
    let table = Props::new(Rest::Placed, &table());
    for step in 0..15 {
        assert_eq!(table.at(0.005 + 0.01 * f64::from(step), 0.0, 0.0).faults(&floor), [], "at step {step}");
    }
    assert_eq!(table.at(0.0, 0.02, 0.0).faults(&floor), [Floating]);
    assert_eq!(table.at(0.0, -0.015, 0.0).faults(&floor), [Buried]);
}

#[test]
fn a_table_stands_on_its_legs_and_not_on_its_hull() {
    let hummock = turned_on_lathe(&[(0.35, 0.0), (0.2, 0.1), (0.1, 0.12), (0.0, 0.12)]);
    let ground = level(&[("Ground", joined(&[sheet(|_, _| 0.0), hummock]))]);
    let table = Props::new(Rest::Placed, &table());
    assert_eq!(table.at(0.0, 0.0, 0.0).faults(&ground), []);
    let verdict = table.at(0.0, 0.12, 0.0).verdict(&ground);
    assert_eq!(checks(&verdict), [Floating]);
    assert_near(verdict.findings[0].value, 0.12, 1e-4);
}

#[test]
fn a_table_with_two_legs_over_a_pit_would_tip() {
    let ground = level(&[("Ground", joined(&[block([-5.0, -1.0, -5.0], [0.3, 0.0, 5.0]), sheet(|_, _| -0.1)]))]);
    assert_eq!(Props::new(Rest::Placed, &table()).at(0.0, 0.0, 0.0).faults(&ground), [Unbalanced]);
}

#[test]
fn a_rock_lies_on_the_tops_of_cobbles() {
    let dome: Vec<DVec3> = hemisphere(20).chain([DVec3::Y]).map(|way| way * dvec3(0.055, 0.03, 0.055)).collect();
    let sett =
        |index: i32| moved(&convex(&dome), dvec3(f64::from(index % 11 - 5), 0.0, f64::from(index / 11 - 5)) * 0.12);
    let setts: Vec<Mesh> = (0..121).map(sett).chain([sheet(|_, _| 0.0)]).collect();
    let (street, rock) = (level(&[("Ground", joined(&setts))]), Props::new(Rest::Fallen, &cylinder(0.25, 0.2, 9)));
    for height in [0.0304, 0.022] {
        assert_eq!(rock.at(0.04, height, 0.07).faults(&street), []);
    }
    assert_eq!(rock.at(0.04, 0.045, 0.07).faults(&street), [Floating]);
    assert_eq!(rock.at(0.04, -0.01, 0.07).faults(&street), [Buried]);
}

#[test]
fn a_bed_that_grazes_a_skirting_board_is_not_sunk_by_its_height() {
    let room = flat_with(&[("Skirting", block([1.0, 0.0, -3.0], [1.05, 0.3, 3.0]))]);
    let bed = Props::new(Rest::Placed, &cuboid(2.0, 0.5, 1.0));
    assert_eq!(bed.at(0.005, -0.003, 0.0).faults(&room), []);
    let verdict = bed.at(0.03, -0.003, 0.0).verdict(&room);
    assert_eq!(checks(&verdict), [Overlap]);
    assert_near(verdict.findings[0].value, 0.03, 1e-4);
}

#[test]
fn a_stake_that_juts_over_a_joint_is_upright() {
    let slabs = [-3.0, 0.04].map(|x| block([x, -0.1, -3.0], [x + 3.0, 0.0, 3.0]));
    let paving = level(&[("Ground", joined(&[joined(&slabs), sheet(|_, _| -0.1)]))]);
    assert_eq!(Props::new(Rest::Placed, &cuboid(0.03, 0.4, 0.03)).at(-0.01, 0.0, 0.0).faults(&paving), []);
}

#[test]
fn a_thin_panel_that_stands_at_the_lip_of_a_groove_is_not_tipped() {
    let grooved = hills(|_, z| if z == 1.0 { -0.9 } else { 0.0 });
    let panel = joined(&[block([-0.5, 0.0, -0.1], [0.5, 0.4, 0.0]), block([-0.5, 0.35, 0.0], [0.5, 0.4, 0.08])]);
    let panel = Props::new(Rest::Placed, &panel).with(|rules| rules.open_sky = false);
    assert_eq!(panel.at(0.0, 0.0, 0.0).faults(&grooved), []);
    assert_eq!(panel.turned_at(about_x(-30.0), dvec3(0.0, 0.05, -0.3)).faults(&grooved), [Propped]);
}

#[test]
fn a_frond_over_a_crown_does_not_bury_it() {
    let bush = joined(&[block([-0.05, 0.0, -0.05], [0.05, 1.0, 0.05]), block([-1.0, 0.2, -0.05], [1.0, 0.22, 0.05])]);
    let bush = Props::new(Rest::Planted, &bush).with(|rules| rules.open_sky = false).at(0.0, 0.0, 0.0);
    let boulder = block([0.8, -0.1, -0.5], [1.5, 0.9, 0.5]);
    let frond = moved(&open_toward(&block([0.8, 0.0, -0.5], [1.5, 0.001, 0.5]), DVec3::NEG_Y), DVec3::Y * 0.9);
    assert_eq!(bush.faults(&flat_with(&[("Fern", frond)])), []);
    assert_eq!(bush.faults(&flat_with(&[("Boulder", boulder)])), [Buried]);
}

#[test]
fn a_tilted_slab_is_judged_on_its_own_storey_and_by_its_own_top() {
    let ramp = level(&[("Ground", joined(&[sheet(|x, _| 0.5 * x), sheet(|x, _| 0.5 * x - 0.3)]))]);
    let slab = Props::new(Rest::Planted, &cylinder(1.0, 0.1, 12));
    assert_eq!(slab.turned_at(about_z(26.565), DVec3::NEG_Y * 0.04).faults(&ramp), []);
    let stick = joined(&[block([-0.02, 0.0, -0.02], [0.02, 0.05, 0.02]), block([0.0, 0.02, -0.02], [1.0, 0.05, 0.02])]);
    let stick = Props::new(Rest::Planted, &stick).turned_at(about_z(26.565), DVec3::ZERO);
    assert_eq!(stick.faults(&level(&[("Ground", sheet(|x, _| 0.5 * x))])), []);
}

#[test]
fn a_separate_piece_of_a_placed_prop_may_not_hang_over_a_pit() {
    let stump = |x: f64, y: f64, z: f64| block([x - 0.1, y, z - 0.1], [x + 0.1, 0.6, z + 0.1]);
    let corners = [stump(-1.0, 0.0, -1.0), stump(1.0, 0.0, -1.0), stump(-1.0, 0.0, 1.0), stump(1.0, 0.0, 1.0)];
    let clump = |raised: f64| Props::new(Rest::Placed, &joined(&[joined(&corners), stump(0.0, raised, 0.0)]));
    let pit = hills(|x, z| if x.abs() < 0.6 && z.abs() < 0.6 { -0.3 } else { 0.0 });
    let verdict = clump(0.0).at(0.0, 0.0, 0.0).verdict(&pit);
    assert_eq!(checks(&verdict), [Floating]);
    assert!(verdict.findings[0].message.contains("separate piece"), "{}", verdict.findings[0].message);
    assert_eq!(clump(0.0).at(5.0, 0.0, 0.0).faults(&pit), []);
    assert_eq!(clump(0.099).at(5.0, 0.0, 0.0).faults(&pit), []);
}
