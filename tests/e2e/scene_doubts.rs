//! What was probably modelled so is only a warning and stays, but the plain fault that is nearest to it is an error.

use crate::support::dressed::{assert_left_alone, bottom, changed, in_world, on_flat, thing};
use crate::support::scenes::{block, flat, ground, incline};
use crate::support::{DQuat, DVec3, Mesh, Node, Project, assert_near, shapes::open_box};

fn tilted(node: Node, degrees: f64, at: [f64; 3]) -> Node {
    node.posed(DVec3::ONE, DQuat::from_rotation_z(degrees.to_radians()), at)
}

/// A wall whose face is at z = -3.
fn wall() -> Node {
    block("Wall", [12.0, 3.0, 0.4], [0.0, 0.0, -3.2])
}

#[track_caller]
fn assert_mended(project: &Project, fault: &str) {
    assert_eq!(project.audit(&[]).exits(1).faults(), [fault]);
    assert_eq!(changed(&project.reseat(&[]).clean()), [fault.rsplit_once(' ').unwrap().0]);
}

#[test]
fn roof_tiles_that_could_not_stand_alone_are_not_lowered_on_to_the_wall() {
    let tile = |at: u8| {
        let pitched = Mesh::cuboid([1.0, 0.04, 2.0]).turned(DVec3::X, 30.0);
        Node::of(&format!("Cube.{at}"), pitched).at([1.05 * f64::from(at), 3.6, -3.9], 0.0)
    };
    let project = on_flat((0..3).map(tile).chain([wall()]));
    assert_eq!(project.audit(&[]).faults(), ["Cube.0 floating"]);
    assert_left_alone(&project);
    let boxes = [thing("Cube.1", [0.5; 3], [0.0, 0.2, 0.0]), thing("Cube.2", [0.5; 3], [0.6, 0.0, 0.0])];
    assert_mended(&on_flat(boxes), "Cube.1 floating");
}

#[test]
fn a_globe_on_a_cord_needs_no_ceiling() {
    let bulb = || thing("Globe", [0.1, 0.15, 0.1], [0.0, 2.2, 0.0]);
    assert_left_alone(&on_flat([bulb(), thing("Flex", [0.01, 0.6, 0.01], [0.0, 2.34, 0.0])]));
    assert_eq!(on_flat([bulb()]).audit(&[]).exits(1).faults(), ["Globe floating"]);
}

#[test]
fn a_knob_in_a_curved_lid_has_not_sunk_but_one_in_a_flat_top_has() {
    let knob = |y| thing("Knob", [0.08, 0.1, 0.08], [0.3, y, 0.0]);
    let dome = Mesh::cuboid([1.2, 1.0, 1.0]).warped(|at| at.with_y(at.y * (1.0 - 0.6 * at.x)));
    assert_left_alone(&on_flat([Node::of("Chest", dome), knob(0.78)]));
    assert_mended(&on_flat([thing("Chest", [1.2, 1.0, 1.0], [0.0; 3]), knob(0.95)]), "Knob buried");
}

#[test]
fn one_thing_may_be_half_in_soil_or_a_slope_but_not_in_a_floor() {
    let urn = || thing("Urn", [0.4, 0.6, 0.4], [0.0, -0.25, 0.0]);
    assert_left_alone(&Project::with(&[Node { name: "Sand".into(), ..flat(20.0) }, urn()], &[]));
    assert_left_alone(&Project::with(&[ground(20.0, 1.0, incline(3.0)), urn()], &[]));
    assert_mended(&on_flat([urn()]), "Urn buried");
}

#[test]
fn a_pole_may_be_driven_in_by_its_end() {
    let sign = |depth: f64| on_flat([thing("StopSign", [0.1, 2.8, 0.1], [0.0, -depth, 0.0])]);
    assert_left_alone(&sign(0.55));
    assert_mended(&sign(1.2), "StopSign buried");
}

