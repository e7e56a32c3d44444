//! Work that would never finish is refused at its line, and work that only looks so is done in little memory.

use crate::support::{scenes::*, *};

/// Pebbles on a square that reaches `half` metres each way.
fn pebbles(half: f64, top: &str, layer: &str) -> Project {
    let project = Project::with(&[flat(half)], &[pebble()]);
    project.pipeline(&format!("{top}\n{}", one_layer(&["rest = 'fallen'"], &["on = 'Ground'", layer])));
    project
}

/// Insists on exit 2 for `reason`, with a mend and a line that holds `typed`.
#[track_caller]
fn refused(project: &Project, typed: &str, reason: &str) {
    let said = project.run_capped(&["build", "--json"]).exits(2).json()["diagnostics"][0].clone();
    let holds = |text: &serde_json::Value, part: &str| text.as_str().is_some_and(|text| text.contains(part));
    assert!(holds(&said["message"], reason) && holds(&said["place"]["text"], typed), "{said}");
    assert!(said["help"].is_string(), "{said}");
}

#[test]
fn amounts_that_would_never_finish() {
    for (half, amount, reason) in [
        (10.0, "count = 1e12", "cannot be"),
        (10.0, "count = 100000000", "no room"),
        (30.0, "density = 3000", "candidates on a tile"),
        (10.0, "count_each = 100000000", "on each of 1 nodes"),
        (10.0, "density = 1e9", "cannot be"),
        (10.0, "density = nan", "cannot be"),
        (1000.0, "density = 900", "candidates in all"),
        (10.0, "stations = { along = [[0, 0], [1e8, 0]], spacing = 0.01 }", "stations"),
        (10.0, "stations = { along = [[0, 0], [1e8, 0]], spacing = 20 }", "tiles"),
    ] {
        refused(&pebbles(half, "", amount), amount, reason);
    }
    refused(&pebbles(10.0, "", "density = 10000\nspacing = 0.0001"), "density", "no room");
    refused(&pebbles(10.0, "", "count = 5\npatches = { count = 1000000 }"), "patches", "no room");
}

#[test]
fn tiles_that_would_never_finish() {
    refused(&pebbles(10.0, "tile_size = 0.001", "count = 5"), "tile_size", "cannot be");
    refused(&pebbles(900.0, "tile_size = 1", "count = 5"), "[[layer]]", "more than 250000 tiles");
    refused(&pebbles(1e6, "", "count = 5"), "[[layer]]", "more than 250000 tiles");
    for rule in ["spacing = 500", "away = { from = 'ground:edge', distance = 200 }"] {
        refused(&pebbles(100.0, "tile_size = 1", &format!("count = 5\n{rule}")), "tile_size", "rules that reach");
    }
}

#[test]
fn heightmaps_that_claim_more_than_they_hold() {
    let project = pebbles(10.0, "", "count = 5");
    let claim = |keys: &str, reason: &str| {
        let layer = one_layer(&["rest = 'fallen'"], &["on = 'Ground'", "count = 5"]);
        project.pipeline(&format!("{layer}[[level.heightmap]]\nheight_range = [0, 1]\n{keys}"));
        refused(&project, "file =", reason);
    };
    ["hill_0_0.r16", "hill_90000_90000.r16"].iter().for_each(|name| project.write(name, [0; 2 * 33 * 33]));
    claim("file = 'hill_0_0.r16'\nsize = [100000, 100000]", "100000 x 100000");
    claim("file = 'hill_{x}_{y}.r16'", "past strew's limit");
    for (side, reason) in [(16385, "truncated"), (1 << 30, "past strew's limit")] {
        let mut bytes = Vec::new();
        let mut writer = png::Encoder::new(&mut bytes, side, side).write_header().unwrap();
        writer.write_chunk(png::chunk::IDAT, &[0; 16]).unwrap();
        drop(writer);
        project.write("hill.png", bytes);
        claim("file = 'hill.png'", reason);
    }
}

#[test]
fn a_pipeline_without_end() {
    let project = pebbles(10.0, "include = 'a.toml'", "count = 5");
    project.write("a.toml", "include = 'b.toml'");
    project.write("b.toml", "include = 'a.toml'");
    refused(&project, "include", "includes itself");
    let deep = format!("deep = {}{}", "[".repeat(100_000), "]".repeat(100_000));
    refused(&pebbles(10.0, &deep, "count = 5"), "[[[[", "not valid TOML");
    #[cfg(unix)]
    refused(&pebbles(10.0, "include = '/dev/zero'", "count = 5"), "include", "not a file");
}

#[test]
fn far_too_many_props_for_a_small_place_fall_short_in_little_memory() {
    let crowds = [
        "count = 2000\nwithin = { center = [0, 0], radius = 0.5 }",
        "count = 500\npatches = { count = 2, spread = 0.02 }",
    ];
    for crowd in crowds {
        pebbles(10.0, "", crowd).run_capped(&["build", "--json"]).exits(1).says("short").refused("overlap");
    }
}

#[test]
fn a_large_mesh_that_tiny_rocks_cannot_hide_is_refused_after_a_trial() {
    for size in [[6.0, 1.3, 6.0], [18.0, 1.1, 0.04]] {
        let project = Project::with(&[flat(10.0), block("Shell", size, [0.0, -1.0, 0.0])], &[]).demo_props(&["rocks"]);
        project.pipeline(&one_layer(&["rest = 'fallen'", "size = [0.03, 0.05]"], &["on = 'Ground'", "hide = 'Shell'"]));
        refused(&project, "hide", "cannot hide most of what shows");
    }
}
