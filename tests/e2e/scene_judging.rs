//! `strew audit` judges a scene as its author meant it, and `strew reseat` does it no harm.

use crate::support::dressed::{bottom, changed, in_world, on_flat, thing, top, wall};
use crate::support::scenes::{block, flat, ground, incline};
use crate::support::{DQuat, DVec3, Mesh, Node, Project, Run, assert_near};
use std::f64::consts::FRAC_PI_2;

/// Its top is 75 cm up.
fn table(name: &str, at: [f64; 3]) -> Node {
    let leg = |x: f64, z: f64| Mesh::cuboid([0.06, 0.71, 0.06]).moved([x, 0.0, z]);
    let legs = [[-0.7, -0.4], [-0.7, 0.4], [0.7, -0.4], [0.7, 0.4]].map(|[x, z]| leg(x, z));
    Node::of(name, legs.into_iter().fold(Mesh::cuboid([1.6, 0.04, 1.0]).moved([0.0, 0.71, 0.0]), Mesh::and)).at(at, 0.0)
}

fn bookcase() -> Node {
    let side = |x: f64| Mesh::cuboid([0.02, 1.8, 0.3]).moved([x, 0.0, 0.0]);
    let shelves = [0.0, 0.9, 1.78].map(|y| Mesh::cuboid([0.96, 0.02, 0.3]).moved([0.0, y, 0.0]));
    Node::of("Bookcase", shelves.into_iter().fold(side(-0.49).and(side(0.49)), Mesh::and))
}

fn rock(name: &str, at: [f64; 3]) -> Node {
    Node::of(name, Mesh::blob(3, [2.0; 3])).at(at, 0.0)
}

fn tilt(degrees: f64) -> DQuat {
    DQuat::from_rotation_z(degrees.to_radians())
}

#[track_caller]
fn assert_untouched(project: &Project, flags: &[&str]) {
    project.audit(flags).clean();
    project.reseat(flags).clean();
    assert_eq!(project.read("mended.glb"), project.read("level.glb"));
}

fn mended(project: &Project, name: &str) -> Mesh {
    in_world(&project.read("mended.glb"), name)
}

fn severities(run: &Run) -> Vec<String> {
    run.json()["findings"].as_array().unwrap().iter().map(|it| it["severity"].as_str().unwrap().into()).collect()
}

#[test]
fn a_cabinet_that_is_modelled_z_up_and_used_once_stands_as_it_is() {
    let lying = Mesh::cuboid([1.2, 0.9, 0.5]).turned(DVec3::X, 90.0);
    let cabinet = Node::of("Cabinet", lying).posed(DVec3::ONE, DQuat::from_rotation_x(-FRAC_PI_2), DVec3::ZERO);
    assert_untouched(&on_flat([cabinet]), &["--placed", "Cabinet"]);
}

#[test]
fn a_bedded_boulder_stays_whatever_it_is_called() {
    for name in ["Rock", "Findling"] {
        assert_untouched(&on_flat([rock(name, [0.0, 0.2, 0.0])]), &["--fallen", name]);
    }
}

#[test]
fn things_on_shelves_and_under_tables_are_sound() {
    let jar = Node::of("Jar", Mesh::cylinder(0.04, 0.15, 12)).at([0.0, 0.92, 0.0], 0.0);
    let project =
        on_flat([bookcase(), jar, table("Table", [3.0, 0.0, 0.0]), thing("Stool", [0.4; 3], [3.0, 0.0, 0.3])]);
    assert_untouched(&project, &["--placed", "Bookcase", "--placed", "Jar", "--headroom", "0"]);
    assert_untouched(&project, &[]);
}

#[test]
fn things_that_hang_or_lean_are_sound_but_not_once_the_wall_is_gone() {
    let lean = DQuat::from_rotation_x(-0.3);
    let ladder = block("Ladder", [0.5, 2.0, 0.04], [0.0, 0.0, 0.02]);
    let props = [
        thing("Picture", [0.6, 0.4, 0.03], [-2.0, 1.5, -2.985]),
        thing("Cupboard", [0.8, 0.6, 0.3], [0.0, 1.4, -2.85]),
        ladder.posed(DVec3::ONE, lean, [2.0, 0.0, -3.0 + 2.0 * libm::sin(0.3)]),
    ];
    assert_untouched(&on_flat([wall()].into_iter().chain(props.clone())), &[]);
    assert_eq!(on_flat(props).audit(&[]).faults(), ["Cupboard floating", "Ladder propped", "Picture floating"]);
}

#[test]
fn a_cabinet_that_is_lifted_beside_a_wall_does_not_hang_from_it() {
    let project = on_flat([wall(), thing("Cabinet", [1.0, 0.9, 0.5], [0.0, 0.1, -2.75])]);
    assert_eq!(project.audit(&[]).says("floats 10.0 cm above Ground").faults(), ["Cabinet floating"]);
    project.audit(&["--attached", "Cabinet"]).clean();
}

