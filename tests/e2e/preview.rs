//! The live preview's server. The page itself is driven in a browser by `.ci/preview-page.js`.

use crate::support::{
    preview::{Piece, Preview, point},
    scenes::{YARD, block, flat, ground, incline, pebble, yard},
    *,
};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use strew_fixtures::image;

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// A layer's tiles, by one of their keys.
fn chunks(preview: &Preview, layer: &Value, key: &str, variant: &str) -> Vec<Piece> {
    list(&layer["tiles"]).iter().map(|tile| preview.piece(&tile[key], variant)).collect()
}

/// The entries of `after` that `before` does not have.
fn changed<'a>(before: &Value, after: &'a Value) -> Vec<&'a Value> {
    list(after).iter().filter(|entry| !list(before).contains(entry)).collect()
}

#[test]
fn the_props_served_are_those_exported_in_their_own_meshes() {
    let project = Project::with(&[ground(20.0, 2.0, incline(5.0))], &[]).demo_props(&["rocks", "litter"]);
    let preview = Preview::start(project.pipeline(YARD));
    let (overview, rows) = (preview.overview_after(&Value::Null), project.rows());
    let mut served = BTreeSet::new();
    for layer in list(&overview["layers"]) {
        let meshes = list(&layer["kinds"]).iter().map(|kind| preview.piece(&kind["mesh"]["key"], "1").corners());
        let meshes: Vec<Vec<DVec3>> = meshes.collect();
        for chunk in chunks(&preview, layer, "measured", "1") {
            let (transforms, gaps) = (chunk.floats("/transforms"), chunk.floats("/gaps"));
            for (index, id) in chunk.ids(layer["id"].as_str().unwrap()).into_iter().enumerate() {
                let (row, numbers) = (rows.iter().find(|row| row.id == id).unwrap(), &transforms[8 * index..]);
                let pivot = point(&chunk.header["origin"]) + DVec3::from_slice(numbers);
                let place = |&corner: &DVec3| pivot + DQuat::from_slice(&numbers[4..]) * corner * numbers[3];
                for corner in meshes[chunk.integers("/kinds")[index] as usize].iter().map(place) {
                    assert!(row.mesh.vertices().any(|vertex| vertex.distance(corner) < 1e-3), "{id} has no {corner}");
                }
                assert_near(gaps[index], row.gap(incline(5.0)), 0.002);
                assert!(served.insert(id));
            }
        }
    }
    assert_eq!(served.len(), rows.len());
}

#[test]
fn the_stages_account_for_every_candidate() {
    let preview = Preview::start(&yard());
    let (report, overview) = (preview.watch.next(), preview.overview_after(&Value::Null));
    for layer in list(&overview["layers"]) {
        let reported = &report["layers"][layer["name"].as_str().unwrap()];
        let (mut refused, mut left) = (BTreeMap::new(), reported["candidates"].as_u64().unwrap() as usize);
        for stage in ["gate", "features", "orient", "seat", "topup"] {
            let (chunks, mut through) = (chunks(&preview, layer, "stages", stage), 0);
            for chunk in &chunks {
                through += chunk.integers("/kinds").len();
                for &fate in chunk.integers("/markFates") {
                    match chunk.header["fates"][fate as usize].as_str().unwrap() {
                        "passed" => through += 1,
                        reason => {
                            *refused.entry(reason.to_owned()).or_insert(0) += 1;
                            left -= 1;
                        }
                    }
                }
            }
            assert_eq!(through, left, "after {stage}");
        }
        assert!(refused.len() > 1);
        assert_eq!((json!(refused), json!(left)), (reported["rejected"].clone(), reported["placed"].clone()));
    }
}

#[test]
fn every_stage_of_every_pattern_can_be_shown() {
    let project = Project::new();
    project.run(&["init", "--demo"]).exits(0);
    project.build(&[]).clean();
    let csv = project.csv();
    let litter = csv.lines().find(|line| line.starts_with("litter-")).unwrap().split(',').next().unwrap();
    project.run(&["edit", "swap", litter, "can.glb"]).exits(0);
    let preview = Preview::start(&project);
    let (report, overview) = (preview.watch.next(), preview.overview_after(&Value::Null));
    for layer in list(&overview["layers"]) {
        let props = |stage| {
            chunks(&preview, layer, "stages", stage).iter().map(|chunk| chunk.integers("/kinds").len()).sum::<usize>()
        };
        let counts = ["features", "orient", "seat", "topup"].map(props);
        assert!(counts.is_sorted_by(|earlier, later| earlier >= later), "{}: {counts:?}", layer["name"]);
        assert_eq!(report["layers"][layer["name"].as_str().unwrap()]["placed"], counts[3]);
    }
}

