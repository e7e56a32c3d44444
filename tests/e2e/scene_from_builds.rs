//! `strew audit` on a build's own export, which states how its props rest.

use crate::support::{scenes::*, *};
use serde_json::json;
use std::collections::BTreeSet;
use strew_fixtures::GlbFile;

fn chunk() -> Node {
    Node::of("chunk", Mesh::cuboid([0.8, 0.9, 0.7]))
}

fn built(level: &[Node], props: &[Node], family: &[&str], layer: &[&str]) -> (Project, Vec<Row>) {
    let project = Project::with(level, props);
    let rows = project.dress(&one_layer(family, layer));
    project.build(&["--format", "gltf", "--format", "gltf-instanced"]).clean();
    (project, rows)
}

fn audit(project: &Project, export: &str) -> Run {
    project.run(&["audit", "--json", "--level", export, "--level", "level.glb"])
}

fn raise(file: &mut GlbFile, row: &Row, rise: f64) {
    let height = &mut file.node(&row.id)["translation"][1];
    *height = json!(height.as_f64().unwrap() + rise);
}

/// The ways of resting that the props were taken to have.
fn roles(run: &Run) -> BTreeSet<String> {
    let json = run.json();
    let roles = json["decisions"].as_array().unwrap().iter().map(|it| it["role"].as_str().unwrap().to_owned());
    roles.filter(|role| role != "level").collect()
}

#[test]
fn each_way_of_resting_is_read_from_the_export() {
    let hillside = ground(20.0, 1.0, incline(22.0));
    let tower = block("Tower", [12.0, 9.0, 12.0], [0.0, 0.0, 0.0]);
    let plank = Node::of("plank", Mesh::cuboid([0.3, 0.9, 0.05]));
    let cases: [(_, _, _, &[&str], _); 5] = [
        ("placed", vec![hillside.clone()], chunk(), &[], "on = 'Ground'"),
        ("planted", vec![flat(20.0)], chunk(), &["scale = [0.2, 0.25]"], "on = 'Ground'"),
        ("planted", vec![hillside.clone()], chunk(), &["lean = 15", "align = 0.5"], "on = 'Ground'"),
        ("fallen", vec![hillside], plank.clone(), &["settle = false"], "on = 'Ground'"),
        ("attached", vec![flat(20.0), tower], plank, &[], "on = 'Tower'"),
    ];
    for (rest, level, prop, keys, on) in cases {
        let family = format!("rest = '{rest}'\n{}", keys.join("\n"));
        let (project, _) = built(&level, &[prop], &[&family], &[on, "count = 60"]);
        for export in ["out/props.glb", "out/props-instanced.glb"] {
            assert_eq!(roles(&audit(&project, export).clean()), [rest.to_owned()].into(), "{family} in {export}");
        }
    }
}

#[test]
fn a_glob_still_decides_how_a_builds_props_rest() {
    let (project, _) = built(&[flat(20.0)], &[chunk()], &["rest = 'planted'"], &["on = 'Ground'", "count = 20"]);
    project.write("scene.toml", "[nodes]\nplaced = ['things-*']\n");
    let flags = ["audit", "--json", "--level", "out/props.glb", "--level", "level.glb", "--settings", "scene.toml"];
    assert_eq!(roles(&project.run(&flags)), ["placed".to_owned()].into());
}

#[test]
fn props_that_were_moved_after_the_build_are_found_and_do_not_change_how_the_rest_are_judged() {
    for (rest, degrees) in [("placed", 15.0_f64), ("planted", 20.0)] {
        let family = format!("rest = '{rest}'");
        let (project, rows) = built(&[flat(20.0)], &[chunk()], &[&family], &["on = 'Ground'", "count = 60"]);
        let (mut file, mut expected) = (GlbFile::open(&project.read("out/props.glb")), BTreeSet::new());
        for (row, rise) in rows.iter().zip([0.2, -0.3, -0.3, -0.3, -0.3]) {
            raise(&mut file, row, rise);
            expected.insert(format!("{} {}", row.id, if rise > 0.0 { "floating" } else { "buried" }));
        }
        for row in &rows[5..40] {
            let tipped = file.node(&row.id);
            tipped["rotation"] = json!(DQuat::from_rotation_z(degrees.to_radians()).to_array());
            tipped["translation"][1] = json!(0.4 * libm::sin(degrees.to_radians()));
            expected.insert(format!("{} propped", row.id));
        }
        project.write("moved.glb", file.bytes());
        let run = audit(&project, "moved.glb").exits(1);
        assert_eq!((BTreeSet::from_iter(run.faults()), roles(&run)), (expected, [rest.to_owned()].into()));
    }
}

