//! Props that float, are buried or would tip.

use crate::scene::*;
use glam::{DQuat, DVec3, dvec3};
use strew_audit::audit;
use strew_geometry::hemisphere;
use strew_model::{
    Check::*,
    Pose, Severity,
    settings::{Audit, CheckSetting, Rest, Sink, SinkFrom},
};

fn brick() -> Props {
    Props::new(Rest::Fallen, &cuboid(0.4, 0.1, 0.2))
}

#[test]
fn a_gap_over_a_centimetre_floats_wherever_the_pivot_is() {
    for pivot in [DVec3::ZERO, dvec3(0.2, 0.05, 0.1), dvec3(2.0, -2.0, 1.0)] {
        let brick = Props::new(Rest::Fallen, &block((-pivot).into(), (dvec3(0.4, 0.1, 0.2) - pivot).into()));
        assert_eq!(brick.at(0.0, pivot.y + 0.009, 0.0).faults(&flat()), []);
        let verdict = brick.at(0.0, pivot.y + 0.032, 0.0).verdict(&flat());
        assert_eq!(checks(&verdict), [Floating]);
        assert_eq!(verdict.findings[0].id, "prop-0000000000000000");
        assert_eq!(verdict.findings[0].message, "floats 3.2 cm above Ground");
    }
}

#[test]
fn burial_allows_a_centimetre_and_twice_the_bed_in() {
    assert_eq!(brick().at(0.0, -0.017, 0.0).faults(&flat()), []);
    assert_eq!(brick().at(0.0, -0.019, 0.0).faults(&flat()), [Buried]);
    assert_eq!(brick().with(|rules| rules.bed_in = 0.1).at(0.0, -0.029, 0.0).faults(&flat()), []);
}

#[test]
fn a_prop_wholly_under_its_ground_is_buried_whatever_lies_beneath() {
    for terrain in [flat(), hills(|_, _| 0.0), flat_with(&[("Bedrock", sheet(|_, _| -0.3))])] {
        let verdict = brick().at(0.3, -0.3, 0.1).verdict(&terrain);
        assert_eq!(checks(&verdict), [Buried]);
        assert_near(verdict.findings[0].value, 0.3, 1e-6);
    }
}

#[test]
fn a_plank_across_a_ridge_rests_on_its_edges() {
    let (ridge, plank) = (hills(|x, _| -0.3 * x.abs()), Props::new(Rest::Fallen, &cuboid(0.8, 0.05, 0.2)));
    let verdict = plank.at(0.0, -0.002, 0.5).verdict(&ridge);
    assert_eq!(checks(&verdict), []);
    assert_near(verdict.census.gaps.unwrap()[0], -0.002, 1e-6);
    assert_eq!(plank.at(0.1, -0.002, 0.5).faults(&ridge), [Unbalanced]);
    assert_eq!(plank.at(0.0, -0.04, 0.5).faults(&ridge), [Buried]);
}

#[test]
fn a_peak_under_a_face_sets_the_gap() {
    let peak = hills(|x, z| if x == 0.0 && z == 0.0 { 0.0 } else { -0.2 });
    let verdict = Props::new(Rest::Placed, &cuboid(0.8, 0.1, 0.7)).at(0.0, 0.003, 0.0).verdict(&peak);
    assert_eq!(checks(&verdict), []);
    assert_near(verdict.census.gaps.unwrap()[0], 0.003, 1e-6);
}

#[test]
fn a_prop_perched_on_an_edge_is_unbalanced_unless_settling_is_off() {
    let perched = brick().lowest_at(&cuboid(0.4, 0.1, 0.2), about_z(10.0), -0.002);
    assert_eq!(perched.faults(&flat()), [Unbalanced]);
    assert_eq!(perched.with(|rules| rules.settle = false).faults(&flat()), []);
}

#[test]
fn a_dense_scan_gets_its_true_gap() {
    let points: Vec<DVec3> = hemisphere(1500).flat_map(|way| [way, -way]).map(|p| p * dvec3(0.3, 0.1, 0.2)).collect();
    let turn = DQuat::from_rotation_y(0.7);
    let verdict =
        Props::new(Rest::Fallen, &convex(&points)).turned_at(turn, dvec3(0.1, 0.096, 0.05)).verdict(&hills(|_, _| 0.0));
    assert_eq!(checks(&verdict), []);
    let lowest = points.iter().map(|point| point.y).fold(f64::MAX, f64::min);
    assert_near(verdict.census.gaps.unwrap()[0], 0.096 + lowest, 1e-6);
}

#[test]
fn a_stump_on_a_slope_must_sink_its_downhill_rim() {
    let (slope, stump) = (hills(|x, _| 0.5 * x), Props::new(Rest::Planted, &cylinder(0.5, 3.0, 12)));
    assert_eq!(stump.at(0.0, 0.0, 0.0).faults(&slope), [Floating]);
    let verdict = stump.at(0.0, -0.25, 0.0).verdict(&slope);
    assert_eq!(checks(&verdict), []);
    assert_eq!(verdict.census.poses, [(Pose::Planted, 1)].into());
    assert_eq!(stump.turned_at(about_z(26.565), DVec3::ZERO).faults(&slope), []);
}

