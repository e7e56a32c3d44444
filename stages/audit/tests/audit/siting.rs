//! Props where their layer's regions, `avoid`, `away`, slope or altitude forbid them.

use crate::scene::*;
use glam::{DVec2, DVec3, dvec2};
use strew_audit::{Siting, audit_among};
use strew_geometry::Shape;
use strew_model::{
    Check::*,
    Pick,
    settings::{Audit, Away, Rest},
};

/// A metre long, along X.
fn planks(change: impl FnOnce(&mut Siting)) -> Props {
    Props::new(Rest::Fallen, &cuboid(1.0, 0.05, 0.4)).with(|rules| change(&mut rules.siting))
}

fn disc(center: DVec2, radius: f64) -> Shape {
    Shape::Circle { center, radius: [0.0, radius] }
}

fn away(from: &str, distance: f64) -> Vec<Away> {
    vec![Away { from: vec![Pick::parse(from)], distance, fade: 0.0 }]
}

#[test]
fn a_whole_footprint_is_within_its_regions() {
    let halves = [-1.0, 1.0].map(|x| Shape::Box { center: dvec2(x, 0.0), size: DVec2::splat(2.0), angle: 0.0 });
    let planks = planks(|siting| siting.within = halves.into());
    assert_eq!(planks.at(0.0, 0.0, 0.0).at(1.5, 0.0, 0.0).faults(&flat()), []);
    let verdict = planks.at(1.55, 0.0, 0.0).verdict(&flat());
    assert_eq!(checks(&verdict), [Region]);
    assert_near(verdict.findings[0].value, 0.05, 1e-6);
}

#[test]
fn a_small_hole_in_a_region_is_found_under_any_part_of_a_prop() {
    let planks = planks(|siting| siting.without = vec![disc(dvec2(0.33, 0.03), 0.03)]);
    assert_eq!(planks.at(0.0, 0.0, 0.0).faults(&flat()), [Region]);
    assert_eq!(planks.at(-0.2, 0.0, 0.0).faults(&flat()), []);
}

#[test]
fn a_footprint_keeps_off_what_it_avoids() {
    let street = flat_with(&[("Road", block([1.0, -0.2, -9.0], [4.0, -0.1, 9.0]))]);
    let planks = planks(|siting| siting.avoid = vec![Pick::parse("Road")]);
    assert_eq!(planks.at(0.5, 0.0, 0.0).faults(&street), []);
    assert_eq!(planks.at(0.53, 0.0, 0.0).faults(&street), [Avoid]);
    assert_eq!(planks.at(2.5, 0.0, 0.0).faults(&street), [Avoid]);
}

#[test]
fn a_sea_counts_only_where_it_shows() {
    // The land is at height 0 where x = -1, and falls through the sea's plane at x = 2.
    let shore = level(&[("Ground", sheet(|x, _| -0.1 * (x + 1.0))), ("Sea", sheet(|_, _| -0.3))]);
    let kept_away = |distance| planks(|siting| siting.away = away("Sea", distance)).at(-1.0, 0.0, 0.0).faults(&shore);
    assert!(!kept_away(2.9).contains(&strew_model::Check::Away));
    assert!(kept_away(3.2).contains(&strew_model::Check::Away));
    let avoiding = planks(|siting| siting.avoid = vec![Pick::parse("Sea")]);
    assert!(!avoiding.at(1.4, -0.24, 0.0).faults(&shore).contains(&Avoid));
    assert!(avoiding.at(1.7, -0.27, 0.0).faults(&shore).contains(&Avoid));
}

#[test]
fn props_may_pass_through_their_own_layer_only_if_it_says_so() {
    let crossing = planks(|_| ()).at(0.0, 0.0, 0.0).at(0.3, 0.0, 0.1);
    assert_eq!(crossing.faults(&flat()), [Overlap, Overlap]);
    assert_eq!(crossing.with(|rules| rules.may_overlap = true).faults(&flat()), []);
    let dense = planks(|_| ()).with(|rules| rules.may_overlap = true).at(0.0, 0.0, 0.0);
    assert_eq!(dense.faults_beside(&flat(), &planks(|_| ()).at(0.3, 0.0, 0.1).of_earlier_layer()), [Overlap]);
}

