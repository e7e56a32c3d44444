//! With no globs, the parts of a building and the kinds of props are told by their names and shapes.

use crate::support::dressed::{assert_left_alone, bottom, changed, in_world, on_flat, thing, wall};
use crate::support::scenes::block;
use crate::support::{DQuat, DVec3, Mesh, Node, Project, assert_near};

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
fn the_materials_of_one_object_are_not_judged_against_each_other() {
    let parts = [("Brick-material", 0.0), ("Concrete-material", 1.0), ("Glass-material", 14.0)];
    let parts = parts.map(|(name, x)| block(name, [2.0; 3], [x, 0.0, 0.0]));
    let row = parts.into_iter().fold(Node::new("Sheds"), Node::child).at([-5.0, 0.0, 0.0], 0.0);
    assert_eq!(on_flat([row, thing("Crate", [0.5; 3], [0.0, 0.0, 5.0])]).audit(&[]).clean().json()["props"], 2);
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
    let run = on_flat([thing("area_dirt", [9.0, 4.0, 9.0], [4.6, -1.0, 0.0]), folder]).audit(&[]).exits(1);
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
fn two_counters_with_the_very_same_depth_in_a_wall_are_meant_to_be_but_one_is_not() {
    let counter = |name, x, z| thing(name, [1.6, 0.9, 1.2], [x, 0.0, z]);
    assert_left_alone(&on_flat([wall(), counter("Counter", 0.0, -2.8), counter("Counter2", 3.0, -2.8)]));
    let unalike = on_flat([wall(), counter("Counter", 0.0, -2.8), counter("Counter2", 3.0, -2.77)]);
    assert_eq!(changed(&unalike.reseat(&[]).clean()), ["Counter", "Counter2"]);
}

#[test]
fn a_thick_floor_tile_is_level_though_it_is_sunk_in_a_base() {
    let tile = thing("floor_kitchen", [1.6, 0.4, 1.6], [0.0, -0.39, 0.0]);
    let project = on_flat([tile, thing("Stove", [0.6; 3], [0.0, 0.01, 0.0])]);
    assert_eq!(project.audit(&[]).clean().json()["props"], 1);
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
fn leaves_that_are_taller_than_a_storey_are_a_crown_and_no_litter() {
    let trunk = Node::of("Leafs", Mesh::cylinder(0.4, 8.0, 8));
    let project = on_flat([trunk, thing("Leafs_001", [5.0, 5.0, 5.0], [0.0, 4.0, 0.0])]);
    assert_left_alone(&project);
    project.audit(&[]).says(r#""role":"attached""#);
}

#[test]
fn props_that_are_parented_to_a_prop_far_off_are_checked_with_or_without_settings() {
    let far = thing("Urn", [0.5; 3], [6.0, 0.0, 0.0]).child(thing("Lantern", [0.3; 3], [-3.0, 0.2, 4.0]));
    let project = on_flat([thing("Coffin", [2.0, 0.6, 0.8], [-3.0, 0.0, 0.0]).child(far)]);
    assert_eq!(project.audit(&["--write-settings", "scene.toml"]).faults(), ["Lantern floating"]);
    assert_eq!(project.audit(&["--settings", "scene.toml"]).faults(), ["Lantern floating"]);
    assert_eq!(changed(&project.reseat(&[]).clean()), ["Lantern"]);
}

#[test]
fn platforms_and_walls_are_level_with_their_meshes_as_is_whatever_the_settings_call_level() {
    let slab = |name| {
        let mesh = block("MeshInstance3D", [1.0; 3], [0.0; 3]).posed([3.0, 0.5, 3.0], DQuat::IDENTITY, DVec3::ZERO);
        on_flat([Node::new(name).child(mesh).at([0.0, 1.0, 0.0], 0.0), thing("Tin", [0.2; 3], [5.0, 0.0, 0.0])])
    };
    assert_eq!(slab("Platform").audit(&[]).clean().number("/props"), 1);
    let wall = thing("manor-wall-outside", [6.0, 3.0, 0.1], [0.0, 0.5, 3.0]);
    assert_eq!(on_flat([wall, thing("Tin", [0.2; 3], [0.0; 3])]).audit(&[]).clean().number("/props"), 1);
    let project = slab("Ledge");
    project.audit(&[]).exits(1);
    project.write("scene.toml", "[nodes]\nlevel = ['Ledge']\n");
    assert_eq!(project.audit(&["--settings", "scene.toml"]).clean().number("/props"), 1);
}

#[test]
fn a_boat_may_lie_tilted_in_the_sand_but_a_toy_boat_may_not() {
    let boat = |length: f64| {
        let size = DVec3::new(0.4, 0.3, 1.0) * length;
        let posed = |at| thing("Boat", size.into(), [0.0; 3]).posed(DVec3::ONE, DQuat::from_rotation_z(0.25), at);
        on_flat([posed(DVec3::NEG_Y * (bottom(&posed(DVec3::ZERO).baked()) + 0.005 * length))])
    };
    assert_left_alone(&boat(4.0));
    assert_eq!(boat(0.4).audit(&[]).exits(1).faults(), ["Boat propped"]);
}

#[test]
fn a_backdrop_of_trees_needs_no_ground_but_one_stray_tree_does() {
    let tree = |index: u32, x: f64| {
        Node::of(&format!("Pine_{index}"), Mesh::cylinder(0.3, 4.0, 8)).at([x, 0.0, f64::from(index)], 0.0)
    };
    let beyond = |count: u32| on_flat((0..8).map(|index| tree(index, if index < count { 22.0 } else { 0.0 })));
    assert_left_alone(&beyond(5));
    assert_eq!(beyond(1).audit(&[]).exits(1).faults(), ["Pine_0 wrong-ground"]);
}

#[test]
fn things_that_are_made_of_an_editors_cube_are_not_of_one_kind() {
    let cube = Mesh::cuboid([1.0; 3]);
    let made = |(name, x): (&str, u32)| {
        let part =
            Node::of("Cube", cube.clone()).posed([0.4, 0.3 + 0.1 * f64::from(x), 0.4], DQuat::IDENTITY, [0.0; 3]);
        Node::new(name).child(part).at([f64::from(x), if x < 3 { 0.1 } else { 0.0 }, 0.0], 0.0)
    };
    let project = on_flat(["Chair", "Radio", "Stool", "Safe"].into_iter().zip(0..).map(made));
    assert_eq!(project.reseat(&[]).exits(0).json()["changes"].as_array().unwrap().len(), 3);
}

#[test]
fn ground_that_is_many_small_blocks_is_level() {
    let isle = |at: u8| thing(&format!("Cube.{at}"), [2.0, 4.0, 2.0], [5.0 * f64::from(at), 0.0, 0.0]);
    let keg =
        |at: u8| thing(&format!("Keg.{at}"), [0.5; 3], [5.0 * f64::from(at), if at == 0 { 4.2 } else { 4.0 }, 0.0]);
    let project = Project::with(&Vec::from_iter((0..6).flat_map(|at| [isle(at), keg(at)])), &[]);
    let run = project.audit(&[]).exits(1);
    assert_eq!((run.faults(), run.number("/props")), (vec!["Keg.0 floating".into()], 6));
}

fn bench_with(child: &str, [bench_height, child_height]: [f64; 2]) -> Project {
    let child = thing(child, [0.3, 0.04, 0.1], [0.3, child_height, 0.0]);
    on_flat([thing("Bench", [1.6, 0.9, 0.6], [2.0, bench_height, 1.0]).child(child)])
}

#[test]
fn a_child_that_hovers_over_its_parent_gets_a_warning_unless_it_is_named_as_a_part() {
    let lifted = bench_with("Hammer", [0.0, 1.0]);
    assert_eq!(lifted.audit(&[]).exits(0).says("floats 10.0 cm above Bench").faults(), ["Hammer floating"]);
    assert_left_alone(&lifted);
    assert_eq!(changed(&lifted.reseat(&["--also", "Hammer"]).clean()), ["Hammer"]);
    assert_eq!(bench_with("Hammer", [0.0, 0.9]).audit(&[]).clean().json()["props"], 1);
    assert_eq!(bench_with("Bench_rail", [0.0, 1.0]).audit(&[]).clean().json()["props"], 1);
}

#[test]
fn a_child_that_hovers_over_its_parent_moves_with_it() {
    let project = bench_with("Marker", [-0.3, 1.7]);
    assert_eq!(changed(&project.reseat(&[]).exits(0)), ["Bench", "Marker"]);
    assert_near(bottom(&in_world(&project.read("mended.glb"), "Marker")), 1.7, 1e-3);
}

#[test]
fn wheels_that_do_not_touch_their_car_are_still_parts_of_it() {
    let wheel = |[x, z]: [f64; 2]| thing("Wheel", [0.6, 0.6, 0.2], [x, -0.25, z]);
    let wheels = [[-1.0, -0.93], [-1.0, 0.93], [1.0, -0.93], [1.0, 0.93]].map(wheel);
    let car = wheels.into_iter().fold(thing("Car", [3.5, 1.0, 1.6], [2.0, 0.25, 1.0]), Node::child);
    assert_eq!(on_flat([car]).audit(&[]).clean().json()["props"], 1);
}

#[test]
fn a_moon_and_a_cut_out_need_no_ground_but_a_crate_does() {
    let with = |far_off: Node| on_flat([thing("Stool", [0.4; 3], [0.0; 3]), far_off.at([24.0, 3.0, 0.0], 0.0)]);
    let profile = (0..=8).map(|step| libm::sincos(f64::from(step) * std::f64::consts::FRAC_PI_8));
    let ball = Mesh::lathe(&Vec::from_iter(profile.map(|(out, down)| [out, 1.0 - down])), 16);
    assert_left_alone(&with(Node::of("Moon", ball)));
    assert_left_alone(&with(thing("Skyline", [2.0, 2.0, 0.002], [0.0; 3])));
    assert_eq!(with(thing("Crate", [2.0; 3], [0.0; 3])).audit(&[]).exits(1).faults(), ["Crate wrong-ground"]);
}

#[test]
fn the_pieces_of_a_kit_that_are_all_in_one_place_are_level_once_that_is_confirmed() {
    let piece = |number: u8| thing(&format!("Piece{number}"), [1.0 + 0.01 * f64::from(number), 1.0, 0.5], [0.0; 3]);
    let project = on_flat((0..40).map(piece).chain([thing("Crate", [0.5; 3], [5.0, 0.2, 0.0])]));
    project.audit(&[]).exits(2).says("40 objects, such as `Piece0`, are in one place");
    on_flat((0..40).map(piece)).audit(&[]).exits(2).says("lost their transforms");
    project.audit(&["--write-settings", "nodes.toml"]).exits(1);
    let run = project.audit(&["--settings", "nodes.toml"]).exits(1);
    assert_eq!((run.faults(), run.json()["props"].as_u64()), (vec!["Crate floating".into()], Some(1)));
}

#[test]
fn a_file_that_lacks_most_of_its_ground_gets_one_error_for_that() {
    let trees = (0..80).map(|it: u8| {
        thing(&format!("Tree.{it}"), [0.4, 3.0, 0.4], [25.0 + f64::from(it % 9), 0.0, f64::from(it / 9)])
    });
    let crates = (0..6).map(|it: u8| thing(&format!("Crate.{it}"), [0.5; 3], [25.0 + f64::from(it), 0.0, -3.0]));
    let run = on_flat(trees.chain(crates)).audit(&[]).exits(1).says("nor have 85 other props");
    assert_eq!(run.json()["findings"].as_array().unwrap().iter().filter(|it| it["severity"] == "error").count(), 1);
}

#[test]
fn copies_of_one_mesh_in_one_place_are_no_kit() {
    let chair = |number: u8| thing(&format!("Chair.{number}"), [0.5, 0.9, 0.5], [0.0; 3]);
    let run = on_flat((0..40).map(chair).chain([thing("Crate", [0.5; 3], [5.0, 0.0, 0.0])])).audit(&[]).exits(1);
    assert_eq!(run.faults().len(), 39);
}