#[test]
fn only_the_cause_is_reported_and_its_load_comes_down_with_it() {
    let stack = |gap: f64| {
        on_flat([thing("Dresser", [2.0, 1.289, 0.6], [0.0, gap, 0.0]), thing("Pot", [0.2; 3], [0.0, 1.289 + gap, 0.0])])
    };
    let flags = ["--placed", "Dresser", "--placed", "Pot"];
    let slight = stack(0.021).audit(&flags).exits(0).says("floats 2.1 cm above Ground");
    assert_eq!((slight.faults(), severities(&slight)), (vec!["Dresser floating".into()], vec!["warning".into()]));
    stack(0.011).audit(&[&flags[..], &["--check", "floating=0.01"]].concat()).exits(1).says("lower it by 1.1 cm");

    let project = stack(0.2);
    assert_eq!(project.audit(&flags).exits(1).faults(), ["Dresser floating"]);
    assert_eq!(project.reseat(&flags).clean().json()["changes"][1]["carried_by"], "Dresser");
    assert_near(bottom(&mended(&project, "Pot")), 1.289, 1e-3);
}

#[test]
fn a_prop_in_a_wall_comes_out_sideways_with_its_load_and_a_touch_is_no_fault() {
    let skirting = block("Skirting", [12.0, 0.4, 0.055], [0.0, 0.0, -1.0225]);
    assert_untouched(&on_flat([skirting, thing("Bed", [1.0, 0.6, 2.0], [0.0; 3])]), &["--placed", "Bed"]);

    let project = on_flat([wall(), table("Table", [0.0, 0.0, -2.8]), thing("Mug", [0.1; 3], [0.0, 0.75, -2.6])]);
    assert_eq!(project.audit(&[]).says("cuts 30.0 cm into Wall").faults(), ["Table overlap"]);
    assert_eq!(changed(&project.reseat(&[]).clean()), ["Mug", "Table"]);
    let least_z = |name| mended(&project, name).vertices().fold(f64::MAX, |least, at| at.z.min(least));
    assert_near(least_z("Table"), -3.0, 1e-3);
    assert_near(least_z("Mug"), -2.35, 1e-3);
    assert_near(bottom(&mended(&project, "Table")), 0.0, 1e-9);
}

#[test]
fn one_crate_through_another_is_one_error_but_a_rug_and_parts_are_none() {
    let project = on_flat([thing("Crate_1", [1.0; 3], [0.0; 3]), thing("Crate_2", [0.8; 3], [0.6, 0.0, 0.0])]);
    assert_eq!(project.audit(&[]).exits(1).faults(), ["Crate_2 overlap"]);
    let lamp = [
        thing("Cube.001", [0.3, 0.05, 0.3], [4.0, 0.0, 0.0]),
        thing("Cylinder", [0.04, 1.5, 0.04], [4.0, 0.02, 0.0]),
        thing("Cube.002", [0.4, 0.3, 0.4], [4.0, 1.4, 0.0]),
    ];
    let rug = [thing("Rug", [3.0, 0.02, 2.0], [0.0; 3]), table("Table", [0.0; 3])];
    assert_untouched(&on_flat(lamp.into_iter().chain(rug)), &[]);
}

#[test]
fn one_sunk_among_its_kind_is_a_fault_and_a_kind_that_is_all_sunk_is_a_style() {
    let cans = |depth: fn(u8) -> f64| {
        let can = |at| {
            Node::of(&format!("Can_{at}"), Mesh::cylinder(0.04, 0.12, 12))
                .at([0.5 * f64::from(at), -depth(at), 0.0], 0.0)
        };
        on_flat((0..12).map(can))
    };
    let alone = cans(|at| if at == 7 { 0.05 } else { 0.0 });
    assert_eq!(alone.audit(&[]).exits(1).says("raise it by 5.0 cm").faults(), ["Can_7 buried"]);
    assert_eq!(changed(&alone.reseat(&[]).clean()), ["Can_7"]);
    let all = cans(|_| 0.05);
    assert_near(all.audit(&[]).clean().json()["styles"][0]["sunk"].as_f64().unwrap(), 0.05 / 0.12, 1e-3);
    assert_eq!(all.audit(&["--check", "buried=0.01"]).faults().len(), 12);

    let outcrop = (0..6).map(|at| rock(&format!("Rock.{at}"), [f64::from(at), 0.3 - 0.1 * f64::from(at), 0.0]));
    assert_untouched(&on_flat(outcrop), &[]);
}