#[test]
fn props_that_a_raised_floor_has_swallowed_are_not_a_style() {
    let can = Node::of("thing", Mesh::cuboid([0.3, 0.3, 0.3]));
    let paper = Node::of("other", Mesh::cuboid([0.3, 0.02, 0.2]));
    let (mut project, rows) =
        built(&[flat(20.0)], &[can, paper], &["rest = 'placed'"], &["on = 'Ground'", "count = 40"]);
    project.level(&[ground(20.0, 1.0, |_, _| 0.1)]);
    let run = audit(&project, "out/props.glb").exits(1);
    assert_eq!(BTreeSet::from_iter(run.faults()), rows.iter().map(|row| format!("{} buried", row.id)).collect());
}

#[test]
fn one_asset_rests_in_each_layer_as_that_layer_says() {
    let project = Project::with(&[ground(20.0, 1.0, incline(22.0))], &[chunk()]);
    project.pipeline(
        "family.set = { assets = 'props/*', rest = 'placed' }\n\
         family.deep = { assets = 'props/*', rest = 'planted', bed_in = 0.3 }\n\
         [[layer]]\nname = 'a'\nfamily = 'set'\non = 'Ground'\ncount = 30\n\
         [[layer]]\nname = 'a-b'\nfamily = 'deep'\non = 'Ground'\ncount = 90\noverlap = ['self', 'layer:a']\n",
    );
    project.build(&["--format", "gltf"]).clean();
    assert_eq!(roles(&audit(&project, "out/props.glb").clean()), ["placed", "planted"].map(String::from).into());
}

#[test]
fn an_export_that_has_lost_its_extras_is_judged_by_its_names() {
    let (project, _) = built(&[flat(20.0)], &[chunk()], &["rest = 'planted'"], &["on = 'Ground'", "count = 20"]);
    let mut bytes = project.read("out/props.glb");
    // Another program's extras may hold what no number can.
    let key = bytes.windows(12).position(|window| window == b"\"strew_rest\"").unwrap();
    bytes[key..key + 12].copy_from_slice(b"\"\":1e999,\"x\"");
    project.write("bare.glb", bytes);
    assert_eq!(roles(&audit(&project, "bare.glb").clean()), ["placed".to_owned()].into());
}

/// The faults found once the first prop of a layer has been raised.
fn faults_once_raised(project: &Project, rows: &[Row], rise: f64) -> Vec<String> {
    let mut file = GlbFile::open(&project.read("out/props.glb"));
    raise(&mut file, &rows[0], rise);
    project.write("moved.glb", file.bytes());
    audit(project, "moved.glb").exits(1).faults()
}

#[test]
fn a_fence_may_tilt_along_its_slope_but_does_not_hold_up_a_lifted_panel() {
    let panel = Node::of("panel", Mesh::cuboid([2.0, 1.2, 0.1]));
    let run = "run = { along = 'ground:edge', offset = 3, slopes = 'tilt' }";
    let level = [ground(12.0, 1.0, |x, z| 0.35 * x + 0.35 * z)];
    let (project, rows) = built(&level, &[panel], &["rest = 'planted'"], &["on = 'Ground'", run]);
    audit(&project, "out/props.glb").clean();
    assert_eq!(faults_once_raised(&project, &rows, 0.4), [format!("{} floating", rows[0].id)]);
}

#[test]
fn an_attached_prop_that_has_left_its_face_is_an_error() {
    let level = [flat(20.0), block("Tower", [12.0, 3.0, 12.0], [0.0; 3])];
    let plank = Node::of("plank", Mesh::cuboid([0.3, 0.3, 0.05]));
    let (project, rows) = built(&level, &[plank], &["rest = 'attached'"], &["on = 'Tower'", "count = 10"]);
    assert_eq!(faults_once_raised(&project, &rows, 4.0), [format!("{} floating", rows[0].id)]);
}

