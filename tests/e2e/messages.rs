//! Messages name the real cause, and a mend that works.

use crate::support::{scenes::*, shapes::*, *};
use strew_fixtures::image;
use strew_model::Reason;

fn diagnostics(run: &Run) -> Vec<String> {
    let text =
        |it: &serde_json::Value| format!("{} HELP {}", it["message"].as_str().unwrap(), it["help"].as_str().unwrap());
    run.json()["diagnostics"].as_array().unwrap().iter().map(text).collect()
}

/// The pipeline `before` must fall short for `reason` with advice that holds `advice`. Under `after` it must be clean,
/// fall short no more, and place more.
#[track_caller]
fn follow_in(project: &Project, reason: &str, advice: &str, before: &str, after: impl FnOnce() -> String) {
    let short = project.pipeline(before).build(&[]).exits(1);
    let is_advised = |text: &String| {
        let (message, help) = text.split_once(" HELP ").unwrap();
        message.contains(&format!("refused as `{reason}`")) && help.contains(advice)
    };
    assert!(diagnostics(&short).iter().any(is_advised), "{:#?}", diagnostics(&short));
    let mended = project.pipeline(&after()).build(&[]).clean();
    assert!(!mended.stdout.contains("shortfall"), "{}", mended.stdout);
    assert!(mended.number("/layers/things/placed") > short.number("/layers/things/placed"));
}

/// Follows the advice about `key` for 40 stakes, from the lines `before` of their family and layer to those `after`.
#[track_caller]
fn follow(level: &[Node], reason: &str, key: &str, before: [&str; 2], after: [&str; 2]) {
    let project = Project::with(level, &[stake()]);
    let text = |[family, layer]: [&str; 2]| {
        let on = if layer.contains("on = ") { "" } else { "on = 'Ground'" };
        one_layer(&["rest = 'planted'", family], &[on, "count = 40", layer])
    };
    follow_in(&project, reason, &format!("`{key}"), &text(before), || text(after));
    assert_eq!(project.rows().len(), 40);
}

/// Follows `advice` by changing one part of the pipeline `before`.
#[track_caller]
fn follow_by(project: &Project, reason: &str, advice: &str, before: &str, [old, new]: [&str; 2]) {
    follow_in(project, reason, advice, before, || before.replace(old, new));
}

#[test]
fn following_the_mend_of_a_shortfall_meets_the_count() {
    let layer = |lines| ["", lines];
    let bank = [ground(4.0, 8.0, incline(20.0))];
    follow(&bank, "slope", "max_slope", layer("max_slope = 10"), layer("max_slope = 25"));
    follow(&bank, "altitude", "altitude", layer("altitude = [5, 9]"), layer("altitude = [0, 9]"));
    follow(&[flat(4.0)], "spacing", "spacing", layer("spacing = 3"), layer("spacing = 0.5"));
    follow(&[flat(0.5)], "overlap", "scale", ["scale = 6", ""], ["scale = 1", ""]);
    follow(&[flat(0.5)], "off-edge", "scale", ["scale = 40", ""], ["scale = 1", ""]);
    follow(
        &[flat(4.0)],
        "too-deep",
        "sink",
        ["sink = { depth = 0.39, from = 'lowest' }", ""],
        ["sink = { depth = 0.02, from = 'lowest' }", ""],
    );

    let roofed = [flat(4.0), block("Roof", [9.0, 0.1, 9.0], [0.0, 1.0, 0.0])];
    let [low, high] = ["open_sky = false\nheadroom = 0.5", "open_sky = false\nheadroom = 2"];
    follow(&roofed, "under-cover", "open_sky", layer(""), layer(low));
    follow(&roofed, "under-cover", "headroom", layer(high), layer(low));
    let paved = [flat(4.0), block("Road", [9.0, 0.4, 9.0], [0.0, -0.1, 0.0])];
    follow(&paved, "inside-solid", "on", layer(""), layer("on = 'Road'"));

    let posted = [flat(4.0), block("Post", [0.2, 1.0, 0.2], [0.0; 3])];
    let [far, close] = ["away = { from = 'Post', distance = 9 }", "away = { from = 'Post', distance = 1 }"];
    follow(&posted, "kept-away", "away", layer(far), layer(close));
}