#[test]
fn a_jar_that_is_sunk_in_a_shelf_stays_on_that_shelf() {
    let jar = Node::of("Jar", Mesh::cylinder(0.04, 0.15, 12)).at([0.0, 0.86, 0.0], 0.0);
    for flags in [&["--placed", "Jar"][..], &[]] {
        let project = on_flat([bookcase(), jar.clone()]);
        assert_eq!(changed(&project.reseat(flags).clean()), ["Jar"]);
        assert_near(bottom(&mended(&project, "Jar")), 0.92, 1e-3);
    }
}

#[test]
fn what_may_belong_on_something_missing_is_listed_and_left() {
    // The roof is one sheet that faces the sky, and is nearer than the floor.
    let roof = Node::of("Roof", Mesh::ground([-3.0; 2], [3.0; 2], 6.0, |_, _| 2.5));
    let project = on_flat([roof, thing("Radio", [0.3, 0.2, 0.15], [0.0, 1.8, 0.0])]);
    assert_eq!(project.reseat(&[]).exits(1).says("it may belong on something other").faults(), ["Radio floating"]);
    assert_eq!(project.read("mended.glb"), project.read("level.glb"));
}

#[test]
fn a_tipped_prop_is_righted_and_one_that_lies_on_its_side_is_never_turned() {
    let barrel = |at: u8, turn: DQuat, y: f64| {
        block(&format!("Barrel_{at}"), [0.6, 0.9, 0.6], [0.0; 3]).posed(DVec3::ONE, turn, [2.0 * f64::from(at), y, 0.0])
    };
    let sound = (0..5).map(|at| barrel(at, DQuat::IDENTITY, 0.0));
    let project = on_flat(sound.chain([barrel(5, tilt(25.0), 0.0), barrel(6, tilt(90.0), 0.3)]));
    let run = project.audit(&[]).exits(1).says("is tipped over by 25 degrees");
    assert_eq!(run.faults(), ["Barrel_5 propped", "Barrel_6 propped"]);
    assert_eq!(severities(&run), ["error", "warning"]);
    assert_eq!(changed(&project.reseat(&[]).exits(0)), ["Barrel_5"]);
    assert_near(bottom(&mended(&project, "Barrel_5")), 0.0, 1e-3);
    assert_near(top(&mended(&project, "Barrel_5")), 0.9, 1e-3);
}

#[test]
fn a_lifted_tree_is_not_held_by_its_neighbours_crown() {
    let mesh = Mesh::cylinder(0.2, 2.0, 8).and(Mesh::cone(1.5, 4.0, 8).moved([0.0, 1.9, 0.0]));
    let tree = |name, at| Node::of(name, mesh.clone()).at(at, 0.0);
    let project = on_flat([tree("Tree_1", [0.0; 3]), tree("Tree_2", [1.5, 0.3, 0.0])]);
    assert_eq!(project.audit(&[]).faults(), ["Tree_2 floating"]);
    project.reseat(&[]).clean();
    assert_near(bottom(&mended(&project, "Tree_2")), 0.0, 1e-3);
}

#[test]
fn a_prop_may_jut_over_an_edge_until_it_would_fall() {
    let at = |x| on_flat([table("Table", [0.0; 3]), thing("Box", [0.3, 0.2, 0.3], [x, 0.75, 0.0])]).audit(&[]).faults();
    assert_eq!((at(0.75), at(0.9)), (vec![], vec!["Box unbalanced".into()]));
}

#[test]
fn a_copy_in_the_same_place_and_a_prop_over_nothing_are_errors() {
    let crate_at = |name, x| thing(name, [0.5; 3], [x, 0.0, 0.0]);
    let project =
        Project::with(&[flat(5.0), crate_at("Crate_1", 0.0), crate_at("Crate_2", 0.0), crate_at("Crate_3", 6.0)], &[]);
    assert_eq!(
        project.audit(&[]).exits(1).says("is a copy of Crate_1").faults(),
        ["Crate_2 overlap", "Crate_3 wrong-ground"]
    );
}

#[test]
fn a_prop_in_the_air_over_a_slope_is_not_under_it() {
    let plank = block("Plank", [4.0, 0.1, 0.3], [0.0; 3]).posed(DVec3::ONE, tilt(20.0), [0.0, 0.3, 0.0]);
    let project = Project::with(&[ground(20.0, 40.0, incline(20.0)), plank], &[]);
    assert_eq!(project.audit(&["--fallen", "Plank"]).says("floats 30.0 cm").faults(), ["Plank floating"]);
}

#[test]
fn a_plant_may_grow_a_little_way_into_a_bank() {
    let fern = |depth: f64| Node::of("Fern", Mesh::cuboid([0.8, 0.6, 0.8])).at([0.0, 0.0, -2.6 - depth], 0.0);
    on_flat([wall(), fern(0.07)]).audit(&[]).clean();
    assert_eq!(on_flat([wall(), fern(0.25)]).audit(&[]).exits(1).faults(), ["Fern overlap"]);
}