#[test]
fn a_save_renames_only_the_pieces_that_it_changed() {
    let far = block("Tower", [4.0; 3], [300.0, 0.0, 0.0]);
    let mut project = Project::with(&[flat(48.0), far.clone()], &[pebble()]);
    project.pipeline(&format!(
        "tile_size = 32\n{}",
        one_layer(&["rest = 'placed'"], &["on = ['Ground']", "density = 0.2"])
    ));
    let preview = Preview::start(&project);
    let before = preview.overview_after(&Value::Null);
    project.level(&[flat(48.0), far, block("Shed", [8.0, 3.0, 8.0], [16.0, 0.0, 16.0])]);
    let after = preview.overview_after(&before);
    let tiles = changed(&before["layers"][0]["tiles"], &after["layers"][0]["tiles"]);
    assert_eq!(tiles.iter().map(|tile| [&tile["x"], &tile["z"]]).collect::<Vec<_>>(), [[0, 0]]);
    assert!(list(&after["layers"][0]["tiles"]).len() >= 16);
    let squares = changed(&before["scenery"], &after["scenery"]);
    assert!(squares.len() == 1 && point(&squares[0]["high"]).x < 100.0, "{squares:?}");
    assert_eq!(before["layers"][0]["kinds"], after["layers"][0]["kinds"]);
}

#[test]
fn a_heightmap_comes_in_patches_at_any_stride() {
    let project = Project::new();
    let land = |bump: f64| {
        image::heightmap(300, 130, move |x, z| f64::from(x) / 400.0 + if (x, z) == (200, 60) { bump } else { 0.0 })
    };
    project.write("land.png", land(0.0));
    project.pipeline(
        "[[level.heightmap]]\nname = 'Land'\nfile = 'land.png'\norigin = [-10, 5]\ncell_size = 2\nheight_range = [0, 80]",
    );
    let preview = Preview::start(&project);
    let before = preview.overview_after(&Value::Null);
    for stride in ["1", "16"] {
        let mut area = 0.0;
        for patch in list(&before["scenery"]) {
            for corners in preview.piece(&patch["key"], stride).corners().chunks(3) {
                // Skirts are upright, so they have no area in plan.
                let plan_area = (corners[1] - corners[0]).cross(corners[2] - corners[0]).y / 2.0;
                corners
                    .iter()
                    .filter(|_| plan_area > 1e-3)
                    .for_each(|at| assert_near(at.y, (at.x + 10.0) / 10.0, 0.002));
                area += plan_area;
            }
        }
        assert_near(area, 598.0 * 258.0, 0.1);
    }
    project.write("land.png", land(0.1));
    assert_eq!(changed(&before["scenery"], &preview.overview_after(&before)["scenery"]).len(), 1);
}

#[test]
fn a_starved_tile_sends_a_sample_of_its_candidates() {
    let project = Project::with(&[flat(20.0)], &[pebble()]);
    let layer = [
        "on = ['Ground']",
        "count = 20000",
        "away = { from = 'ground:edge', distance = 30 }",
        "within = { min = [1, 1], max = [19, 19] }",
    ];
    let preview = Preview::start(project.pipeline(&one_layer(&["rest = 'placed'"], &layer)));
    let (report, overview) = (preview.watch.next(), preview.overview_after(&Value::Null));
    let tile = &overview["layers"][0]["tiles"][0];
    assert_eq!(tile["candidates"], report["layers"]["things"]["candidates"]);
    assert!(tile["candidates"].as_u64().unwrap() > 120_000);
    assert_near(preview.piece(&tile["stages"], "gate").integers("/markFates").len() as f64, 100_000.0, 2000.0);
}

#[test]
fn a_missing_texture_is_told_even_when_no_output_needs_it() {
    let project = Project::with(&[pebble()], &[pebble()]);
    project.write(
        "floor.obj",
        "mtllib floor.mtl\no Ground\nv 0 0 0\nv 0 0 9\nv 9 0 0\nvt 0 0\nusemtl Tiles\nf 1/1 2/1 3/1\n",
    );
    project.write("floor.mtl", "newmtl Tiles\nmap_Kd tiles.png\n");
    let layer = one_layer(&["rest = 'placed'"], &["on = ['Ground']", "count = 3"]);
    project.write("pipeline.toml", format!("level.files = ['floor.obj']\n{layer}"));
    let news = Preview::start(&project).news(|news| news["build"].is_object());
    assert!(news["build"]["summary"]["diagnostics"].to_string().contains("tiles.png"), "{news}");
}

#[cfg(unix)]
#[test]
fn pages_are_told_when_a_build_starts() {
    let project = yard();
    let preview = Preview::start(&project);
    let overview = preview.overview_after(&Value::Null);
    // The build waits for its turn at the output folder.
    let folder = std::fs::File::open(project.path("out")).unwrap();
    folder.lock().unwrap();
    project.pipeline(&YARD.replace("count = 60", "count = 61"));
    preview.news(|news| news["isBuilding"] == true);
    drop(folder);
    preview.overview_after(&overview);
}

#[test]
fn a_broken_pipeline_is_shown_over_the_last_good_build() {
    let project = yard();
    let preview = Preview::start(&project);
    let overview = preview.overview_after(&Value::Null);
    project.pipeline(&YARD.replace("count = 60", "cuont = 60"));
    let news = preview.news(|news| news["mistakes"].to_string().contains("cuont"));
    assert_eq!(news["build"]["overview"], overview);
    let rocks = chunks(&preview, &overview["layers"][0], "finished", "1");
    assert_eq!(rocks.iter().map(|chunk| chunk.ids("rocks").len()).sum::<usize>(), 60);
    project.pipeline(YARD);
    assert_eq!(preview.news(|news| news["mistakes"] == json!([]))["build"]["overview"], overview);
}

