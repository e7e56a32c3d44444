//! `strew reseat` moves nothing that is not at fault, and nothing further than its fault.

use crate::support::dressed::{assert_left_alone, assert_listed, bottom, changed, in_world, on_flat, thing, wall};
use crate::support::{DQuat, DVec3, Mesh, Node, assert_near};

#[test]
fn a_prefix_does_not_make_a_jar_a_part_of_the_cupboard_that_it_is_sunk_in() {
    for prefix in ["SM_", "static-", "Harbour_"] {
        let others = ["Bed", "Sofa", "Stool", "Bin", "Drum", "Urn", "Safe"].into_iter().zip(2..);
        let others = others.map(|(name, x)| thing(&format!("{prefix}{name}"), [0.5; 3], [f64::from(x), 0.0, 0.0]));
        let jar = format!("{prefix}Jar");
        let pair =
            [thing(&format!("{prefix}Cupboard"), [0.25, 1.0, 0.25], [0.0; 3]), thing(&jar, [0.2; 3], [0.0, 0.92, 0.0])];
        let project = on_flat(others.chain(pair));
        assert_eq!(changed(&project.reseat(&[]).clean()), [jar.as_str()]);
        assert_near(bottom(&in_world(&project.read("mended.glb"), &jar)), 1.0, 1e-3);
    }
}

#[test]
fn a_prop_comes_out_of_an_unnamed_partition_without_it() {
    let post = |name, x| thing(name, [0.1, 2.4, 0.2], [x, 0.0, 0.0]);
    let partition =
        [thing("Cube.001", [2.9, 2.2, 0.1], [0.0, -0.05, 0.0]), post("Cube.002", 1.45), post("Cube.003", -1.45)];
    let project = on_flat(partition.into_iter().chain([thing("Printer", [0.9; 3], [0.0, 0.0, 0.2])]));
    assert_eq!(changed(&project.reseat(&[]).exits(0)), ["Printer"]);
}

#[test]
fn a_cupboard_slides_out_of_a_wall_and_not_on_across_the_floorboards() {
    let boards = (-9..9).map(|at| Mesh::cuboid([0.29, 0.1, 20.0]).moved([0.3 * f64::from(at), 0.0, 0.0]));
    let room = Node::of("Floor", boards.chain([Mesh::cuboid([0.2, 3.0, 20.0]).moved([-2.1, 0.0, 0.0])]).collect());
    let project = on_flat([room, thing("Freezer", [1.0, 2.0, 1.0], [-1.8, 0.08, 0.0])]);
    project.audit(&[]).exits(1).says("cuts 30.0 cm into Floor");
    project.reseat(&[]).exits(0);
    let freezer = in_world(&project.read("mended.glb"), "Freezer");
    assert_near(freezer.vertices().map(|at| at.x).fold(f64::MAX, f64::min), -2.0, 5e-3);
}

#[test]
fn a_tree_whose_tilt_lifts_its_foot_is_stood_up_and_not_pushed_in() {
    let tree = |index: u32, tilt: f64| {
        let trunk = Node::of(&format!("Tree_{index}"), Mesh::cylinder(0.6, 5.0, 12));
        trunk.posed(DVec3::ONE, DQuat::from_rotation_z(tilt), [3.0 * f64::from(index), 0.55 * tilt - 0.01, 0.0])
    };
    let project = on_flat((1..5).map(|index| tree(index, 0.0)).chain([tree(0, 0.28)]));
    assert_eq!(project.audit(&[]).exits(1).faults(), ["Tree_0 propped"]);
}

#[test]
fn reseat_leaves_what_a_baseline_accepts() {
    let project = on_flat([thing("Drone", [0.4; 3], [0.0, 0.3, 0.0]), thing("Crate", [0.4; 3], [2.0, 0.2, 0.0])]);
    project.write("accepted.csv", "id,check\nDrone,floating\n");
    assert_eq!(changed(&project.reseat(&["--baseline", "accepted.csv"]).clean()), ["Crate"]);
    assert_eq!(project.reseat(&["--baseline", "accepted.csv"]).json()["baseline"]["accepted"], 1);
    project.write("scene.toml", "[audit]\nbaseline = \"accepted.csv\"\n");
    assert_eq!(changed(&project.reseat(&["--settings", "scene.toml"]).clean()), ["Crate"]);
    assert_eq!(changed(&project.reseat(&[]).clean()), ["Crate", "Drone"]);
}

