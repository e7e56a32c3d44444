//! What is around a prop can show that it is meant to be as it is, or that it cannot be moved alone.

use crate::support::dressed::{assert_left_alone, assert_listed, bottom, changed, in_world, on_flat, thing, wall};
use crate::support::{DQuat, DVec3, Mesh, Node, Project, assert_near, scenes::block};
use serde_json::json;
use strew_fixtures::GlbFile;

fn tipped(node: Node, degrees: f64, at: [f64; 3]) -> Node {
    node.posed(DVec3::ONE, DQuat::from_rotation_z(degrees.to_radians()), at)
}

#[test]
fn a_pad_that_lines_up_with_its_console_is_not_lowered() {
    let scene = |pad_height: f64| {
        let dock = thing("Cube", [0.2, 0.05, 0.2], [0.0; 3]);
        let console = thing("Cube.001", [0.3, 0.2, 0.1], [0.0, 0.05, 0.0]);
        on_flat([dock, console, thing("Cube.002", [0.1, 0.2, 0.1], [0.225, pad_height, 0.0])])
    };
    assert_listed(&scene(0.05), "lines up exactly");
    assert_eq!(changed(&scene(0.06).reseat(&[]).exits(0)), ["Cube.002"]);
}

#[test]
fn a_desk_is_not_slid_off_its_legs() {
    let top = thing("Cube", [2.2, 0.05, 0.8], [0.0, 0.7, -2.62]);
    let legs = [(1, -1.0, -2.4), (2, 1.0, -2.4), (3, -1.0, -2.8)];
    let legs = legs.map(|(number, x, z)| thing(&format!("Cube.00{number}"), [0.08, 0.7, 0.08], [x, 0.0, z]));
    let in_wall = thing("Cube.004", [0.3, 0.7, 0.3], [0.9, 0.0, -2.95]);
    assert_listed(&on_flat([wall(), top, in_wall].into_iter().chain(legs)), "part a leg");
}

#[test]
fn a_thing_is_not_dug_up_where_most_are_sunk() {
    let scene = |sunk: usize| {
        let names = ["Anvil", "Urn", "Idol", "Altar", "Trough", "Font"].into_iter().enumerate();
        let height = |at: usize| if at < sunk { 0.1 + 0.01 * at as f64 } else { 0.3 };
        let props = names.map(|(at, name)| thing(name, [0.5; 3], [at as f64, height(at), 0.0]));
        on_flat(props.chain([thing("Floor", [16.0, 0.3, 16.0], [0.0; 3])]))
    };
    assert_listed(&scene(5), "sunk too");
    assert_eq!(changed(&scene(2).reseat(&[]).exits(0)), ["Anvil", "Urn"]);
}

#[test]
fn what_a_table_was_lifted_past_stays_where_it_is() {
    let boards = [0.3, 0.76].map(|height| block("board", [1.2, 0.04, 0.6], [0.0, height, 0.0]));
    let sides = [-0.62, 0.62].map(|x| block("side", [0.04, 0.8, 0.6], [x, 0.0, 0.0]));
    let table = boards.into_iter().chain(sides).fold(Node::new("Table"), Node::child).at([0.0, 0.15, 0.0], 0.0);
    let project = on_flat([table, thing("Book", [0.2, 0.03, 0.15], [0.0, 0.8, 0.0])]);
    assert_eq!(project.audit(&[]).exits(1).faults(), ["Table floating"]);
    assert_eq!(changed(&project.reseat(&[]).exits(0)), ["Table"]);
    assert_near(bottom(&in_world(&project.read("mended.glb"), "Book")), 0.8, 1e-6);
}

/// A rod with its foot at `x` that leans towards -X.
fn rod(name: &str, x: f64, degrees: f64) -> Node {
    tipped(Node::of(name, Mesh::cylinder(0.02, 0.5, 8)), degrees, [x, 0.006, 0.0])
}

#[test]
fn splayed_legs_are_not_tipped() {
    let scene = |degrees: f64| on_flat([rod("Cylinder", 0.25, 18.0), rod("Cylinder.001", -0.25, degrees)]);
    assert_left_alone(&scene(-18.0));
    assert_eq!(scene(18.0).audit(&[]).exits(1).faults(), ["Cylinder propped", "Cylinder.001 propped"]);
}

