//! `strew audit` on scenes that strew did not dress, and on its own exports.

use crate::support::dressed::{broken_tree, carton, on_flat, tipped_carton};
use crate::support::scenes::{block, flat, ground, yard};
use crate::support::{DQuat, DVec3, Mesh, Node, Project, assert_near};
use std::collections::BTreeSet;
use strew_fixtures::{GlbFile, glb};

const LITTER: &[&str] = &["--fallen", "Litter*"];

#[test]
fn each_fault_is_found_on_its_own_node_worst_first() {
    let project = on_flat([
        block("Shelter", [2.0, 0.1, 2.0], [10.0, 2.5, 0.0]),
        block("Bin", [1.0, 1.0, 1.0], [13.0, 0.0, 0.0]),
        block("Proxy_HLOD", [40.0, 0.1, 40.0], [0.0, 5.0, 0.0]),
        carton("Litter_sound", [0.0, 0.0, 0.0]),
        carton("Litter_high", [1.0, 0.9, 0.0]),
        carton("Litter_low", [2.0, -0.03, 0.0]),
        tipped_carton("Litter_leaning", [3.0, 0.0, 0.0], 10.0, 40.0),
        tipped_carton("Litter_edgewise", [4.0, 0.0, 0.0], 10.0, 90.0),
        carton("Litter_sheltered", [10.0, 0.0, 0.0]),
        carton("Litter_binned", [13.0, 1.0, 0.0]),
    ]);
    let flags = ["--fallen", "litter_*", "--on", "Ground", "--ignore", "*_HLOD"];
    let run = project.audit(&flags).exits(1);
    let expected = [
        "Litter_binned wrong-ground",
        "Litter_edgewise on-edge",
        "Litter_high floating",
        "Litter_leaning propped",
        "Litter_low buried",
        "Litter_sheltered under-cover",
    ];
    assert_eq!(run.faults(), expected);
    let worst = &run.json()["findings"][0];
    assert_eq!(worst["id"], "Litter_high");
    assert_near(worst["value"].as_f64().unwrap(), 0.9, 1e-6);
    assert_near(worst["at"][0].as_f64().unwrap(), 1.0, 0.11);
    let text = project.run(&[&["audit", "--level", "level.glb"], &flags[..]].concat()).exits(1);
    text.says("Litter_high").says("floats 90.0 cm above Ground").says("lower it by 90.0 cm");
}

#[test]
fn headroom_stands_in_for_open_sky() {
    let project = on_flat([block("Ceiling", [9.0, 0.1, 9.0], [0.0, 2.4, 0.0]), carton("Litter", [0.0; 3])]);
    project.audit(LITTER).clean();
    assert_eq!(project.audit(&["--fallen", "Litter", "--on", "Ground"]).faults(), ["Litter under-cover"]);
    project.audit(&["--fallen", "Litter", "--headroom", "2"]).clean();
    project.audit(&["--fallen", "Litter", "--headroom", "3"]).exits(1);
    project.audit(&["--fallen", "Litter", "--headroom", "nan"]).exits(2);
}

#[test]
fn a_shared_round_height_over_uneven_ground_was_typed() {
    let mut level = vec![ground(20.0, 40.0, |x, _| 0.02 * x - 0.2)];
    level.extend((0..4).map(|at| carton(&format!("Litter_{at}"), [f64::from(at), 0.0, 0.0])));
    level.push(carton("Litter_4", [0.0, 0.0137, 5.0]));
    let faults = Project::with(&level, &[]).audit(LITTER).faults();
    let typed = (0..4).map(|at| format!("Litter_{at} typed-height"));
    assert_eq!(faults, typed.chain(["Litter_4 floating".into()]).collect::<Vec<_>>());
}

#[test]
fn a_separate_piece_in_the_air_is_found() {
    let project = on_flat([broken_tree("Tree_1", [0.0; 3], 0.0), broken_tree("Tree_2", [5.0, 0.0, 0.0], 0.3)]);
    for flag in ["--planted", "--placed"] {
        let run = project.audit(&[flag, "Tree_*"]);
        assert_eq!((run.number("/props"), run.faults()), (2, vec!["Tree_2 floating".into()]));
    }
}

#[test]
fn one_prop_may_rest_on_another_but_two_cannot_hover_together() {
    let project = on_flat([
        carton("Litter_under", [0.0, 0.0, 0.0]),
        carton("Litter_over", [0.0, 0.05, 0.0]),
        carton("Litter_hover_under", [2.0, 0.313, 0.0]),
        carton("Litter_hover_over", [2.0, 0.363, 0.0]),
    ]);
    assert_eq!(project.audit(LITTER).faults(), ["Litter_hover_under floating"]);
}

#[test]
fn a_group_is_not_one_prop_but_a_node_with_parts_is() {
    let group = |name: &str, members: [&str; 2], z: f64| {
        Node::new(name).child(carton(members[0], [0.0, 0.0, z])).child(carton(members[1], [3.0, 0.2, z]))
    };
    let lamp = Node::new("Litter_lamp_1")
        .child(block("Litter_lamp_1_base", [0.4, 0.05, 0.3], [0.0; 3]))
        .child(block("Litter_lamp_1_cap", [0.1, 0.05, 0.1], [0.0; 3]).at([0.0, 0.04, 0.0], 0.0));
    let project = on_flat([
        group("Litter", ["Litter_1", "Litter_2"], 0.0),
        group("Litter_north", ["Can", "Bag"], 2.0),
        lamp.at([0.0, 0.4, 6.0], 0.0),
    ]);
    let run = project.audit(LITTER);
    assert_eq!(run.number("/props"), 5);
    assert_eq!(run.faults(), ["Bag floating", "Litter_2 floating", "Litter_lamp_1 floating"]);
}

