//! Heaps, columns and woodpiles, by real contact.

use crate::support::{scenes::*, shapes::*, triangles::*, *};

const EDITS: &str = "pipeline.edits.toml";

fn junk_yard() -> Project {
    Project::with(&[ground(8.0, 4.0, incline(2.0))], &[chair(), bucket(), tyre()])
}

fn heaps(top: &str, count: &str) -> String {
    let layer = one_layer(&["rest = 'fallen'", "bed_in = 0"], &["on = 'Ground'", count, "piles = { size = 12 }"]);
    format!("{top}\n{layer}")
}

fn columns(family: &[&str], layer: &[&str]) -> String {
    let piles = ["on = 'Ground'", "piles = { kind = 'column', size = 5 }"];
    one_layer(&[&["rest = 'placed'"], family].concat(), &[&piles, layer].concat())
}

fn upward(mut rows: Vec<Row>) -> Vec<Row> {
    rows.sort_by(|a, b| a.transform.translation.y.total_cmp(&b.transform.translation.y));
    rows
}

#[test]
fn a_heap_of_chairs_buckets_and_tyres_interlocks_and_stays_put() {
    let project = junk_yard();
    let rows = project.dress(&heaps("", "count = 17"));
    let mut sizes = Vec::from_iter(groups(&rows).iter().map(Vec::len));
    sizes.sort_unstable();
    assert_eq!(sizes, [5, 12]);
    assert!(share(&rows, |row| row.gap(incline(2.0)) > 0.02) > 0.33);
    assert!(!rows.iter().any(|row| cross(&row.mesh, project.ground())));
    assert_at_rest(&project, &rows);
}

#[test]
fn heaps_do_not_depend_on_the_tile_size_or_the_threads() {
    let project = junk_yard();
    let whole = project.dress(&heaps("", "count = 24"));
    project.pipeline(&heaps("tile_size = 8", "count = 24")).build(&["--jobs", "1", "--cache", "other"]).clean();
    assert_eq!(project.rows(), whole);
}

#[test]
fn a_column_is_one_on_another_and_a_little_askew() {
    let project = Project::with(&[flat(6.0)], &[block("pallet", [1.2, 0.15, 0.8], [0.0; 3])]);
    let rows = project.dress(&columns(&[], &["count = 10"]));
    assert_eq!(groups(&rows).len(), 2);
    for column in groups(&rows).into_iter().map(upward) {
        for (storey, pallet) in column.iter().enumerate() {
            assert_near(pallet.gap(|_, _| 0.0), 0.15 * storey as f64, 0.003);
            assert!(pallet.at().distance(column[0].at()) < 0.05);
        }
        let twists = column.iter().map(|pallet| pallet.tilt(DVec3::X, column[0].axis(DVec3::X)));
        assert_between(twists.fold(0.0, f64::max), 1.0, 7.5);
    }
    assert_at_rest(&project, &rows);
}

#[test]
fn a_column_of_bowls_nests() {
    let project = Project::with(&[flat(2.0)], &[bowl()]);
    let rows = project.dress(&columns(&[], &["count = 5"]));
    assert_between(upward(rows.clone())[4].gap(|_, _| 0.0), 0.04, 0.12);
    assert_at_rest(&project, &rows);
}

/// A hut whose south wall, at z = 3, has a door in its middle.
fn by_a_hut(rule: &str) -> (Project, Vec<Row>) {
    let level = [flat(10.0), block("Hut", [6.0, 3.0, 6.0], [0.0; 3]), block("Door", [1.0, 2.0, 0.1], [0.0, 0.0, 3.0])];
    let project = Project::with(&level, &[]).demo_props(&["firewood"]);
    let band = "bands = { around = 'Hut', distance = [0.1, 1], pile_share = 1, pile = 'stacked', pile_size = 30 }";
    let family = ["rest = 'fallen'", "upright_share = 0", "bed_in = 0"];
    let rows = project.dress(&one_layer(&family, &["on = 'Ground'", "count = 60", band, rule]));
    (project, rows)
}