/// A test for each refusal, which is named after it.
macro_rules! mends {
    ($($name:ident: $reason:literal => $test:expr;)*) => {
        const FOLLOWED_SINGLY: &[&str] = &[$($reason),*];
        $(#[test]
        fn $name() {
            let test: fn(&str) = $test;
            test($reason);
        })*
    };
}

fn stakes_on(level: &[Node]) -> Project {
    Project::with(level, &[stake()])
}

/// The spacing bounds how long a hopeless count is tried for.
fn forty(top: &str, line: &str) -> String {
    stakes_under(top, &["count = 40", "spacing = 0.3", line])
}

fn pictures(family: &str, height: &str) -> (Project, String) {
    let project = Project::with(
        &[flat(6.0), block("Wall", [8.0, 2.0, 0.2], [0.0; 3])],
        &[block("picture", [0.3, 0.2, 0.02], [0.0; 3])],
    );
    (project, one_layer(&["rest = 'attached'", family], &["on = 'Wall'", "count = 6", "spacing = 0.4", height]))
}

fn bricks_in(container: &str, scale: &str) -> (Project, String) {
    let level = [flat(4.0), Node::of("Bin", open_box([0.6, 0.3, 0.5])), block("Plinth", [1.0; 3], [2.0, 0.0, 0.0])];
    (Project::with(&level, &[brick()]), one_layer(&["rest = 'fallen'", scale], &[container, "fill = 0.5"]))
}

/// Ladders against what `against` names: a kerb or a shed on the ground, or two towers that stand off it.
fn ladders(against: &str) -> (Project, String) {
    let towers = [-9.0, 9.0].map(|x| block("Tower", [2.0, 3.0, 2.0], [x, 0.0, 0.0]));
    let rest = [flat(6.0), block("Shed", [3.0; 3], [0.0; 3]), block("Kerb", [6.0, 0.1, 0.2], [0.0, 0.0, 4.5])];
    let project = Project::with(&[&towers[..], &rest].concat(), &[ladder()]);
    (project, one_layer(&["rest = 'leaning'"], &["on = 'Ground'", against, "count = 3"]))
}

