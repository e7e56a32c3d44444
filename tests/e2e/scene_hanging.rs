//! Things that are meant to hang or hover are left in the air.

use crate::support::dressed::{assert_left_alone, changed, on_flat, thing, wall};
use crate::support::{DQuat, DVec3, Mesh, Node};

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
fn lights_at_one_height_need_no_ceiling() {
    let light = |name, x| thing(name, [0.5, 0.05, 0.5], [x, 3.0, 0.0]);
    assert_left_alone(&on_flat([light("Neon1", 0.0), light("Neon2", 3.0)]));
    assert_eq!(on_flat([light("Neon1", 0.0)]).audit(&[]).exits(1).faults(), ["Neon1 floating"]);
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
fn a_downlight_is_not_raised_out_of_sight_into_its_slab() {
    let slab = [thing("Cube.001", [2.0, 0.3, 2.0], [0.0, 2.4, 0.0]), thing("Cube.002", [0.4, 2.41, 0.4], [0.0; 3])];
    let light = Node::of("Cylinder", Mesh::cylinder(0.08, 0.15, 12)).at([0.7, 2.36, 0.0], 0.0);
    assert_eq!(changed(&on_flat(slab.into_iter().chain([light])).reseat(&[])), [""; 0]);
}

#[test]
fn pickups_and_bulbs_may_hover_unless_a_glob_says_that_they_are_props() {
    for (name, size) in [
        ("coin-gold", [0.28, 0.3, 0.05]),
        ("HealthPickup", [0.3; 3]),
        ("Lightbulb", [0.1; 3]),
        ("Player", [0.5; 3]),
        ("Star", [0.5, 0.5, 0.2]),
    ] {
        let project = on_flat([thing(name, size, [0.0, 0.2, 0.0])]);
        assert_left_alone(&project);
        assert_eq!(project.audit(&["--attached", name]).exits(1).faults(), [format!("{name} floating")]);
    }
    assert_eq!(changed(&on_flat([thing("Coin", [0.3, 0.05, 0.3], [0.0, 0.2, 0.0])]).reseat(&[]).clean()), ["Coin"]);
}

#[test]
fn unnamed_nodes_that_a_glob_names_as_props_may_not_hover() {
    let cube = |index: u32| thing(&format!("Cube.{index}"), [0.2; 3], [3.0 * f64::from(index), 0.5, 0.0]);
    let project = on_flat((0..5).map(cube));
    assert_left_alone(&project);
    assert_eq!(changed(&project.reseat(&["--placed", "Cube*"]).clean()).len(), 5);
}

#[test]
fn a_picture_that_is_off_a_partition_is_not_lowered() {
    let project = on_flat([
        thing("Partition", [3.0, 2.6, 0.1], [0.0, 0.0, -0.05]),
        thing("Frame", [0.8, 0.6, 0.1], [0.0, 0.7, 0.25]),
    ]);
    assert_eq!(changed(&project.reseat(&[]).exits(1).says("may belong on the wall")), [""; 0]);
}

#[test]
fn a_label_with_no_thickness_may_hover_but_a_board_may_not() {
    let panel = |thickness: f64| on_flat([thing("Hint", [0.6, 0.4, thickness], [0.0, 1.2, 0.0])]);
    assert_left_alone(&panel(0.0002));
    panel(0.02).audit(&[]).exits(1);
}

#[test]
fn the_hand_of_a_clock_stays_just_off_its_face() {
    let clock = thing("Clock", [0.6, 0.6, 0.04], [0.0, 0.0, -0.02]);
    let hand = |z| thing("Cube.091", [0.2, 0.02, 0.004], [0.0, 0.3, z]);
    assert_left_alone(&on_flat([clock.clone(), hand(0.04)]));
    assert_eq!(on_flat([clock, hand(0.4)]).audit(&[]).exits(1).faults(), ["Cube.091 floating"]);
}

#[test]
fn a_counter_on_a_wall_is_not_lowered_with_a_thing_that_reaches_below_it() {
    let counter = thing("Counter", [3.0, 0.15, 1.8], [0.0, 0.8, -2.099]);
    let project = on_flat([wall(), counter, thing("Oven", [1.2, 0.9, 1.0], [0.0, 0.75, -2.55])]);
    assert_eq!(project.audit(&[]).exits(1).faults(), ["Oven buried"]);
    assert_eq!(changed(&project.reseat(&[])), ["Oven"]);
}
