//! Hand edits, typed and made with `strew edit`.

use crate::support::{scenes::*, *};

const EDITS: &str = "pipeline.edits.toml";

fn things(lines: &[&str]) -> String {
    let layer = [&["on = 'Ground'", "spacing = 1"], lines].concat();
    format!("tile_size = 8\n{}", one_layer(&["rest = 'fallen'", "scale = [0.8, 1.2]"], &layer))
}

fn meadow() -> Project {
    let shed = block("Shed", [2.0, 3.0, 2.0], [-8.0, -1.0, -8.0]);
    Project::with(&[ground(12.0, 2.0, rolling), shed], &[pebble(), block("slab", [0.3, 0.05, 0.2], [0.0; 3])])
}

#[track_caller]
fn edit(project: &Project, arguments: &[&str]) {
    project.run(&[&["edit"], arguments].concat()).exits(0);
}

fn text(project: &Project) -> String {
    String::from_utf8(project.read(EDITS)).unwrap()
}

#[track_caller]
fn rebuilt(project: &Project) -> Vec<Row> {
    assert_eq!(project.build(&[]).clean().json()["diagnostics"], serde_json::json!([]));
    project.rows()
}

#[test]
fn edits_hold_when_the_density_is_raised_and_one_whose_prop_is_gone_is_reported() {
    let project = meadow();
    let before = project.dress(&things(&["density = 0.1"]));
    let [pinned, moved, deleted] = [0, 1, 2].map(|index| &before[index]);
    let file = format!(
        "{} = 'pin'\n{} = {{ at = [-3, 2] }}\n{} = 'delete'\nthings-00000000000000ab = 'pin'\n",
        pinned.id, moved.id, deleted.id
    );
    project.write(EDITS, &file);
    let run = project.pipeline(&things(&["density = 0.35"])).build(&[]).clean();
    run.says("pipeline.edits.toml:4").says("`things-00000000000000ab` does not hold: its prop is gone");
    let after = project.rows();
    let rows = by_id(&after);
    assert!(after.len() > 2 * before.len() && rows.len() == after.len() && !rows.contains_key(&*deleted.id));
    assert_eq!(rows[&*pinned.id], pinned);
    assert_near(rows[&*moved.id].at().distance(DVec2::new(-3.0, 2.0)), 0.0, 0.02);
    assert_between(rows[&*moved.id].gap(rolling), -0.02, 0.02);
    assert!(nearest_neighbours(&after).into_iter().all(|distance| distance > 0.97));
    assert_eq!(text(&project), file);
}

#[test]
fn props_on_raised_ground_are_reseated_and_keep_their_ids_and_the_rest_are_untouched() {
    let land = |rise: f64| move |x: f64, z: f64| rise * (7.0 - x.abs().max(z.abs())).clamp(0.0, 1.0);
    let mut project = Project::with(&[ground(16.0, 1.0, land(0.0))], &[pebble()]);
    let before = project.dress(&things(&["density = 0.1"]));
    let reach = |row: &Row| row.at().abs().max_element();
    let (inner, outer): (Vec<&Row>, Vec<&Row>) =
        before.iter().filter(|row| !(4.0..9.0).contains(&reach(row))).partition(|row| reach(row) < 4.0);
    edit(&project, &["pin", &inner[0].id]);
    project.level(&[ground(16.0, 1.0, land(1.0))]);
    let after = rebuilt(&project);
    assert!(inner.len() > 2 && outer.into_iter().all(|row| after.contains(row)));
    for row in inner {
        let rise = by_id(&after)[&*row.id].transform.translation - row.transform.translation;
        assert_near(rise.distance(DVec3::Y), 0.0, 1e-5);
    }
}

#[test]
fn a_pin_changes_nothing_and_holds_when_its_id_no_longer_comes_up() {
    let project = meadow();
    let few = project.dress(&things(&["count = 20"]));
    let many = project.dress(&things(&["count = 200"]));
    let pins: Vec<&Row> = many.iter().filter(|row| !few.contains(row)).take(3).collect();
    pins.iter().for_each(|row| edit(&project, &["pin", &row.id]));
    assert_eq!(rebuilt(&project), many);
    for lines in [&["count = 20"][..], &["count = 20", "seed = 3"]] {
        let after = project.dress(&things(lines));
        assert_eq!([after.len(), by_id(&after).len()], [20; 2]);
        assert!(pins.iter().all(|row| by_id(&after)[&*row.id].transform.abs_diff_eq(row.transform, 2e-6)));
    }
}

#[test]
fn a_deleted_prop_is_not_replaced_and_a_moved_one_takes_anothers_room_without_adding_to_the_count() {
    let project = meadow();
    let before = project.dress(&things(&["count = 60"]));
    edit(&project, &["delete", &before[0].id]);
    assert_eq!(rebuilt(&project), before[1..]);
    edit(&project, &["move", &before[1].id, &format!("{},{}", before[2].at().x, before[2].at().y)]);
    let after = rebuilt(&project);
    assert!(after.len() == 59 && !by_id(&after).contains_key(&*before[2].id));
    assert!(before[3..].iter().all(|row| after.contains(row)));
    // The prop that filled the count is there only because of the move.
    let newcomer = after.iter().find(|row| !by_id(&before).contains_key(&*row.id)).unwrap();
    edit(&project, &["delete", &newcomer.id]);
    assert_eq!(rebuilt(&project).len(), 58);
    [&before[0], &before[1], newcomer].iter().for_each(|row| edit(&project, &["clear", &row.id]));
    assert_eq!(rebuilt(&project), before);
}

