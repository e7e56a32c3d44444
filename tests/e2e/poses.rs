//! Which way up props lie, and how they meet the ground.

use crate::support::{scenes::*, *};

/// A footway's fall of 2.5%.
fn crossfall(x: f64, _: f64) -> f64 {
    0.025 * x
}

fn litter(family: &[&str]) -> Vec<Row> {
    let project = Project::with(&[ground(20.0, 4.0, crossfall)], &[]).demo_props(&["litter"]);
    project
        .dress(&one_layer(&[&["rest = 'fallen'"], family].concat(), &["on = 'Ground'", "count = 800", "spacing = 0.6"]))
}

fn only(rows: &[Row], names: &[&str]) -> Vec<Row> {
    let named = |row: &&Row| names.iter().any(|name| row.asset.ends_with(&format!("/{name}.glb")));
    rows.iter().filter(named).cloned().collect()
}

fn stands(row: &Row) -> bool {
    row.tilt(DVec3::Y, DVec3::Y) < 20.0
}

#[test]
fn about_15_percent_of_those_that_could_stand_do() {
    let rows = litter(&[]);
    assert_near(share(&only(&rows, &["bottle", "can", "cup"]), stands), 0.15, 0.05);
    assert_eq!(share(&only(&rows, &["carton", "crisp_bag"]), stands), 0.0);
    for row in &rows {
        assert_eq!(row.pose, if stands(row) { "standing" } else { "resting" }, "{row:?}");
        assert!(!stands(row) || row.axis(DVec3::Y).y > 0.0, "{row:?} is upside down");
    }
}

#[test]
fn upright_share_sets_how_many_stand() {
    for wanted in [0.0, 0.6] {
        let rows = litter(&[&format!("upright_share = {wanted}")]);
        assert_near(share(&only(&rows, &["bottle", "can", "cup"]), stands), wanted, wanted / 8.0);
    }
}

#[test]
fn a_bag_modelled_on_its_edge_lies_flat_either_side_up() {
    let bags = only(&litter(&[]), &["crisp_bag"]);
    assert!(bags.iter().all(|bag| bag.tilt(DVec3::Z, DVec3::Y) < 3.0 && bag.height() < 0.03));
    assert_near(share(&bags, |bag| bag.axis(DVec3::Z).y > 0.0), 0.5, 0.15);
    assert_near(share(&bags, |bag| bag.axis(DVec3::X).x.abs() > bag.axis(DVec3::X).z.abs()), 0.5, 0.15);
}

#[test]
fn litter_beds_in_by_less_than_a_centimetre_and_a_half() {
    litter(&["scale = [0.9, 1.1]"]).iter().for_each(|row| assert_between(row.gap(crossfall), -0.015, 0.0));
}

#[test]
fn a_sheet_of_no_thickness_is_a_valid_prop() {
    let sheet = Node::of("leaflet", Mesh::ground([0.0; 2], [0.15, 0.2], 1.0, |_, _| 0.0).turned(DVec3::X, 90.0));
    let project = Project::with(&[ground(8.0, 4.0, crossfall)], &[sheet]);
    for row in project.dress(&one_layer(&["rest = 'fallen'"], &["on = 'Ground'", "count = 30", "spacing = 0.5"])) {
        assert!(row.span(|vertex| (vertex.y - crossfall(vertex.x, vertex.z)).abs())[1] < 0.003, "{row:?}");
    }
}

#[test]
fn without_settling_props_are_jittered_but_neither_float_nor_look_propped() {
    let rows = litter(&["settle = false"]);
    let bags = only(&rows, &["crisp_bag"]);
    assert!(bags.iter().all(|bag| bag.tilt(DVec3::Z, DVec3::Y) < 14.0));
    assert!(share(&bags, |bag| bag.tilt(DVec3::Z, DVec3::Y) > 3.0) > 0.5);
    rows.iter().for_each(|row| assert_between(row.gap(crossfall), -0.025, 0.001));
}

#[test]
fn placed_props_are_set_down_as_modelled_with_no_bed_in() {
    let project =
        Project::with(&[ground(8.0, 4.0, incline(6.0))], &[block("cabinet", [0.5, 0.9, 0.3], [0.0, -0.2, 0.0])]);
    let normal = DQuat::from_rotation_z(6f64.to_radians()) * DVec3::Y;
    for row in project.dress(&one_layer(&["rest = 'placed'"], &["on = 'Ground'", "count = 30", "spacing = 1"])) {
        assert!(row.pose == "placed" && row.axis(DVec3::Y).distance(normal) < 1e-3, "{row:?}");
        assert_near(row.gap(incline(6.0)), 0.0, 2e-4);
    }
}

