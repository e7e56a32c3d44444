//! What only touches, passes through or is let into another thing has not sunk into it, and `reseat` leaves it.

use crate::support::dressed::{
    assert_left_alone, assert_listed, bottom, carton, changed, in_world, on_flat, thing, tipped_carton,
};
use crate::support::scenes::block;
use crate::support::{DQuat, DVec3, Mesh, Node, Project, assert_near};
use serde_json::json;
use strew_fixtures::GlbFile;

fn tilted(node: Node, degrees: f64, at: [f64; 3]) -> Node {
    node.posed(DVec3::ONE, DQuat::from_rotation_z(degrees.to_radians()), at)
}

/// Four sides, with no top or bottom.
fn open_shade(height: f64) -> Mesh {
    let side = Mesh::cuboid([0.3, height, 0.002]).moved([0.0, 0.0, 0.15]);
    (0..4).map(|turn| side.clone().turned(DVec3::Y, 90.0 * f64::from(turn))).collect()
}

#[test]
fn a_ladder_through_a_floor_is_not_raised_on_to_it() {
    let upper = block("UpperFloor", [20.0, 0.2, 20.0], [0.0, 2.5, 0.0]);
    let project = on_flat([upper, thing("Ladder", [0.5, 3.5, 0.1], [0.0, -0.05, 0.0])]);
    assert_eq!(project.audit(&[]).faults(), ["Ladder overlap"]);
    assert!(changed(&project.reseat(&[])).is_empty());
}

#[test]
fn a_dormer_in_a_pitched_roof_stays() {
    let roof = tilted(block("Roof", [8.0, 0.1, 8.0], [0.0; 3]), 40.0, [0.0, 2.5, 0.0]);
    assert_left_alone(&on_flat([roof, thing("Lookout", [1.0, 1.6, 1.0], [0.0, 1.7, 0.0])]));
}

#[test]
fn a_pane_in_its_glazing_bars_has_not_sunk() {
    let bar = |y: f64| Mesh::cuboid([1.2, 0.04, 0.04]).moved([0.0, y, 0.0]);
    let frame = Node::of("Frame", bar(0.0).and(bar(0.7)));
    assert_left_alone(&on_flat([frame, thing("Pane", [1.0, 1.0, 0.002], [0.0, 0.02, 0.0])]));
}

#[test]
fn a_shade_just_over_its_pole_is_not_dropped_to_the_foot() {
    let lamp = Node::of("Stand", Mesh::cylinder(0.2, 0.03, 12).and(Mesh::cylinder(0.01, 0.75, 8)));
    let shade = Node::of("Pantalla", open_shade(0.23)).at([0.0, 0.761, 0.0], 0.0);
    assert_left_alone(&on_flat([lamp, shade]));
}

#[test]
fn keys_may_be_pressed_into_their_keyboard_but_one_can_may_not_sink() {
    let key = |at: u8| {
        thing(&format!("Cube.{at}"), [0.04 + 0.01 * f64::from(at), 0.04, 0.04], [0.12 * f64::from(at), 0.03, 0.0])
    };
    let board = || thing("Keyboard", [1.2, 0.05, 0.4], [0.0; 3]);
    assert_left_alone(&on_flat((0..4).map(key).chain([board()])));
    assert_eq!(on_flat([board(), key(0)]).audit(&[]).faults(), ["Cube.0 buried"]);
}

#[test]
fn a_round_thing_is_not_tipped_however_it_is_turned() {
    let egg = Node::of("Egg", Mesh::lathe(&[[0.0, 0.0], [0.06, 0.012], [0.1, 0.05], [0.11, 0.1], [0.0, 0.1]], 16));
    assert_left_alone(&on_flat([tilted(egg, 22.0, [0.0, 0.005, 0.0])]));
}

#[test]
fn a_copy_comes_down_with_its_original() {
    let project = on_flat(["Skip", "Skip.001"].map(|name| thing(name, [1.0; 3], [0.0, 0.4, 0.0])));
    assert_eq!(changed(&project.reseat(&[])), ["Skip", "Skip.001"]);
    assert_near(bottom(&in_world(&project.read("mended.glb"), "Skip.001")), 0.0, 1e-3);
}