#[test]
fn a_stretched_or_mirrored_prop_is_measured_as_it_looks() {
    let shaped = |name: &str, scale: [f64; 3], at: [f64; 3]| carton(name, [0.0; 3]).posed(scale, DQuat::IDENTITY, at);
    let sheared = tipped_carton("Litter_sheared", [0.0, 0.025, 0.0], 30.0, 0.0);
    let project = on_flat([
        shaped("Litter_mirrored", [-1.0, 1.0, 1.0], [0.0; 3]),
        shaped("Litter_flipped", [1.0, -1.0, 1.0], [1.0, 0.05, 0.0]),
        shaped("Litter_tall", [1.0, 4.0, 0.2], [2.0, 0.0, 0.0]),
        shaped("Litter_gone", [0.0; 3], [3.0, 1.0, 0.0]),
        Node::new("Parent").child(sheared).posed([4.0, 2.0, 1.0], DQuat::IDENTITY, [5.0, 0.0, 0.0]),
    ]);
    let run = project.audit(LITTER).says("`Litter_gone` has no size");
    assert_eq!(run.faults(), ["Litter_sheared floating", "Litter_tall on-edge"]);
    run.says("floats 5.0 cm");
}

#[test]
fn a_mesh_modelled_z_up_in_centimetres_stands_on_its_foot() {
    let post = Node::of("Post", Mesh::cylinder(10.0, 200.0, 8).turned(DVec3::X, 90.0));
    let stood = DQuat::from_rotation_x(-std::f64::consts::FRAC_PI_2);
    on_flat([post.posed([0.01; 3], stood, [0.0, -0.01, 0.0])]).audit(&["--planted", "Post"]).clean();
}

#[test]
fn each_instance_is_a_prop_and_its_meshes_stay_together() {
    let mut file = GlbFile::open(&glb(&[flat(20.0)]));
    let poses = [0.0, 0.25, 0.0].map(|y| DVec3::Y * y).into_iter().zip(0..);
    let poses: Vec<_> =
        poses.map(|(at, step)| (at + DVec3::X * f64::from(4 * step), DQuat::from_rotation_y(1.0))).collect();
    file.add_mesh("Tree_trunk", &Mesh::cylinder(0.2, 2.0, 8));
    file.add_mesh("Tree_leaves", &Mesh::cone(1.2, 3.0, 8).moved([0.0, 1.9, 0.0]));
    ["Tree_trunk", "Tree_leaves"].into_iter().for_each(|name| file.instance(name, &poses));
    let project = Project::new();
    project.write("level.glb", file.bytes());
    let run = project.audit(&["--planted", "Tree*"]);
    assert_eq!((run.number("/props"), run.faults()), (3, vec!["Tree_trunk[1] floating".into()]));
}

#[test]
fn strews_own_exports_audit_clean_on_their_level() {
    let project = yard();
    let placed = project.build(&["--format", "gltf", "--format", "gltf-instanced"]).clean();
    let placed = placed.number("/layers/rocks/placed") + placed.number("/layers/litter/placed");
    for export in ["out/props.glb", "out/props-instanced.glb"] {
        let mut file = GlbFile::open(&project.read(export));
        file.add_mesh("Ground", project.ground());
        project.write("merged.glb", file.bytes());
        for globs in [&[][..], &["--fallen", "strew_props"], &["--fallen", "rocks-*", "--fallen", "litter*"]] {
            let run = project.run(&[&["audit", "--json", "--level", "merged.glb"], globs].concat());
            assert_eq!(run.clean().number("/props"), placed);
        }
    }
}

#[test]
fn the_instances_of_a_builds_layer_are_one_kind_whatever_their_assets() {
    let project = yard();
    project.build(&["--format", "gltf-instanced"]).clean();
    let mut file = GlbFile::open(&project.read("out/props-instanced.glb"));
    file.add_mesh("Ground", &project.ground().clone().moved([0.0, -0.5, 0.0]));
    project.write("level.glb", file.bytes());
    let run = project.audit(&[]).exits(1).json();
    let kinds = run["groups"].as_array().unwrap().iter().map(|group| group["kind"].as_str().unwrap());
    assert_eq!(BTreeSet::from_iter(kinds), BTreeSet::from(["litter", "rocks"]));
}

#[test]
fn globs_that_do_not_fit_are_refused_with_a_suggestion() {
    let project = on_flat([carton("Litter_1", [0.0; 3]), carton("Litter_2", [1.0, 0.0, 0.0])]);
    project.audit(&["--fallen", "Junk"]).exits(2).says("`Litter_*` (2)");
    project.audit(&["--fallen", "Liter_*"]).exits(2).says("did you mean `Litter_*`?");
    project.audit(&["--fallen", "Litter_*", "--on", "Gruond"]).exits(2).says("did you mean `Ground`?");
    project.audit(&["--fallen", "Litter_*", "--ignore", "Litter*"]).exits(2).says("only ignored nodes");
    project.audit(&["--fallen", "*"]).exits(2).says("there is no ground");
    project.audit(&["--fallen", "Litter_*", "--ignore", "Sky"]).clean().says("`--ignore Sky` matches nothing");
    project.run(&["audit", "--level", "absent.glb", "--fallen", "*"]).exits(2).says("absent.glb");
}

#[test]
fn findings_reach_a_ci_system() {
    let project = on_flat([carton("Litter_high", [1.0, 0.9, 0.0])]);
    let flags = ["audit", "--level", "level.glb", "--fallen", "Litter_*", "--github", "--junit", "junit.xml"];
    project.run(&flags).exits(1).says("::error");
    let junit = String::from_utf8(project.read("junit.xml")).unwrap();
    assert!(junit.contains("<failure") && junit.contains("Litter_high"), "{junit}");
}