fn posts_on_a_slope(family: &[&str]) -> Vec<Row> {
    let project = Project::with(&[ground(12.0, 4.0, incline(20.0))], &[Node::of("post", Mesh::cylinder(0.15, 8.0, 8))]);
    project
        .dress(&one_layer(&[&["rest = 'planted'"], family].concat(), &["on = 'Ground'", "count = 30", "spacing = 2.5"]))
}

#[test]
fn planted_props_stay_upright_and_sink_by_their_foot_not_their_height() {
    for row in posts_on_a_slope(&[]) {
        assert!(row.pose == "planted" && row.axis(DVec3::Y).distance(DVec3::Y) < 1e-4, "{row:?}");
        let foot = row.mesh.vertices().filter(|vertex| vertex.y < row.transform.translation.y + 1.0);
        assert_between(foot.map(|at| at.y - incline(20.0)(at.x, at.z)).fold(f64::MIN, f64::max), -0.05, 1e-4);
    }
}

#[test]
fn planted_props_lean_and_align_as_asked() {
    posts_on_a_slope(&["lean = [3, 7]"])
        .iter()
        .for_each(|row| assert_between(row.tilt(DVec3::Y, DVec3::Y), 2.99, 7.01));
    for row in posts_on_a_slope(&["align = 0.5"]) {
        assert_near(row.tilt(DVec3::Y, DVec3::Y), 10.0, 0.2);
        assert!(row.axis(DVec3::Y).x < 0.0, "{row:?} leans uphill");
    }
}

#[test]
fn the_fallen_limb_of_a_broken_tree_reaches_the_ground() {
    let trunk = Node::of("Trunk", Mesh::cylinder(0.25, 3.3, 8).moved([0.0, -0.3, 0.0]));
    let limb = block("Limb", [1.2, 0.2, 0.2], [1.3, 0.0, 0.0]);
    let project =
        Project::with(&[ground(15.0, 5.0, incline(3.0))], &[Node::new("snag").child(trunk).child(limb.clone())]);
    for row in project.dress(&one_layer(&["rest = 'planted'"], &["on = 'Ground'", "count = 12", "spacing = 4"])) {
        let limb = limb.baked().transformed(row.transform);
        assert_between(limb.vertices().map(|at| at.y - incline(3.0)(at.x, at.z)).fold(f64::MAX, f64::min), -0.2, 0.01);
    }
}

#[test]
fn unit_up_and_size_put_a_foreign_asset_right() {
    // A crate 40 by 30 cm and 60 tall, in centimetres with Z up.
    let project = Project::with(&[flat(8.0)], &[block("crate", [40.0, 30.0, 60.0], [0.0; 3])]);
    for (sizing, height) in [("", 0.6), ("size = 1.2", 1.2)] {
        let family = ["rest = 'placed'", "unit = 0.01", "up = 'z'", sizing];
        for row in project.dress(&one_layer(&family, &["on = 'Ground'", "count = 10", "spacing = 2"])) {
            assert!(row.axis(DVec3::Z).distance(DVec3::Y) < 1e-4, "{row:?}");
            assert_near(row.height(), height, 1e-4);
            assert_near(row.gap(|_, _| 0.0), 0.0, 1e-4);
        }
    }
}

#[test]
fn keep_up_leaves_the_modelled_up_upward_and_leaves_out_what_cannot_lie_so() {
    let project = Project::with(&[flat(20.0)], &[pebble(), block("slate", [0.1, 0.1, 0.02], [0.0; 3])]);
    let dress = |key| project.dress(&one_layer(&["rest = 'fallen'", key], &["on = 'Ground'", "count = 200"]));
    let is_upward = |row: &Row| row.axis(DVec3::Y).y > 0.99;
    assert_near(share(&only(&dress(""), &["pebble"]), is_upward), 0.5, 0.15);
    let rows = dress("keep_up = true");
    assert!(rows.len() == 200 && rows.iter().all(is_upward));
    project.build(&[]).says("its modelled up upward: slate.glb");
    project.build(&["--set", "family.thing.settle=false"]).exits(2).says("`keep_up` cannot be used");
}
