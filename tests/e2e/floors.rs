//! Props stand on floors that are not one plane, and bridge only what they really can.

use crate::support::{scenes::*, shapes::*, triangles::*, *};

fn dressed(floor: Mesh, prop: Node, rest: &str, amount: &str) -> Vec<Row> {
    let project = Project::with(&[Node::of("Floor", floor)], &[prop]);
    let rows = project.dress(&one_layer(&[&format!("rest = '{rest}'"), "bed_in = 0"], &["on = 'Floor'", amount]));
    assert_at_rest(&project, &rows);
    rows
}

#[test]
fn tables_stand_across_the_gaps_of_boards_and_the_grooves_of_tiles() {
    let bed = Mesh::ground([-3.0; 2], [3.0; 2], 6.0, |_, _| -0.03);
    for floor in [paving([40, 1], 0.01), paving([15, 15], 0.02).and(bed)] {
        for table in dressed(floor, table(), "placed", "count = 6") {
            assert_near(table.gap(|_, _| 0.0), 0.0, 1e-3);
            assert!(table.tilt(DVec3::Y, DVec3::Y) < 0.1);
            assert!(table.span(|vertex| vertex.xz().abs().max_element())[1] < 3.01, "{table:?} hangs off the floor");
        }
    }
}

#[test]
fn rocks_lie_on_setts_of_uneven_height() {
    // Each sett's top is from 0 to 16 mm up.
    let top = |point: DVec3| ((point.xz() + 3.01) / 0.201).floor().dot(DVec2::new(3.0, 7.0)) % 5.0 * 0.004;
    let setts =
        paving([30, 30], 0.03).warped(|point| point + DVec3::Y * if point.y > -0.05 { top(point) } else { 0.0 });
    let floor = setts.and(Mesh::ground([-3.0; 2], [3.0; 2], 6.0, |_, _| -0.05));
    for rock in dressed(floor.clone(), Node::of("rock", Mesh::rock(3, [0.7, 0.3, 0.5])), "fallen", "count = 5") {
        assert_between(rock.gap(|_, _| 0.0), -0.03, 0.02);
        assert!(!cross(&rock.mesh.clone().moved([0.0, 0.0025, 0.0]), &floor), "{rock:?} is in the setts");
    }
}

#[test]
fn a_table_on_hummocks_stands_on_its_legs_and_not_on_its_hull() {
    let hummocks = |x: f64, z: f64| 0.04 * libm::sin(x * 6.0) * libm::sin(z * 5.0);
    let floor = Mesh::ground([-4.0; 2], [4.0; 2], 0.1, hummocks);
    for table in dressed(floor, table(), "placed", "count = 6") {
        let back = table.transform.inverse();
        let leg_gap = |signs: DVec2| {
            let is_own = |vertex: &DVec3| back.transform_point3(*vertex).xz().signum() == signs;
            table.mesh.vertices().filter(is_own).map(|it| it.y - hummocks(it.x, it.z)).fold(f64::MAX, f64::min)
        };
        let gaps = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].map(|signs| leg_gap(signs.into()));
        // The floor's triangles are up to 4 mm from the curve.
        assert!(gaps.iter().filter(|gap| gap.abs() < 0.008).count() >= 3, "{gaps:?}");
    }
}

#[test]
fn a_prop_keeps_to_one_tread_of_a_stair() {
    let tread = |step: u32| {
        Mesh::cuboid([0.3, 0.17 * f64::from(step + 1), 2.0]).moved([0.3 * f64::from(step) + 0.15, 0.0, 0.0])
    };
    for brick in dressed((0..8).map(tread).collect(), brick(), "fallen", "count = 20") {
        let [near, far] = brick.span(|vertex| vertex.x).map(|x| (x / 0.3).floor());
        assert_eq!(near, far);
        assert_near(brick.gap(|_, _| 0.17 * (near + 1.0)), 0.0, 1e-3);
    }
}

#[test]
fn a_table_does_not_straddle_a_kerb_beside_a_crack() {
    let floor = paving([2, 20], 0.01).warped(|point| point + DVec3::Y * if point.x > 0.0 { 0.06 } else { 0.0 });
    for table in dressed(floor, table(), "placed", "count = 10") {
        let [near, far] = table.span(|vertex| vertex.x);
        assert!(near > -0.01 || far < 0.01, "{table:?}");
    }
}

#[test]
fn a_table_stands_on_a_slope_of_boards() {
    let rise = incline(8.0);
    let floor = paving([40, 1], 0.01).warped(|point| point + DVec3::Y * rise(point.x, point.z));
    for table in dressed(floor, table(), "placed", "count = 4") {
        assert_near(table.tilt(DVec3::Y, DVec3::Y), 8.0, 0.1);
        assert_near(table.gap(rise), 0.0, 1e-3);
    }
}

#[test]
fn a_prop_that_is_wider_than_its_ground_is_refused_as_off_its_edge() {
    let stool = Node::of("Floor", Mesh::lathe(&[[0.0, 0.0], [0.15, 0.0], [0.15, 0.4], [0.0, 0.4]], 24));
    for rest in ["rest = 'placed'", "rest = 'planted'"] {
        let project = Project::with(std::slice::from_ref(&stool), &[block("board", [1.0, 0.1, 1.0], [0.0; 3])]);
        project.pipeline(&one_layer(&[rest], &["on = 'Floor'", "count = 1"])).build(&[]).exits(1).refused("off-edge");
    }
}

#[test]
fn a_plant_that_bridges_a_crack_still_reaches_the_ground_that_falls_away_beyond_it() {
    let strip = |from: f64, fall: f64| Mesh::ground([from, -4.0], [from + 0.5, 4.0], 0.5, |x, _| fall * (from - x));
    let floor = Node::of("Floor", strip(-0.505, 0.0).and(strip(0.005, 0.15)));
    let project = Project::with(&[floor], &[Node::of("bush", Mesh::cone(0.3, 1.0, 8))]);
    let layer = ["on = 'Floor'", "within = { min = [-0.4, -4], max = [0.3, 4] }", "count = 5"];
    for bush in project.dress(&one_layer(&["rest = 'planted'", "bed_in = 0"], &layer)) {
        assert!(bush.transform.translation.y < -0.02, "{bush:?} has daylight under its downhill side");
    }
}

#[test]
fn a_plant_passes_its_audit_with_part_of_its_foot_over_a_joint() {
    let slabs = (-8..8).map(|at| Mesh::cuboid([0.45, 0.1, 8.0]).moved([0.5 * f64::from(at), 0.0, 0.0]));
    let floor = Node::of("Floor", slabs.chain([Mesh::ground([-4.2, -4.0], [3.7, 4.0], 8.0, |_, _| 0.0)]).collect());
    let project = Project::with(&[floor], &[Node::of("bush", Mesh::cone(0.15, 0.4, 8))]);
    let bushes = project.dress(&one_layer(&["rest = 'planted'", "bed_in = 0"], &["on = 'Floor'", "count = 80"]));
    assert!(bushes.iter().any(|bush| ((bush.at().x + 4.0) % 0.5 - 0.25).abs() < 0.1));
}