#[test]
fn a_few_of_a_kind_that_are_all_sunk_are_meant_to_be_and_so_are_unnamed_stepping_stones() {
    let keg = |at: u8, y| thing(&format!("Keg.{at}"), [0.5; 3], [f64::from(at), y, 0.0]);
    assert_left_alone(&on_flat([keg(1, -0.2), keg(2, -0.15)]));
    assert_mended(&on_flat([keg(1, -0.2), keg(2, 0.0)]), "Keg.1 buried");
    let stone =
        |at: u8| thing(&format!("Esfera.{at}"), [0.4 + 0.02 * f64::from(at), 0.2, 0.4], [f64::from(at), -0.1, 0.0]);
    on_flat((0..4).map(stone)).audit(&[]).clean();
}

#[test]
fn what_is_tilted_and_stuck_in_the_ground_stays() {
    let slab = |y| on_flat([tilted(block("Headstone", [0.3, 1.0, 0.6], [0.0; 3]), 25.0, [0.0, y, 0.0])]);
    assert_left_alone(&slab(-0.15));
    assert_mended(&slab(0.15 * libm::sin(25_f64.to_radians())), "Headstone propped");
}

#[test]
fn furniture_may_have_its_back_a_little_way_in_a_wall() {
    let cabinet = |depth: f64| on_flat([wall(), thing("Cabinet", [0.9, 0.6, 0.6], [0.0, 0.0, -2.7 - depth])]);
    assert_eq!(cabinet(0.09).audit(&[]).exits(0).faults(), ["Cabinet overlap"]);
    assert_mended(&cabinet(0.16), "Cabinet overlap");
}

#[test]
fn an_unnamed_screen_that_runs_into_a_wall_is_a_part_of_the_building() {
    let screen = |name| on_flat([wall(), thing(name, [0.5, 2.5, 1.2], [0.0, 0.0, -2.75])]);
    assert_left_alone(&screen("Cube.004"));
    assert_mended(&screen("Locker"), "Locker overlap");
}

#[test]
fn lengths_of_one_fence_may_cross_at_a_corner() {
    let length = |name, at, yaw| block(name, [2.0, 1.0, 0.2], [0.0; 3]).at(at, yaw);
    assert_left_alone(&on_flat([length("Fence.1", [0.0; 3], 0.0), length("Fence.2", [0.88, 0.0, 0.9], 90.0)]));
    let crossed = on_flat([length("Fence.1", [0.0; 3], 0.0), length("Fence.2", [0.0; 3], 90.0)]);
    assert_eq!(crossed.audit(&[]).exits(1).faults(), ["Fence.2 overlap"]);
}

#[test]
fn a_cap_stays_on_its_stem_in_any_of_several_languages() {
    for name in ["Mushroom", "champignon", "Pilz", "Гриб"] {
        let cap = || thing(&format!("{name}_1"), [0.8, 0.3, 0.8], [0.0, 0.5, 0.0]);
        let project = on_flat([cap(), thing(&format!("{name}_2"), [0.2, 0.6, 0.2], [0.0; 3])]);
        assert_eq!(project.audit(&[]).clean().json()["decisions"][0]["role"], "planted");
        project.audit(&["--check", "floating=0.01"]).exits(1);
        assert_mended(&on_flat([cap()]), &format!("{name}_1 floating"));
    }
}

#[test]
fn a_kind_that_mostly_hovers_is_lowered_only_once_it_is_named() {
    let project = on_flat((0..4).map(|at| thing(&format!("Orb.{at}"), [0.3; 3], [f64::from(at), 0.4, 0.0])));
    assert!(changed(&project.reseat(&[]).exits(1).says("like pickups")).is_empty());
    assert_eq!(changed(&project.reseat(&["--placed", "Orb*"]).clean()).len(), 4);
}

#[test]
fn a_prop_under_the_sea_is_only_a_warning_and_one_beyond_it_is_an_error() {
    let sea = || Node { name: "Sea".into(), ..flat(20.0) };
    let anchor = |x| Project::with(&[sea(), thing("Anchor", [0.5; 3], [x, -3.0, 0.0])], &[]).audit(&[]);
    assert_eq!(anchor(0.0).exits(0).faults(), ["Anchor wrong-ground"]);
    assert_eq!(anchor(21.0).exits(1).faults(), ["Anchor wrong-ground"]);
}