#[test]
fn an_edit_seats_nothing_but_its_own_prop_and_gives_the_same_at_any_tile_size() {
    let project = meadow();
    let before = project.dress(&things(&["density = 0.3"]));
    project.write(EDITS, format!("{} = {{ at = [0.01, -0.01] }}", before[0].id));
    let run = project.build(&[]).clean();
    assert!(run.number("/stages/gate/ran") <= 1 && run.number("/stages/orient/ran") == 1, "{}", run.stdout);
    let warm = project.csv();
    project.build(&["--cache", "cold", "--set", "tile_size=64"]).clean();
    assert_eq!(project.csv(), warm);
    for shard in ["1/2", "2/2", "1/2", "2/2"] {
        project.run(&["build", "--cache", "farm", "--shard", shard]).exits(0);
    }
    project.build(&["--cache", "farm"]).clean();
    assert_eq!(project.csv(), warm);
}

#[test]
fn a_move_overrules_regions_and_soft_rules_but_not_the_ground() {
    let project = meadow();
    let rows =
        project.dress(&things(&["count = 8", "within = { center = [5, 5], radius = 4 }", "altitude = [-0.3, 0.3]"]));
    edit(&project, &["move", &rows[0].id, "-4.7,-0.5"]);
    assert!(by_id(&rebuilt(&project))[&*rows[0].id].transform.translation.y < -0.3);
    let file = text(&project);
    project.run(&["edit", "move", &rows[1].id, "-8,-8"]).exits(2).says("inside-solid").says("Shed");
    project.run(&["edit", "move", &rows[1].id, "-4.5,-0.5"]).exits(2).says("`spacing`").says(&rows[0].id);
    project.run(&["edit", "delete", "things-00000000000000ab"]).exits(2).says("its prop is gone");
    project.run(&["edit", "pin", "thing-00000000000000ab"]).exits(2).says("did you mean `things`");
    assert_eq!(text(&project), file);
    project.write(EDITS, format!("{} = {{ at = [99, 0] }}", rows[1].id));
    project.build(&[]).clean().says("pipeline.edits.toml:1").says("wrong-ground");
    assert_eq!(project.rows(), rows);
}

#[test]
fn a_swap_keeps_the_place_and_later_layers_make_room_for_any_size() {
    let project = meadow();
    let grit = "[[layer]]\nname = 'grit'\nfamily = 'thing'\non = 'Ground'\ndensity = 2\nspacing = 0.3";
    let before = project.dress(&things(&["count = 10", "within = { center = [0, 0], radius = 6 }", grit]));
    let row = before.iter().find(|row| row.asset == "props/pebble.glb").unwrap();
    project.run(&["edit", "swap", &row.id, "slub.glb"]).exits(2).says("did you mean `slab.glb`");
    edit(&project, &["swap", &row.id, "slab"]);
    assert_eq!(by_id(&rebuilt(&project))[&*row.id].asset, "props/slab.glb");
    project.write(EDITS, format!("{} = {{ asset = 'props\\Slab.glb', scale = 5 }}", row.id));
    let after = rebuilt(&project);
    assert_near(by_id(&after)[&*row.id].transform.x_axis.length(), 5.0, 1e-6);
    assert!(where_layer(&after, "grit").iter().all(|grit| grit.at().distance(row.at()) > 0.5));
}

#[test]
fn the_file_keeps_its_comments_its_order_and_its_line_ends() {
    let project = meadow();
    let rows = project.dress(&things(&["count = 9"]));
    let [a, b, c] = [0, 1, 2].map(|index| &rows[index].id);
    project.write(EDITS, format!("\u{feff}# by the gate\r\n'{a}' = 'pin' # Ann's\r\n\r\n{b} = 'pin' # Bo's"));
    edit(&project, &["delete", c]);
    edit(&project, &["delete", a]);
    edit(&project, &["clear", b]);
    assert_eq!(
        text(&project),
        format!("\u{feff}# by the gate\r\n'{a}' = \"delete\" # Ann's\r\n\r\n# Bo's\r\n{c} = \"delete\"\r\n")
    );
    project.run(&["edit", "clear", b]).exits(2).says("has no edit");
    project.write(EDITS, format!("[{a}]\nat = [0, 0]\n"));
    edit(&project, &["delete", b]);
    assert_eq!(text(&project), format!("{b} = \"delete\"\n[{a}]\nat = [0, 0]\n"));
}

#[test]
fn a_pin_is_exact_under_a_familys_unit_and_up_axis() {
    let project = Project::with(&[ground(12.0, 2.0, rolling)], &[block("post", [10.0, 10.0, 90.0], [0.0; 3])]);
    let family = ["rest = 'planted'", "unit = 'cm'", "up = 'z'", "lean = 8", "scale = [0.5, 2]"];
    let pinned = project.dress(&one_layer(&family, &["on = 'Ground'", "count = 5"])).remove(0);
    edit(&project, &["pin", &pinned.id]);
    let after = project.dress(&one_layer(&family, &["on = 'Ground'", "count = 5", "seed = 1"]));
    assert!(by_id(&after)[&*pinned.id].transform.abs_diff_eq(pinned.transform, 2e-6));
}
