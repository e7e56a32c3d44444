//! What the preview writes, and what it will not. `.ci/editing-page.js` makes each edit with the pointer.

use crate::support::{
    preview::Preview,
    scenes::{flat, pebble},
    *,
};
use serde_json::{Value, json};

const HEAD: &str = "level.files = ['level.glb']\nfamily.things = { assets = 'props/*.glb', rest = 'placed' }\n";
const LAYER: &str = "[[layer]]\nfamily = 'things'\non = 'Ground'\ndensity = 1 # by eye\n";

fn field(pipeline: &str) -> Project {
    let project = Project::with(&[flat(10.0)], &[pebble()]);
    project.write("pipeline.toml", pipeline);
    project
}

fn serve(project: &Project) -> Preview {
    let preview = Preview::start(project);
    preview.overview_after(&Value::Null);
    preview
}

fn text(project: &Project) -> String {
    String::from_utf8(project.read("pipeline.toml")).unwrap()
}

/// Asks again if a save cancelled it, as the page does.
fn ask(preview: &Preview, question: Value) -> Value {
    std::iter::repeat_with(|| preview.ask(question.clone())).find(|reply| reply["mistakes"] != json!([])).unwrap()
}

fn change(change: Value) -> Value {
    json!({"ask": "layer", "layer": "things", "change": change})
}

fn strip() -> Value {
    change(json!({"change": "region", "points": [[0, 1.004], [2, 3]], "width": 1, "within": false}))
}

#[test]
fn a_shape_joins_its_list_however_that_was_typed() {
    let (old, new) = ("{ center = [5, 5], radius = 1 }", "{ width = 1, path = [[0, 1], [2, 3]] }");
    let cases = [
        (String::new(), format!("without = [\n  {new},\n]\n")),
        (format!("without = {old} # pond\n"), format!("without = [\n  {old},\n  {new},\n] # pond\n")),
        (format!("without = [{old}]\n"), format!("without = [{old},\n  {new},\n]\n")),
        (format!("without = [\n  {old} # a, b\n]\n"), format!("without = [\n  {old}, # a, b\n  {new},\n]\n")),
        (format!("without = [\n  {old},\n]\n"), format!("without = [\n  {old},\n  {new},\n]\n")),
    ];
    let project = field(&format!("{HEAD}{LAYER}"));
    let preview = serve(&project);
    for (before, after) in cases {
        let typed = |without: &str| format!("{HEAD}{LAYER}{without}\n# Blotches\n[layer.noise]\nsize = 3\n");
        project.write("pipeline.toml", typed(&before));
        ask(&preview, strip());
        assert_eq!(text(&project), typed(&after));
        ask(&preview, json!({"ask": "undo"}));
        assert_eq!(text(&project), typed(&before));
    }
}

#[test]
fn a_drawing_is_written_in_the_editors_coordinates_even_in_an_inline_layer() {
    let typed = |more: &str| {
        format!("coordinates = 'unity'\n{HEAD}layer = [{{ family = 'things', on = 'Ground', density = 1{more} }}]\n")
    };
    let project = field(&typed(""));
    ask(&serve(&project), strip());
    assert_eq!(text(&project), typed(", without = [\n  { width = 1, path = [[0, 1], [-2, 3]] },\n]"));
}

#[test]
fn a_number_that_the_pipeline_would_refuse_is_not_written() {
    let project = field(&format!("{HEAD}{LAYER}"));
    let preview = serve(&project);
    let numbers = ask(&preview, json!({"ask": "numbers", "layer": "things"}));
    assert_eq!(numbers["answer"], json!([["density", 1.0], ["spacing", 0.0], ["seed", 0.0]]));
    for (key, value) in [("density", -1.0), ("seed", 0.5), ("on", 1.0), ("seed = 1\nspacing", 1.0)] {
        let reply = ask(&preview, change(json!({"change": "number", "key": key, "value": value})));
        assert!(reply["mistakes"].is_array(), "{reply}");
    }
    assert_eq!(text(&project), format!("{HEAD}{LAYER}"));
}