#[test]
fn nothing_moves_when_errors_are_in_many_places_but_all_of_one_heap_is_mended() {
    let tin = |index: u32, at: [f64; 3]| thing(&format!("Tin_{index}"), [0.2; 3], at);
    let sound = || (0..80).map(|index| tin(index, [f64::from(index % 10) - 9.5, 0.0, f64::from(index / 10) + 2.0]));
    let sunk = |gap: f64| (0..13).map(move |index| tin(100 + index, [f64::from(index) * gap, -0.1, 0.0]));
    let apart = on_flat(sound().chain(sunk(1.0)));
    assert_eq!(changed(&apart.reseat(&[]).exits(1).says("13 of 93 props seem misplaced")), [""; 0]);
    assert_eq!(changed(&on_flat(sound().chain(sunk(0.22))).reseat(&[]).clean()).len(), 13);
}

#[test]
fn a_cliff_is_not_raised_by_a_storey() {
    let cliff = |index: u32, y: f64| {
        Node::of(&format!("Cliff_{index}"), Mesh::cuboid([5.0; 3])).at([6.0 * f64::from(index) - 12.0, y, 0.0], 0.0)
    };
    let project = on_flat((1..5).map(|index| cliff(index, 0.0)).chain([cliff(0, -3.0)]));
    assert_eq!(changed(&project.reseat(&[]).exits(1).says("by a storey")), [""; 0]);
}

#[test]
fn a_hut_of_unnamed_parts_is_not_moved_to_free_one_strut() {
    let hut = [
        thing("Box001", [0.6, 1.0, 1.8], [0.0, 0.0, -2.6]),
        thing("Box002", [2.0, 1.6, 1.0], [0.0, 0.99, -2.3]),
        thing("Box003", [1.0, 1.8, 0.8], [0.0, 2.58, -2.3]),
    ];
    let project = on_flat(hut.into_iter().chain([wall()]));
    assert_eq!(changed(&project.reseat(&[]).exits(1).says("too large to move")), [""; 0]);
}

#[test]
fn a_course_of_blocks_is_not_lowered_as_one_prop() {
    let block = |index: u32| thing(&format!("Dirt{index}"), [1.0; 3], [f64::from(index), 0.2, 0.0]);
    assert_eq!(changed(&on_flat((0..6).map(block)).reseat(&[]).exits(1).says("too large to move")), [""; 0]);
    assert_eq!(changed(&on_flat((0..3).map(block)).reseat(&[]).clean()).len(), 3);
}

#[test]
fn a_tall_stack_that_is_bedded_in_flagstones_is_not_slid_off_them() {
    let stone = |at: u32| Mesh::cuboid([0.9, 0.3, 20.0]).moved([f64::from(at) - 5.0, 0.0, 0.0]);
    let room =
        Node::of("Floor", (0..10).map(stone).chain([Mesh::cuboid([0.2, 4.0, 20.0]).moved([-2.1, 0.0, 0.0])]).collect());
    let project = on_flat([room, thing("Barrels", [1.6, 2.5, 1.6], [-1.6, 0.19, 0.0])]);
    project.audit(&[]).exits(1).says("cuts 40.0 cm into Floor");
}

#[test]
fn a_tablet_that_leans_back_is_not_stood_on_its_edge() {
    let posed = |at| thing("Tablet", [0.3, 0.4, 0.016], [0.0; 3]).posed(DVec3::ONE, DQuat::from_rotation_x(0.4), at);
    let project = on_flat([posed(DVec3::NEG_Y * bottom(&posed(DVec3::ZERO).baked()))]);
    assert_eq!(changed(&project.reseat(&[]).says("too thin to stand")), [""; 0]);
}