mends! {
    the_mend_of_wrong_ground_works: "wrong-ground" => |reason| {
        let project = stakes_on(&[flat(4.0), block("Pier", [6.0, 0.2, 2.0], [7.0, -0.2, 0.0])]);
        let before = stakes_under("", &["stations = { along = [[5, 0], [9, 0]], spacing = 1 }"]);
        follow_by(&project, reason, "widen `on`", &before, ["'Ground'", "['Ground', 'Pier']"]);
    };
    the_mend_of_outside_region_works: "outside-region" => |reason| {
        let before = forty("", "within = { center = [0, 0], radius = [6, 7] }");
        follow_by(&stakes_on(&[flat(4.0)]), reason, "widen `within`", &before, ["[6, 7]", "[1, 7]"]);
    };
    the_mend_of_excluded_works: "excluded" => |reason| {
        let before = forty("", "without = { center = [0, 0], radius = 9 }");
        follow_by(&stakes_on(&[flat(4.0)]), reason, "shrink `without`", &before, ["radius = 9", "radius = 2"]);
    };
    the_mend_of_mask_works: "mask" => |reason| {
        let project = stakes_on(&[flat(4.0)]);
        project.write("m.png", image::grey(8, 8, |column, _| f64::from(column >= 6)));
        let before = forty("", "mask = { file = 'm.png', size = 32, origin = [-8, -16] }");
        follow_by(&project, reason, "move the mask", &before, ["[-8,", "[-26,"]);
    };
    the_mend_of_noise_works: "noise" => |reason| {
        let before = forty("", "noise = { size = 4, coverage = 0.001, fade = 0 }");
        follow_by(&stakes_on(&[flat(4.0)]), reason, "`coverage`", &before, ["0.001", "0.7"]);
    };
    the_mend_of_field_works: "field" => |reason| {
        let project = stakes_on(&[flat(4.0), block("Post", [0.2, 1.0, 0.2], [0.0; 3])]);
        let before = forty("field.far = { distance = { to = 'Post' }, ramp = [8, 9] }", "where = 'far'");
        follow_by(&project, reason, "`ramp`", &before, ["[8, 9]", "[1, 9]"]);
    };
    the_mend_of_painted_works: "painted" => |reason| {
        let before = forty("", "strokes = [{ times = 0, width = 20, path = [[-9, 0], [9, 0]] }]");
        follow_by(&stakes_on(&[flat(4.0)]), reason, "`strokes`", &before, ["width = 20", "width = 2"]);
    };
    the_mend_of_avoided_works: "avoided" => |reason| {
        let project = stakes_on(&[flat(4.0), block("Post", [0.2, 1.0, 0.2], [0.0; 3]), block("Rug", [9.0, 0.01, 9.0], [0.0; 3])]);
        let before = forty("", "avoid = ['Post', 'Rug']").replace("'Ground'", "['Ground', 'Rug']");
        follow_by(&project, reason, "`avoid`", &before, ["'Post', 'Rug'", "'Post'"]);
    };
    the_mend_of_far_from_wall_works: "far-from-wall" => |reason| {
        let (project, before) = ladders("against = 'Tower'");
        follow_by(&project, reason, "walls that stand on the layer's ground", &before, ["Tower", "Shed"]);
    };
    the_mend_of_no_wall_works: "no-wall" => |reason| {
        let (project, before) = ladders("against = 'Kerb'");
        follow_by(&project, reason, "taller or wider walls", &before, ["Kerb", "Shed"]);
    };
    the_mend_of_height_works: "height" => |reason| {
        let (project, before) = pictures("", "height = [5, 6]");
        follow_by(&project, reason, "`height`", &before, ["[5, 6]", "[1, 6]"]);
    };
    the_mend_of_off_face_works: "off-face" => |reason| {
        let (project, before) = pictures("scale = 15", "height = [1.6, 1.7]");
        follow_by(&project, reason, "lower `scale`", &before, ["scale = 15", "scale = 1"]);
    };
    the_mend_of_unstable_works: "unstable" => |reason| {
        let level = [ground(4.0, 8.0, incline(20.0)), block("Terrace", [4.0, 0.2, 4.0], [9.0, 0.0, 0.0])];
        let before = one_layer(&["rest = 'placed'"], &["on = 'Ground'", "count = 20"]);
        follow_by(&stakes_on(&level), reason, "flatter ground", &before, ["'Ground'", "'Terrace'"]);
    };
    the_mend_of_uneven_works: "uneven" => |reason| {
        let steps = (0..20).map(|step| Mesh::cuboid([0.5, 0.2 + 0.15 * f64::from(step), 10.0]).moved([0.5 * f64::from(step), 0.0, 0.0]));
        let project = Project::with(&[Node::of("Ground", steps.collect())], &[pebble()]);
        let before = one_layer(&["rest = 'placed'", "scale = 7"], &["on = 'Ground'", "count = 10", "spacing = 1"]);
        follow_by(&project, reason, "lower `scale`", &before, ["scale = 7", "scale = 1"]);
    };
    the_mend_of_obstructed_works: "obstructed" => |reason| {
        let rails = (-8..=8).map(|rail| Mesh::cuboid([0.02, 1.0, 8.0]).moved([0.5 * f64::from(rail), 0.0, 0.0]));
        let project = Project::with(&[flat(4.0), Node::of("Rails", rails.collect())], &[pebble()]);
        let before = one_layer(&["rest = 'placed'", "scale = 7"], &["on = 'Ground'", "count = 10", "spacing = 1"]);
        follow_by(&project, reason, "lower `scale`", &before, ["scale = 7", "scale = 1"]);
    };
    the_mend_of_no_hollow_works: "no-hollow" => |reason| {
        let (project, before) = bricks_in("on = 'Plinth'", "");
        follow_by(&project, reason, "name a container in `on`", &before, ["Plinth", "Bin"]);
        follow_by(&project, reason, "`count_each`", &before, ["fill = 0.5", "count_each = 3"]);
    };
    the_mend_of_too_large_works: "too-large" => |reason| {
        let (project, before) = bricks_in("on = 'Bin'", "scale = 6");
        follow_by(&project, reason, "lower `scale`", &before, ["scale = 6", "scale = 1"]);
    };
    the_mend_of_occupied_works: "occupied" => |reason| {
        let (project, before) = covered_terrace();
        follow_by(&project, reason, "thin out the earlier layers", &before, ["[20, 1]", "[20, 3]"]);
    };
    the_mend_of_deleted_works: "deleted" => |reason| {
        let (project, before) = (stakes_on(&[flat(4.0)]), stakes_under("", &["count = 3"]));
        let deleted = project.dress(&before).into_iter().map(|row| format!("{} = 'delete'\n", row.id));
        project.write("pipeline.edits.toml", String::from_iter(deleted));
        follow_in(&project, reason, "remove the edit", &before, || {
            project.write("pipeline.edits.toml", "");
            before.clone()
        });
    };
}

