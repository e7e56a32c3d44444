//! A bad model gets exit 2 with its name, the place and a mend, in little memory, from every command that reads one.

use crate::support::{dressed::carton, scenes::*, *};
use serde_json::{Value, json};
use strew_fixtures::{GlbFile, glb};

fn good() -> GlbFile {
    GlbFile::open(&glb(&[flat(2.0), carton("Carton", [0.0; 3])]))
}

fn changed(change: impl FnOnce(&mut Value)) -> Vec<u8> {
    let mut file = good();
    change(&mut file.json);
    file.bytes()
}

fn each(list: &mut Value) -> impl Iterator<Item = &mut Value> {
    list.as_array_mut().unwrap().iter_mut()
}

/// Under the first root, a chain of nodes that each have the next as a child `times` over.
fn nested(depth: usize, times: usize) -> Vec<u8> {
    changed(|json| {
        let nodes = json["nodes"].as_array_mut().unwrap();
        let first = nodes.len();
        nodes[0]["children"] = json!([first]);
        nodes.extend((1..=depth).map(|step| json!({ "children": vec![first + step; times] })));
        nodes.push(json!({ "mesh": 0 }));
    })
}

/// Insists that every command refuses the file, for one of `reasons`.
#[track_caller]
fn refused_everywhere(name: &str, bytes: &[u8], reasons: &[&str]) {
    let project = Project::with(&[flat(2.0)], &[pebble()]);
    project.write(name, bytes);
    let layer = one_layer(&["rest = 'fallen'"], &["on = 'Ground'", "count = 3"]);
    project.write("as-level.toml", format!("level.files = '{name}'\n{layer}"));
    project.write("as-prop.toml", format!("level.files = 'level.glb'\n{}", layer.replace("props/**/*.glb", name)));
    let commands: [(&[&str], Option<u64>); 8] = [
        (&["build", "as-level.toml"], Some(1)),
        (&["build", "as-prop.toml"], Some(3)),
        (&["audit", "--level", name, "--fallen", "Carton"], None),
        (&["reseat", "--level", name, "--fallen", "Carton", "--output", "mended.glb"], None),
        (&["level", name], None),
        (&["assets", name], None),
        (&["init", name, "props"], None),
        (&["init", "level.glb", name], None),
    ];
    for (command, line) in commands {
        let said = project.run_capped(&[command, &["--json"]].concat()).exits(2).json()["diagnostics"][0].clone();
        let message = said["message"].as_str().unwrap();
        assert!(message.contains(name) && reasons.iter().any(|reason| message.contains(reason)), "{command:?}: {said}");
        assert!(said["help"].is_string() && (line.is_none() || said["place"]["line"].as_u64() == line), "{said}");
    }
    assert!(["out", "mended.glb", "pipeline.toml"].iter().all(|name| !project.path(name).exists()));
}

#[test]
fn a_git_lfs_pointer() {
    let pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 1234\n";
    ["bad.glb", "bad.fbx", "bad.obj"].iter().for_each(|name| refused_everywhere(name, pointer, &["Git LFS pointer"]));
}

#[test]
fn a_truncated_file() {
    let whole = good().bytes();
    refused_everywhere("bad.glb", &[], &["empty"]);
    [100, whole.len() - 8].iter().for_each(|&end| refused_everywhere("bad.glb", &whole[..end], &["truncated"]));
    refused_everywhere("bad.fbx", b"Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0\0\xff", &["truncated"]);
}

#[test]
fn a_nan_vertex() {
    let mut file = good();
    file.add_mesh("Stray", &Mesh { triangles: vec![[DVec3::ZERO, DVec3::X, DVec3::NAN]] });
    refused_everywhere("bad.glb", &file.bytes(), &["mesh 2: vertex 2 is NaN"]);
    refused_everywhere("bad.obj", b"o Ground\nv 0 0 0\nv nan 0 0\nv 0 0 1\nf 1 3 2\n", &["`Ground`: a vertex is NaN"]);
}

#[test]
fn a_cycle_of_nodes() {
    let cycle = changed(|json| [0, 1].into_iter().for_each(|node| json["nodes"][node]["children"] = json!([1 - node])));
    refused_everywhere("bad.glb", &cycle, &["is its own ancestor"]);
}

#[test]
fn empty_meshes() {
    let empty = changed(|json| each(&mut json["meshes"]).for_each(|mesh| mesh["primitives"] = json!([])));
    refused_everywhere("bad.glb", &empty, &["no triangles", "matches no node"]);
}

#[test]
fn zero_scales() {
    let flat = changed(|json| each(&mut json["nodes"]).for_each(|node| node["scale"] = json!([0, 0, 0])));
    refused_everywhere("bad.glb", &flat, &["no triangles with any area", "no size", "no area"]);
}

#[test]
fn a_claim_of_billions_of_vertices() {
    let claim = |count: u64| changed(|json| each(&mut json["accessors"]).for_each(|list| list["count"] = json!(count)));
    refused_everywhere("bad.glb", &claim(3_000_000_000), &["more than 50000000 triangles"]);
    refused_everywhere("bad.glb", &claim(60_000_000), &["claims 60000000 elements"]);
}

#[test]
fn nodes_that_multiply_or_nest_without_end() {
    refused_everywhere("bad.glb", &nested(19, 2), &["several parents"]);
    refused_everywhere("bad.glb", &nested(60, 2), &["more than 4000000 nodes"]);
    refused_everywhere("bad.glb", &nested(20_000, 1), &["nested more than 512 deep"]);
}

#[test]
fn json_that_nests_without_end_does_not_overflow_the_stack() {
    let deep = format!("{}{}", "[".repeat(200_000), "]".repeat(200_000));
    let text = format!(r#"{{"asset": {{"version": "2.0"}}, "extras": {deep}, "nodes": {deep}}}"#);
    refused_everywhere("bad.gltf", text.as_bytes(), &["line 1"]);
}