#[test]
fn a_column_stays_in_the_middle_of_its_base_but_a_rod_comes_out_of_the_edge() {
    let chair = |x: f64| {
        let column = Node::of("Cylinder.013", Mesh::cylinder(0.035, 0.4, 12)).at([x, 0.03, 0.0], 0.0);
        on_flat([thing("Cube.010", [0.6, 0.1, 0.6], [0.0; 3]), column])
    };
    assert_left_alone(&chair(0.0));
    assert_eq!(changed(&chair(0.2).reseat(&[]).clean()), ["Cylinder.013"]);
}

#[test]
fn a_pillar_is_not_lifted_off_its_base_and_through_the_ceiling() {
    let pillar = |name, y| thing(name, [0.8, 3.0, 0.8], [0.0, y, 0.0]);
    let ceiling = thing("Ceiling", [12.0, 0.3, 12.0], [0.0, 3.1, 0.0]);
    assert_left_alone(&on_flat([ceiling, pillar("Pillar", 0.0), pillar("Pillar2", 2.85)]));
}

#[test]
fn a_rock_that_lies_on_the_ground_at_the_foot_of_a_bank_is_not_lifted_off_it() {
    let bank = Node::of("Hill", Mesh::ground([0.0, -9.0], [9.0, 9.0], 9.0, |x, _| 0.5 * x));
    let rock =
        |index: u32, x: f64| thing(&format!("Rock_{index}"), [1.0, 0.6, 1.0], [x, 0.0, 2.0 * f64::from(index) - 4.0]);
    assert_left_alone(&on_flat((1..5).map(|index| rock(index, -3.0)).chain([rock(0, 0.0), bank])));
}

#[test]
fn a_prop_is_not_dropped_through_a_table_whose_name_ends_in_collision() {
    let table = Node::new("Table_Collision").child(thing("table_long", [2.0, 0.8, 1.0], [0.0; 3]));
    let project = on_flat([table, thing("Jar", [0.2; 3], [0.0, 0.9, 0.0])]);
    assert_eq!(changed(&project.reseat(&[]).clean()), ["Jar"]);
    assert_near(bottom(&in_world(&project.read("mended.glb"), "Jar")), 0.8, 1e-3);
}

#[test]
fn a_prop_is_not_turned_three_times_as_far_as_it_is_said_to_be_tipped() {
    let mesh = Mesh::cuboid([0.8, 0.3, 0.6]).turned(DVec3::Z, 30.0);
    let posed = |at| Node::of("Boom", mesh.clone()).posed(DVec3::ONE, DQuat::from_rotation_x(0.17), at);
    let project = on_flat([posed(DVec3::NEG_Y * bottom(&posed(DVec3::ZERO).baked()))]);
    project.audit(&[]).exits(1).says("tipped over by 10 degrees");
    assert_eq!(changed(&project.reseat(&[]).exits(1).says("not clear which way up")), [""; 0]);
}

#[test]
fn a_table_is_not_lowered_from_under_a_prop_whose_gap_a_baseline_accepts() {
    let project = on_flat([thing("Table", [1.0, 0.7, 1.0], [0.0, 0.3, 0.0]), thing("Orb", [0.2; 3], [0.0, 1.1, 0.0])]);
    project.write("accepted.csv", "id,check\nOrb,floating\n");
    let run = project.reseat(&["--baseline", "accepted.csv"]).exits(1).says("Orb floats 40.0 cm");
    assert_eq!(changed(&run), [""; 0]);
}

#[test]
fn a_sunk_bed_rises_without_the_unnamed_room_that_it_touches() {
    let side = |x: f64| Mesh::cuboid([0.1, 3.0, 5.0]).moved([x, 0.0, 0.0]);
    let walls = Node::of("Cube.002", [side(-2.5), side(2.5)].into_iter().collect()).at([0.0, 0.15, 0.0], 0.0);
    let project = on_flat([walls, thing("Bed", [2.2, 0.6, 1.6], [1.4, -0.25, 0.0])]);
    assert_eq!(changed(&project.reseat(&[])), ["Bed"]);
}