/// Audits the export once a prop's node has been changed.
fn faults_once_changed(project: &Project, row: &Row, change: impl FnOnce(&mut serde_json::Value)) -> Vec<String> {
    let mut file = GlbFile::open(&project.read("out/props.glb"));
    change(file.node(&row.id));
    project.write("moved.glb", file.bytes());
    audit(project, "moved.glb").faults()
}

fn rotation(node: &serde_json::Value) -> DQuat {
    serde_json::from_value(node["rotation"].clone()).unwrap_or_default()
}

/// Along and about the node's own axes.
fn shift_and_turn(node: &mut serde_json::Value, by: DVec3, turn: DQuat) {
    let at: DVec3 = serde_json::from_value(node["translation"].clone()).unwrap();
    node["translation"] = json!(at + rotation(node) * by);
    node["rotation"] = json!(rotation(node) * turn);
}

#[test]
fn an_attached_prop_that_is_crooked_or_in_its_face_is_an_error_whichever_way_it_was_modelled() {
    let level = [flat(20.0), block("Tower", [12.0, 3.0, 12.0], [0.0; 3])];
    let layer = ["on = 'Tower'", "count = 10", "height = [1, 2]", "spacing = 1"];
    for (keys, size, front) in
        [("", [0.4, 0.3, 0.05], DVec3::Z), ("up = 'z'\nfront = '+x'", [0.05, 0.4, 0.3], DVec3::X)]
    {
        let (project, rows) =
            built(&level, &[Node::of("sign", Mesh::cuboid(size))], &["rest = 'attached'", keys], &layer);
        audit(&project, "out/props.glb").clean();
        let cases = [(-0.03, 0.0, "overlap"), (-0.2, 0.0, "floating"), (0.04, 0.0, "floating"), (0.0, 0.3, "propped")];
        for (out, roll, check) in cases {
            let change = |node: &mut _| shift_and_turn(node, front * out, DQuat::from_axis_angle(front, roll));
            assert_eq!(faults_once_changed(&project, &rows[0], change), [format!("{} {check}", rows[0].id)], "{keys}");
        }
    }
}

#[test]
fn a_prop_that_was_moved_into_another_is_an_error_unless_its_layer_allows_that() {
    let cases = [("placed", "", 1), ("planted", "", 1), ("fallen", "", 1), ("planted", "overlap = 'self'", 0)];
    for (rest, overlap, errors) in cases {
        let family = format!("rest = '{rest}'");
        let layer = ["on = 'Ground'", "count = 6", "spacing = 3", overlap];
        let (project, rows) = built(&[flat(20.0)], &[chunk()], &[&family], &layer);
        let other = GlbFile::open(&project.read("out/props.glb")).node(&rows[1].id).clone();
        let faults = faults_once_changed(&project, &rows[0], |node| {
            (node["translation"], node["rotation"]) = (other["translation"].clone(), json!(rotation(&other)));
            shift_and_turn(node, DVec3::new(0.2, 0.0, 0.0), DQuat::IDENTITY);
        });
        let is_of_the_pair = |fault: &&String| rows[..2].iter().any(|row| **fault == format!("{} overlap", row.id));
        assert_eq!([faults.len(), faults.iter().filter(is_of_the_pair).count()], [errors; 2], "{rest}: {faults:?}");
    }
}

#[test]
fn a_piece_of_a_run_may_meet_the_next_but_not_slide_into_it_or_lean_across() {
    let panel = Node::of("panel", Mesh::cuboid([2.0, 1.2, 0.1]));
    let run = "run = { along = [[-8, -8], [8, -8], [2, 6]], slopes = 'tilt' }";
    let level = [ground(12.0, 1.0, |x, _| 0.3 * x)];
    let (project, rows) = built(&level, &[panel], &["rest = 'planted'"], &["on = 'Ground'", run]);
    audit(&project, "out/props.glb").clean();
    let middle = rows.iter().find(|row| row.at().y < -7.9 && row.at().x.abs() < 2.0).unwrap();
    let slid = faults_once_changed(&project, middle, |node| shift_and_turn(node, DVec3::X * 1.5, DQuat::IDENTITY));
    assert!(matches!(&slid[..], [fault] if fault.ends_with(" overlap")), "{slid:?}");
    let leant = |node: &mut _| shift_and_turn(node, DVec3::ZERO, DQuat::from_rotation_x(0.4));
    assert_eq!(faults_once_changed(&project, middle, leant), [format!("{} propped", middle.id)]);
}

