//! A mend takes along what a prop bears, and nothing that bears the prop or stands beside it.

use crate::support::dressed::{bottom, changed, in_world, on_flat, thing, wall};
use crate::support::{Mesh, Node, assert_near};

#[test]
fn a_glass_leaves_its_wall_without_its_shelf() {
    let shelf = thing("Cube", [2.0, 0.24, 0.6], [0.0, 0.8, -2.8]);
    let shape = Mesh::cylinder(0.045, 0.004, 12).and(Mesh::cylinder(0.05, 0.156, 12).moved([0.0, 0.004, 0.0]));
    let glass = |at: u32, z: f64| {
        Node::of(&format!("Cylinder.{at:03}"), shape.clone()).at([0.15 * f64::from(at) - 0.9, 1.038, z], 0.0)
    };
    let glasses = (0..13).map(|at| glass(at, if at == 4 { -2.985 } else { -2.7 }));
    assert_eq!(changed(&on_flat([wall(), shelf].into_iter().chain(glasses)).reseat(&[]).exits(0)), ["Cylinder.004"]);
}

#[test]
fn a_box_leaves_its_wall_without_the_stool_beside_it() {
    let legs = [(1, 0.25, -2.9), (2, 0.65, -2.9), (3, 0.25, -2.5), (4, 0.65, -2.5)];
    let legs = legs.map(|(number, x, z)| thing(&format!("Cylinder.00{number}"), [0.06, 0.16, 0.06], [x, 0.0, z]));
    let rest = [
        wall(),
        thing("Toolbox", [0.39, 0.25, 0.24], [0.0, 0.0, -2.97]),
        thing("Cube", [0.5, 0.3, 0.5], [0.45, 0.15, -2.7]),
    ];
    assert_eq!(changed(&on_flat(rest.into_iter().chain(legs)).reseat(&[]).exits(0)), ["Toolbox"]);
}

#[test]
fn a_mug_that_has_sunk_through_its_saucer_rises_without_it() {
    let saucer = Node::of("Mug_saucer", Mesh::cylinder(0.095, 0.03, 12)).at([0.0, -0.004, 0.0], 0.0);
    let project = on_flat([saucer, Node::of("Mug", Mesh::cylinder(0.07, 0.23, 12)).at([0.0, -0.09, 0.0], 0.0)]);
    assert!(project.audit(&[]).exits(1).faults().contains(&"Mug buried".into()));
    project.reseat(&[]);
    assert_near(bottom(&in_world(&project.read("mended.glb"), "Mug_saucer")), -0.004, 1e-6);
}

#[test]
fn what_hovers_just_over_a_barrel_comes_down_with_it() {
    let barrel = Node::of("Barrel", Mesh::cylinder(0.5, 1.2, 12)).at([0.0, 0.3, 0.0], 0.0);
    let project = on_flat([barrel, thing("Pickup", [0.3; 3], [0.0, 1.55, 0.0])]);
    assert_eq!(changed(&project.reseat(&[]).exits(0)), ["Barrel", "Pickup"]);
    assert_near(bottom(&in_world(&project.read("mended.glb"), "Pickup")), 1.25, 1e-5);
}

#[test]
fn a_plant_rises_with_a_pot_that_has_sunk() {
    let pot = Node::of("Pot", Mesh::cylinder(0.25, 0.4, 12)).at([0.0, -0.2, 0.0], 0.0);
    let project = on_flat([pot, Node::of("Fern", Mesh::cylinder(0.05, 1.0, 6)).at([0.0, -0.05, 0.0], 0.0)]);
    assert_eq!(changed(&project.reseat(&[]).exits(0)), ["Fern", "Pot"]);
    assert_near(bottom(&in_world(&project.read("mended.glb"), "Fern")), 0.15, 1e-5);
}

#[test]
fn a_screen_on_a_narrow_table_is_found_in_the_side_of_a_wall_cupboard() {
    let cupboard = thing("Cupboard", [0.6, 2.0, 0.58], [-0.7, 0.7, -2.71]);
    let table = thing("Table", [0.8, 0.8, 1.6], [0.0, 0.0, -2.15]);
    let project = on_flat([wall(), cupboard, table, thing("Screen", [0.6, 0.5, 0.55], [-0.28, 0.8, -2.7])]);
    assert_eq!(project.audit(&[]).exits(1).faults(), ["Screen overlap"]);
}

#[test]
fn a_collider_beside_its_prop_moves_with_it() {
    for collider in ["UCX_Crate_01.001", "Crate.001-colonly", "Crate_collider.001"] {
        let at = |name: &str, x: f64, y: f64| thing(name, [0.5; 3], [x, y, 0.0]);
        let others = [at("Crate", 2.0, 0.0), at("UCX_Crate_01", 2.0, 0.0), at("UCX_Crate.001_02", 4.0, 0.2)];
        let project = on_flat(others.into_iter().chain([at("Crate.001", 0.0, 0.2), at(collider, 0.0, 0.2)]));
        assert_eq!(changed(&project.reseat(&[]).clean()), ["Crate.001"]);
        for (name, height) in [(collider, 0.0), ("UCX_Crate_01", 0.0), ("UCX_Crate.001_02", 0.2)] {
            assert_near(bottom(&in_world(&project.read("mended.glb"), name)), height, 1e-5);
        }
    }
}

#[test]
fn a_collider_is_no_ground_when_flags_name_the_props() {
    let project = on_flat([thing("UCX_Step", [2.0, 0.2, 2.0], [0.0; 3]), thing("Crate", [0.5; 3], [0.0, 0.2, 0.0])]);
    assert_eq!(project.audit(&["--placed", "Crate"]).exits(1).faults(), ["Crate floating"]);
}
