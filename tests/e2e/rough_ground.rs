//! Wide, thin and hollow props on ground that is no plane, where a hull or an outline is a poor likeness.

use crate::support::{scenes::*, *};
use strew_fixtures::Random;

/// So many setts each way, 1.5 m across in all and 40 cm tall. The joints are too narrow to part them into pieces.
fn setts(across: u32) -> Node {
    let pitch = 1.5 / f64::from(across);
    let sett = |number: u32| {
        let [x, z] = [number % across, number / across].map(|index| (f64::from(index) + 0.5) * pitch - 0.75);
        Mesh::cuboid([pitch - 0.01, 0.4, pitch - 0.01]).moved([x, 0.0, z])
    };
    Node::of("setts", (0..across * across).map(sett).collect())
}

/// Pits and peaks 2 m apart. Each square metre is one plane, so a mesh of 1 m cells is exact.
fn dimpled(gradient: f64) -> impl Fn(f64, f64) -> f64 + Copy {
    move |x, z| gradient * ((x.rem_euclid(2.0) - 1.0).abs() + (z.rem_euclid(2.0) - 1.0).abs())
}

#[test]
fn a_wide_foot_sinks_into_a_hollow_inside_its_outline() {
    for (across, key) in [(4, ""), (4, "bed_in = 0"), (4, "sink = { depth = [0, 0.01], from = 'lowest' }"), (10, "")] {
        let project = Project::with(&[ground(15.0, 1.0, dimpled(0.1))], &[setts(across)]);
        let rows = project.dress(&one_layer(&["rest = 'planted'", key], &["on = 'Ground'", "count = 50"]));
        let daylight = |row: &Row| {
            let is_sole = |point: DVec3| row.own(point).y < 0.01;
            row.span(|at| if is_sole(at) { at.y - dimpled(0.1)(at.x, at.z) } else { f64::MIN })[1]
        };
        assert!(rows.iter().all(|row| daylight(row) < 0.01), "{across} setts with `{key}`");
    }
}

#[test]
fn a_wide_foot_keeps_off_a_hump_that_would_come_through_it() {
    for (radius, height, across) in [(0.5, 0.45, 4), (0.5, 0.45, 1), (0.1, 1.0, 4)] {
        let hump = |x: f64, z: f64| height * (1.0 - x.abs().max(z.abs()) / radius).max(0.0);
        let project = Project::with(&[ground(2.0, radius, hump)], &[setts(across)]);
        let layer = ["on = 'Ground'", "count = 300", "overlap = 'self'", "max_slope = 60"];
        for row in project.dress(&one_layer(&["rest = 'planted'"], &layer)) {
            assert!(row.at().length() > 0.3, "one is at {}, by a hump {height} m tall", row.at());
        }
    }
}

/// Ground with a random height of up to `relief` each way at every 40 cm.
fn lumpy(relief: f64) -> Node {
    ground(20.0, 0.4, |x, z| Random::at(1, DVec3::new(x, 0.0, z)).between(-relief, relief))
}

#[test]
fn a_hollow_prop_that_does_not_settle_still_reaches_the_ground() {
    let arm = |size: [f64; 3], at: [f64; 3]| Mesh::cuboid(size).moved(at);
    let corner = arm([1.5, 0.05, 0.1], [0.7, 0.0, 0.0]).and(arm([0.1, 0.05, 1.5], [0.0, 0.0, 0.7]));
    let project = Project::with(&[lumpy(0.06)], &[Node::of("corner", corner)]);
    let rows = project.dress(&one_layer(&["rest = 'fallen'", "settle = false"], &["on = 'Ground'", "count = 200"]));
    assert_eq!(rows.len(), 200);
}

#[test]
fn a_prop_that_is_not_bedded_in_does_not_rock_on_its_real_feet() {
    let slab = |size: [f64; 3], x: f64, lift: f64| Mesh::cuboid(size).moved([x, lift, 0.0]);
    let ends = slab([0.1, 0.2, 0.9], -0.7, 0.0).and(slab([0.1, 0.2, 0.9], 0.7, 0.0));
    let bench = Node::of("bench", ends.and(slab([1.4, 0.2, 0.9], 0.0, 0.002)));
    let project = Project::with(&[lumpy(0.015)], &[bench]);
    let layer = ["on = 'Ground'", "count = 1000", "overlap = 'self'"];
    assert_eq!(project.dress(&one_layer(&["rest = 'placed'"], &layer)).len(), 1000);
}