#[test]
fn every_refusal_that_can_be_blamed_has_its_mend_followed() {
    let with_stakes =
        "slope altitude spacing overlap off-edge too-deep under-cover inside-solid kept-away outside-band";
    let is_followed = |name: &&str| FOLLOWED_SINGLY.contains(name) || with_stakes.split(' ').any(|it| it == *name);
    // No scene is known in which `no-asset` leads, since assets and species that suit no spot are left out beforehand.
    // A prop that is held by hand is still placed, so `edited` is never blamed.
    assert_eq!(
        Vec::from_iter(Reason::ALL.map(Reason::name).into_iter().filter(|name| !is_followed(name))),
        ["no-asset", "edited"]
    );
}

/// What `strew why` says of a place, after a build that must fall short: the build's words, then the two answers.
fn ask_after_shortfall(project: &Project, place: &str) -> (String, String, serde_json::Value) {
    let said = diagnostics(&project.build(&[]).exits(1))[0].replace(" HELP ", "; ");
    let layers = project.run(&["why", place, "--json"]).exits(0).json()["layers"].clone();
    (said, project.run(&["why", place]).exits(0).stdout, layers.as_array().unwrap().last().unwrap().clone())
}

#[test]
fn near_is_blamed_when_it_refuses_more_than_the_slope() {
    // The post stands on the one steep strip.
    let level = [ground(8.0, 1.0, |x, _| (x - 6.0).max(0.0) * 0.5), block("Post", [0.2, 2.0, 0.2], [7.0, 0.0, 0.0])];
    let near = |reach| format!("max_slope = 5\nnear = {{ to = 'Post', distance = {reach}, fade = 0, only = true }}");
    follow(&level, "outside-band", "near", ["", &near(0.5)], ["", &near(4.0)]);

    // This place is both too steep and too far.
    let project = stakes_on(&level);
    let (said, text, answer) = ask_after_shortfall(project.pipeline(&forty("", &near(0.5))), "7,6");
    assert!(text.starts_with("No `things` here, because this spot is outside the band."), "{text}");
    assert!(text.lines().find(|line| line.starts_with("things")).unwrap().ends_with(&said), "{text}");
    assert_eq!(answer["trials"][0]["refusal"]["rule"], "outside-band");
    assert!(text.contains("also refused as `slope`"), "{text}");
}

#[test]
fn a_floor_that_is_too_steep_everywhere_is_suspected_of_being_z_up() {
    let project = stakes_on(&[ground(6.0, 1.0, |x, _| x * 3.0)]);
    project.pipeline(&forty("", "")).build(&[]).exits(1).says("Is the level Z-up?");
    let (project, text) = covered_terrace();
    assert!(!diagnostics(&project.pipeline(&text).build(&[]).exits(1)).concat().contains("Z-up"));
}

/// Only the terrace is level, and slabs cover it.
fn covered_terrace() -> (Project, String) {
    let mut project = stakes_on(&[ground(6.0, 1.0, |x, _| (x + 5.0).max(0.0) * 0.5)]);
    project.prop("slabs/slab.glb", &block("slab", [0.96, 0.1, 0.97], [0.0; 3]));
    let slab = "family.slab = { assets = 'slabs/*.glb', rest = 'placed' }\n[[layer]]\nfamily = 'slab'\non = 'Ground'\n\
                facing = { angle = 0 }\ngrid = { spacing = [20, 1], origin = [-5.5, 0.5] }";
    (project, forty(slab, "max_slope = 5"))
}