#[test]
fn undo_never_loses_a_save_that_came_after_the_edit() {
    let project = field(&format!("{HEAD}{LAYER}"));
    let preview = serve(&project);
    ask(&preview, json!({"ask": "pin", "id": project.rows()[0].id}));
    ask(&preview, strip());
    let saved = text(&project) + "# mine\n";
    project.write("pipeline.toml", &saved);
    let reply = ask(&preview, json!({"ask": "undo"}));
    assert_eq!(reply["mistakes"][0]["code"], "input-changed");
    assert_eq!(reply["history"]["undo"], "the pin");
    ask(&preview, json!({"ask": "undo"}));
    assert!(text(&project) == saved && !project.path("pipeline.edits.toml").exists());
}

#[test]
fn every_write_is_refused_from_another_origin() {
    let project = field(&format!("{HEAD}{LAYER}"));
    let (preview, other) = (serve(&project), "things-0000000000000001");
    let id = project.rows()[0].id.clone();
    ask(&preview, json!({"ask": "pin", "id": id}));
    let (host, files) =
        (format!("Host: {}", preview.host), || ["pipeline.toml", "pipeline.edits.toml"].map(|it| project.read(it)));
    let before = files();
    let writes = [
        json!({"ask": "move", "id": id, "to": [1, 0, 1]}),
        json!({"ask": "turn", "id": id, "degrees": 15}),
        json!({"ask": "swap", "id": id, "asset": "pebble.glb"}),
        json!({"ask": "add", "layer": "things", "asset": "pebble.glb", "at": [1, 0, 1]}),
        json!({"ask": "restore", "id": id}),
        json!({"ask": "clear-all", "ids": [id, other]}),
        json!({"ask": "undo"}),
        json!({"ask": "redo"}),
        strip(),
    ];
    for write in writes {
        for origin in ["Origin: http://example.test", "Origin: null", "Origin: http://127.0.0.1:1", "Accept: */*"] {
            let reply =
                preview.send("POST /ask", &[&host, origin, "Content-Type: application/json"], &write.to_string());
            assert_eq!(reply.status, 403, "{write} {origin}");
        }
    }
    assert_eq!(files(), before);
}

#[cfg(unix)]
#[test]
fn neither_the_edits_key_nor_a_link_leads_a_write_out_of_the_project() {
    let elsewhere = field("");
    elsewhere.write("notes.toml", "# mine\n");
    let by_key = field(&format!("edits = '{}'\n{HEAD}{LAYER}", elsewhere.path("new/file.toml").display()));
    let by_link = field(&format!("{HEAD}{LAYER}"));
    std::os::unix::fs::symlink(elsewhere.path("notes.toml"), by_link.path("pipeline.edits.toml")).unwrap();
    for project in [by_key, by_link] {
        let reply = ask(&serve(&project), json!({"ask": "pin", "id": project.rows()[0].id}));
        assert!(reply["mistakes"].to_string().contains("outside the project"), "{reply}");
    }
    assert!(elsewhere.read("notes.toml") == b"# mine\n" && !elsewhere.path("new").exists());
}

#[test]
fn the_list_of_edits_has_those_of_a_layer_that_is_gone() {
    let project = field(&format!("{HEAD}{LAYER}"));
    project.write("pipeline.edits.toml", "'old-0000000000000001' = 'pin' # why\nthings-0000000000000002 = 'delete'\n");
    let preview = Preview::start(&project);
    let edits = preview.overview_after(&Value::Null)["edits"].take();
    let stale = edits.as_array().unwrap().iter().filter(|edit| edit["stale"].is_string());
    let ids: Vec<&Value> = stale.map(|edit| &edit["id"]).collect();
    assert_eq!(ids, ["old-0000000000000001", "things-0000000000000002"]);
    ask(&preview, json!({"ask": "clear-all", "ids": ids}));
    assert_eq!(project.read("pipeline.edits.toml"), b"# why\n");
}

