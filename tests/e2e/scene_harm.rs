//! `strew reseat` moves nothing that is not at fault, and nothing further than its fault.

use crate::support::dressed::{bottom, changed, in_world, on_flat};
use crate::support::scenes::block;
use crate::support::{DQuat, DVec3, Mesh, Node, Project, assert_near};

fn thing(name: &str, size: [f64; 3], at: [f64; 3]) -> Node {
    block(name, size, [0.0; 3]).at(at, 0.0)
}

#[track_caller]
fn assert_left_alone(project: &Project) {
    project.audit(&[]).exits(0);
    assert_eq!(changed(&project.reseat(&[]).exits(0)), [""; 0]);
}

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
fn what_hangs_from_a_ceiling_of_one_face_is_not_raised_through_it() {
    for (ceiling, is_clean) in [("Ceiling", true), ("Roof", false)] {
        let face = Node::of(ceiling, Mesh::ground([-9.0; 2], [9.0; 2], 18.0, |_, _| 2.4));
        let project = on_flat([face, thing("Lamp", [0.4, 0.2, 0.4], [0.0, 2.203, 0.0])]);
        assert_left_alone(&project);
        assert_eq!(project.audit(&[]).faults().is_empty(), is_clean);
    }
}

#[test]
fn puffs_of_smoke_stay_in_the_air_but_one_unnamed_box_comes_down() {
    let puff = |index: u32| {
        let size = 0.1 + 0.03 * f64::from(index);
        thing(&format!("Cube.{index}"), [size; 3], [0.0, 0.3 + 0.3 * f64::from(index), 0.0])
    };
    assert_left_alone(&on_flat((0..3).map(puff)));
    assert_eq!(changed(&on_flat([puff(0)]).reseat(&[]).clean()), ["Cube.0"]);
}

#[test]
fn an_unnamed_arch_may_be_set_in_its_terrace_but_an_unnamed_stool_may_not() {
    let arch = |height: f64| {
        let leg = |x: f64| Mesh::cuboid([0.1 * height, height, 0.3]).moved([x * height, 0.0, 0.0]);
        let top = Mesh::cuboid([0.7 * height, 0.1 * height, 0.3]).moved([0.0, height, 0.0]);
        on_flat([Node::of("polySurface1", leg(-0.3).and(leg(0.3)).and(top)).at([0.0, -0.3 * height, 0.0], 0.0)])
    };
    assert_left_alone(&arch(4.0));
    assert_eq!(changed(&arch(0.6).reseat(&[]).clean()), ["polySurface1"]);
}

#[test]
fn unnamed_copies_whose_transforms_were_applied_are_one_kind() {
    let bollard = |index: u32, y: f64| {
        let mesh = Mesh::cylinder(0.2, 0.8, 12).moved([f64::from(index), y, 0.0]);
        Node::of(&format!("pCylinder{index}"), mesh)
    };
    let boxes = || (0..9).map(|at| thing(&format!("pCube{at}"), [0.8; 3], [f64::from(at), 0.0, 3.0]));
    assert_left_alone(&on_flat((0..5).map(|index| bollard(index, -0.3)).chain(boxes())));
    let one_sunk = on_flat((0..4).map(|index| bollard(index, 0.0)).chain([bollard(4, -0.3)]).chain(boxes()));
    assert_eq!(one_sunk.audit(&[]).exits(1).faults(), ["pCylinder4 buried"]);
}

