//! `strew reseat` moves a prop that it has only guessed at if that is plainly a loose thing, or if a flag names it.

use crate::support::dressed::{assert_left_alone, assert_listed, bottom, changed, in_world, on_flat, thing, wall};
use crate::support::{DQuat, DVec3, Mesh, Node, assert_near, scenes::block};

/// Upright on its keel, which is a line.
fn fish(height: f64) -> Node {
    let outline = [[0.0, 0.0], [0.03, 0.08], [0.0, 0.16], [-0.03, 0.08]];
    Node::of("Carp", Mesh::prism(&outline, 0.3)).at([0.0, height, 0.0], 0.0)
}

#[test]
fn a_thing_that_could_not_stand_is_lowered_only_if_a_flag_names_it() {
    let project = on_flat([fish(0.2)]);
    assert_left_alone(&project);
    assert_eq!(project.audit(&["--write-settings", "scene.toml"]).exits(0).faults(), ["Carp floating"]);
    assert_eq!(changed(&project.reseat(&["--settings", "scene.toml"]).exits(0)), [""; 0]);
    for flags in [&["--placed", "carp"][..], &["--also", "carp"], &["--settings", "scene.toml", "--also", "Car*"]] {
        assert_eq!(changed(&project.reseat(flags).exits(0)), ["Carp"]);
        assert_near(bottom(&in_world(&project.read("mended.glb"), "Carp")), 0.0, 1e-3);
    }
}

#[test]
fn a_thing_that_lies_on_its_side_and_a_tall_sign_need_no_base() {
    let bottle = Node::of("Bottle", Mesh::cylinder(0.05, 0.3, 33));
    let bottle = bottle.posed(DVec3::ONE, DQuat::from_rotation_z(90_f64.to_radians()), [0.0, 0.15, 0.0]);
    let project = on_flat([bottle, thing("Sign", [0.1, 2.5, 0.1], [3.0, 0.3, 0.0])]);
    assert_eq!(changed(&project.reseat(&[]).exits(0)), ["Bottle", "Sign"]);
}

#[test]
fn a_spike_that_is_stuck_in_the_floor_is_not_stood_on_its_point() {
    let spike = Node::of("Dart", Mesh::lathe(&[[0.001, 0.0], [0.03, 0.2], [0.03, 0.5]], 8));
    let floor = thing("Floor", [6.0, 0.3, 6.0], [0.0; 3]);
    assert_left_alone(&on_flat([floor, spike.at([0.0, 0.15, 0.0], 0.0)]));
}

#[test]
fn a_long_display_is_not_lowered_onto_the_edge_of_a_board() {
    let board = thing("Whiteboard", [2.0, 1.5, 0.1], [0.0; 3]);
    assert_listed(&on_flat([board, thing("Ticker", [2.2, 0.25, 0.15], [0.0, 1.65, 0.0])]), "too small to be its table");
}

#[test]
fn a_crate_is_lowered_onto_another() {
    let project = on_flat([thing("Crate_1", [0.5; 3], [0.0; 3]), thing("Crate_2", [0.5; 3], [0.0, 0.6, 0.0])]);
    assert_eq!(changed(&project.reseat(&[]).exits(0)), ["Crate_2"]);
}

#[test]
fn a_thing_with_no_base_is_a_fault_if_it_was_set_down_at_a_tilt() {
    let turn = DQuat::from_rotation_z(25_f64.to_radians());
    let flask = |at| {
        let profile = [[0.001, 0.0], [0.08, 0.1], [0.08, 0.3], [0.02, 0.4]];
        Node::of("Flask", Mesh::lathe(&profile, 12)).posed(DVec3::ONE, turn, at)
    };
    let project = on_flat([flask(DVec3::NEG_Y * bottom(&flask(DVec3::ZERO).baked()))]);
    assert_eq!(project.audit(&[]).exits(1).faults(), ["Flask propped"]);
}

#[test]
fn a_ledge_stays_in_its_wall() {
    let ledge = thing("Ledge", [2.0, 0.7, 1.5], [0.0, 0.6, -2.3]);
    assert_left_alone(&on_flat([wall(), ledge]));
}