#[test]
fn kit_walls_and_helpers_are_no_props_but_a_water_tank_on_a_platform_is() {
    let project = on_flat([
        thing("wall_doorway", [1.6, 2.7, 0.2], [0.0, 0.1, 0.0]),
        thing("wall_half", [0.8, 2.7, 0.2], [3.0, 0.1, 0.0]),
        thing("Fog", [3.0; 3], [0.0, 1.0, 6.0]),
        thing("WaterTank_Platform", [1.6, 3.5, 2.0], [8.0, 0.3, 0.0]),
    ]);
    assert_eq!(project.audit(&[]).faults(), ["WaterTank_Platform floating"]);
}

#[test]
fn a_mirror_stays_just_over_its_basin() {
    let basin = thing("Basin", [0.5, 0.77, 0.5], [0.0, 0.0, -2.75]);
    let project = on_flat([wall(), basin, thing("bathroomMirror", [0.45, 0.65, 0.15], [0.0, 0.86, -2.925])]);
    assert_left_alone(&project);
    assert_near(bottom(&in_world(&project.read("mended.glb"), "bathroomMirror")), 0.86, 1e-6);
}

#[test]
fn the_things_in_a_room_of_kit_pieces_are_checked() {
    let shell = Node::new("GridMap").child(thing("floor_wood_dark", [4.0, 0.1, 4.0], [0.0; 3])).child(thing(
        "wall_cracked",
        [4.0, 3.0, 0.2],
        [0.0, 0.0, -2.1],
    ));
    let hall = Node::new("Hall").child(shell).child(thing("Keg", [0.5; 3], [0.0, 0.3, 0.0])).at([5.0, 0.0, 0.0], 0.0);
    let project = on_flat([hall]);
    assert_eq!(project.audit(&["--write-settings", "scene.toml"]).faults(), ["Keg floating"]);
    assert_eq!(project.audit(&["--settings", "scene.toml"]).number("/props"), 1);
}

#[test]
fn a_large_thing_may_have_foundations_and_a_cushion_may_be_pressed_in() {
    let shed = |at: u8, y| thing(&format!("Structure.{at}"), [5.0, 4.0, 5.0], [7.0 * f64::from(at) - 12.0, y, 0.0]);
    assert_left_alone(&on_flat([shed(0, -0.8), shed(1, 0.0), shed(2, 0.0), shed(3, 0.0)]));
    let on_sofa =
        |name| on_flat([thing("Sofa", [2.0, 0.5, 1.0], [0.0; 3]), thing(name, [0.4, 0.2, 0.4], [0.0, 0.44, 0.0])]);
    assert_left_alone(&on_sofa("Cushion"));
    assert_mended(&on_sofa("Radio"), "Radio buried");
}

#[test]
fn a_tree_that_has_gone_through_a_slab_is_sunk() {
    let tree = Mesh::cylinder(0.2, 1.5, 8).and(Mesh::cuboid([2.0, 2.5, 2.0]).moved([0.0, 1.5, 0.0]));
    let slab = block("Ground", [40.0, 0.2, 40.0], [0.0, -0.2, 0.0]);
    assert_mended(&Project::with(&[slab, Node::of("Tree", tree).at([0.0, -2.3, 0.0], 0.0)], &[]), "Tree buried");
}

#[test]
fn a_pinboard_stays_on_its_wall_when_the_plant_under_it_is_moved() {
    let plant = Mesh::cuboid([0.3, 1.0, 0.3]).and(Mesh::cuboid([0.6, 0.02, 0.6]).moved([0.0, 1.0, 0.0]));
    let board = thing("Board", [0.9, 0.6, 0.02], [0.0, 1.02, -2.99]);
    let project = on_flat([wall(), board, Node::of("Ficus", plant).at([0.0, 0.0, -2.9], 0.0)]);
    assert_eq!(changed(&project.reseat(&[]).exits(0)), ["Ficus"]);
}

