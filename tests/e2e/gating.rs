//! Where a prop may go.

use crate::support::{scenes::*, *};
use strew_fixtures::{Material, Mesh, Node};

fn pebbles(project: &Project, layer: &[&str]) -> Vec<Row> {
    project.dress(&one_layer(&["rest = 'fallen'"], &[&["count = 200", "spacing = 0.3"], layer].concat()))
}

/// How far the prop keeps outside a square of this half width round the origin.
fn clearance(row: &Row, half: f64) -> f64 {
    row.span(|vertex| vertex.xz().abs().max_element())[0] - half
}

#[test]
fn on_picks_by_ancestor_in_any_case_and_by_material() {
    let half = |from: f64| Mesh::ground([from, -8.0], [from + 8.0, 8.0], 8.0, |_, _| 0.0);
    let west = Node::new("Park").child(Node::of("Lawn_01", half(-8.0)));
    let east = Node::new("Square").part(half(0.0), Material::new("Paving_Grey", 0x808080));
    let project = Project::with(&[west, east], &[pebble()]);
    for (on, side) in [("on = 'pARK'", -1.0), ("on = 'lawn*'", -1.0), ("on = 'material:Paving*'", 1.0)] {
        assert!(pebbles(&project, &[on]).iter().all(|row| row.span(|vertex| vertex.x * side)[0] > -1e-3), "{on}");
    }
}

#[test]
fn flush_surfaces_are_each_ground_to_the_layer_that_names_it() {
    let road = |y: f64| Node::of("Road", Mesh::ground([-4.0; 2], [4.0; 2], 8.0, |_, _| y));
    let on_road = |row: &Row| clearance(row, 4.0) < -1e-3;
    let [project, reversed] =
        [[flat(8.0), road(0.0)], [road(0.0), flat(8.0)]].map(|level| Project::with(&level, &[pebble()]));
    assert_eq!(share(&pebbles(&project, &["on = 'Road'"]), on_road), 1.0);
    assert_eq!(share(&pebbles(&project, &["on = 'Ground'", "avoid = 'Road'"]), on_road), 0.0);
    for project in [&project, &reversed] {
        assert_near(share(&pebbles(project, &["on = 'Ground'"]), on_road), 0.25, 0.1);
    }
    assert_eq!(project.csv(), reversed.csv());

    let raised = Project::with(&[flat(8.0), road(0.001)], &[pebble()]);
    assert_eq!(share(&pebbles(&raised, &["on = 'Ground'"]), on_road), 0.0);
}

#[test]
fn max_slope_keeps_props_off_steep_ground() {
    let project = Project::with(&[ground(8.0, 2.0, |x, z| incline(22.0)(x, z).max(0.0))], &[pebble()]);
    assert!(pebbles(&project, &["on = 'Ground'", "max_slope = 20"]).iter().all(|row| row.at().x < 0.05));
    project.build(&[]).refused("slope");
    assert_near(share(&pebbles(&project, &["on = 'Ground'", "max_slope = 24"]), |row| row.at().x > 0.0), 0.5, 0.12);
}

#[test]
fn within_holds_the_whole_footprint() {
    let project = Project::with(&[flat(10.0)], &[block("stick", [0.3, 0.03, 0.05], [0.0; 3])]);
    for row in pebbles(&project, &["on = 'Ground'", "within = { center = [2, -1], radius = [3, 6] }"]) {
        let [nearest, farthest] = row.span(|vertex| vertex.xz().distance(DVec2::new(2.0, -1.0)));
        assert!(nearest > 2.999 && farthest < 6.001, "{row:?}");
    }
}

#[test]
fn avoid_keeps_props_out_of_a_roofless_building() {
    let wall = |yaw: f64| Mesh::cuboid([8.0, 2.0, 0.3]).moved([0.0, -0.2, 3.85]).turned(DVec3::Y, yaw);
    let project = Project::with(
        &[flat(8.0), Node::of("Ruin", [0.0, 90.0, 180.0, 270.0].into_iter().map(wall).collect())],
        &[pebble()],
    );
    assert!(share(&pebbles(&project, &["on = 'Ground'"]), |row| clearance(row, 4.0) < 0.0) > 0.1);
    assert!(pebbles(&project, &["on = 'Ground'", "avoid = 'Ruin'"]).iter().all(|row| clearance(row, 4.0) > -1e-3));
}

