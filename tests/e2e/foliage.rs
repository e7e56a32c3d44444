//! Plants as packs really hold them: with billboards, and with wind weights for colours.

use crate::support::{scenes::*, *};
use strew_fixtures::image;

#[test]
fn ignored_nodes_are_neither_measured_nor_exported() {
    let parts = [block("Trunk", [0.2, 2.0, 0.2], [0.0; 3]), block("Billboard", [4.0, 4.0, 0.01], [0.0; 3])];
    let project = Project::with(&[flat(10.0)], &[parts.into_iter().fold(Node::new("tree"), Node::child)]);
    let text = |glob: &str| {
        one_layer(&["rest = 'planted'", "size = 4", &format!("ignore = '{glob}'")], &["on = 'Ground'", "count = 2"])
    };
    assert_near(project.dress(&text("bill*"))[0].scale(), 2.0, 1e-6);
    project.build(&["--format", "gltf"]).clean();
    let drawn: Mesh = gltf::read(&project.read("out/props.glb")).iter().map(Node::baked).collect();
    assert_eq!(drawn.vertices().count(), 2 * Mesh::cuboid([1.0; 3]).vertices().count());
    project.build(&["--format", "godot"]).exits(0).says("`ignore` does not reach the engine");
    project.pipeline(&text("Bilboard")).build(&[]).exits(0).says("did you mean `Billboard`");
}

#[test]
fn wind_weights_are_noticed_and_can_be_dropped() {
    let project = Project::with(&[flat(10.0)], &[]);
    let corners = "v -1 0 0 1 0 0\nv 1 0 0 1 0 0\nv 0 0 1 1 0 0\nv 0 2 0 0.5 0 0\nvt 0 0\n";
    project.write(
        "tree.obj",
        format!("mtllib tree.mtl\n{corners}usemtl Leaves\nf 1/1 2/1 4/1\nf 2/1 3/1 4/1\nf 3/1 1/1 4/1\n"),
    );
    project.write("tree.mtl", "newmtl Leaves\nmap_Kd leaves.png\n");
    project.write("leaves.png", image::grey(2, 2, |_, _| 0.5));
    for (key, has_colours) in [("", true), ("vertex_colors = false", false)] {
        let family = format!("[family.tree]\nassets = 'tree.obj'\nrest = 'planted'\n{key}");
        project.pipeline(&format!("{family}\n[[layer]]\nfamily = 'tree'\non = 'Ground'\ncount = 2"));
        assert_eq!(project.run(&["assets"]).stderr.contains("vertex_colors = false"), has_colours);
        project.build(&["--format", "gltf"]).clean();
        assert_eq!(project.read("out/props.glb").windows(7).any(|word| word == b"COLOR_0"), has_colours);
    }
    std::fs::remove_file(project.path("pipeline.toml")).unwrap();
    project.run(&["init", "level.glb", "tree.obj"]).exits(0);
    assert!(String::from_utf8(project.read("pipeline.toml")).unwrap().contains("vertex_colors = false"));
}

#[test]
fn a_flat_planted_prop_lies_on_a_hillside() {
    let project = Project::with(&[ground(15.0, 5.0, incline(25.0))], &[Node::of("mound", Mesh::cone(1.0, 0.25, 12))]);
    let normal = DVec3::new(-incline(25.0)(1.0, 0.0), 1.0, 0.0).normalize();
    for row in project.dress(&one_layer(&["rest = 'planted'", "bed_in = 0"], &["on = 'Ground'", "count = 20"])) {
        assert_near(row.tilt(DVec3::Y, normal), 0.0, 0.1);
        assert_near(row.gap(incline(25.0)), 0.0, 1e-3);
    }
}

#[test]
fn a_leaf_of_no_thickness_lies_across_creases() {
    let leaf = Node::of("leaf", Mesh::ground([-0.5; 2], [0.5; 2], 1.0, |_, _| 0.0));
    let project = Project::with(&[ground(15.0, 1.0, |x, z| 0.2 * x + rolling(x, z))], &[leaf]);
    let text = one_layer(&["rest = 'fallen'"], &["on = 'Ground'", "density = 0.3", "overlap = 'self'"]);
    let run = project.pipeline(&text).build(&[]).clean();
    let unstable = run.json()["layers"]["things"]["rejected"]["unstable"].as_u64().unwrap_or_default();
    assert!(unstable * 50 < run.number("/layers/things/placed"), "{unstable} were unstable");
}