#[test]
fn a_prop_of_a_layer_that_falls_short_is_brought_back_to_where_it_was_put() {
    let project = field(&format!("{HEAD}{}", LAYER.replace("density = 1", "count = 1")));
    let preview = serve(&project);
    let id = project.rows()[0].id.clone();
    ask(&preview, json!({"ask": "move", "id": id, "to": [3, 0, 4]}));
    ask(&preview, json!({"ask": "delete", "id": id}));
    ask(&preview, json!({"ask": "restore", "id": id}));
    let edits = String::from_utf8(project.read("pipeline.edits.toml")).unwrap();
    assert!(edits.starts_with(&format!("{id} = {{ at = [3, 0, 4],")), "{edits}");
}

#[test]
fn a_deletion_keeps_a_place_that_was_set_by_hand_in_the_file() {
    let project = field(&format!("{HEAD}{}", LAYER.replace("density = 1", "count = 2")));
    project.build(&[]).clean();
    let id = project.rows()[0].id.clone();
    project.run(&["edit", "move", &id, "3,4"]).exits(0);
    project.run(&["edit", "delete", &id]).exits(0);
    assert_eq!(project.build(&[]).clean().number("/layers/things/placed"), 1);
    assert_eq!(project.run(&["why", "3,4", "--json"]).json()["opening"]["deleted"], json!(id));
    ask(&serve(&project), json!({"ask": "restore", "id": id}));
    project.build(&[]).clean();
    assert!(project.rows().iter().any(|row| row.id == id && row.at().distance([3.0, 4.0].into()) < 1e-3));
}

#[test]
fn a_swap_keeps_the_heading() {
    let mut project = field(&format!("{HEAD}{}", LAYER.replace("density = 1", "count = 1")));
    project.prop("props/zslab.glb", &scenes::block("slab", [0.2, 0.1, 0.5], [0.0; 3]));
    let preview = serve(&project);
    let id = project.rows()[0].id.clone();
    let after = |edit: Value| {
        ask(&preview, edit);
        project.build(&[]).clean();
        project.rows().remove(0)
    };
    let turned = after(json!({"ask": "turn", "id": id, "degrees": 30}));
    let other = if turned.asset.contains("slab") { "pebble.glb" } else { "zslab.glb" };
    let swapped = after(json!({"ask": "swap", "id": id, "asset": other}));
    assert!(swapped.asset.ends_with(other) && swapped.axis(DVec3::Z).distance(turned.axis(DVec3::Z)) < 1e-4);
}

#[test]
fn a_drawing_follows_headings_and_keeps_the_comments_of_a_line() {
    let (old, new) = ("center = [5, 5]\nradius = 1 # pond", "[[layer.without]]\nwidth = 1\npath = [[0, 1], [2, 3]]");
    let project = field(&format!("{HEAD}{LAYER}"));
    let preview = serve(&project);
    for heading in ["[layer.without]", "[[layer.without]]"] {
        project.write("pipeline.toml", format!("{HEAD}{LAYER}{heading}\n{old}\n"));
        ask(&preview, strip());
        assert_eq!(text(&project), format!("{HEAD}{LAYER}[[layer.without]]\n{old}\n\n{new}\n"));
    }
    let typed = |along: &str| {
        HEAD.to_owned() + &LAYER.replace("density = 1", &format!("stations.spacing = 1\nstations.along = {along}"))
    };
    project.write("pipeline.toml", typed("[\n  [0, 0], # gate\n  [4, 0],\n]"));
    ask(&preview, change(json!({"change": "course", "points": [[1, 1], [5, 1]]})));
    assert_eq!(text(&project), typed("[\n  # gate\n  [1, 1], [5, 1],\n]"));
}
