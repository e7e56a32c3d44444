//! Props that are out of scale or on their sides.

use crate::support::{scenes::*, *};

/// The warnings of a build that must exit 0, each with its help.
#[track_caller]
fn warnings(project: &Project, family: &[&str]) -> String {
    let run = project.pipeline(&one_layer(family, &["on = 'Ground'", "count = 3"])).build(&[]).exits(0);
    let words =
        |it: &serde_json::Value| format!("{}; {}\n", it["message"].as_str().unwrap(), it["help"].as_str().unwrap());
    run.json()["diagnostics"].as_array().unwrap().iter().map(words).collect()
}

#[test]
fn a_giant_can_is_a_warning_until_it_is_mended_or_meant() {
    for name in ["can", "Dose"] {
        let project = Project::with(&[flat(100.0)], &[Node::of(name, Mesh::cylinder(3.3, 12.0, 12))]);
        let said = warnings(&project, &["rest = 'placed'"]);
        assert!(said.contains(&format!("{name}.glb (12.000 m); set `unit = \"cm\"`")), "{said}");
        assert_eq!(warnings(&project, &["rest = 'placed'", "unit = 'cm'"]), "");
        assert_near(project.rows()[0].height(), 0.12, 1e-4);
        assert_eq!(warnings(&project, &["rest = 'placed'", "size = 12"]), "");
        assert_eq!(warnings(&project, &["rest = 'placed'", &format!("intended = '{name}'")]), "");
        assert!(warnings(&project, &["rest = 'placed'", "unit = 'cm'", "scale = 100"]).contains("lower `scale`"));
    }
    let project = Project::with(&[flat(4.0)], &[Node::of("can", Mesh::cylinder(0.033, 0.12, 12))]);
    assert!(warnings(&project, &["rest = 'placed'", "unit = 'cm'"]).contains("remove `unit`"));
}

#[test]
fn a_tree_on_its_side_is_told_the_up_that_stands_it() {
    let pine = |axis, degrees| {
        let crown = Mesh::cylinder(0.2, 1.0, 8).and(Mesh::cone(1.5, 5.0, 8).moved([0.0, 1.0, 0.0]));
        crown.turned(axis, degrees)
    };
    for (name, mesh, up) in [("pine", pine(DVec3::X, 90.0), "z"), ("Tanne", pine(DVec3::Z, -90.0), "x")] {
        let project = Project::with(&[flat(50.0)], &[Node::of(name, mesh)]);
        let said = warnings(&project, &["rest = 'planted'"]);
        assert!(said.contains(&format!("on its side: {name}.glb; set `up = \"{up}\"`")), "{said}");
        assert_eq!(warnings(&project, &["rest = 'planted'", &format!("up = '{up}'")]), "");
        assert_near(project.rows()[0].span(|vertex| vertex.y)[1], 6.0, 0.2);
        assert_eq!(warnings(&project, &["rest = 'planted'", "intended = '*'"]), "");
        assert_eq!(warnings(&project, &["rest = 'fallen'"]), "");
    }
    let upright = Project::with(&[flat(50.0)], &[Node::of("pine", pine(DVec3::X, 0.0))]);
    assert!(warnings(&upright, &["rest = 'planted'", "up = 'z'"]).contains("remove `up`"));
    // No `up` would stand this one on its foot.
    let backward = Project::with(&[flat(50.0)], &[Node::of("pine", pine(DVec3::X, -90.0))]);
    assert!(warnings(&backward, &["rest = 'planted'"]).contains("exported with their tops along +Y"));
}

#[test]
fn what_is_large_or_long_by_nature_is_no_warning() {
    let sizes = [
        ("barn", [14.0, 7.0, 9.0]),
        ("apple_tree", [4.0, 6.0, 4.0]),
        ("pine_log", [0.4, 0.4, 5.0]),
        ("oak_bench", [0.4, 0.5, 2.0]),
        ("cup", [0.08; 3]),
    ];
    let project = Project::with(&[flat(100.0)], &sizes.map(|(name, size)| block(name, size, [0.0; 3])));
    assert_eq!(warnings(&project, &["rest = 'placed'"]), "");
}