#[test]
fn a_post_that_should_be_plumb_is_tipped_even_if_it_is_square_to_its_slope() {
    let post = Node::of("post", Mesh::cuboid([0.1, 1.5, 0.1]));
    let (project, rows) =
        built(&[ground(20.0, 1.0, |x, _| 0.4 * x)], &[post], &["rest = 'planted'"], &["on = 'Ground'", "count = 9"]);
    let square = |node: &mut serde_json::Value| node["rotation"] = json!(DQuat::from_rotation_z(libm::atan(0.4)));
    assert_eq!(faults_once_changed(&project, &rows[0], square), [format!("{} propped", rows[0].id)]);
}

#[test]
fn a_sign_may_be_attached_to_a_planted_prop() {
    let props = [Node::of("pillar", Mesh::cuboid([1.0, 3.0, 1.0])), Node::of("sign", Mesh::cuboid([0.3, 0.3, 0.03]))];
    let project = Project::with(&[flat(20.0)], &props);
    project.pipeline(
        "family.pillar = { assets = 'props/pillar.glb', rest = 'planted' }\n\
         family.sign = { assets = 'props/sign.glb', rest = 'attached' }\n\
         [[layer]]\nname = 'pillars'\nfamily = 'pillar'\non = 'Ground'\ncount = 3\n\
         [[layer]]\nname = 'notices'\nfamily = 'sign'\non = 'layer:pillars'\ncount = 6\n",
    );
    project.build(&["--format", "gltf"]).clean();
    audit(&project, "out/props.glb").exits(0);
}

#[test]
fn a_layer_with_a_default_name_is_held_to_its_rest_too() {
    let project = Project::with(&[flat(20.0)], &[Node::of("mast", Mesh::cuboid([0.2, 4.0, 0.2]))]);
    let pipeline = one_layer(&["rest = 'planted'"], &["on = 'Ground'", "count = 10"]).replace("things", "objects");
    let rows = project.dress(&pipeline);
    project.build(&["--format", "gltf"]).clean();
    assert_eq!(faults_once_raised(&project, &rows, -1.8), [format!("{} buried", rows[0].id)]);
}

#[test]
fn plants_that_follow_the_faces_of_other_props_are_not_tipped() {
    let roof = Mesh::cuboid([3.0, 0.2, 3.0]).turned(DVec3::Z, 25.0).moved([0.0, 1.0, 0.0]);
    let shed = Node::of("shed", Mesh::cuboid([2.0, 0.6, 3.0]).and(roof));
    let project = Project::with(&[flat(20.0)], &[shed, Node::of("tuft", Mesh::cuboid([0.05, 0.3, 0.05]))]);
    project.pipeline(
        "family.shed = { assets = 'props/shed.glb', rest = 'planted' }\n\
         family.tuft = { assets = 'props/tuft.glb', rest = 'planted', align = 1 }\n\
         [[layer]]\nname = 'a'\nfamily = 'shed'\non = 'Ground'\ncount = 3\n\
         [[layer]]\nname = 'b'\nfamily = 'tuft'\non = 'layer:a'\ncount = 20\n",
    );
    project.build(&["--format", "gltf"]).clean();
    audit(&project, "out/props.glb").clean();
}

/// A project, and the pipeline of a placed wall with planted posts. `run` has the other keys of its run.
fn wall_with_posts(level: Node, post: [f64; 3], run: &str) -> (Project, String) {
    let props = [Node::of("wall", Mesh::cuboid([2.0, 0.6, 0.4])), Node::of("post", Mesh::cuboid(post))];
    let pipeline = format!(
        "family.wall = {{ assets = 'props/wall.glb', rest = 'placed' }}\n\
         family.post = {{ assets = 'props/post.glb', rest = 'planted' }}\n\
         [[layer]]\nname = 'a'\nfamily = 'wall'\non = 'Ground'\nrun = {{ {run}, posts = 'post' }}\n"
    );
    (Project::with(&[level], &props), pipeline)
}

