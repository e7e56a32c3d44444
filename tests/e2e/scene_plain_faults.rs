//! Faults that anyone would see, and that look a little like something which is meant.

use crate::support::dressed::{assert_left_alone, assert_listed, bottom, changed, on_flat, thing, tipped_carton, wall};
use crate::support::{DQuat, DVec3, Mesh, Node, Project, assert_near};

fn assert_mends(project: &Project, fault: &str) {
    assert_eq!(project.audit(&[]).exits(1).faults(), [fault]);
    assert_eq!(changed(&project.reseat(&[]).exits(0)), [fault.rsplit_once(' ').unwrap().0]);
}

#[test]
fn a_book_is_slid_out_of_a_cupboard_but_a_rug_may_go_under_it() {
    let cupboard = || thing("Cupboard", [4.0, 2.0, 1.0], [0.0; 3]);
    let project = on_flat([cupboard(), thing("Book", [0.3, 0.03, 0.2], [0.0, 0.0, 0.53])]);
    assert_eq!(project.audit(&[]).exits(1).faults(), ["Book overlap"]);
    assert_near(project.reseat(&[]).exits(0).json()["changes"][0]["moved"][2].as_f64().unwrap(), 0.07, 2e-3);
    assert_left_alone(&on_flat([cupboard(), thing("Runner", [1.2, 0.03, 0.8], [0.0, 0.0, 0.6])]));
}

#[test]
fn a_prop_in_a_wall_has_not_sunk_into_the_skirting_and_must_come_out_past_it() {
    let wall = Mesh::cuboid([12.0, 3.0, 0.4]).and(Mesh::cuboid([12.0, 0.1, 0.05]).moved([0.0, 0.0, 0.225]));
    let leg = |z: f64| Mesh::cuboid([0.7, 0.6, 0.04]).moved([0.0, 0.0, z]);
    let table = Mesh::cuboid([0.8, 0.05, 0.8]).moved([0.0, 0.6, 0.0]).and(leg(-0.38)).and(leg(0.38));
    let project = on_flat([Node::of("Wall", wall), Node::of("Stool", table).at([0.0, 0.0, 0.35], 0.0)]);
    project.audit(&[]).exits(1).says("move it 30.0 cm along +Z");
    assert_near(project.reseat(&[]).exits(0).json()["changes"][0]["moved"][2].as_f64().unwrap(), 0.3, 2e-3);
}

#[test]
fn books_that_are_a_little_way_into_their_shelf_may_not_be_in_the_wall() {
    let book = |at: u8| {
        thing(&format!("Book.{at}"), [0.12, 0.4, 0.3], [0.3 * f64::from(at), 0.765, if at == 0 { -2.95 } else { -2.8 }])
    };
    let project = on_flat((0..5).map(book).chain([wall(), thing("Sideboard", [4.0, 0.8, 0.6], [0.0, 0.0, -2.7])]));
    assert_mends(&project, "Book.0 overlap");
}

#[test]
fn an_unnamed_stool_on_one_leg_is_no_boulder() {
    let seat = Mesh::cuboid([0.7, 0.08, 0.7]).moved([0.0, 0.72, 0.0]);
    let stool = Node::of("Cylinder.011", Mesh::cylinder(0.12, 0.72, 12).and(seat));
    assert_eq!(on_flat([stool.at([0.0, -0.35, 0.0], 0.0)]).audit(&[]).exits(1).faults(), ["Cylinder.011 buried"]);
}

#[test]
fn a_long_unnamed_node_may_float_only_if_its_kind_does_not_stand() {
    let beam = |at: u8| {
        thing(&format!("Cylinder.{at}"), [0.5, 0.5, 6.0], [3.0 * f64::from(at), if at == 0 { 0.4 } else { 0.0 }, 0.0])
    };
    assert_mends(&on_flat((0..5).map(beam)), "Cylinder.0 floating");
    assert_left_alone(&on_flat([beam(0)]));
}