#[test]
fn an_ignored_proxy_is_neither_ground_nor_cover() {
    let proxy = Node::of("Ground_HLOD", Mesh::ground([-8.0; 2], [8.0; 2], 16.0, |_, _| 0.93));
    let project = Project::with(&[flat(8.0), proxy], &[pebble()]);
    let layer = one_layer(&["rest = 'fallen'"], &["on = 'Ground*'", "count = 50"]);
    project.dress(&layer).iter().for_each(|row| assert_between(row.gap(|_, _| 0.93), -0.005, 0.0));
    let ignoring = project.dress(&format!("level.ignore = ['*_HLOD*']\n{layer}"));
    ignoring.iter().for_each(|row| assert_between(row.gap(|_, _| 0.0), -0.005, 0.0));
}

#[test]
fn headroom_admits_a_high_roof_and_refuses_a_low_one() {
    let roof = |name, x, y| block(name, [8.0, 0.1, 16.0], [x, y, 0.0]);
    let project = Project::with(&[flat(8.0), roof("Low", -4.0, 0.7), roof("High", 4.0, 2.5)], &[pebble()]);
    assert!(
        pebbles(&project, &["on = 'Ground'", "open_sky = false", "headroom = 1"]).iter().all(|row| row.at().x > 0.0)
    );
    project.build(&[]).refused("under-cover");
}

#[test]
fn nothing_goes_inside_a_solid_even_with_headroom() {
    let project = Project::with(&[flat(8.0), block("Plinth", [8.0, 6.0, 8.0], [0.0, -0.5, 0.0])], &[pebble()]);
    let rows = pebbles(&project, &["on = 'Ground'", "open_sky = false", "headroom = 1"]);
    assert!(rows.iter().all(|row| clearance(row, 4.0) > -1e-3));
    project.build(&[]).refused("inside-solid");
}

#[test]
fn no_prop_lies_across_a_kerb() {
    let level = [flat(4.0), block("Ground_Raised", [4.0, 0.33, 8.0], [2.0, -0.2, 0.0])];
    let project = Project::with(&level, &[block("stick", [0.3, 0.03, 0.05], [0.0; 3])]);
    for row in pebbles(&project, &["on = 'Ground*'"]) {
        let [west, east] = row.span(|vertex| vertex.x);
        assert!(west > -1e-3 || east < 1e-3, "{row:?}");
        assert_between(row.gap(|_, _| if row.at().x > 0.0 { 0.13 } else { 0.0 }), -0.005, 0.0);
    }
}

#[test]
fn both_storeys_are_dressed_and_do_not_crowd_each_other() {
    let floors =
        [block("Floor_0", [10.0, 0.2, 10.0], [0.0, -0.2, 0.0]), block("Floor_1", [10.0, 0.2, 10.0], [0.0, 2.8, 0.0])];
    let layer = ["on = 'Floor*'", "count = 90", "spacing = 1", "open_sky = false", "headroom = 1"];
    let rows = Project::with(&floors, &[pebble()]).dress(&one_layer(&["rest = 'fallen'"], &layer));
    assert_near(share(&rows, |row| row.gap(|_, _| 3.0).abs() < 0.005), 0.5, 0.15);
    assert_eq!(share(&rows, |row| row.gap(|_, _| 3.0).abs() < 0.005 || row.gap(|_, _| 0.0).abs() < 0.005), 1.0);
    assert!(median(nearest_neighbours(&rows)) < 1.0);
}

#[test]
fn density_is_what_is_delivered_after_spacing() {
    let project = Project::with(&[ground(25.0, 10.0, incline(25.0))], &[stake()]);
    let layer = ["on = 'Ground'", "density = 0.35", "spacing = 1", "max_slope = 30"];
    assert_near(project.dress(&one_layer(&["rest = 'planted'"], &layer)).len() as f64, 0.35 * 2500.0, 60.0);
}

#[test]
fn a_crown_is_not_left_inside_a_cliff() {
    let cliff = |x: f64, _: f64| if x > 0.0 { 12.0 } else { 0.0 };
    let crown = Mesh::cylinder(2.0, 1.0, 8).moved([0.0, 2.0, 0.0]);
    let tree = Node::of("tree", Mesh::cylinder(0.1, 2.5, 8).and(crown));
    let project = Project::with(&[ground(6.0, 0.25, cliff)], &[tree]);
    let rows = project.dress(&one_layer(&["rest = 'planted'"], &["on = 'Ground'", "count = 150"]));
    let below = rows.iter().filter(|row| row.span(|point| point.y)[0] < 1.0);
    let farthest = below.map(|row| row.span(|point| point.x)[1]).fold(f64::MIN, f64::max);
    assert!((-0.5..0.25).contains(&farthest), "a crown reaches x = {farthest}");
}