#[test]
fn a_gate_is_not_blamed_when_the_spots_that_it_allows_are_taken() {
    let (project, text) = covered_terrace();
    let run = project.pipeline(&text).build(&[]).exits(1);
    assert!(run.number("/layers/things/rejected/slope") > run.number("/layers/things/rejected/occupied"));
    run.says("refused as `occupied`");

    let (said, _, steep) = ask_after_shortfall(&project, "2,0");
    assert_eq!([&steep["shortfalls"][0], &steep["trials"][0]["refusal"]["rule"]], [&said, "slope"]);
    assert_eq!(ask_after_shortfall(&project, "-5.5,0.5").2["trials"][0]["refusal"]["rule"], "occupied");
    assert!(project.run(&["why", "2,0", "--json"]).json()["layers"][0].get("shortfalls").is_none());
}

#[test]
fn warnings_are_not_given_of_piles_pins_or_a_few_props() {
    let project = Project::with(&[flat(10.0), block("Hut", [2.0, 2.0, 2.0], [0.0; 3])], &[pebble()]);
    let warnings = |lines: &[&str]| {
        let layer = one_layer(&["rest = 'fallen'"], &[&["on = 'Ground'"], lines].concat());
        diagnostics(&project.pipeline(&layer).build(&[]).exits(0))
    };
    let piles = |at: &str| {
        let without = format!("without = {{ min = {at}, max = [60, 60] }}");
        warnings(&["count = 24", "piles = { kind = 'column', size = 3 }", &without]).concat()
    };
    assert_eq!(piles("[2, 2]"), "");
    assert!(piles("[50, 50]").contains("`without` had no effect"));
    assert_eq!(warnings(&["count = 4", "bands = { around = 'Hut', distance = [6, 8] }"]).concat(), "");

    assert_eq!(warnings(&["density = 1"]).concat(), "");
    let pins = project.rows().into_iter().take(250).map(|row| format!("{} = 'pin'\n", row.id));
    project.write("pipeline.edits.toml", String::from_iter(pins));
    assert_eq!(warnings(&["density = 1"]).concat(), "");
}

#[test]
fn a_mistyped_number_is_told_how_to_be_written() {
    let project = Project::with(&[flat(4.0)], &[stake()]);
    for typed in [".5", "0,5", "0.5m", "0,5 m", "50cm", "500 mm"] {
        let run = project.pipeline(&stakes_under("", &["count = 4", &format!("spacing = {typed} # apart")])).build(&[]);
        run.exits(2).says(&format!("`{typed}` is not written as a number")).says("write `0.5`");
    }
    project.pipeline(&stakes_under("", &["count = 1,500"])).build(&[]).exits(2).says("write `1500` or `1.5`");
}

#[test]
fn a_folder_given_as_assets_gets_the_glob_that_works() {
    let project = Project::with(&[flat(4.0)], &[stake()]);
    let pipeline = |assets| stakes_under("", &["count = 4"]).replace("props/**/*.glb", assets);
    project.pipeline(&pipeline("props")).build(&[]).exits(2).says("`props/**/*` takes every model");
    assert_eq!(project.dress(&pipeline("props/**/*")).len(), 4);
}

#[test]
fn an_edits_file_that_is_named_but_missing_is_a_warning() {
    let project = Project::with(&[flat(4.0)], &[stake()]);
    let warnings =
        |top| diagnostics(&project.pipeline(&stakes_under(top, &["count = 4"])).build(&[]).exits(0)).concat();
    assert_eq!(warnings(""), "");
    assert!(warnings("edits = 'mine.toml'").contains("cannot find `mine.toml`, so no hand edit is applied"));
    project.write("mine.toml", "");
    assert_eq!(warnings("edits = 'mine.toml'"), "");
}

#[test]
fn level_counts_each_use_of_a_file() {
    let project = Project::new();
    project.write("hut.glb", strew_fixtures::glb(&[block("Hut", [2.0; 3], [0.0; 3])]));
    let uses = Vec::from_iter((0..5).map(|at| format!("{{ file = 'hut.glb', position = [{}, 0, 0] }}", 5 * at)));
    project.pipeline(&format!("level.files = [{}]", uses.join(", ")));
    assert_eq!(project.run(&["level", "--json"]).exits(0).number("/nodes/0/count"), 5);
    let listed = project.run(&["level"]).stdout;
    assert!(listed.lines().any(|line| line.split_whitespace().take(2).eq(["Hut", "5"])), "{listed}");
}