#[test]
fn a_woodpile_is_five_rows_high_and_tight_to_its_wall() {
    let (project, rows) = by_a_hut("");
    for pile in groups(&rows) {
        let (top, usual) = (upward(pile.clone()).pop().unwrap(), median(pile.iter().map(Row::height).collect()));
        // Each row lies in the grooves of the last, and so adds less than a log's thickness.
        assert!(top.gap(|_, _| 0.0) > 3.0 * usual, "the top is {} up, of logs {usual} thick", top.gap(|_, _| 0.0));
        pile.iter().for_each(|log| assert_between(log.span(|it| it.xz().abs().max_element())[0], 3.0, 3.15));
    }
    assert_at_rest(&project, &groups(&rows)[0]);
}

#[test]
fn every_log_of_a_pile_keeps_away_from_the_door() {
    let (_, rows) = by_a_hut("away = { from = 'Door', distance = 4.5, fade = 0 }");
    for log in rows {
        let centre = DVec2::from_array([0, 2].map(|axis| log.span(|vertex| vertex[axis]).iter().sum::<f64>() / 2.0));
        let from_door = ((centre - DVec2::new(0.0, 3.0)).abs() - DVec2::new(0.5, 0.05)).max(DVec2::ZERO).length();
        assert!(from_door > 4.49, "{log:?}");
    }
}

#[test]
fn a_deleted_member_takes_with_it_what_it_held_up_and_nothing_else() {
    let project = Project::with(&[flat(6.0)], &[block("pallet", [1.2, 0.15, 0.8], [0.0; 3])]);
    let rows = project.dress(&columns(&[], &["count = 10"]));
    let [cut, other] = [0, 1].map(|number| upward(groups(&rows)[number].clone()));
    project.run(&["edit", "delete", &cut[2].id]).exits(0);
    project.build(&[]).clean();
    assert_eq!(by_id(&project.rows()), by_id(&[&cut[..2], &other].concat()));

    project.run(&["edit", "clear", &cut[2].id]).exits(0);
    project.build(&[]).clean();
    assert_eq!(project.rows(), rows);
}

#[test]
fn what_is_left_of_a_heap_stays_put_whichever_member_is_deleted() {
    let project = junk_yard();
    let rows = project.dress(&heaps("", "count = 12"));
    for (number, member) in upward(rows.clone()).iter().enumerate() {
        project.write(EDITS, format!("{} = 'delete'", member.id));
        project.build(&[]).clean();
        let left = project.rows();
        assert!(!left.contains(member) && left.iter().all(|row| rows.contains(row)));
        if number == 0 {
            assert_at_rest(&project, &left);
        }
    }
}

#[test]
fn a_member_can_be_neither_pinned_nor_moved() {
    let project = Project::with(&[flat(6.0)], &[brick()]);
    let rows = project.dress(&columns(&[], &["count = 5"]));
    project.run(&["edit", "move", &rows[0].id, "4,4"]).exits(2).says("in a pile");
    project.write(EDITS, format!("{} = 'pin'", rows[0].id));
    project.build(&[]).clean().says("in a pile");
    assert_eq!(project.rows(), rows);
    let story = project.run(&["why", &rows[0].id, "--json"]).exits(0).stdout;
    assert!(story.contains(r#""editable":false"#) && story.contains(r#""deletable":true"#), "{story}");
}

#[test]
fn a_heap_of_large_and_small_props_may_begin_on_a_bevel() {
    let ribbed = ground(8.0, 0.2, |x, _| 0.1 * ((x / 0.2).round().rem_euclid(2.0)));
    let props = [block("board", [3.0, 0.1, 3.0], [0.0; 3]), block("chip", [0.1, 0.03, 0.1], [0.0; 3])];
    let text = one_layer(&["rest = 'fallen'"], &["on = 'Ground'", "count = 16", "piles = { size = 4 }"]);
    let run = Project::with(&[ribbed], &props).pipeline(&text).build(&[]);
    assert!(run.number("/layers/things/placed") > 0);
    assert_eq!(run.json()["findings"].as_array().unwrap().len(), 0);
}