#[test]
fn a_deep_rock_stays_if_a_quarter_of_its_kind_are_bedded() {
    let depths = [0.0, 0.0, 0.0, 0.0, 0.0, 0.15, 0.15, 0.8].into_iter().zip(0..);
    let rocks = depths.map(|(depth, at)| thing(&format!("Rock.{at}"), [1.0; 3], [2.0 * f64::from(at), -depth, 0.0]));
    assert_untouched(&on_flat(rocks), &[]);
}

#[test]
fn a_tree_that_grows_through_a_roof_is_an_error_and_is_not_raised_on_to_it() {
    let tree = |x: f64| Node::of("Oak", Mesh::cylinder(0.2, 6.0, 8)).at([x, -0.05, 0.0], 0.0);
    let roof = || block("Roof", [5.0, 0.2, 5.0], [0.0, 2.8, 0.0]);
    for building in [block("House", [5.0, 3.0, 5.0], [0.0; 3]), roof()] {
        let project = on_flat([building.clone(), tree(0.0)]);
        assert_eq!(project.audit(&[]).exits(1).says("grows 2.95 m out of its top").faults(), ["Oak overlap"]);
        assert!(changed(&project.reseat(&[]).exits(1)).is_empty());
        on_flat([building, tree(4.0)]).audit(&[]).clean();
    }
}

#[test]
fn a_pivot_at_the_foot_tells_which_way_up_a_tipped_prop_belongs() {
    // It is modelled with Z up, in a scene of props that have Y up, and is tipped towards its own Y.
    let tipped = |foot: f64| {
        let mesh = Mesh::cuboid([1.5, 0.5, 1.2]).moved([0.0, -0.25, foot + 0.6]);
        let posed = |at| Node::of("Barrier", mesh.clone()).posed(DVec3::ONE, DQuat::from_rotation_x(-1.0), at);
        let barrier = posed(DVec3::NEG_Y * bottom(&posed(DVec3::ZERO).baked()));
        on_flat([barrier, thing("Crate", [0.5; 3], [3.0, 0.0, 0.0]), thing("Chest", [0.6; 3], [5.0, 0.0, 0.0])])
    };
    let project = tipped(0.0);
    assert_eq!(changed(&project.reseat(&[]).clean()), ["Barrier"]);
    assert_near(top(&in_world(&project.read("mended.glb"), "Barrier")), 1.2, 2e-3);
    assert!(changed(&tipped(-0.6).reseat(&[]).exits(1).says("which way up")).is_empty());
}

#[test]
fn a_shrub_is_sunk_though_its_foot_reaches_a_plane_that_is_hidden_under_the_ground() {
    let shrub = |index: u32, y: f64| thing(&format!("Shrub_{index}"), [1.0; 3], [2.0 * f64::from(index), y, 0.0]);
    let hidden = Node::of("Terrain", Mesh::ground([-20.0; 2], [20.0; 2], 40.0, |_, _| -0.6));
    let project = on_flat((1..5).map(|index| shrub(index, -0.02)).chain([shrub(0, -0.6), hidden]));
    assert_eq!(project.audit(&[]).exits(1).faults(), ["Shrub_0 buried"]);
}

#[test]
fn wreckage_that_would_plainly_fall_is_an_error_though_it_is_tilted_by_little() {
    let posed = |at| thing("Debris_Car", [4.0, 1.2, 1.8], [0.0; 3]).posed(DVec3::ONE, tilt(16.0), at);
    let project = on_flat([posed(DVec3::NEG_Y * bottom(&posed(DVec3::ZERO).baked()))]);
    assert_eq!(project.audit(&[]).exits(1).faults(), ["Debris_Car unbalanced"]);
    project.reseat(&[]).clean();
    assert_near(top(&in_world(&project.read("mended.glb"), "Debris_Car")), 1.2, 2e-3);
}

#[test]
fn one_shrub_that_leans_stands_out_among_many_that_are_plumb_but_not_among_few() {
    let shrub = |index: u32, degrees: f64| {
        let mesh = Mesh::cuboid([0.05, 0.4, 0.05]).and(Mesh::cuboid([1.0, 0.6, 1.0]).moved([0.0, 0.4, 0.0]));
        Node::of(&format!("Shrub_{index}"), mesh).posed(
            DVec3::ONE,
            tilt(degrees),
            [2.0 * f64::from(index) - 15.0, -0.03, 0.0],
        )
    };
    let among = |others: u32| on_flat((1..=others).map(|index| shrub(index, 2.0)).chain([shrub(0, 16.0)]));
    assert_eq!(among(14).audit(&[]).exits(1).faults(), ["Shrub_0 propped"]);
    among(5).audit(&[]).clean();
}