#[test]
fn a_flat_stone_on_its_edge_stands_out_from_those_that_lie_flat_unless_it_is_bedded() {
    let scene = |depth: f64| {
        let flat = |at: u8| thing(&format!("Stone.{at}"), [1.0, 0.05, 1.0], [2.0 * f64::from(at), 0.0, 0.0]);
        let turn = DQuat::from_rotation_x(30_f64.to_radians());
        on_flat((1..5).map(flat).chain([flat(0).posed(DVec3::ONE, turn, [0.0, 0.25 - depth, 0.0])]))
    };
    assert_mends(&scene(0.0), "Stone.0 propped");
    scene(0.1).audit(&[]).exits(0);
}

#[test]
fn a_thing_is_tipped_though_the_counter_under_it_is_narrow() {
    let turn = DQuat::from_rotation_z(25_f64.to_radians());
    let machine = thing("Machine", [0.6, 1.0, 0.7], [0.0; 3]).posed(DVec3::ONE, turn, [0.0, 1.0 + 0.3 * 0.4226, 0.0]);
    assert_mends(&on_flat([thing("Counter", [3.0, 1.0, 0.65], [0.0; 3]), machine]), "Machine propped");
}

#[test]
fn litter_is_propped_on_a_table_as_it_would_be_on_the_ground() {
    let project =
        on_flat([thing("Table", [2.0, 0.8, 1.0], [0.0; 3]), tipped_carton("Litter", [0.0, 0.8, 0.0], 0.0, 35.0)]);
    assert_mends(&project, "Litter propped");
}

#[test]
fn many_copies_are_no_sign_that_the_scene_was_misread() {
    let pair =
        |at: u8| [at, at + 20].map(|number| thing(&format!("Bin.{number}"), [0.5; 3], [f64::from(at), 0.0, 0.0]));
    let project = on_flat((0..14).flat_map(pair).chain([thing("Crate", [0.5; 3], [0.0, 0.2, 3.0])]));
    assert_eq!(changed(&project.reseat(&[]).exits(1)), ["Crate"]);
}

#[test]
fn a_low_hoarding_is_tipped_though_all_of_its_thin_base_is_near_the_ground() {
    let turn = DQuat::from_rotation_x(25_f64.to_radians());
    let upright = |at: u8| thing(&format!("Hoarding.{at}"), [2.0, 0.9, 0.08], [3.0 * f64::from(at), 0.0, 0.0]);
    let tipped = || upright(0).posed(DVec3::ONE, turn, [0.0, 0.017, 0.0]);
    assert_mends(&on_flat((1..4).map(upright).chain([tipped()])), "Hoarding.0 propped");
    assert_left_alone(&on_flat([tipped()]));
}

/// Its sides are 2 cm thick, with their outer faces at x = -0.5 and 0.5. Its one shelf has its top at 0.82.
fn open_cupboard() -> Node {
    let side = |x: f64| Mesh::cuboid([0.02, 1.8, 0.5]).moved([x, 0.0, 0.0]);
    Node::of("Cupboard", side(-0.49).and(side(0.49)).and(Mesh::cuboid([0.96, 0.02, 0.5]).moved([0.0, 0.8, 0.0])))
}

#[test]
fn a_plate_that_is_most_of_the_way_through_a_cupboard_is_found_and_not_slid_on_into_the_air() {
    let plate = |x: f64, y: f64| thing("Plate", [0.24, 0.02, 0.24], [x, y, 0.0]);
    let table = thing("Table", [1.2, 1.0, 0.8], [1.1, 0.0, 0.0]);
    for project in [on_flat([open_cupboard(), plate(0.51, 0.82)]), on_flat([open_cupboard(), table, plate(0.46, 1.0)])]
    {
        project.audit(&[]).exits(1).says("cuts into Cupboard").says("move it clear of Cupboard");
        assert_listed(&project, "which side");
    }
}

