//! What a prop only comes near does not hold it, and a large or unnamed prop may still be plainly at fault.

use crate::support::dressed::{assert_left_alone, assert_listed, bottom, changed, in_world, on_flat, thing, wall};
use crate::support::{DQuat, DVec3, Mesh, Node, Project, assert_near, shapes};

/// With its lowest point at the height of `at`, and turned about X so that its top goes towards +Z.
fn tipped(node: impl Fn() -> Node, degrees: f64, at: [f64; 3]) -> Node {
    let turn = DQuat::from_rotation_x(degrees.to_radians());
    let lowest = bottom(&node().posed(DVec3::ONE, turn, DVec3::ZERO).baked());
    node().posed(DVec3::ONE, turn, DVec3::from(at) - DVec3::Y * lowest)
}

/// The same, `gap` from the face of `wall`.
fn tipped_by_the_wall(node: impl Fn() -> Node, degrees: f64, gap: f64) -> Node {
    let back = tipped(&node, degrees, [0.0; 3]).baked().vertices().map(|at| at.z).fold(f64::MAX, f64::min);
    tipped(node, degrees, [0.0, 0.0, gap - 3.0 - back])
}

#[track_caller]
fn assert_set_down(project: &Project, fault: &str, height: f64) {
    let name = fault.rsplit_once(' ').unwrap().0;
    assert_eq!(project.audit(&[]).exits(1).faults(), [fault]);
    assert_eq!(changed(&project.reseat(&[]).exits(0)), [name]);
    assert_near(bottom(&in_world(&project.read("mended.glb"), name)), height, 0.01);
}

#[test]
fn a_crate_that_is_tipped_away_from_a_wall_does_not_lean_on_it() {
    let project = on_flat([wall(), tipped_by_the_wall(|| thing("Crate", [1.5; 3], [0.0; 3]), 20.0, 0.03)]);
    assert_eq!(project.audit(&[]).exits(1).faults(), ["Crate propped"]);
}

#[test]
fn a_guitar_that_just_misses_its_wall_is_only_a_warning_and_one_in_the_open_is_an_error() {
    let guitar = || Node::of("Guitar", Mesh::cuboid([0.3, 1.0, 0.06]));
    assert_left_alone(&on_flat([wall(), tipped_by_the_wall(guitar, -15.0, 0.06)]));
    assert_eq!(
        on_flat([wall(), tipped_by_the_wall(guitar, -15.0, 0.3)]).audit(&[]).exits(1).faults(),
        ["Guitar propped"]
    );
}

#[test]
fn a_thick_book_lies_on_the_one_that_leans_before_it() {
    let step = 0.06 / libm::cos(12_f64.to_radians());
    let book = |at: u8| {
        tipped(|| thing(&format!("Book.{at}"), [0.16, 0.24, 0.06], [0.0; 3]), 12.0, [0.0, 0.0, -step * f64::from(at)])
    };
    let upright =
        |at: u8| thing(&format!("Book.{}", at + 3), [0.16, 0.24, 0.06], [0.0, 0.0, 0.11 + 0.06 * f64::from(at)]);
    let faults = on_flat((0..3).map(book).chain((0..5).map(upright))).audit(&[]).faults();
    assert!(!faults.contains(&"Book.2 propped".into()), "{faults:?}");
}

#[test]
fn a_lantern_on_a_small_table_is_not_mounted_in_it() {
    let lantern = tipped(|| thing("Cube.002", [0.15, 0.3, 0.15], [0.0; 3]), 28.0, [0.0, 0.492, 0.0]);
    assert_set_down(&on_flat([thing("Stand", [0.6, 0.5, 0.6], [0.0; 3]), lantern]), "Cube.002 propped", 0.5);
}