#[test]
fn a_yard_with_a_doorway_is_avoided_and_a_corner_is_not() {
    let walls = [
        block([-3.0, 0.0, -3.0], [3.0, 2.0, -2.8]),
        block([-3.0, 0.0, -3.0], [-2.8, 2.0, 3.0]),
        block([2.8, 0.0, -3.0], [3.0, 2.0, 3.0]),
        block([-3.0, 0.0, 2.8], [1.8, 2.0, 3.0]),
    ];
    let planks = planks(|siting| siting.avoid = vec![Pick::parse("Ruin")]);
    let ruin = flat_with(&[("Ruin", joined(&walls))]);
    assert_eq!(planks.at(0.0, 0.0, 0.0).faults(&ruin), [Avoid]);
    assert_eq!(planks.at(5.0, 0.0, 0.0).faults(&ruin), []);
    assert_eq!(planks.at(0.0, 0.0, 0.0).faults(&flat_with(&[("Ruin", joined(&walls[..2]))])), []);
}

#[test]
fn a_centre_keeps_away_from_nodes_of_its_own_storey() {
    let door = |y: f64| flat_with(&[("Door", block([3.0, y, -0.5], [3.1, y + 2.0, 0.5]))]);
    let planks = planks(|siting| siting.away = away("Door", 2.0));
    assert_eq!(planks.at(1.0, 0.0, 0.0).faults(&door(0.0)), []);
    let verdict = planks.at(1.1, 0.0, 0.0).verdict(&door(0.0));
    assert_eq!(checks(&verdict), [strew_model::Check::Away]);
    assert_near(verdict.findings[0].value, 1.9, 1e-6);
    assert_eq!(planks.at(1.1, 0.0, 0.0).with(|rules| rules.open_sky = false).faults(&door(3.0)), []);
}

#[test]
fn a_centre_keeps_away_from_the_edge_of_its_ground_but_not_from_a_crack() {
    let slabs = level(&[("Ground", joined(&[-5.0, 0.01].map(|x| block([x, -0.1, -5.0], [x + 5.0, 0.0, 5.0]))))]);
    let planks = planks(|siting| siting.away = away("ground:edge", 1.5));
    assert_eq!(planks.at(0.505, 0.0, 0.0).at(3.5, 0.0, 0.0).faults(&slabs), []);
    let verdict = planks.at(3.7, 0.0, 0.0).verdict(&slabs);
    assert_eq!(checks(&verdict), [strew_model::Check::Away]);
    assert_near(verdict.findings[0].value, 1.31, 2e-3);
}

#[test]
fn avoid_and_away_name_the_props_of_earlier_layers() {
    let tables = Props { layer: "tables", ..Props::new(Rest::Placed, &table()).at(0.0, 0.0, 0.0) };
    let faults =
        |planks: Props| checks(&audit_among(&flat(), &[planks.batch()], &[], &[tables.batch()], &Audit::default()));
    let avoiding = |layer: &str| planks(|siting| siting.avoid = vec![Pick::parse(layer)]).at(0.0, 0.0, 0.0);
    assert_eq!([faults(avoiding("layer:tab*")), faults(avoiding("layer:chairs"))], [vec![Avoid], vec![]]);
    let kept_away = |x| faults(planks(|siting| siting.away = away("layer:tables", 1.0)).at(x, 0.0, 0.0));
    assert_eq!([kept_away(1.4), kept_away(1.5)], [vec![strew_model::Check::Away], vec![]]);
}

#[test]
fn the_ground_under_a_centre_is_within_the_slope_and_the_altitude() {
    let gradient = libm::tan(20f64.to_radians());
    let hill = hills(|x, _| gradient * x);
    let faults = |change: fn(&mut Siting)| {
        planks(change).turned_at(about_z(20.0), DVec3::new(3.0, 3.0 * gradient, 0.0)).faults(&hill)
    };
    assert_eq!(faults(|siting| (siting.slope, siting.altitude) = (Some([0.0, 20.0]), Some([1.0, 1.1]))), []);
    assert_eq!(faults(|siting| siting.slope = Some([0.0, 19.0])), [Slope]);
    assert_eq!(faults(|siting| siting.slope = Some([21.0, 40.0])), [Slope]);
    assert_eq!(faults(|siting| siting.altitude = Some([0.0, 1.0])), [Altitude]);
    assert_eq!(faults(|siting| siting.altitude = Some([1.2, 9.0])), [Altitude]);
}
