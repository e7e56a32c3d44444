//! `strew why`.

use crate::support::{scenes::*, *};
use serde_json::{Value, json};

/// Level ground that rises at 40 degrees beyond x = 6, with a slab 3 m over one corner.
fn slope_and_slab(count: &str) -> Project {
    let level = [
        ground(10.0, 2.0, |x, z| incline(40.0)((x - 6.0).max(0.0), z)),
        block("Slab", [4.0, 0.2, 4.0], [-8.0, 3.0, -8.0]),
    ];
    let project = Project::with(&level, &[pebble()]);
    let without = "without = { center = [0, 6], radius = 1, fade = 2 }";
    project.pipeline(&one_layer(
        &["rest = 'fallen'"],
        &["on = 'Ground'", count, "spacing = 1", "max_slope = 30", without],
    ));
    project
}

#[track_caller]
fn why(project: &Project, subject: &str) -> Value {
    project.run(&["why", subject, "--json"]).exits(0).json()
}

#[track_caller]
fn step<'a>(story: &'a Value, stage: &str) -> &'a Value {
    story["steps"]
        .as_array()
        .unwrap()
        .iter()
        .find(|step| step["stage"] == stage)
        .unwrap_or_else(|| panic!("no {stage} in {story}"))
}

#[test]
fn a_prop_has_a_story_through_every_stage_and_so_has_the_candidate_that_it_beat() {
    let project = slope_and_slab("count = 100");
    project.build(&[]).clean();
    let mut stories = project.rows().into_iter().map(|row| why(&project, &row.id));
    let story = stories.find(|story| step(story, "topup")["beat"] != json!([])).unwrap();
    assert_eq!(
        [&story["fate"], &step(&story, "gate")["ground"], &step(&story, "orient")["pose"]],
        ["placed", "Ground", "resting"]
    );
    assert_eq!(step(&story, "features")["asset"], "props/pebble.glb");
    assert_near(step(&story, "seat")["bed_in"].as_f64().unwrap(), 0.04 * 0.04, 1e-6);
    assert_eq!(step(&story, "audit")["clean"], true);

    let loser = why(&project, step(&story, "topup")["beat"][0].as_str().unwrap());
    assert_eq!(loser["fate"], "spacing");
    let winner = step(&loser, "topup")["blocker"].as_str().unwrap();
    project.run(&["why", winner]).exits(0).says(": placed").says("passed every check");
    project.run(&["why", "things-00000000000000ab"]).exits(2).says("not a candidate");
    project.run(&["why", "pebble"]).exits(2).says("not a prop's id");
}

#[test]
fn a_place_names_the_rule_that_refuses_it_and_by_how_much() {
    let project = slope_and_slab("count = 3");
    let trial = |place| why(&project, place)["layers"][0]["trials"][0].clone();
    let steep = trial("8,0");
    assert_eq!([&steep["stage"], &steep["refusal"]["rule"]], ["gate", "slope"]);
    assert_near(steep["refusal"]["by"].as_f64().unwrap(), 10.0, 0.05);
    assert_eq!(trial("-8,-8")["refusal"], json!({"rule": "under-cover", "by": 3.0, "blocker": "Slab"}));
    assert_eq!(trial("-50,0,2")["refusal"]["rule"], "wrong-ground");
    let edge = trial("-9.99,0");
    assert_eq!([&edge["stage"], &edge["refusal"]["rule"]], ["seat", "off-edge"]);
    assert_near(trial("0,4")["weight"].as_f64().unwrap(), 0.5, 1e-9);
    project.run(&["why", "-1,-2", "pipeline.toml"]).exits(0).says("would fit");
    project.run(&["why", "1,north"]).exits(2).says("is not a place");
    assert!(!project.path("out").exists());
}

#[test]
fn a_place_names_the_prop_in_the_way_and_the_nearest_candidates() {
    let project = slope_and_slab("count = 20");
    project.build(&[]).clean();
    let row = project.rows().into_iter().min_by(|a, b| a.at().length().total_cmp(&b.at().length())).unwrap();
    let answer = why(&project, &format!("{},{}", row.at().x + 0.01, row.at().y))["layers"][0].clone();
    let refusal = &answer["trials"][0]["refusal"];
    assert_eq!([&refusal["rule"], &refusal["blocker"], &answer["nearest"][0]["id"]], ["spacing", &row.id, &row.id]);
    assert_near(refusal["by"].as_f64().unwrap(), 0.99, 1e-3);

    let nearest = why(&project, "9,0")["layers"][0]["nearest"].clone();
    let refused = nearest.as_array().unwrap().iter().find(|candidate| candidate["fate"] == "slope").unwrap();
    assert_eq!(step(&why(&project, refused["id"].as_str().unwrap()), "gate")["rule"], "slope");
}

#[test]
fn a_height_chooses_the_storey() {
    let project = Project::with(&[flat(5.0), block("Loft", [4.0, 0.2, 4.0], [0.0, 3.0, 0.0])], &[pebble()]);
    project.pipeline(&one_layer(&["rest = 'fallen'"], &["on = ['Ground', 'Loft']", "count = 2"]));
    project.run(&["why", "1,0,1"]).exits(0).says("under-cover");
    project.run(&["why", "1,3,1"]).exits(0).says("passes 1.00,3.20,1.00");
}