#[test]
fn a_large_unnamed_block_is_at_fault_on_one_edge_or_just_over_the_floor_but_not_as_a_deck() {
    let block = |y: f64| thing("Cube.006", [5.0, 1.6, 2.4], [0.0, y, 0.0]);
    for (node, fault) in
        [(block(0.5), "Cube.006 floating"), (tipped(|| block(0.0), 20.0, [0.0; 3]), "Cube.006 propped")]
    {
        let project = on_flat([node]);
        assert_eq!(project.audit(&[]).exits(1).faults(), [fault]);
        assert_listed(&project, "a platform or a ramp");
        project.reseat(&["--also", "Cube.006"]).exits(0);
        assert_near(bottom(&in_world(&project.read("mended.glb"), "Cube.006")), 0.0, 0.01);
    }
    let slab = |y: f64| thing("Cube.006", [5.0, 0.2, 2.4], [0.0, y, 0.0]);
    assert_left_alone(&on_flat([slab(0.5)]));
    assert_left_alone(&on_flat([tipped(|| slab(0.0), 20.0, [0.0; 3])]));
    assert_left_alone(&on_flat([tipped(|| block(0.0), 14.0, [0.0, -0.55, 0.0])]));
    let wheel = |name: &str, z: f64| thing(name, [0.8, 0.8, 0.3], [1.5, 0.0, z]);
    assert_left_alone(&on_flat([block(0.3), wheel("Wheel_L", 1.38), wheel("Wheel_R", -1.38)]));
}

#[test]
fn a_block_does_not_hang_from_a_smaller_one_beside_it_nor_a_deep_one_from_a_wall() {
    let block = |z: f64| thing("Cube.011", [1.4, 1.0, 0.5], [0.0, 0.55, z]);
    assert_set_down(&on_flat([block(0.0), thing("Crate", [1.0; 3], [0.0, 0.0, 0.77])]), "Cube.011 floating", 0.0);
    assert_left_alone(&on_flat([block(-2.75), wall()]));
    assert_set_down(&on_flat([thing("Cube.011", [1.2; 3], [0.0, 0.55, -2.37]), wall()]), "Cube.011 floating", 0.0);
    assert_left_alone(&on_flat([thing("Cube.011", [1.2; 3], [0.0, 0.55, -2.4]), wall()]));
}

#[test]
fn a_desktop_hangs_between_the_cabinets_that_it_is_right_against() {
    let cabinet = |name: &str, x: f64| thing(name, [0.5, 0.9, 0.6], [x, 0.0, 0.0]);
    let desktop = thing("Desktop", [1.2, 0.04, 0.6], [0.0, 0.7, 0.0]);
    assert_left_alone(&on_flat([cabinet("Cabinet", -0.85), cabinet("Drawers", 0.85), desktop]));
}

#[test]
fn a_log_that_is_lifted_beside_a_tree_is_not_a_bough() {
    let crown = Mesh::cylinder(1.5, 5.0, 12).moved([0.0, 1.2, 0.0]);
    let tree = || Node::of("Tree", Mesh::cylinder(0.2, 1.2, 8).and(crown.clone()));
    let log = |y: f64| thing("Log", [1.0; 3], [2.03, y, 0.0]);
    assert_eq!(on_flat([tree(), log(0.6)]).audit(&[]).exits(1).faults(), ["Log floating"]);
    assert_left_alone(&on_flat([tree(), log(3.0)]));
}

#[test]
fn a_bottle_floats_in_an_open_crate_though_its_top_is_over_the_rim() {
    let bottle = Node::of("Bottle", Mesh::cylinder(0.04, 0.3, 12)).at([0.0, 0.33, 0.0], 0.0);
    assert_set_down(&on_flat([Node::of("Crate", shapes::open_box([0.6, 0.4, 0.6])), bottle]), "Bottle floating", 0.02);
}

#[test]
fn a_crate_may_hold_only_its_top_layer() {
    let can = |at: u8| {
        Node::of(&format!("Can.{at}"), Mesh::cylinder(0.04, 0.12, 12)).at([0.1 * f64::from(at) - 0.1, 0.33, 0.0], 0.0)
    };
    assert_left_alone(&on_flat((0..3).map(can).chain([Node::of("Crate", shapes::open_box([0.6, 0.4, 0.6]))])));
}

#[test]
fn a_copy_may_have_a_heading_of_its_own_but_the_blades_of_a_turnstile_are_no_copies() {
    let turned = |name: &str, size: [f64; 3]| {
        on_flat([0, 1, 2].map(|at| thing(&format!("{name}.{at}"), size, [0.0; 3]).at([0.0; 3], 25.0 * f64::from(at))))
    };
    assert_eq!(
        turned("Crate", [1.0; 3]).audit(&[]).exits(1).says("is a copy").faults(),
        ["Crate.1 overlap", "Crate.2 overlap"]
    );
    assert!(!turned("Blade", [1.0, 1.0, 0.05]).audit(&[]).json().to_string().contains("is a copy"));
}