#[test]
fn a_planted_prop_may_go_half_under_and_further_by_its_sink() {
    let post = Props::new(Rest::Planted, &cylinder(0.1, 1.0, 8));
    assert_eq!(post.at(0.0, -0.49, 0.0).faults(&flat()), []);
    assert_eq!(post.at(0.0, -0.6, 0.0).faults(&flat()), [Buried]);
    let sink = Some(Sink { depth: [0.1, 0.2], from: SinkFrom::Lowest });
    assert_eq!(post.with(|rules| rules.sink = sink).at(0.0, -0.6, 0.0).faults(&flat()), []);
}

#[test]
fn a_slab_that_is_tilted_with_its_hillside_may_not_be_wholly_under() {
    let (slope, slab) = (hills(|x, _| 0.5 * x), Props::new(Rest::Planted, &cylinder(1.0, 0.1, 12)));
    assert_eq!(slab.turned_at(about_z(26.565), DVec3::NEG_Y * 0.04).faults(&slope), []);
    assert_eq!(slab.turned_at(about_z(26.565), DVec3::NEG_Y * 0.15).faults(&slope), [Buried]);
}

#[test]
fn a_hollow_inside_the_outline_of_a_foot_shows_daylight() {
    let pit = hills(|x, z| if x == 0.0 && z == 0.0 { -0.1 } else { 0.0 });
    for across in [4, 12] {
        let pitch = 2.4 / f64::from(across);
        let sett = |number: u32| {
            let [x, z] = [number % across, number / across].map(|index| f64::from(index) * pitch - 1.2);
            block([x, 0.0, z], [x + pitch - 0.02, 0.3, z + pitch - 0.02])
        };
        let setts = Props::new(Rest::Planted, &joined(&Vec::from_iter((0..across * across).map(sett))));
        assert_eq!(setts.at(0.0, 0.0, 0.0).faults(&pit), [Floating]);
        assert_eq!(setts.at(0.0, -0.1, 0.0).faults(&pit), []);
    }
}

#[test]
fn the_ground_is_probed_between_the_corners_of_a_slab() {
    let slab = Props::new(Rest::Planted, &block([-1.2, 0.0, -1.2], [1.2, 0.15, 1.2])).at(0.0, 0.0, 0.0);
    let bump = |at: f64, height: f64| hills(move |x, z| if x == at && z == 0.0 { height } else { 0.0 });
    assert_eq!(slab.faults(&bump(0.0, 0.1)), []);
    assert_eq!(slab.faults(&bump(0.0, 0.3)), [Buried]);
    assert_eq!(slab.faults(&bump(1.0, -0.1)), [Floating]);
}

#[test]
fn a_fallen_limb_must_reach_the_ground_with_its_tree() {
    let snag = joined(&[block([-0.2, -0.3, -0.2], [0.2, 2.5, 0.2]), block([1.0, 0.0, -0.1], [2.5, 0.2, 0.1])]);
    let snag = Props::new(Rest::Planted, &snag);
    assert_eq!(snag.at(0.0, 0.29, 0.0).faults(&flat()), [Floating]);
    assert_eq!(snag.at(0.0, -0.01, 0.0).faults(&flat()), []);
}

#[test]
fn a_check_takes_its_threshold_and_severity_from_the_settings() {
    let hovering = brick().at(0.0, 0.03, 0.0);
    let severities = |threshold, severity| {
        let settings = Audit { checks: [(Floating, CheckSetting { threshold, severity })].into(), baseline: None };
        let findings = audit(&flat(), &[hovering.batch()], &[], &settings).findings;
        findings.iter().map(|finding| finding.severity).collect::<Vec<_>>()
    };
    assert_eq!(severities(None, None), [Severity::Error]);
    assert_eq!(severities(Some(0.02), Some(Severity::Warning)), [Severity::Warning]);
    assert_eq!(severities(Some(0.05), None), []);
    assert_eq!(severities(None, Some(Severity::Off)), []);
}

#[test]
fn under_a_roof_a_squat_plant_may_jut_out_over_nothing_but_not_into_a_bank() {
    let fern = joined(&[cylinder(0.02, 0.05, 6), moved(&cylinder(0.5, 0.05, 8), DVec3::Y * 0.05)]);
    let ferns = Props::new(Rest::Planted, &fern).with(|rules| rules.open_sky = false).at(0.0, 0.0, 0.0);
    let (ledge, roof) = (block([-0.2, -1.0, -0.2], [0.2, 0.0, 0.2]), sheet(|_, _| 4.0));
    assert_eq!(ferns.faults(&level(&[("Ground", joined(&[ledge.clone(), roof.clone()]))])), []);
    let bank = open_toward(&block([0.3, -1.0, -2.0], [3.0, 0.8, 2.0]), DVec3::NEG_Y);
    assert_eq!(ferns.faults(&level(&[("Ground", joined(&[ledge, roof, bank]))])), [Buried]);
}