#[test]
fn a_mistyped_number_is_known_in_a_list_a_table_and_an_override() {
    let project = stakes_on(&[flat(4.0)]);
    let cases = [
        ("slope = [.5, 20]", "write `0.5`"),
        ("slope = 10-20", "`[10, 20]`"),
        ("noise = { size = 3, coverage=50% }", "write `0.5`"),
        ("within = { center = [0,0], radius=2,5}", "write `2.5`"),
    ];
    cases.into_iter().for_each(|(line, help)| _ = project.pipeline(&forty("", line)).build(&[]).exits(2).says(help));
    project.pipeline(&forty("", "")).build(&["--set", "layer.0.spacing=.5"]).exits(2).says("write `0.5`");
}

#[test]
fn pins_that_outlast_a_seed_and_a_small_region_cause_no_warning() {
    let project = stakes_on(&[flat(10.0)]);
    let text = stakes_under("", &["density = 0.3", "spacing = 1.2"]);
    let pin =
        |row: &Row| format!("{} = {{ at = [{}, {}], asset = '{}' }}\n", row.id, row.at().x, row.at().y, row.asset);
    project.write("pipeline.edits.toml", String::from_iter(project.dress(&text).iter().map(pin)));
    assert_eq!(diagnostics(&project.build(&["--set", "seed=5"]).exits(0)), [""; 0]);
    project.write("pipeline.edits.toml", "");
    project.pipeline(&stakes_under("", &["count = 4", "without = { center = [1, 1], radius = 0.1 }"]));
    assert_eq!(diagnostics(&project.build(&[]).exits(0)), [""; 0]);
}

#[test]
fn a_mend_suits_the_layers_own_keys_and_the_node_in_the_way() {
    let level = [flat(4.0), block("Post", [0.2, 1.0, 0.2], [0.0; 3])];
    let project = stakes_on(&level);
    follow_by(&project, "slope", "lower the first number", &forty("", "slope = [20, 40]"), ["[20,", "[0,"]);
    let near = forty("", "near = { to = 'Post', distance = 0.1, fade = 0, only = true }");
    follow_by(&project, "spacing", "`distance` of `near`", &near, ["= 0.1", "= 3"]);
    let patch = forty("", "patches = { count = 1, spread = 0.03 }");
    follow_by(&project, "spacing", "patches' `spread`", &patch, ["0.03", "1"]);
    let far = forty("", "within = { center = [100, 100], radius = 3 }");
    project.pipeline(&far).build(&[]).exits(1).says("no ground inside `within`");

    let project = stakes_on(&[flat(4.0), block("Ground_HLOD_13", [9.0, 0.1, 9.0], [0.0, 1.0, 0.0])]);
    follow_in(&project, "under-cover", "\"Ground_HLOD_*\" to `ignore`", &forty("", ""), || {
        forty("level.ignore = ['Ground_HLOD_*']", "")
    });
}

#[test]
fn an_earlier_prop_is_blamed_when_it_has_the_few_spots_that_fit() {
    let project = Project::with(&[flat(0.5)], &[block("crate", [0.65; 3], [0.0; 3])]);
    let second = "[[layer]]\nname = 'second'\nfamily = 'thing'\non = 'Ground'\ncount = 1";
    let run = project.pipeline(&one_layer(&["rest = 'placed'"], &["on = 'Ground'", "count = 1", second])).build(&[]);
    assert!(run.number("/layers/second/rejected/off-edge") > run.number("/layers/second/rejected/occupied"));
    run.exits(1).says("refused as `occupied`");
}

#[test]
fn the_density_that_a_spacing_is_said_to_allow_can_be_asked_for() {
    let project = stakes_on(&[flat(20.0)]);
    let text = |density: &str| stakes_under("", &["spacing = 2.5", &format!("density = {density}")]);
    let said = diagnostics(&project.pipeline(&text("0.3")).build(&[]).exits(1)).concat();
    let most = said.split("about ").nth(1).unwrap().split(' ').next().unwrap();
    project.pipeline(&text(most)).build(&[]).exits(0);
}
