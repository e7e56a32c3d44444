//! Props that lean on walls and on other props, or back on to them.

use crate::support::{scenes::*, shapes::*, triangles::*, *};

/// 6 m square and 3 m tall, on the origin.
fn shed() -> Node {
    block("Shed", [6.0, 3.0, 6.0], [0.0; 3])
}

fn from_shed(point: DVec3) -> f64 {
    point.xz().abs().max_element() - 3.0
}

fn leaning(lean: &str) -> String {
    one_layer(&["rest = 'leaning'", lean], &["on = 'Ground'", "against = 'Shed'", "count = 6"])
}

#[test]
fn a_ladder_leans_with_its_broad_side_to_the_wall_however_it_was_modelled() {
    let turns = [DQuat::IDENTITY, DQuat::from_rotation_z(1.57), DQuat::from_scaled_axis(DVec3::new(0.5, 1.0, 0.7))];
    for turn in turns {
        let mesh = ladder().baked().transformed(glam::DAffine3::from_quat(turn));
        let project = Project::with(&[flat(8.0), shed()], &[Node::of("ladder", mesh)]);
        let rows = project.dress(&leaning("lean = [12, 18]"));
        for ladder in &rows {
            assert_eq!(ladder.pose, "leaning");
            assert_between(ladder.tilt(turn * DVec3::Y, DVec3::Y), 11.5, 18.5);
            assert_between(ladder.gap(|_, _| 0.0), 0.0, 1e-3);
            assert_between(ladder.span(from_shed)[0], 0.0, 1e-3);
            assert!(ladder.axis(turn * DVec3::X).abs().max_element() > 0.999, "{ladder:?} is not square to the wall");
        }
        assert_at_rest(&project, &rows);
    }
}

#[test]
fn planks_lean_on_earlier_props() {
    let props = [block("chest", [1.6, 1.5, 1.6], [0.0; 3]), block("plank", [1.4, 0.03, 0.2], [0.0; 3])];
    let project = Project::with(&[flat(8.0)], &props);
    let rows = project.dress(
        "family.chest = { assets = 'props/chest.glb', rest = 'placed' }
         family.plank = { assets = 'props/plank.glb', rest = 'leaning' }
         layer = [
             { family = 'chest', on = 'Ground', count = 3 },
             { family = 'plank', on = 'Ground', against = 'layer:chest', count = 6 },
         ]",
    );
    where_layer(&rows, "plank").iter().for_each(|plank| assert_between(plank.tilt(DVec3::X, DVec3::Y), 9.5, 20.5));
    assert_at_rest(&project, &rows);
}

#[test]
fn nothing_leans_on_a_kerb() {
    let project = Project::with(&[flat(8.0), block("Shed", [6.0, 0.15, 6.0], [0.0; 3])], &[ladder()]);
    project.pipeline(&leaning("")).build(&[]).exits(1).refused("no-wall");
    assert!(project.rows().is_empty());
}

#[test]
fn leaning_needs_against() {
    let project = Project::with(&[flat(8.0), shed()], &[ladder()]);
    project.pipeline(&one_layer(&["rest = 'leaning'"], &["on = 'Ground'", "count = 1"]));
    project.run(&["build"]).exits(2).says("does not say on what").says("against");
}

#[test]
fn a_chair_backs_on_to_a_wall_and_never_across_its_doorway() {
    let wall = [-1.0, 1.0].map(|side| block("Wall", [2.5, 2.5, 0.2], [side * 1.75, 0.0, 0.0]));
    let level = [&wall[..], &[flat(6.0), block("Wall", [1.0, 0.5, 0.2], [0.0, 2.0, 0.0])]].concat();
    let layer = one_layer(&["rest = 'placed'"], &["on = 'Ground'", "against = 'Wall'", "count = 10"]);
    for chair in Project::with(&level, &[chair()]).dress(&layer) {
        assert_between(chair.span(|vertex| vertex.z.abs())[0], 0.1, 0.12);
        assert!(chair.axis(DVec3::Z).z * chair.at().y.signum() > 0.999, "{chair:?} does not face away");
        let [near, far] = chair.span(|vertex| vertex.x.abs());
        assert!(near > 0.49 && far < 3.01, "{chair:?} has no wall behind it");
    }
}

#[test]
fn leaning_props_do_not_depend_on_the_tile_size_and_keep_their_pins() {
    let project = Project::with(&[flat(8.0), shed()], &[ladder()]);
    let rows = project.dress(&leaning(""));
    assert_eq!(project.dress(&format!("tile_size = 8\n{}", leaning(""))), rows);
    project.run(&["edit", "pin", &rows[0].id]).exits(0);
    project.build(&["--set", "seed=8"]).clean();
    let rerolled = project.rows();
    assert!(by_id(&rerolled)[rows[0].id.as_str()].transform.abs_diff_eq(rows[0].transform, 0.01));
}

#[test]
fn a_groove_in_a_wall_is_no_opening() {
    let wall = [block("Wall", [6.0, 0.5, 0.4], [0.0; 3]), block("Wall", [6.0, 2.0, 0.4], [0.0, 0.6, 0.0])];
    let layer = one_layer(&["rest = 'placed'"], &["on = 'Ground'", "against = 'Wall'", "count = 6"]);
    for chair in Project::with(&[&wall[..], &[flat(6.0)]].concat(), &[chair()]).dress(&layer) {
        assert_between(chair.span(|vertex| vertex.z.abs())[0], 0.2, 0.22);
    }
}

#[test]
fn a_back_that_overhangs_its_legs_goes_over_the_skirting_to_the_wall() {
    let bench = Mesh::cuboid([1.0, 0.4, 0.4]).and(Mesh::cuboid([1.0, 0.4, 0.05]).moved([0.0, 0.4, -0.225]));
    let level = [flat(6.0), block("Wall", [6.0, 2.5, 0.4], [0.0; 3]), block("Wall", [6.0, 0.15, 0.48], [0.0; 3])];
    let layer = one_layer(&["rest = 'placed'"], &["on = 'Ground'", "against = 'Wall'", "count = 4"]);
    for bench in Project::with(&level, &[Node::of("bench", bench)]).dress(&layer) {
        assert_between(bench.span(|vertex| vertex.z.abs())[0], 0.2, 0.22);
        assert_near(bench.gap(|_, _| 0.0), 0.0, 1e-3);
    }
}

#[test]
fn a_cupboard_backs_on_to_a_plinth_but_not_across_a_recess_over_it() {
    let wall = [-2.0, 2.0].map(|x| block("Wall", [3.0, 2.5, 0.4], [x, 0.0, 0.0]));
    let plinth = [block("Wall", [7.0, 0.35, 0.7], [0.0; 3]), block("Wall", [1.0, 2.5, 0.2], [0.0; 3]), flat(6.0)];
    let layer = one_layer(&["rest = 'placed'"], &["on = 'Ground'", "against = 'Wall'", "count = 4"]);
    for cupboard in
        Project::with(&[&wall[..], &plinth].concat(), &[block("cupboard", [1.2, 1.5, 0.5], [0.0; 3])]).dress(&layer)
    {
        assert_between(cupboard.span(|vertex| vertex.z.abs())[0], 0.35, 0.37);
        assert!(cupboard.span(|vertex| vertex.x.abs())[0] > 0.49 && cupboard.at().x.abs() > 1.0, "{cupboard:?}");
    }
}