#[test]
fn a_prop_over_a_lawn_that_is_taken_for_a_plant_is_told_so() {
    let lawn = thing("Weeds", [2.0, 0.8, 2.0], [19.8, 0.0, 0.0]);
    let run = on_flat([lawn, thing("Barrow", [0.5; 3], [20.5, 0.8, 0.0])]).audit(&[]);
    run.says("has nothing beneath it but Weeds, which is taken for a plant");
}

#[test]
fn a_gap_inside_a_case_of_the_level_does_not_show() {
    let with_flame_at = |x| {
        let ground = Node::of("Ground", flat(20.0).baked().and(open_box([0.3; 3])));
        Project::with(&[ground, thing("Glow", [0.2, 0.15, 0.2], [x, 0.05, 0.0])], &[])
    };
    assert_left_alone(&with_flame_at(0.0));
    assert_eq!(with_flame_at(2.0).audit(&[]).exits(1).faults(), ["Glow floating"]);
}

#[test]
fn a_tilted_broom_is_an_error_on_a_rug_too() {
    let (broom, turn) = (Mesh::cylinder(0.03, 1.6, 8), DQuat::from_rotation_x(0.4));
    let lowest = bottom(&broom.clone().turned(DVec3::X, 0.4_f64.to_degrees()));
    let broom = Node::of("Broom", broom).posed(DVec3::ONE, turn, DVec3::Y * (0.005 - lowest));
    let run = on_flat([broom, thing("Rug", [3.0, 0.005, 3.0], [0.0; 3])]).audit(&[]).exits(1);
    assert_eq!(run.faults(), ["Broom propped"]);
}

#[test]
fn a_barrel_that_stands_on_the_floor_right_through_a_bed_is_an_error() {
    let barrel = Node::of("Barrel", Mesh::cylinder(0.3, 0.9, 12)).at([0.1, 0.0, 0.0], 0.0);
    let run = on_flat([barrel, thing("Bed", [1.6, 0.5, 2.0], [0.0; 3])]).audit(&[]).exits(1);
    assert_eq!(run.faults(), ["Barrel overlap"]);
}

#[test]
fn a_rock_among_others_may_be_deeper_than_those_that_lie_alone() {
    let rock = |number: u8, at| thing(&format!("Rock.{number}"), [1.0, 1.0, 1.0], at);
    let with_sunk_at = |x| {
        let lying = (1..7).map(|number| rock(number, [3.0 * f64::from(number) - 9.0, 0.0, 0.0]));
        on_flat(lying.chain([rock(0, [x, -0.5, 0.2])]))
    };
    assert_left_alone(&with_sunk_at(0.8));
    assert_eq!(with_sunk_at(12.0).audit(&[]).exits(1).faults(), ["Rock.0 buried"]);
}

#[test]
fn a_floating_table_in_a_cupboard_with_parts_adrift_under_it_is_judged() {
    let leg = |x: f64| Mesh::cuboid([0.05, 0.7, 0.8]).moved([x, 0.0, 0.0]);
    let table = Mesh::cuboid([1.2, 0.05, 0.8]).moved([0.0, 0.7, 0.0]).and(leg(-0.55)).and(leg(0.55));
    let project = on_flat([
        thing("Cupboard", [5.0, 2.0, 1.0], [0.0; 3]),
        Node::of("Table", table).at([0.0, 0.2, 0.7], 0.0),
        thing("Toy_body", [0.1, 0.1, 0.1], [0.0, 0.4, 0.9]),
        thing("Toy_head", [0.08, 0.08, 0.08], [0.095, 0.41, 0.9]),
    ]);
    assert!(project.audit(&[]).exits(1).faults().contains(&"Toy_body floating".into()));
}

#[test]
fn an_unnamed_node_beyond_the_ground_may_be_a_cloud_but_a_named_one_is_misplaced() {
    let beyond = |name: &str| on_flat([thing(name, [0.6; 3], [24.0, 3.0, 0.0]), thing("Bin", [0.5; 3], [0.0; 3])]);
    assert_eq!(beyond("Cube.004").audit(&[]).exits(0).faults(), ["Cube.004 wrong-ground"]);
    assert_eq!(beyond("Crate").audit(&[]).exits(1).faults(), ["Crate wrong-ground"]);
}