#[test]
fn a_lifted_box_whose_node_is_askew_floats_and_is_not_tipped() {
    let askew = DQuat::from_rotation_x(0.5);
    let mesh = thing("", [0.4, 0.7, 0.4], [0.0; 3]).posed(DVec3::ONE, askew.inverse(), DVec3::ZERO).baked();
    let project = on_flat([Node::of("Carton", mesh).posed(DVec3::ONE, askew, [0.0, 0.15, 0.0])]);
    assert_eq!(project.audit(&[]).exits(1).faults(), ["Carton floating"]);
}

#[test]
fn a_cupboard_that_was_lifted_through_its_load_comes_down_alone() {
    let project = on_flat([
        thing("Cupboard", [0.4, 1.8, 0.8], [0.0, 0.2, 0.0]),
        thing("Orrery", [0.2, 0.3, 1.0], [0.0, 1.8, 0.0]),
    ]);
    assert_eq!(changed(&project.reseat(&[]).exits(0)), ["Cupboard"]);
}

#[test]
fn a_turn_about_a_distant_pivot_is_told_by_how_far_the_prop_goes() {
    let mesh = Mesh::cuboid([0.4, 0.9, 0.4]).moved([0.0, 0.0, 6.0]);
    let posed = |y| Node::of("Stool", mesh.clone()).posed(DVec3::ONE, DQuat::from_rotation_x(0.3), [0.0, y, 0.0]);
    let project = on_flat([posed(-bottom(&posed(0.0).baked()))]);
    let run = project.run(&["reseat", "--dry-run", "--level", "level.glb"]).exits(0);
    run.says("turned 17°, lowered 3.9 cm");
}

/// A table that is `lift` off the floor, and the things that were on it.
fn table_without_its_load(lift: f64) -> [Node; 3] {
    let leg = |[x, z]: [f64; 2]| Mesh::cuboid([0.05, 0.7, 0.05]).moved([x, 0.0, z]);
    let legs: Mesh = [[-0.5, -0.4], [0.5, -0.4], [-0.5, 0.4], [0.5, 0.4]].map(leg).into_iter().collect();
    let table = Node::of("Table", legs.and(Mesh::cuboid([1.2, 0.04, 1.0]).moved([0.0, 0.7, 0.0])));
    [
        table.at([0.0, lift, 0.0], 0.0),
        thing("Tin", [0.3, 0.06, 0.3], [0.0, 0.74, 0.0]),
        thing("Jar", [0.08; 3], [0.0, 0.8, 0.0]),
    ]
}

#[test]
fn a_table_that_was_lifted_past_its_load_is_lowered_and_its_load_is_not_dropped() {
    let project = on_flat(table_without_its_load(0.25));
    assert_eq!(project.audit(&[]).exits(1).faults(), ["Table floating"]);
    assert_eq!(changed(&project.reseat(&[]).clean()), ["Table"]);
    assert_near(bottom(&in_world(&project.read("mended.glb"), "Table")), 0.0, 1e-3);
}

#[test]
fn a_rack_that_was_lifted_without_its_jars_goes_back_under_them() {
    let board = |y: f64| Mesh::cuboid([1.6, 0.03, 0.4]).moved([0.0, y, 0.0]);
    let side = |x: f64| Mesh::cuboid([0.03, 1.7, 0.4]).moved([x, 0.0, 0.0]);
    let rack: Mesh = [side(-0.8), side(0.8), board(0.15), board(0.65), board(1.15)].into_iter().collect();
    let jars = [0.18, 0.68, 1.18]
        .into_iter()
        .zip(["Jar", "Tin", "Pan"])
        .map(|(y, name)| thing(name, [0.1; 3], [y - 0.7, y, 0.0]));
    // The lesser lift leaves each jar through its board.
    for lift in [0.35, 0.09] {
        let project = on_flat(jars.clone().chain([Node::of("Rack", rack.clone()).at([0.0, lift, 0.0], 0.0)]));
        let faults = project.audit(&[]).exits(1).faults();
        assert!(faults.contains(&"Rack floating".into()) && (lift < 0.1 || faults.len() == 1), "{faults:?}");
        assert_eq!(changed(&project.reseat(&[]).clean()), ["Rack"]);
        assert_near(bottom(&in_world(&project.read("mended.glb"), "Rack")), 0.0, 1e-3);
    }
}

