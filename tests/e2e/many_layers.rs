//! Sparse layers on many tiles are merged into blocks. On one large tile they are not, and no result may tell the two apart.

use crate::support::{scenes::*, *};
use serde_json::Value;
use std::fs;
use strew_fixtures::{Mesh, Node};

const ONE_TILE: [&str; 6] = ["--set", "tile_size=512", "--cache", "lone/cache", "--out", "lone/out"];

/// Twenty-two layers that crowd each other. Bed-in lowers the last one's wide crowns into the stones under them.
fn crowded() -> Project {
    let stone = block("stone", [0.5, 0.95, 0.5], [0.0; 3]);
    let toadstool =
        Node::of("toadstool", Mesh::cuboid([1.0; 3]).and(Mesh::cuboid([3.0, 1.0, 3.0]).moved([0.0, 1.0, 0.0])));
    let project = Project::with(&[flat(20.0)], &[stone, toadstool, pebble(), stake()]);
    let family = |name: &str, keys: &str| format!("[family.{name}]\nassets = 'props/{name}.glb'\n{keys}\n");
    let mut text =
        "tile_size = 8\n".to_owned() + &family("stone", "rest = 'placed'") + &family("pebble", "rest = 'fallen'");
    text += &(family("stake", "rest = 'planted'") + &family("toadstool", "rest = 'planted'\nbed_in = 0.5"));
    for number in 0..22 {
        let keys = match number {
            9 => "family = 'stone'\non = 'Ground'\ndensity = 0.05\noverlap = 'layer:l1'",
            13 => "family = 'pebble'\non = 'layer:l6'\ndensity = 1",
            21 => "family = 'toadstool'\non = 'Ground'\ndensity = 0.02\nspacing = 4",
            _ => [
                "family = 'stone'\non = 'Ground'\ndensity = 0.05",
                "family = 'stake'\non = 'Ground'\ndensity = 0.1",
                "family = 'pebble'\non = 'Ground'\ndensity = 0.1\ncollide = 'shape'",
            ][number % 3],
        };
        text += &format!("[[layer]]\nname = 'l{number}'\n{keys}\n");
    }
    project.pipeline(&text);
    project
}

#[track_caller]
fn assert_same_as_on_one_tile(project: &Project, merged: &Value) {
    let lone = project.build(&[&ONE_TILE[..], &["--explain"]].concat());
    assert!(!lone.stdout.contains(".merge"));
    assert!(project.read("out/placements.csv") == project.read("lone/out/placements.csv"));
    let (lone, merged) = (lone.json(), merged.clone());
    assert_eq!(merged["findings"], lone["findings"]);
    for (name, layer) in lone["layers"].as_object().unwrap() {
        assert_eq!(merged["layers"][name]["rejected"], layer["rejected"], "{name}");
    }
    fs::remove_dir_all(project.path("lone")).unwrap();
}

#[test]
fn props_keep_out_of_a_block_and_are_audited_against_it() {
    let project = crowded();
    let run = project.build(&["--explain"]).exits(1).says("topup.merge").says("audit.merge").says("l0 to l15");
    assert!(run.number("/layers/l18/rejected/occupied") > 0);
    assert_same_as_on_one_tile(&project, &run.says("into l0-").json());
}

#[test]
fn shards_leave_no_merging_to_the_gather() {
    let project = crowded();
    let is_complete = |part: &str| project.build(&["--shard", part]).json()["complete"] == true;
    (0..40).find(|_| ["1/2", "2/2"].map(is_complete) == [true; 2]).expect("the shards never finished");
    let gathered = project.build(&[]);
    assert_eq!(["topup", "audit"].map(|stage| gathered.number(&format!("/stages/{stage}/ran"))), [0; 2]);
    assert_same_as_on_one_tile(&project, &gathered.json());
}

#[test]
fn a_watch_follows_hand_edits_into_a_block() {
    let project = crowded();
    let (watch, mut edits) = (Watch::start(&project, &[]), String::new());
    watch.next();
    for (number, layer) in ["l0", "l3", "l0", "l18"].into_iter().enumerate() {
        let row = &where_layer(&project.rows(), layer)[7 * number];
        let moved = format!("{{ at = [{}, {}] }}", -row.at().y, row.at().x);
        edits += &format!("{} = {}\n", row.id, if number == 2 { "'delete'" } else { &moved });
        project.write("draft", &edits);
        fs::rename(project.path("draft"), project.path("pipeline.edits.toml")).unwrap();
        assert_same_as_on_one_tile(&project, &watch.next());
    }
}
