//! Layers deliver what was asked when several rules meet.

use crate::support::{scenes::*, *};
use strew_fixtures::{Mesh, Node, image};

#[test]
fn a_mask_thins_patches_once() {
    let project = Project::with(&[flat(40.0)], &[stake()]);
    project.write("grey.png", image::grey(4, 4, |_, _| 0.25));
    let mask = "mask = { file = 'grey.png', origin = [-40, -40], size = 80 }";
    let layer = ["on = 'Ground'", "density = 0.5", "patches = { density = 0.03, spread = 1 }", mask];
    let placed = project.dress(&one_layer(&["rest = 'planted'"], &layer)).len();
    assert!((680..900).contains(&placed), "{placed} where 6400 m2 at a quarter of 0.5 gives 800");
}

#[test]
fn a_large_node_does_not_use_up_a_small_ones_tries() {
    let level = [flat(30.0), block("Ground_stool", [0.45, 0.5, 0.45], [3.0, 0.0, 3.0])];
    let project = Project::with(&level, &[Node::of("die", Mesh::cuboid([0.05; 3]))]);
    let rows = project.dress(&one_layer(&["rest = 'placed'"], &["on = 'Ground*'", "count_each = 3"]));
    assert_eq!((rows.len(), rows.iter().filter(|row| row.span(|point| point.y)[0] > 0.4).count()), (6, 3));
}

#[test]
fn an_even_family_gets_its_share_beside_a_grouped_one() {
    let family = |name| format!("[family.{name}]\nassets = 'props/*.glb'\nrest = 'planted'\n");
    let layer = "[[layer]]\nname = 'things'\non = 'Ground'\ndensity = 1.2\nspacing = 0.5\n\
        mix = [{ family = 'even' }, { family = 'grouped', patches = { density = 0.05, spread = 1.5 } }]";
    let rows = Project::with(&[flat(25.0)], &[stake()]).dress(&[&family("even"), &family("grouped"), layer].concat());
    let even = rows.iter().filter(|row| row.family == "even").count();
    assert!((1380..1720).contains(&even), "{even} where half of 1.2 on 2500 m2 gives 1500");
}

#[test]
fn a_storey_added_above_leaves_the_floor_alone() {
    let floor = |name, y: f64| Node::of(name, Mesh::ground([-5.0; 2], [5.0; 2], 10.0, |_, _| y));
    let text = one_layer(&["rest = 'fallen'"], &["on = 'Floor*'", "open_sky = false", "density = 1"]);
    let mut project = Project::with(&[floor("Floor_0", 0.0)], &[pebble()]);
    let before = project.dress(&text);
    project.level(&[floor("Floor_0", 0.0), floor("Floor_1", 3.0)]);
    let mut after = project.dress(&text);
    after.retain(|row| row.span(|point| point.y)[0] < 1.0);
    assert_eq!(after, before);
}

#[test]
fn a_sink_that_hides_the_whole_prop_is_the_stated_cause() {
    let project = Project::with(&[flat(5.0)], &[stake()]);
    let family = ["rest = 'planted'", "sink = { depth = 50, from = 'lowest' }"];
    project
        .pipeline(&one_layer(&family, &["on = 'Ground'", "count = 3"]))
        .build(&[])
        .exits(1)
        .says("too-deep")
        .says("`sink`");
}

#[test]
fn a_sheet_lies_just_clear_of_the_ground() {
    let sheet = Node::of("sheet", Mesh::ground([0.0; 2], [0.3, 0.2], 1.0, |_, _| 0.0));
    let rows =
        Project::with(&[flat(5.0)], &[sheet]).dress(&one_layer(&["rest = 'fallen'"], &["on = 'Ground'", "count = 20"]));
    assert!(rows.iter().all(|row| (1e-4..5e-4).contains(&row.gap(|_, _| 0.0))));
}