/// A flat sheet 2 m long, far wider at one end.
fn blade() -> Mesh {
    let side = |z: f64| vec![DVec3::new(-1.0, 0.0, 0.05 * z), DVec3::new(1.0, 0.0, 0.6 * z)];
    Mesh::loft(&[side(-1.0), side(1.0)])
}

#[test]
fn a_sheet_that_was_modelled_aslant_lies_on_creases_as_a_level_one_does() {
    let aslant = blade().turned(DVec3::new(1.0, 0.3, 0.2).normalize(), 70.0);
    let project = Project::with(&[lumpy(0.015)], &[Node::of("blade", aslant)]);
    let layer = ["on = 'Ground'", "count = 300", "overlap = 'self'"];
    assert_eq!(project.dress(&one_layer(&["rest = 'fallen'"], &layer)).len(), 300);
}

#[test]
fn a_sheet_indoors_keeps_out_of_the_walls() {
    for on in ["on = 'Ground'", "on = '*'"] {
        let level = [flat(4.0), block("Wall", [0.2, 3.0, 8.0], [0.0; 3])];
        let project = Project::with(&level, &[Node::of("blade", blade())]);
        let layer = [on, "count = 100", "overlap = 'self'", "open_sky = false"];
        for row in project.dress(&one_layer(&["rest = 'fallen'"], &layer)) {
            let [left, right] = row.span(|point| point.x);
            assert!(left > 0.099 || right < -0.099, "one reaches from {left} to {right}");
        }
    }
}

#[test]
fn nothing_grows_through_the_high_side_of_a_tilted_slab() {
    let project =
        Project::with(&[ground(6.0, 6.0, incline(25.0))], &[Node::of("slab", Mesh::cylinder(1.5, 0.05, 16)), stake()]);
    let rows = project.dress(
        "family.slab = { assets = 'props/slab.glb', rest = 'planted' }
         family.stake = { assets = 'props/stake.glb', rest = 'planted' }
         layer = [{ family = 'slab', on = 'Ground', count = 3 }, { family = 'stake', on = 'Ground', count = 500 }]",
    );
    for slab in where_layer(&rows, "slab") {
        assert!(where_layer(&rows, "stake").iter().all(|stake| stake.at().distance(slab.at()) > 1.25));
    }
}

#[test]
fn a_crown_indoors_keeps_out_of_a_bank_that_stands_on_its_floor() {
    let bank = Mesh::cuboid([4.0, 5.0, 8.0]).moved([2.0, -0.5, 0.0]);
    let fern = Mesh::cuboid([0.04, 0.3, 0.04]).and(Mesh::cuboid([1.6, 0.05, 1.6]).moved([0.0, 0.3, 0.0]));
    let project = Project::with(&[Node::of("Ground", flat(4.0).baked().and(bank))], &[Node::of("fern", fern)]);
    let layer = ["on = 'Ground'", "count = 200", "overlap = 'self'", "open_sky = false", "altitude = [-1, 1]"];
    for row in project
        .dress(&one_layer(&["rest = 'planted'"], &[&layer[..], &["within = { center = [-1, 0], size = 4 }"]].concat()))
    {
        assert!(row.span(|point| point.x)[1] < 0.21, "one is at {}", row.at());
    }
}

#[test]
fn a_slim_plant_does_not_lean_into_a_step_of_its_own_ground() {
    let step = Mesh::cuboid([2.0, 1.0, 4.0]).moved([1.0, 0.0, 0.0]);
    let project = Project::with(&[Node::of("Ground", flat(2.0).baked().and(step))], &[stake()]);
    let layer =
        ["on = 'Ground'", "count = 300", "overlap = 'self'", "within = { center = [-0.1, 0], size = [0.2, 3] }"];
    for row in project.dress(&one_layer(&["rest = 'planted'", "lean = 30"], &layer)) {
        let [left, right] = row.span(|point| point.x);
        assert!(left + right < 0.001, "one reaches from {left} to {right}");
    }
}

#[test]
fn no_daylight_shows_under_a_long_edge_inside_the_outline_of_a_foot() {
    let wall = |size: [f64; 3], x: f64| Mesh::cuboid(size).moved([x, 0.0, 0.0]);
    let walls = wall([0.1, 1.0, 1.6], -0.8).and(wall([0.1, 1.0, 1.6], 0.8)).and(wall([1.6, 1.0, 0.1], 0.0));
    let project = Project::with(&[ground(15.0, 1.0, dimpled(0.1))], &[Node::of("walls", walls)]);
    for row in project.dress(&one_layer(&["rest = 'planted'", "bed_in = 0"], &["on = 'Ground'", "count = 60"])) {
        let middle = row.transform.translation;
        assert!(middle.y - dimpled(0.1)(middle.x, middle.z) < 0.01, "one is at {middle}");
    }
}