#[test]
fn a_post_may_tilt_with_the_pieces_of_its_run_but_no_further() {
    let (project, pipeline) =
        wall_with_posts(ground(12.0, 1.0, |x, _| 0.4 * x), [0.3, 1.5, 0.08], "along = [[-8, -8], [8, -8], [8, 6]]");
    let rows = project.dress(&pipeline);
    project.build(&["--format", "gltf"]).clean();
    audit(&project, "out/props.glb").clean();
    let post = rows.iter().find(|row| row.family == "post" && row.at().x.abs() < 3.0).unwrap();
    let leant = |node: &mut _| shift_and_turn(node, DVec3::ZERO, DQuat::from_rotation_x(0.5));
    assert_eq!(faults_once_changed(&project, post, leant), [format!("{} propped", post.id)]);
}

#[test]
fn plants_may_grow_from_low_props_of_an_earlier_layer() {
    let props = [Node::of("stone", Mesh::cuboid([1.5, 0.12, 1.5])), Node::of("flower", Mesh::cuboid([0.1, 0.9, 0.1]))];
    let project = Project::with(&[flat(8.0)], &props);
    project.pipeline(
        "family.slab = { assets = 'props/stone.glb', rest = 'planted' }\n\
         family.flower = { assets = 'props/flower.glb', rest = 'planted', sink = { depth = 0.1, from = 'lowest' } }\n\
         [[layer]]\nname = 'a'\nfamily = 'slab'\non = 'Ground'\ncount = 12\n\
         [[layer]]\nname = 'b'\nfamily = 'flower'\non = ['Ground', 'layer:a']\ncount = 200\n",
    );
    project.build(&["--format", "gltf", "--format", "gltf-instanced"]).clean();
    audit(&project, "out/props.glb").clean();
    audit(&project, "out/props-instanced.glb").clean();
}

#[test]
fn a_post_on_flat_ground_may_lean_with_a_piece_that_was_refused() {
    let (project, pipeline) = wall_with_posts(
        ground(12.0, 1.0, |x, _| 0.9 * x.max(0.0)),
        [0.2, 1.5, 0.2],
        "along = [[-0.3, 0], [8, 0], [8, 8], [-8, 8]], slopes = 'tilt'",
    );
    project.pipeline(&pipeline);
    project.build(&["--format", "gltf", "--format", "csv"]).exits(0);
    let leans_on_flat = |row: &Row| row.at().x < 0.0 && row.transform.matrix3.y_axis.normalize().y < 0.95;
    assert!(project.rows().iter().any(leans_on_flat));
    audit(&project, "out/props.glb").exits(0);
}

#[test]
fn litter_that_was_not_settled_is_not_on_edge_against_the_other_side_of_its_groove() {
    let grooves = ground(4.0, 0.1, |x, _| 0.1 * ((x * 10.0).round() % 2.0).abs());
    let slicer = Node::of("slicer", Mesh::cuboid([0.08, 0.015, 0.25]));
    let (project, _) =
        built(&[grooves], &[slicer], &["rest = 'fallen'", "settle = false"], &["on = '*'", "count = 150"]);
    audit(&project, "out/props.glb").exits(0);
}

#[test]
fn a_cliff_beside_a_run_does_not_excuse_a_tipped_post() {
    let (project, pipeline) = wall_with_posts(
        ground(12.0, 1.0, |_, z| if z < -1.5 { 4.0 } else { 0.0 }),
        [0.2, 1.5, 0.2],
        "along = [[-8, 0], [8, 0]], slopes = 'tilt'",
    );
    let rows = project.dress(&pipeline);
    project.build(&["--format", "gltf"]).clean();
    let post = rows.iter().find(|row| row.family == "post" && row.at().x > 7.0).unwrap();
    let leant = |node: &mut _| shift_and_turn(node, DVec3::ZERO, DQuat::from_rotation_x(0.5));
    assert_eq!(faults_once_changed(&project, post, leant), [format!("{} propped", post.id)]);
}