#[test]
fn nothing_is_dropped_from_inside_a_table_that_cannot_be_mended() {
    let [table, tin, jar] = table_without_its_load(0.0);
    let table = table.posed(DVec3::ONE, DQuat::from_rotation_z(0.35), DVec3::Y * 0.35);
    let project = on_flat([table, tin, jar]);
    let run = project.reseat(&[]).exits(1).says("it may belong on Table");
    assert_eq!(changed(&run), [""; 0]);
}

#[test]
fn a_shelf_with_no_wall_is_not_lowered_on_to_the_top_of_a_screen() {
    let screen = Mesh::cuboid([0.5, 0.02, 0.3]).and(Mesh::cuboid([1.2, 0.6, 0.02]));
    let shelf = || thing("Shelf", [0.4, 0.04, 0.14], [0.0, 0.9, 0.0]);
    assert_listed(&on_flat([Node::of("Screen", screen), shelf()]), "perched");
    assert_eq!(changed(&on_flat([thing("Chest", [1.2, 0.6, 0.3], [0.0; 3]), shelf()]).reseat(&[]).exits(0)), ["Shelf"]);
}

#[test]
fn the_parts_of_one_model_are_not_moved_until_they_are_confirmed_as_props() {
    let names = ["Grille", "Bumper", "Mirror", "Handle", "Badge", "Wiper", "Exhaust", "Aerial"];
    let part = |(at, name): (u8, &&str)| thing(name, [0.2; 3], [0.5 * f64::from(at) - 2.0, 1.0, 1.0]);
    let body = thing("Body", [5.0, 2.0, 2.0], [0.0; 3]);
    let project = on_flat((0..).zip(&names).map(part).chain([body, thing("Headlight", [0.3; 3], [2.8, 0.2, 0.0])]));
    assert_listed(&project, "may be the parts of one model");
    assert_eq!(changed(&project.reseat(&["--also", "Headlight"]).exits(0)), ["Headlight"]);
    project.audit(&["--write-settings", "scene.toml"]);
    assert_eq!(changed(&project.reseat(&["--settings", "scene.toml"]).exits(0)), ["Headlight"]);
}

#[test]
fn a_room_with_many_pictures_is_not_one_model() {
    let picture = |at: u8| thing(&format!("Picture.{at}"), [0.6, 0.8, 0.04], [f64::from(at) - 4.0, 1.2, -2.985]);
    let project = on_flat((0..8).map(picture).chain([wall(), thing("Chair", [0.5, 0.9, 0.5], [0.0, 0.15, 0.0])]));
    assert_eq!(changed(&project.reseat(&[]).exits(0)), ["Chair"]);
}

#[test]
fn a_tree_is_no_tier_of_the_grass_under_it() {
    let tree = Mesh::cylinder(0.15, 1.5, 8).and(Mesh::cylinder(1.2, 4.0, 12).moved([0.0, 1.5, 0.0]));
    let project = on_flat([Node::of("Tree", tree).at([0.0, 0.6, 0.0], 0.0), thing("Grass", [0.7, 0.4, 0.7], [0.0; 3])]);
    assert_eq!(changed(&project.reseat(&[]).exits(0)), ["Tree"]);
}

#[test]
fn a_room_whose_furniture_is_just_in_its_wall_is_not_one_model() {
    let names = ["Sofa", "Chest", "Desk", "Piano", "Bench", "Stove", "Dresser"];
    let piece = |(at, name): (u8, &&str)| thing(name, [1.0, 0.9, 0.6], [1.4 * f64::from(at) - 4.0, 0.0, -2.72]);
    let project = on_flat((0..).zip(&names).map(piece).chain([wall(), thing("Parcel", [0.5; 3], [0.0, 0.15, 0.0])]));
    assert_eq!(changed(&project.reseat(&[]).exits(0)), ["Parcel"]);
}