#[test]
fn a_kind_that_is_modelled_at_an_angle_has_the_up_that_most_of_it_shows() {
    let chest = |index: u32, tip: f64| {
        let slant = DQuat::from_rotation_x(0.7);
        let mesh = Mesh::cuboid([0.6, 0.9, 0.5]).transformed(glam::DAffine3::from_quat(slant.inverse()));
        let turn = DQuat::from_rotation_z(tip) * DQuat::from_rotation_y(f64::from(index)) * slant;
        let posed = |at: DVec3| Node::of(&format!("Chest_{index}"), mesh.clone()).posed(DVec3::ONE, turn, at);
        posed(DVec3::new(2.0 * f64::from(index), -bottom(&posed(DVec3::ZERO).baked()), 0.0))
    };
    let project = on_flat((1..5).map(|index| chest(index, 0.0)).chain([chest(0, 0.3)]));
    assert_eq!(project.audit(&[]).says("tipped over by 17 degrees").faults(), ["Chest_0 propped"]);
    assert_eq!(changed(&project.reseat(&[]).clean()), ["Chest_0"]);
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
fn the_materials_of_one_object_are_not_judged_against_each_other() {
    let parts = [("Brick-material", 0.0), ("Concrete-material", 1.0), ("Glass-material", 14.0)];
    let parts = parts.map(|(name, x)| block(name, [2.0; 3], [x, 0.0, 0.0]));
    let row = parts.into_iter().fold(Node::new("Sheds"), Node::child).at([-5.0, 0.0, 0.0], 0.0);
    assert_eq!(on_flat([row, thing("Crate", [0.5; 3], [0.0, 0.0, 5.0])]).audit(&[]).clean().json()["props"], 2);
}

/// A wall whose face is at z = -3.
fn wall() -> Node {
    block("Wall", [12.0, 3.0, 0.2], [0.0, 0.0, -3.1])
}

#[test]
fn a_tilted_thing_high_in_the_air_is_not_brought_down_by_being_stood_up() {
    let apples =
        thing("Apple", [0.4, 0.6, 0.4], [0.0; 3]).posed(DVec3::ONE, DQuat::from_rotation_z(0.4), [0.0, 1.9, 0.0]);
    let project = on_flat([apples]);
    assert_eq!(project.audit(&[]).faults(), ["Apple floating"]);
    assert_eq!(changed(&project.reseat(&[]).exits(1)), [""; 0]);
}

#[test]
fn a_bough_stays_on_its_tree_but_comes_down_if_there_is_none() {
    let bough = || thing("Branch", [0.8, 0.2, 0.3], [0.59, 0.9, 0.0]);
    assert_left_alone(&on_flat([Node::of("Tree", Mesh::cylinder(0.2, 3.0, 12)), bough()]));
    assert_eq!(changed(&on_flat([bough()]).reseat(&[]).clean()), ["Branch"]);
}

#[test]
fn unnamed_leaves_that_are_nearly_all_in_the_air_stay_there() {
    let leaf = |index: u32| thing(&format!("Plane.{index}"), [0.2, 0.02, 0.1], [3.0 * f64::from(index), 0.5, 0.0]);
    assert_left_alone(&on_flat((0..5).map(leaf)));
}

#[test]
fn a_box_may_be_fixed_low_between_two_uprights_but_not_to_one() {
    let upright = |name, x| thing(name, [0.04, 1.8, 0.5], [x, 0.0, 0.0]);
    let fitted = || [upright("Ladder", -0.272), thing("Cubby", [0.5; 3], [0.0, 0.2, 0.0])];
    assert_left_alone(&on_flat(fitted().into_iter().chain([upright("Ladder.001", 0.272)])));
    assert_eq!(changed(&on_flat(fitted()).reseat(&[]).clean()), ["Cubby"]);
}

#[test]
fn a_console_on_a_wall_is_not_lowered_on_to_the_skirting() {
    let skirting = thing("Trim", [3.0, 0.12, 0.02], [0.0, 0.0, -2.99]);
    assert_left_alone(&on_flat([wall(), skirting, thing("Console", [2.5, 0.3, 0.5], [0.0, 0.26, -2.749])]));
}

#[test]
fn a_picture_that_is_off_its_wall_is_listed_and_not_lowered() {
    let project = on_flat([wall(), thing("Frame", [1.2, 0.8, 0.12], [0.0, 0.7, -2.8])]);
    assert_eq!(changed(&project.reseat(&[]).exits(1).says("may belong on the wall")), [""; 0]);
}

#[test]
fn a_worktop_may_have_its_spare_depth_in_the_wall() {
    let cupboard = thing("Cupboard", [1.1, 0.85, 0.45], [0.0, 0.0, -2.775]);
    assert_left_alone(&on_flat([wall(), cupboard, thing("Worktop", [1.2, 0.06, 0.65], [0.0, 0.85, -2.85])]));
}

#[test]
fn a_rosette_that_is_set_at_an_angle_lies_on_its_leaves() {
    let mesh = Mesh::cuboid([0.04, 0.06, 0.04]).and(Mesh::cuboid([0.8, 0.02, 0.8]).moved([0.0, 0.06, 0.0]));
    let posed = |at: DVec3| Node::of("Flower", mesh.clone()).posed(DVec3::ONE, DQuat::from_rotation_z(0.4), at);
    let project = on_flat([posed(DVec3::Y * (0.004 - bottom(&posed(DVec3::ZERO).baked())))]);
    assert_left_alone(&project);
}

#[test]
fn a_tall_box_that_is_named_for_an_area_is_ignored_but_a_folder_of_that_name_is_not() {
    let folder = Node::new("Area_Yard").child(thing("Crate", [0.5; 3], [0.0, 0.2, 0.2]));
    let run = on_flat([thing("area_dirt", [3.0, 10.0, 3.0], [1.6, -3.0, 0.0]), folder]).audit(&[]).exits(1);
    assert_eq!((run.faults().len(), &run.json()["props"]), (1, &1.into()));
}

#[test]
fn a_ramp_that_runs_into_a_cliff_and_a_wall_is_built_there() {
    let cliff = Node::of("Cliff", Mesh::cuboid([3.0; 3])).at([3.0, 0.0, -1.0], 0.0);
    let ramp = || thing("Ramp", [5.0, 1.0, 2.0], [0.0, 0.0, -2.6]);
    assert_left_alone(&on_flat([wall(), cliff, ramp()]));
    assert_eq!(changed(&on_flat([wall(), ramp()]).reseat(&[]).clean()), ["Ramp"]);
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
fn two_counters_with_the_very_same_depth_in_a_wall_are_meant_to_be_but_one_is_not() {
    let counter = |name, x, z| thing(name, [1.6, 0.9, 1.2], [x, 0.0, z]);
    assert_left_alone(&on_flat([wall(), counter("Counter", 0.0, -2.8), counter("Counter2", 3.0, -2.8)]));
    let unalike = on_flat([wall(), counter("Counter", 0.0, -2.8), counter("Counter2", 3.0, -2.77)]);
    assert_eq!(changed(&unalike.reseat(&[]).clean()), ["Counter", "Counter2"]);
}

#[test]
fn lights_at_one_height_need_no_ceiling() {
    let light = |name, x| thing(name, [0.5, 0.05, 0.5], [x, 3.0, 0.0]);
    assert_left_alone(&on_flat([light("Neon1", 0.0), light("Neon2", 3.0)]));
    assert_eq!(on_flat([light("Neon1", 0.0)]).audit(&[]).exits(1).faults(), ["Neon1 floating"]);
}

#[test]
fn a_thick_floor_tile_is_level_though_it_is_sunk_in_a_base() {
    let tile = thing("floor_kitchen", [1.6, 0.4, 1.6], [0.0, -0.39, 0.0]);
    let project = on_flat([tile, thing("Stove", [0.6; 3], [0.0, 0.01, 0.0])]);
    assert_eq!(project.audit(&[]).clean().json()["props"], 1);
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
fn a_model_of_many_tilted_unnamed_nodes_is_not_straightened() {
    let leaf = |index: u32| {
        let size = [0.3, 0.5 + 0.1 * f64::from(index % 9), 0.1 + 0.05 * f64::from(index / 9)];
        let posed =
            |at| thing(&format!("Plane{index}"), size, [0.0; 3]).posed(DVec3::ONE, DQuat::from_rotation_z(0.5), at);
        let lowest = bottom(&posed(DVec3::ZERO).baked());
        posed(DVec3::new(2.0 * f64::from(index % 9) - 9.0, -lowest, f64::from(index / 9)))
    };
    assert_left_alone(&on_flat((0..72).map(leaf)));
    assert_eq!(changed(&on_flat([leaf(0)]).reseat(&[]).clean()), ["Plane0"]);
}

#[test]
fn a_stem_stands_on_the_base_of_its_own_tree() {
    let base = Node::of("TreeBase", Mesh::cylinder(0.4, 1.2, 12));
    assert_left_alone(&on_flat([base, Node::of("TreeStem", Mesh::cylinder(0.2, 1.6, 12)).at([0.0, 1.195, 0.0], 0.0)]));
}

#[test]
fn a_course_of_blocks_is_not_lowered_as_one_prop() {
    let block = |index: u32| thing(&format!("Dirt{index}"), [1.0; 3], [f64::from(index), 0.2, 0.0]);
    assert_eq!(changed(&on_flat((0..6).map(block)).reseat(&[]).exits(1).says("too large to move")), [""; 0]);
    assert_eq!(changed(&on_flat((0..3).map(block)).reseat(&[]).clean()).len(), 3);
}

#[test]
fn things_may_hang_on_a_partition_that_is_taken_for_a_prop() {
    let partition = thing("Partition", [3.0, 2.6, 0.1], [0.0, 0.0, -0.05]);
    let switch = thing("Switch", [0.1, 0.15, 0.03], [1.0, 0.9, 0.07]);
    let ukulele =
        [thing("Ukulele", [0.25, 0.7, 0.07], [0.0, 1.3, 0.036]), thing("Chest", [0.6, 1.1, 0.5], [0.0, 0.0, 0.26])];
    let project = on_flat([partition, switch].into_iter().chain(ukulele));
    assert_left_alone(&project);
    project.audit(&[]).says("move it up to Partition");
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
fn a_desk_whose_middle_is_beyond_the_floor_is_still_a_prop() {
    let room = [block("Floor", [6.0, 0.1, 6.0], [0.0, -0.1, 0.0]), thing("Chair", [0.5; 3], [0.0; 3])];
    let project =
        Project::with(&Vec::from_iter(room.into_iter().chain([thing("Desk", [1.7, 0.8, 0.9], [0.0, 0.0, -3.1])])), &[]);
    assert_eq!(project.audit(&[]).json()["props"], 2);
}

#[test]
fn a_scene_of_small_tiles_is_told_how_to_name_its_ground() {
    let tile = |at: u32| thing(&format!("Corridor{at}"), [1.0; 3], [1.1 * f64::from(at), 0.0, 0.0]);
    let project =
        Project::with(&Vec::from_iter((0..12).map(tile).chain([thing("Tin", [0.2; 3], [0.0, 1.0, 0.0])])), &[]);
    project.audit(&[]).exits(2).says("name the ground with `--on NAME`");
    project.audit(&["--on", "Corridor*"]).clean();
}

#[test]
fn a_downlight_is_not_raised_out_of_sight_into_its_slab() {
    let slab = [thing("Cube.001", [2.0, 0.3, 2.0], [0.0, 2.4, 0.0]), thing("Cube.002", [0.4, 2.41, 0.4], [0.0; 3])];
    let light = Node::of("Cylinder", Mesh::cylinder(0.08, 0.15, 12)).at([0.7, 2.36, 0.0], 0.0);
    assert_eq!(changed(&on_flat(slab.into_iter().chain([light])).reseat(&[])), [""; 0]);
}