#[test]
fn a_lone_chest_may_lie_tilted_in_sand_but_not_in_a_floor() {
    let scene = |ground: &str| {
        let chest = tipped(thing("Chest", [0.8, 0.5, 0.5], [0.0; 3]), 22.0, [0.0; 3]);
        Project::with(&[thing(ground, [20.0, 1.0, 20.0], [0.0, -1.0, 0.0]), chest], &[])
    };
    assert_left_alone(&scene("Sand"));
    assert_eq!(changed(&scene("Floor").reseat(&[]).exits(0)), ["Chest"]);
}

#[test]
fn a_butterfly_needs_no_ground() {
    let project = on_flat([0.0, 30.0].map(|x| thing(&format!("Butterfly_{x}"), [0.1, 0.05, 0.1], [x, 0.5, 0.0])));
    assert_left_alone(&project);
    project.audit(&["--placed", "Butterfly*"]).exits(1);
}

#[test]
fn a_stand_does_not_come_down_without_what_it_holds() {
    let stand = thing("Stand", [0.3, 0.5, 0.3], [0.0, 0.2, 0.0]);
    let project = on_flat([stand, thing("Mirror", [0.25, 0.5, 0.25], [0.0, 0.7, 0.0])]);
    let mut file = GlbFile::open(&project.read("level.glb"));
    let node = file.json["nodes"].as_array().unwrap().iter().position(|node| node["name"] == "Mirror");
    file.json["animations"] = json!([{"channels": [{"target": {"node": node, "path": "translation"}}]}]);
    project.write("level.glb", file.bytes());
    assert_listed(&project, "an animation sets its place");
}

#[test]
fn a_mouse_comes_out_of_a_wall_with_its_mat() {
    let mat = thing("Mat", [0.4, 0.002, 0.4], [0.0, 0.0, -2.92]);
    let project = on_flat([wall(), mat, thing("Mouse", [0.06, 0.04, 0.1], [0.0, 0.002, -2.85])]);
    assert_eq!(changed(&project.reseat(&[]).exits(0)), ["Mat", "Mouse"]);
}

#[test]
fn a_sunk_plank_rises_without_the_wardrobe_that_stands_over_its_end() {
    let wardrobe = thing("Wardrobe", [0.6, 2.0, 0.6], [0.8, 0.3, 0.0]);
    let floor = thing("Floor", [8.0, 0.3, 8.0], [0.0; 3]);
    let project = on_flat([floor, wardrobe, thing("Plank", [2.0, 0.2, 0.4], [0.0, 0.11, 0.0])]);
    assert!(!changed(&project.reseat(&[])).contains(&"Wardrobe".into()));
}

#[test]
fn a_sunk_computer_rises_without_the_socket_that_its_cable_is_in() {
    let project = on_flat([
        wall(),
        thing("Floor", [5.0, 0.3, 5.8], [0.0; 3]),
        thing("Computer", [0.3, 0.5, 0.5], [0.0, 0.15, -2.4]),
        thing("NurbsPath", [0.02, 0.02, 0.38], [0.0, 0.5, -2.8]),
        thing("Plane", [0.1, 0.1, 0.025], [0.0, 0.46, -2.99]),
    ]);
    assert!(!changed(&project.reseat(&[])).contains(&"Plane".into()));
}

#[test]
fn a_pile_that_stands_in_water_is_not_drawn_out_of_its_bed() {
    let [bed, water] = [("Floor", 0.5, 0.0), ("Water", 0.01, 1.0)];
    let level = [bed, water].map(|(name, thickness, y)| thing(name, [12.0, thickness, 12.0], [0.0, y, 0.0]));
    assert_listed(&on_flat(level.into_iter().chain([thing("Bollard", [0.6, 1.5, 0.6], [0.0, 0.1, 0.0])])), "in water");
}

#[test]
fn a_boulder_may_be_deep_in_a_bank_though_its_kind_lie_on_the_plain() {
    let bank = Node::of("Hill", Mesh::prism(&[[-5.0, 0.0], [5.0, 0.0], [0.0, 5.0]], 10.0));
    let rock = |number: u8, at: [f64; 3]| thing(&format!("Rock_{number}"), [2.0, 1.5, 1.8], at);
    let on_plain = (0..5).map(|number| rock(number, [f64::from(number) * 3.0 - 6.0, 0.0, 12.0]));
    assert_left_alone(&on_flat(on_plain.chain([bank, rock(9, [2.5, 1.6, 0.0])])));
}