#[test]
fn the_page_gets_the_answers_of_why_and_writes_the_edits_file() {
    let project = yard();
    project.pipeline(&format!("coordinates = 'unreal'\n{YARD}"));
    let preview = Preview::start(&project);
    let (overview, id) = (preview.overview_after(&Value::Null), project.rows()[0].id.clone());
    let why = |subject: &str| project.run(&["why", "--json", subject]).exits(0).json();
    for near in [json!(null), json!(project.rows()[0].transform.translation.to_array()), json!([900, 0, 900])] {
        assert_eq!(preview.ask(json!({"ask": "prop", "id": id, "near": near}))["answer"], why(&id));
    }
    assert_eq!(preview.ask(json!({"ask": "place", "at": [6, 0, -5]}))["answer"], why("600,-500,0"));
    assert_eq!(preview.ask(json!({"ask": "typed-place", "text": "600,-500"}))["answer"], why("600,-500"));
    assert!(preview.ask(json!({"ask": "typed-place", "text": "home"}))["mistakes"].to_string().contains("X,Z"));

    assert_eq!(preview.ask(json!({"ask": "delete", "id": id}))["answer"]["id"], json!(id));
    let without = preview.overview_after(&overview);
    assert!(
        String::from_utf8(project.read("pipeline.edits.toml")).unwrap().contains(&id) && !project.csv().contains(&id)
    );
    preview.ask(json!({"ask": "clear", "id": id}));
    assert_eq!(preview.overview_after(&without), overview);
}

#[test]
fn only_its_own_page_is_answered_and_only_with_the_build() {
    let project = yard();
    let preview = Preview::start(&project);
    preview.overview_after(&Value::Null);
    assert!(preview.host.starts_with("127.0.0.1:"));
    let (host, own) = (format!("Host: {}", preview.host), format!("Origin: http://{}", preview.host));
    for name in ["localhost:9000", "LOCALHOST", "[::1]:80"] {
        assert_eq!(preview.send("GET /", &[&format!("Host: {name}")], "").status, 200, "{name}");
    }
    for name in ["example.test", "localhost.example.test", "127.0.0.1.example.test:80", "localhost:80@example.test", ""]
    {
        assert_eq!(preview.send("GET /news/none", &[&format!("Host: {name}")], "").status, 403, "{name}");
    }
    assert_eq!(preview.send("GET /news/none", &[&host, "Origin: http://example.test"], "").status, 403);
    let delete = json!({"ask": "delete", "id": project.rows()[0].id}).to_string();
    for origin in ["Origin: http://example.test", "Origin: null", "Origin: http://127.0.0.1:1", "Accept: */*"] {
        let reply = preview.send("POST /ask", &[&host, origin, "Content-Type: application/json"], &delete);
        assert_eq!(reply.status, 403, "{origin}");
    }
    assert_eq!(preview.send("POST /ask", &[&host, &own, "Content-Type: text/plain"], &delete).status, 415);
    assert!(!project.path("pipeline.edits.toml").exists());

    for path in ["/pipeline.toml", "/out/placements.csv", "/page/../pipeline.toml", "/page/..%2Fpipeline.toml"] {
        assert_eq!(preview.get(path).status, 404, "{path}");
    }
    assert_eq!(preview.get("/piece/..%2Flevel.glb/1").status, 204);
    assert!(preview.get("/").head.contains("default-src 'self'"));
}

#[test]
fn a_port_that_is_taken_is_refused_by_name() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    yard().run(&["watch", "--serve", "--port", &port]).exits(2).says(&port).says("--port");
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_it_cleanly_with_a_page_still_waiting() {
    use std::io::Write;
    let project = Project::with(&[flat(40.0)], &[pebble()]);
    project.pipeline(&one_layer(&["rest = 'placed'"], &["on = ['Ground']", "count = 6000"]));
    let mut preview = Preview::start(&project);
    let news = preview.news(|news| news["build"].is_object());
    // So large a layer is audited again for its gaps, which starts a file in the cache.
    let chunks = chunks(&preview, &news["build"]["overview"]["layers"][0], "measured", "1");
    assert_eq!(chunks.iter().flat_map(|chunk| chunk.floats("/gaps")).filter(|gap| gap.abs() < 0.01).count(), 6000);
    let mut page = std::net::TcpStream::connect(&preview.host).unwrap();
    write!(page, "GET /news/{} HTTP/1.1\r\nHost: localhost\r\n\r\n", news["tag"].as_str().unwrap()).unwrap();
    assert_eq!(preview.watch.interrupt(), Some(0));
    let temporary: Vec<String> = project.files(".strew").into_keys().filter(|name| name.ends_with(".part")).collect();
    assert_eq!(temporary, [""; 0]);
}