#[test]
fn each_tree_of_a_grove_is_judged_and_so_is_a_chest_that_is_tipped_in_its_parent() {
    let tree = |at: u8| thing(&format!("tree.{at}"), [1.0, 4.0, 1.0], [f64::from(at), 0.3 * f64::from(at / 2), 0.0]);
    let grove = (0..3).map(tree).fold(Node::new("Holder"), Node::child).at([5.0, 0.0, 5.0], 0.0);
    assert_eq!(on_flat([grove]).audit(&[]).faults(), ["tree.2 floating"]);
    let chest = tilted(block("chest", [1.0, 0.6, 0.6], [0.0; 3]), 20.0, [0.0, 0.171, 0.0]);
    let holder = Node::new("Holder").child(chest).at([5.0, 0.0, 5.0], 0.0);
    assert_eq!(on_flat([holder]).audit(&[]).faults(), ["chest propped"]);
}

#[test]
fn a_stilt_is_neither_raised_through_its_deck_nor_pulled_out_of_it() {
    let deck = || block("Floor", [19.0, 0.2, 19.0], [0.0, 1.0, 0.0]);
    assert_left_alone(&on_flat([deck(), thing("Cube.008", [0.12, 1.4, 0.12], [0.0, -0.3, 0.0])]));
    let short = on_flat([deck(), thing("Cube.008", [0.12, 1.0, 0.12], [0.0, 0.1, 0.0])]);
    assert!(changed(&short.reseat(&[])).is_empty());
}

#[test]
fn a_wall_shelf_is_not_lowered_on_to_the_furniture_under_it() {
    for off_wall in [0.0, 0.03] {
        let wall = block("Wall", [12.0, 3.0, 0.2], [0.0, 0.0, -3.1]);
        let shelf = thing("Shelf", [0.7, 0.7, 0.25], [0.0, 1.3, off_wall - 2.875]);
        assert_left_alone(&on_flat([wall, shelf, thing("Chair", [0.5, 1.0, 0.5], [0.0, 0.0, -2.7])]));
    }
}

#[test]
fn a_shade_round_a_stem_stays_though_it_would_land_on_the_desk() {
    let stem = Node::of("Cylinder.001", Mesh::cylinder(0.02, 0.4, 8));
    let shade = Node::of("Cylinder", open_shade(0.35)).at([0.0, 0.22, 0.0], 0.0);
    assert_left_alone(&on_flat([stem, shade]));
}

#[test]
fn a_thing_is_not_lowered_on_to_its_branch() {
    let fir = Mesh::cuboid([0.2, 2.5, 0.2]).and(Mesh::cuboid([2.0, 0.1, 0.2]).moved([0.0, 0.9, 0.0]));
    let deck = block("Floor", [19.0, 0.1, 19.0], [10.0, 1.0, 0.0]);
    let project = on_flat([deck, Node::of("Coatstand", fir).at([0.0, 0.55, 0.0], 0.0)]);
    assert!(changed(&project.reseat(&[]).exits(1).says("not on its foot")).is_empty());
}

#[test]
fn a_low_piece_of_wall_among_taller_things_is_a_prop() {
    let barrels = (0..4).map(|at| thing(&format!("Barrel.{at}"), [0.6, 1.2, 0.6], [f64::from(at), 0.0, 3.0]));
    let project = on_flat(barrels.chain([thing("BrickWall", [2.2, 0.7, 0.2], [0.0, 0.3, 0.0])]));
    assert_eq!(project.audit(&[]).faults(), ["BrickWall floating"]);
}

#[test]
fn nothing_moves_when_so_many_props_have_errors_that_the_guess_is_in_doubt() {
    let project = on_flat((0..15).map(|at| thing(&format!("Crate.{at}"), [0.5; 3], [f64::from(at), 0.2, 0.0])));
    project.audit(&["--write-settings", "scene.toml"]).exits(1).says("15 of 15 props seem misplaced");
    assert!(changed(&project.reseat(&[]).exits(1)).is_empty());
    assert_eq!(changed(&project.reseat(&["--settings", "scene.toml"]).exits(0)).len(), 15);
}