#[test]
fn nothing_is_slid_off_a_ledge_of_the_level() {
    let ledge = Mesh::cuboid([4.0, 3.0, 1.0]).and(Mesh::cuboid([0.4, 1.0, 1.0]).moved([2.2, 0.0, 0.0]));
    let screen = thing("Screen", [0.02, 2.0, 1.0], [2.42, 0.0, 0.0]);
    let project = on_flat([Node::of("Wall", ledge), screen, thing("Parcel", [0.3; 3], [2.48, 1.0, 0.0])]);
    assert_listed(&project, "it has nothing under it");
}

#[test]
fn a_letter_that_leans_on_a_mat_is_not_levelled_with_only_its_end_on_that() {
    let letter = |at: u8| thing(&format!("Letter.{at}"), [0.24, 0.006, 0.13], [f64::from(at), 0.0, 2.0]);
    let leaning = letter(0).posed(DVec3::ONE, DQuat::from_rotation_z(15_f64.to_radians()), [-0.085, 0.0311, 0.0]);
    let project = on_flat((1..5).map(letter).chain([leaning, thing("Mat", [1.0, 0.035, 0.6], [0.5, 0.0, 0.0])]));
    assert_listed(&project, "would tip");
}

#[test]
fn a_wall_beside_a_tipped_chest_does_not_hold_it_up() {
    let mesh = Mesh::cuboid([1.2, 0.7, 0.4]);
    let (turn, lowest) = (DQuat::from_rotation_z(0.3), bottom(&mesh.clone().turned(DVec3::Z, 0.3_f64.to_degrees())));
    // Its back is 2 mm from a panel of the wall.
    let chest = Node::of("Chest", mesh).posed(DVec3::ONE, turn, DVec3::new(1.0, -lowest, -2.778));
    let panel = thing("Wall_panel", [0.6, 3.0, 0.02], [1.2, 0.0, -2.99]);
    assert_mends(&on_flat([wall(), panel, chest]), "Chest propped");
}

#[test]
fn a_lone_plant_that_stands_on_the_rim_of_its_pot_gets_a_warning() {
    let (table, mesh) = (thing("Table", [1.5, 0.7, 1.0], [1.0, 0.0, 0.0]), Mesh::cylinder(0.1, 0.3, 10));
    let on_the_table = |degrees: f64| {
        let lowest = bottom(&mesh.clone().turned(DVec3::Z, degrees));
        let turn = DQuat::from_rotation_z(degrees.to_radians());
        let flowers = Node::of("Flowers", mesh.clone()).posed(DVec3::ONE, turn, DVec3::new(1.0, 0.7 - lowest, 0.0));
        on_flat([table.clone(), flowers]).audit(&[]).exits(0).faults()
    };
    assert_eq!(on_the_table(30.0), ["Flowers propped"]);
    assert_eq!(on_the_table(0.0), [""; 0]);
}

#[test]
fn a_crate_that_is_half_in_another_is_not_held_by_the_bottom_of_that() {
    let crate_of = |side: f64| {
        let board = |degrees| Mesh::cuboid([side, side, 0.03]).moved([0.0, 0.0, side / 2.0]).turned(DVec3::Y, degrees);
        [0.0, 90.0, 180.0, 270.0].map(board).into_iter().fold(Mesh::cuboid([side, 0.05, side]), Mesh::and)
    };
    let with_carton_at = |at| on_flat([Node::of("Crate", crate_of(1.2)), thing("Carton", [0.8, 1.0, 0.8], at)]);
    assert_eq!(with_carton_at([0.45, 0.0, 0.0]).audit(&[]).exits(1).faults(), ["Carton overlap"]);
    assert_left_alone(&with_carton_at([0.0, 0.05, 0.0]));
    on_flat([Node::of("Crate", crate_of(1.2)), thing("Liner", [1.1, 1.3, 1.1], [0.0; 3])]).audit(&[]).exits(0);
}