#[test]
fn a_raft_is_not_lowered_through_the_water() {
    let water = Node::of("Water", Mesh::ground([-5.0; 2], [5.0; 2], 5.0, |_, _| 0.4));
    assert_listed(&on_flat([water, thing("Raft", [1.5, 0.3, 1.5], [0.0, 0.6, 0.0])]), "under water");
}

#[test]
fn a_pillar_is_not_slid_out_from_under_its_bridge() {
    let deck = block("Roof", [8.0, 0.3, 3.0], [0.0, 3.0, 0.0]);
    let pillar = thing("Support", [0.6, 3.2, 0.6], [0.0, 0.0, 1.6]);
    assert_listed(&on_flat([deck, pillar]), "may hold up");
}

#[test]
fn a_speaker_whose_head_is_askew_is_set_on_its_sole() {
    let askew = DQuat::from_rotation_x(6_f64.to_radians());
    let parts = [Mesh::cuboid([0.2, 0.02, 0.07]), Mesh::cuboid([0.2; 3]).moved([0.0, 0.02, 0.0])];
    let mesh = Node::of("", Mesh::from_iter(parts)).posed(DVec3::ONE, askew.inverse(), DVec3::ZERO).baked();
    let speaker = |y: f64| {
        let tipped = DQuat::from_rotation_z(0.3) * askew;
        Node::of("Speaker", mesh.clone()).posed(DVec3::ONE, tipped, [0.0, y, 0.0])
    };
    let project = on_flat([speaker(-bottom(&speaker(0.0).baked()))]);
    assert_eq!(changed(&project.reseat(&[]).exits(0)), ["Speaker"]);
    let mended = in_world(&project.read("mended.glb"), "Speaker");
    assert_near(mended.vertices().map(|at| at.y).fold(0.0, f64::max), 0.22, 1e-3);
}

#[test]
fn a_glob_for_also_that_names_no_prop_is_refused() {
    on_flat([fish(0.2)]).reseat(&["--also", "Carps"]).exits(2).says("did you mean `Carp`?");
}

#[test]
fn a_prop_at_the_height_of_a_table_is_lowered_only_if_its_kind_stands() {
    let urn = |index: u32, y: f64| thing(&format!("Urn_{index}"), [1.0; 3], [2.0 * f64::from(index), y, 0.0]);
    assert_listed(&on_flat([urn(0, 0.8)]), "belong on a table");
    let project = on_flat((1..5).map(|index| urn(index, 0.0)).chain([urn(0, 0.8)]));
    assert_eq!(changed(&project.reseat(&[]).exits(0)), ["Urn_0"]);
}

/// A box that is tilted by 20 degrees towards -Z, with its lowest edge at `at`.
fn tilted(name: &str, size: [f64; 3], at: [f64; 3]) -> Node {
    let posed = |at: DVec3| thing(name, size, [0.0; 3]).posed(DVec3::ONE, DQuat::from_rotation_x(-0.35), at);
    posed(DVec3::from(at) - DVec3::Y * bottom(&posed(DVec3::ZERO).baked()))
}

#[test]
fn a_tilted_prop_is_left_if_it_is_also_in_the_air_or_in_a_wall_or_nearly_leans() {
    assert_listed(&on_flat([tilted("Stove", [0.9; 3], [0.0, 0.3, 0.0])]), "in the air too");
    assert_listed(&on_flat([wall(), tilted("Case", [0.8, 1.8, 0.6], [0.0, 0.0, -2.35])]), "tilted too");
    assert_listed(&on_flat([wall(), tilted("Shield", [0.5, 0.6, 0.2], [0.0, 0.0, -2.65])]), "nearly leans");
    let clear = on_flat([wall(), tilted("Shield", [0.5, 0.6, 0.2], [0.0, 0.0, -2.0])]);
    assert_eq!(changed(&clear.reseat(&[]).exits(0)), ["Shield"]);
}

#[test]
fn the_middle_tier_of_a_fir_is_not_lowered_round_its_trunk() {
    let tier = |name, radius, y| Node::of(name, Mesh::cone(radius, 1.0, 8)).at([0.0, y, 0.0], 0.0);
    let project = on_flat([tier("Foliage.001", 1.2, 0.0), tier("Foliage.002", 0.9, 1.3)]);
    assert_listed(&project, "a part of the plant under it");
}