#[test]
fn a_story_includes_its_edit() {
    let project = slope_and_slab("count = 5");
    project.build(&[]).clean();
    let rows = project.rows();
    let [a, b, c] = [0, 1, 2].map(|index| &rows[index].id);
    project.write("pipeline.edits.toml", format!("{a} = 'delete'\n{b} = {{ at = [0, 6] }}\n{c} = 'pin'"));
    let [deleted, moved, pinned] = [a, b, c].map(|id| why(&project, id));
    assert_eq!([&deleted["fate"], &moved["fate"], &pinned["fate"]], ["deleted", "placed", "placed"]);
    assert_eq!([&moved["at"], &step(&moved, "edits")["line"]], [&json!([0.0, 0.0, 6.0]), &json!(2)]);
    assert_eq!(step(&pinned, "edits")["holds"], true);
}

#[test]
fn a_refused_prop_is_given_the_reason_that_the_build_counted() {
    // Crowded enough that most spots have both an earlier prop and one of their own layer in the way.
    let project = Project::with(&[flat(1.5)], &[block("slab", [0.4, 0.04, 0.4], [0.0; 3])]);
    let later = "[[layer]]\nname = 'later'\nfamily = 'thing'\non = 'Ground'\ncount = 40\nspacing = 0.35";
    project.pipeline(&one_layer(&["rest = 'placed'"], &["on = 'Ground'", "count = 5", later]));
    let mut fates = std::collections::BTreeSet::new();
    for place in (0..16).map(|cell| format!("{},{}", 0.6 * f64::from(cell % 4) - 0.9, 0.6 * f64::from(cell / 4) - 0.9))
    {
        for near in why(&project, &place)["layers"][1]["nearest"].as_array().unwrap() {
            let (story, fate) = (why(&project, near["id"].as_str().unwrap()), near["fate"].as_str().unwrap());
            if fate != "placed" {
                assert_eq!(story["steps"].as_array().unwrap().last().unwrap()["rule"], fate, "{story}");
                fates.insert(fate.to_owned());
            }
        }
    }
    assert!(fates.contains("occupied") && fates.contains("overlap"), "{fates:?}");
}

/// Logs at a hut, a row of posts and a thin scatter, all on the same ground.
fn woodyard() -> Project {
    let project = Project::with(&[flat(20.0), block("Hut", [4.0, 3.0, 4.0], [0.0; 3])], &[pebble()]);
    project.pipeline(
        "family.firewood = { assets = 'props/*.glb', rest = 'placed' }
[[layer]]
name = 'posts'
family = 'firewood'
on = 'Ground'
stations = { along = [[-15, -15], [15, -15]], spacing = 3 }
[[layer]]
name = 'logs'
family = 'firewood'
on = 'Ground'
count = 6
bands = [{ around = 'Hut', distance = [0.2, 1.5], pile_share = 1, pile = 'stacked' }]
[[layer]]
name = 'twigs'
family = 'firewood'
on = 'Ground'
count = 40
without = { center = [-10, 10], radius = 3 }",
    );
    project.build(&[]).clean();
    project
}

#[test]
fn a_story_opens_with_its_cause_and_the_line_behind_it() {
    let project = woodyard();
    let pipeline = String::from_utf8(project.read("pipeline.toml")).unwrap();
    for (layer, says, key) in [
        ("posts", "Here because `posts` puts a prop every 3 m along its line.", "stations"),
        ("logs", "Stacked here because `firewood` is piled 0.2 to 1.5 m from Hut.", "bands"),
        ("twigs", "Scattered here because `twigs` asks for 40 props on Ground.", "count = 40"),
    ] {
        let id = project.rows().into_iter().find(|row| row.layer == layer).unwrap().id;
        let (number, line) = (1..).zip(pipeline.lines()).find(|(_, line)| line.starts_with(key)).unwrap();
        project.run(&["why", &id]).exits(0).says(&format!("{says}\n  pipeline.toml:{number}: {line}\n"));
    }
}

#[test]
fn bare_ground_opens_with_the_layer_that_matters_or_the_prop_that_was_deleted() {
    let project = woodyard();
    let opening = |place: &str| why(&project, place)["opening"].take();
    assert_eq!(opening("10,10")["says"], "`twigs` could go here, but by chance none did.");
    assert_eq!(opening("-10,10")["line"]["text"], "without = { center = [-10, 10], radius = 3 }");
    let twig = project.rows().into_iter().find(|row| row.layer == "twigs").unwrap();
    let DVec3 { x, z, .. } = twig.transform.translation;
    project.run(&["edit", "delete", &twig.id]).exits(0);
    assert_eq!(opening(&format!("{x},{z}"))["deleted"], json!(twig.id));
    assert_eq!(opening(&format!("{},{z}", x * 0.9 - x.signum()))["deleted"], Value::Null);
}