#[test]
fn a_sheet_far_overhead_makes_no_bank_of_a_hump() {
    let fern = Mesh::cuboid([0.04, 0.4, 0.04]).and(Mesh::cone(0.8, 0.3, 8).moved([0.0, 0.1, 0.0]));
    let canopy = Mesh::ground([-20.0; 2], [20.0; 2], 40.0, |_, _| 4.0);
    let ids = |level: Mesh| {
        let layer = ["on = 'Ground'", "density = 0.2", "open_sky = false", "altitude = [-1, 1]"];
        let project = Project::with(&[Node::of("Ground", level)], &[Node::of("fern", fern.clone())]);
        Vec::from_iter(project.dress(&one_layer(&["rest = 'planted'"], &layer)).iter().map(|row| row.at().to_string()))
    };
    let slab = Mesh::cuboid([40.0, 0.2, 40.0]).moved([0.0, 3.8, 0.0]);
    assert_eq!(ids(lumpy(0.15).baked().and(canopy)), ids(lumpy(0.15).baked().and(slab)));
}

#[test]
fn a_crate_indoors_may_stand_under_a_wall_that_flares_just_over_it() {
    let side = |[x, y]: [f64; 2]| vec![DVec3::new(x, y, -4.0), DVec3::new(x, y, 4.0)];
    let wall = Mesh::loft(&[[0.0, 0.0], [0.0, 0.5], [0.7, 2.0]].map(side));
    let project = Project::with(
        &[flat(4.0), Node::of("Wall", wall.clone().and(wall.flipped()))],
        &[block("crate", [0.5; 3], [0.0; 3])],
    );
    let layer = [
        "on = '*'",
        "against = 'Wall'",
        "count = 5",
        "open_sky = false",
        "within = { center = [1, 0], size = [2, 8] }",
    ];
    assert_eq!(project.dress(&one_layer(&["rest = 'placed'"], &layer)).len(), 5);
}

/// In plan, in their clump.
const STUMPS: [[f64; 2]; 5] = [[-0.6, -0.6], [0.6, -0.6], [0.0, 0.0], [-0.6, 0.6], [0.6, 0.6]];

fn stumps_among_hollows(height: f64) -> Project {
    let stumps = STUMPS.map(|[x, z]| Mesh::cuboid([0.2, height, 0.2]).moved([x, 0.0, z]));
    Project::with(&[ground(15.0, 1.0, dimpled(0.2))], &[Node::of("stumps", stumps.into_iter().collect())])
}

#[test]
fn no_piece_of_a_placed_clump_hangs_over_a_hollow() {
    let project = stumps_among_hollows(0.3);
    for row in project.dress(&one_layer(&["rest = 'placed'"], &["on = 'Ground'", "count = 30"])) {
        for [x, z] in STUMPS {
            let is_of_stump = |at: DVec3| row.own(at).with_y(0.0).distance(DVec3::new(x, 0.0, z)) < 0.2;
            let [gap, _] = row.span(|at| if is_of_stump(at) { at.y - dimpled(0.2)(at.x, at.z) } else { f64::MAX });
            assert!(gap < 0.06, "a stump at {} is {gap} m up", row.at());
        }
    }
}

#[test]
fn a_deep_bed_in_lets_a_placed_clump_span_a_hollow() {
    let project = stumps_among_hollows(0.6);
    let refused = |bed_in: &str| {
        project.pipeline(&one_layer(&["rest = 'placed'", bed_in], &["on = 'Ground'", "count = 30"]));
        project.build(&[]).clean().json()["layers"]["things"]["rejected"]["uneven"].as_u64().unwrap_or(0)
    };
    let [shallow, deep] = ["bed_in = 0", "bed_in = 0.4"].map(refused);
    assert!(deep < shallow, "{deep} were refused, against {shallow}");
}

#[test]
fn a_planted_prop_may_be_as_much_deeper_as_its_bed_in_asks() {
    let project = Project::with(&[ground(15.0, 1.0, incline(15.0))], &[Node::of("block", Mesh::cuboid([0.5; 3]))]);
    for row in project.dress(&one_layer(&["rest = 'planted'", "bed_in = 0.3"], &["on = 'Ground'", "count = 30"])) {
        let [deepest, _] = row.span(|at| at.y - incline(15.0)(at.x, at.z));
        assert!((-0.35..-0.27).contains(&deepest), "{deepest}");
    }
}