#[test]
fn an_unnamed_lump_is_not_lifted_out_of_its_bed() {
    let outline = [[0.0, 0.0], [0.12, 0.08], [0.12, 0.15], [-0.12, 0.15], [-0.12, 0.08]];
    let lump = Node::of("Cube.002", Mesh::prism(&outline, 0.2)).at([0.0, 0.44, 0.0], 0.0);
    assert_listed(&on_flat([thing("Tank", [1.5, 0.5, 1.0], [0.0; 3]), lump]), "could not stand");
}

#[test]
fn the_report_says_why_a_prop_is_left() {
    let project = on_flat([thing("Rail", [2.0, 0.9, 0.04], [0.0, 0.2, 0.0])]);
    project.reseat(&["--report", "plan.html"]).exits(1);
    assert!(String::from_utf8(project.read("plan.html")).unwrap().contains("not mended because it could not stand"));
}

#[test]
fn a_projector_is_not_raised_through_its_ceiling() {
    let body = [Mesh::cuboid([0.6, 0.25, 0.8]), Mesh::cylinder(0.07, 0.7, 8).moved([0.0, 0.25, 0.0])];
    let projector = Node::of("Projector", body.into_iter().collect()).at([0.0, 2.4, 0.0], 0.0);
    assert_listed(&on_flat([block("Roof", [8.0, 0.06, 8.0], [0.0, 3.0, 0.0]), projector]), "in the room below");
}

#[test]
fn a_screen_in_a_room_is_not_lowered_as_a_sign_would_be() {
    let roof = block("Roof", [12.0, 0.1, 8.0], [0.0, 3.5, 0.0]);
    assert_listed(&on_flat([roof, thing("Screen", [3.0, 2.0, 0.1], [0.0, 0.35, 0.0])]), "could not stand");
}

#[test]
fn a_small_thing_is_lowered_a_little_way_but_not_a_long_one() {
    assert_eq!(changed(&on_flat([thing("Mug", [0.1; 3], [0.0, 0.3, 0.0])]).reseat(&[]).exits(0)), ["Mug"]);
    assert_listed(&on_flat([thing("Mug", [0.1; 3], [0.0, 0.6, 0.0])]), "belong on a table");
}

#[test]
fn a_prop_that_is_far_over_is_stood_up_only_on_request() {
    let posed =
        |y| thing("Urn", [0.3, 0.8, 0.3], [0.0; 3]).posed(DVec3::ONE, DQuat::from_rotation_x(0.75), [0.0, y, 0.0]);
    let project = on_flat([posed(-bottom(&posed(0.0).baked()))]);
    assert_listed(&project, "so far over");
    assert_eq!(changed(&project.reseat(&["--also", "Urn"]).exits(0)), ["Urn"]);
}

#[test]
fn a_low_railing_needs_no_base_if_the_others_stand() {
    let scene = |count: u8| {
        let height = |at: u8| if at == 0 { 0.2 } else { 0.0 };
        on_flat((0..count).map(|at| thing(&format!("Rail.{at}"), [2.0, 0.9, 0.04], [0.0, height(at), at.into()])))
    };
    assert_listed(&scene(1), "could not stand by itself");
    assert_eq!(changed(&scene(5).reseat(&[]).exits(0)), ["Rail.0"]);
}

#[test]
fn the_rim_of_a_sandpit_hides_no_gap_but_that_of_a_dish_does() {
    let scene = |radius: f64| {
        let profile = [[radius, 0.0], [radius, 0.2], [radius - 0.02, 0.2], [radius - 0.02, 0.05]];
        on_flat([Node::of("Basin", Mesh::lathe(&profile, 16)), thing("Toy", [0.2; 3], [0.0, 0.11, 0.0])])
    };
    assert_eq!(changed(&scene(1.5).reseat(&[]).exits(0)), ["Toy"]);
    assert_eq!(changed(&scene(0.3).reseat(&[]).exits(0)), [""; 0]);
}