#[test]
fn an_unnamed_boulder_a_thin_sign_and_a_grass_block_are_known_for_what_they_are() {
    assert_left_alone(&on_flat([Node::of("Icosphere.008", Mesh::blob(3, [2.0; 3])).at([0.0, -1.0, 0.0], 0.0)]));
    let sign = on_flat([thing("Mancave", [0.8, 0.26, 0.006], [0.0, 0.3, 0.0])]);
    assert!(changed(&sign.reseat(&[]).says("too thin to stand")).is_empty());
    assert_left_alone(&on_flat([
        thing("block-grass-large", [4.0; 3], [0.0, -2.0, 0.0]),
        thing("fence", [1.0, 0.5, 0.2], [0.0, 2.0, 0.0]),
    ]));
}

#[test]
fn an_animated_prop_is_never_moved_and_gets_only_a_warning_if_its_keys_differ() {
    for (rise, interpolation, exit) in
        [(0.0, "LINEAR", 1), (0.5, "LINEAR", 0), (0.0, "CUBICSPLINE", 1), (0.5, "CUBICSPLINE", 0)]
    {
        let project = on_flat([thing("Crate", [0.5; 3], [0.0, 0.2, 0.0])]);
        let mut file = GlbFile::open(&project.read("level.glb"));
        let key = |y: f64| {
            if interpolation == "LINEAR" { vec![DVec3::Y * y] } else { vec![DVec3::ZERO, DVec3::Y * y, DVec3::ZERO] }
        };
        let keys = Vec::from_iter([key(0.2), key(0.2 + rise)].concat().into_iter().map(|at| (at, DQuat::IDENTITY)));
        // The keys are stored as the places of some instances, which are then taken away.
        file.instance("Crate", &keys);
        let output = file.node("Crate").as_object_mut().unwrap().remove("extensions").unwrap()["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"].clone();
        let node = file.json["nodes"].as_array().unwrap().iter().position(|node| node["name"] == "Crate");
        let channel = json!({"sampler": 0, "target": {"node": node, "path": "translation"}});
        file.json["animations"] =
            json!([{"channels": [channel], "samplers": [{"output": output, "interpolation": interpolation}]}]);
        project.write("level.glb", file.bytes());
        let run = project.audit(&[]).exits(exit);
        assert_eq!(run.faults(), ["Crate floating"]);
        assert_eq!(run.json().to_string().contains("an animation moves it"), exit == 0);
        assert!(
            changed(&project.reseat(&["--placed", "Crate"]).exits(1).says("an animation sets its place")).is_empty()
        );
    }
}

#[test]
fn unnamed_things_that_are_nearly_all_sunk_are_a_style() {
    let tuft = |at: u8| {
        thing(&format!("Cube.{at}"), [0.1 + 0.01 * f64::from(at), 0.3, 0.2], [f64::from(at) - 12.0, -0.1, 0.0])
    };
    on_flat((0..24).map(tuft)).audit(&[]).clean();
    assert_eq!(on_flat((0..2).map(tuft)).audit(&[]).exits(1).faults().len(), 2);
}

#[test]
fn the_demo_is_clean_as_a_scene_though_its_crowns_meet_and_are_not_named_as_trees() {
    let project = Project::new();
    project.run(&["init", "--demo"]).exits(0);
    let [hamlet, parlour] = ["hamlet", "parlour"].map(|name| format!("fixtures/levels/{name}.glb"));
    // The second seed piles logs among the glade's plants, at many angles.
    for seed in ["seed=1", "seed=6"] {
        project.run(&["build", "--format", "gltf", "--set", seed]).exits(0);
        project
            .run(&["audit", "--level", "out/props.glb", "--level", &hamlet, "--level", &parlour])
            .exits(0)
            .says("Clean");
    }
}