#[test]
fn a_count_gives_up_soon_if_no_ground_is_allowed_and_otherwise_finds_the_one_ledge() {
    let cliff = || ground(20.0, 2.0, incline(50.0));
    let ledge = Node::of("Ground_ledge", Mesh::ground([0.0; 2], [0.3; 2], 0.3, |_, _| 60.0));
    for rule in ["max_slope = 20", "altitude = [59, 61]\nmax_slope = 60"] {
        let text = one_layer(&["rest = 'planted'"], &["on = 'Ground*'", "count = 2", rule]);
        let project = Project::with(&[cliff()], &[stake()]);
        let tried = project.pipeline(&text).build(&[]).exits(1).number("/layers/things/candidates");
        assert!((2_000..100_000).contains(&tried), "{rule}: {tried}");
        assert_eq!(Project::with(&[cliff(), ledge.clone()], &[stake()]).dress(&text).len(), 2, "{rule}");
    }
}

#[test]
fn a_layer_whose_patches_are_all_refused_is_not_told_that_it_has_no_ground() {
    let layer =
        ["on = 'Ground'", "count = 3", "spacing = 0.5", "altitude = [5, 6]", "patches = { count = 1, spread = 1 }"];
    let project = Project::with(&[flat(5.0)], &[stake()]);
    let run = project.pipeline(&one_layer(&["rest = 'planted'"], &layer)).build(&[]).exits(1);
    run.says("refused as `altitude`").says("3 short: it has no patch with a prop in it");
}

#[test]
fn patches_give_up_soon_if_no_ground_is_allowed_and_otherwise_find_the_one_ledge() {
    let cliff = || ground(20.0, 2.0, incline(50.0));
    let layer = ["on = 'Ground*'", "count = 2", "max_slope = 20", "patches = { count = 1, spread = 0.05 }"];
    let (text, project) = (one_layer(&["rest = 'planted'"], &layer), Project::with(&[cliff()], &[stake()]));
    let run = project.pipeline(&text).build(&[]).exits(1).says("found room for 0 of 1 patches").says("`slope`");
    let refused = regex_lite::Regex::new(r"of (\d+) candidates").unwrap();
    let tried: u64 = refused.captures(&run.json().to_string()).unwrap()[1].parse().unwrap();
    assert!((100..10_000).contains(&tried), "{tried}");
    let ledge = Node::of("Ground_ledge", Mesh::ground([0.0; 2], [0.3; 2], 0.3, |_, _| 60.0));
    assert_eq!(Project::with(&[cliff(), ledge], &[stake()]).dress(&text).len(), 2);
}

#[test]
fn a_squat_plant_that_overhangs_its_ledge_is_not_sunk_in_the_cliff_overhead() {
    let bush = Node::of("bush", Mesh::cylinder(0.02, 0.1, 6).and(Mesh::cylinder(0.3, 0.1, 8).moved([0.0, 0.1, 0.0])));
    let ledge = Mesh::ground([0.0; 2], [0.3; 2], 0.3, |_, _| -40.0);
    let level = Node::of("Ground", Mesh::ground([-2.0; 2], [2.0; 2], 2.0, incline(50.0)).and(ledge));
    let layer = ["on = 'Ground'", "count = 1", "max_slope = 20", "open_sky = false"];
    assert_eq!(Project::with(&[level], &[bush]).dress(&one_layer(&["rest = 'planted'"], &layer)).len(), 1);
}

#[test]
fn under_a_roof_squat_plants_keep_out_of_a_high_bank() {
    let fern =
        Node::of("fern", Mesh::cylinder(0.02, 0.05, 6).and(Mesh::cylinder(0.3, 0.05, 8).moved([0.0, 0.05, 0.0])));
    let step = Mesh::ground([-2.0; 2], [2.0; 2], 0.1, |x, _| if x > 0.05 { 3.0 } else { 0.0 });
    let layer = ["on = 'Ground'", "density = 20", "overlap = 'self'", "open_sky = false", "altitude = [-1, 1]"];
    let rows = Project::with(&[Node::of("Ground", step)], &[fern]).dress(&one_layer(&["rest = 'planted'"], &layer));
    assert!(rows.len() > 50, "{}", rows.len());
}

#[test]
fn a_spaced_count_under_a_fade_is_met_by_the_spots_that_the_fade_put_off() {
    let project = Project::with(&[flat(20.0)], &[pebble()]);
    let layer = ["on = 'Ground'", "within = { center = [0, 0], radius = 18, fade = 18 }", "spacing = 2", "count = 80"];
    assert_eq!(project.dress(&one_layer(&["rest = 'fallen'"], &layer)).len(), 80);
}