#[test]
fn one_unnamed_crate_among_many_is_no_part_of_what_it_cuts() {
    let scene = |count: u8| {
        let row = (1..count).map(|at| thing(&format!("Box.{at:03}"), [0.6; 3], [f64::from(at) - 8.0, 0.0, 4.0]));
        on_flat(row.chain([thing("Box.000", [0.6; 3], [0.6, 0.0, 0.0]), thing("Cube", [1.0; 3], [0.0; 3])]))
    };
    assert_eq!(scene(14).audit(&[]).exits(1).faults(), ["Box.000 overlap"]);
    assert_left_alone(&scene(3));
}

#[test]
fn pads_that_are_all_let_into_a_floor_alike_stay() {
    let scene = |other_height: f64| {
        let pads = [("Green", 0.0, 0.12), ("Orange", 2.0, other_height)];
        let pads = pads.map(|(name, x, y)| thing(name, [0.8, 0.2, 0.8], [x, y, 0.0]));
        on_flat(pads.into_iter().chain([thing("Floor", [16.0, 0.3, 16.0], [0.0; 3])]))
    };
    assert_listed(&scene(0.12), "exactly as deep");
    assert_eq!(changed(&scene(0.15).reseat(&[]).exits(0)), ["Green", "Orange"]);
}

#[test]
fn a_pipe_is_not_raised_by_a_storey() {
    let pipe = thing("Pipe", [1.6, 7.0, 1.6], [0.0, 1.0, 0.0]);
    assert_listed(&on_flat([thing("Floor", [16.0, 4.0, 16.0], [0.0; 3]), pipe]), "rise by a storey");
}

#[test]
fn a_chair_that_is_named_for_its_cushion_is_no_cushion() {
    let chair = tipped(thing("chairCushion", [0.45, 1.0, 0.45], [0.0; 3]), 18.0, [0.0, 0.07, 0.0]);
    assert_eq!(on_flat([chair]).audit(&[]).exits(1).faults(), ["chairCushion propped"]);
}

#[test]
fn a_tipped_sign_is_not_just_lowered() {
    let sign = tipped(thing("Sign", [0.3, 1.6, 0.3], [0.0; 3]), 16.0, [0.0, 0.95, 0.0]);
    let standing = (1..5).map(|at| thing(&format!("Sign.{at}"), [0.3, 1.6, 0.3], [f64::from(at) * 2.0, 0.0, 0.0]));
    // Once down it would lean on this, and pass.
    let wall = thing("Wall", [0.2, 1.6, 4.0], [-0.69, 0.0, 0.0]);
    assert_listed(&on_flat(standing.chain([sign, wall])), "tilted too");
}

#[test]
fn an_upright_barrel_does_not_make_way_for_a_tipped_one() {
    let barrel = |name: &str| Node::of(name, Mesh::cylinder(0.35, 1.1, 12));
    let project =
        on_flat([tipped(barrel("Barrel.1"), 22.0, [0.0, 0.13, 0.0]), barrel("Barrel.2").at([-0.75, 0.0, 0.0], 0.0)]);
    assert!(!changed(&project.reseat(&[])).contains(&"Barrel.2".into()));
}

#[test]
fn lanterns_may_all_hover_overhead_but_not_one_alone() {
    let scene = |hovering: u8| {
        let height = |at: u8| if at < hovering { 3.0 + 0.437 * f64::from(at) } else { 0.0 };
        on_flat((0..6).map(|at| thing(&format!("Lantern.{at}"), [0.3; 3], [f64::from(at) * 2.0, height(at), 0.0])))
    };
    assert_left_alone(&scene(6));
    assert_eq!(scene(1).audit(&[]).exits(1).faults(), ["Lantern.0 floating"]);
}

#[test]
fn a_cairn_comes_down_whole_though_one_rock_is_as_deep_in_the_next_as_it_floats() {
    let project = on_flat([thing("Rock_1", [1.0; 3], [0.0, 0.3, 0.0]), thing("Rock_2", [0.6; 3], [0.0, 1.0, 0.0])]);
    assert_eq!(changed(&project.reseat(&[]).exits(0)), ["Rock_1", "Rock_2"]);
}