#[test]
fn a_flower_stays_in_a_vase_that_is_merged_into_a_larger_mesh() {
    let side = Mesh::cuboid([0.1, 0.3, 0.002]).moved([0.0, 0.0, 0.05]);
    let vase: Mesh = (0..4).map(|turn| side.clone().turned(DVec3::Y, 90.0 * f64::from(turn))).collect();
    let hutch = Mesh::cuboid([2.0, 2.0, 0.1]).moved([0.0, 0.0, -0.55]);
    let desk = Node::of("Desk", Mesh::cuboid([2.0, 0.7, 1.0]).and(hutch).and(vase.moved([0.0, 0.7, 0.0])));
    let stem = Mesh::cylinder(0.005, 0.4, 6).and(Mesh::cylinder(0.08, 0.04, 8).moved([0.0, 0.4, 0.0]));
    let flower = |x: f64| Node::of("Flower", stem.clone()).at([x, 0.8, 0.0], 0.0);
    assert_left_alone(&on_flat([desk.clone(), flower(0.0)]));
    assert_eq!(changed(&on_flat([desk, flower(0.6)]).reseat(&[])), ["Flower"]);
}

#[test]
fn unnamed_bars_that_are_set_at_an_angle_do_not_pass_for_whole_things() {
    let scene = |degrees: f64| {
        let bar = |at: u8| tipped_carton(&format!("Cube.{at}"), [f64::from(at), 0.0, 0.0], 0.0, degrees);
        on_flat((0..4).map(bar).chain([carton("Cube.4", [5.0, 2.5, 0.0])]))
    };
    assert_left_alone(&scene(30.0));
    assert_eq!(scene(0.0).audit(&[]).exits(1).faults(), ["Cube.4 floating"]);
}

#[test]
fn a_pipe_may_go_down_through_the_floor_if_it_is_joined_to_something() {
    let pipe = || thing("Feed", [0.04, 0.55, 0.04], [0.41, -0.25, 0.0]);
    assert_left_alone(&on_flat([thing("Radiator", [0.8, 0.7, 0.2], [0.0; 3]), pipe()]));
    assert_eq!(on_flat([pipe()]).audit(&[]).exits(1).faults(), ["Feed buried"]);
}

#[test]
fn a_ring_may_just_miss_its_post() {
    let scene = |z: f64| {
        on_flat([thing("Hitch", [0.15, 1.2, 0.15], [0.0; 3]), thing("Ring", [0.1, 0.1, 0.05], [0.0, 0.95, z])])
    };
    assert_left_alone(&scene(0.12));
    assert_eq!(scene(0.5).audit(&[]).exits(1).faults(), ["Ring floating"]);
}

#[test]
fn a_box_that_is_parallel_to_the_slope_under_it_is_not_levelled() {
    let panel = tilted(block("Cube.1", [1.0, 0.05, 1.0], [0.0; 3]), 20.0, [0.0, 0.9, 0.0]);
    let button = tilted(block("Cube.2", [0.15, 0.06, 0.15], [0.0, 0.077, 0.0]), 20.0, [0.0, 0.9, 0.0]);
    on_flat([thing("Cube.3", [0.3, 0.88, 0.3], [0.0; 3]), panel, button]).audit(&[]).clean();
}

#[test]
fn a_blind_is_not_buried_in_a_wall_whose_opening_faces_the_wrong_way() {
    let face = |y: f64| Mesh::ground([-1.0, -0.2], [1.0, 0.2], 2.0, move |_, _| y);
    let wall = Node::of("Wall", face(2.2).and(face(0.0).turned(DVec3::X, 180.0).moved([0.0, 1.0, 0.0])));
    let window = thing("Window", [1.9, 1.2, 0.05], [0.0, 1.0, 0.0]);
    assert_left_alone(&on_flat([wall, window, thing("Slats", [1.8, 0.3, 0.1], [0.0, 1.8, 0.077])]));
}

#[test]
fn a_tuft_is_not_raised_until_it_hangs_by_its_blades_from_a_kerb() {
    let tuft = |at: u8| {
        let cone = Mesh::lathe(&[[0.0, 0.0], [0.9, 0.4], [0.0, 0.4]], 8);
        Node::of(&format!("Tuft.{at}"), cone).at([2.0 * f64::from(at), -0.02, if at == 0 { 0.1 } else { 2.0 }], 0.0)
    };
    let project = on_flat((0..5).map(tuft).chain([block("Kerb", [20.0, 0.15, 4.0], [0.0, 0.0, -2.0])]));
    assert_listed(&project, "foot in the air");
}
