//! Children in the slots of their parents.

use crate::support::{scenes::*, shapes::*, triangles::*, *};

const TABLES: &str = "
family.table = { assets = 'props/table.glb', rest = 'placed' }
family.chair = { assets = 'props/chair.glb', rest = 'placed' }
family.bowl = { assets = 'props/bowl.glb', rest = 'placed' }
family.pebble = { assets = 'props/pebble.glb', rest = 'placed' }
layer = [
    { family = 'table', on = 'Ground', count = 3, spacing = 3, within = { center = [0, 0], size = 9 } },
    { family = 'chair', on = 'Ground', slots = { of = 'layer:table', distance = 0.1 } },
    { family = 'bowl', on = 'layer:table', slots = { of = 'layer:table', at = [[0.2, 0.1]] } },
    { family = 'pebble', on = 'layer:bowl', slots = { of = 'layer:bowl', at = [[0, 0]] } },
]";

fn tables() -> Project {
    Project::with(&[flat(10.0)], &[table(), chair(), bowl(), pebble()])
}

fn children<'a>(rows: &'a [Row], parent: &Row, layer: &str) -> Vec<&'a Row> {
    rows.iter().filter(|row| row.parent == parent.id && row.layer == layer).collect()
}

#[track_caller]
fn assert_is_laid(rows: &[Row], table: &Row) {
    let chairs = children(rows, table, "chair");
    assert_eq!(chairs.len(), 4);
    for chair in chairs {
        let at = table.own(chair.transform.translation).xz();
        assert!(at.abs().min_element() < 1e-3 && (at.length() - 0.55).abs() < 1e-3, "{at}");
        assert_near(chair.axis(DVec3::Z).xz().dot(table.at() - chair.at()), 0.55, 1e-3);
    }
    let [bowl] = children(rows, table, "bowl")[..] else { panic!("{table:?} lacks its bowl") };
    assert!(table.own(bowl.transform.translation).abs_diff_eq(DVec3::new(0.2, 0.75, 0.1), 2e-3));
    let [pebble] = children(rows, bowl, "pebble")[..] else { panic!("{bowl:?} lacks its pebble") };
    assert!(bowl.own(pebble.transform.translation).abs_diff_eq(DVec3::Y * 0.01, 2e-3));
}

#[test]
fn chairs_are_tucked_in_and_children_go_to_any_depth() {
    let project = tables();
    let rows = project.dress(TABLES);
    assert_eq!(rows.len(), 3 * 7);
    where_layer(&rows, "table").iter().for_each(|table| assert_is_laid(&rows, table));
    assert_at_rest(&project, &rows);
    assert_eq!(project.dress(&format!("tile_size = 4\n{TABLES}")), rows);
}

#[test]
fn children_follow_a_parent_that_is_moved_and_go_when_it_is_deleted() {
    let project = tables();
    let rows = project.dress(TABLES);
    let table = &where_layer(&rows, "table")[0];
    let others = Vec::from_iter(rows.iter().filter(|row| row.at().distance(table.at()) > 1.0).cloned());
    project.run(&["edit", "move", &table.id, "8,8"]).exits(0);
    let moved = project.dress(TABLES);
    assert!(by_id(&moved).keys().eq(by_id(&rows).keys()) && others.iter().all(|row| moved.contains(row)));
    assert_near(by_id(&moved)[table.id.as_str()].at().distance(DVec2::splat(8.0)), 0.0, 1e-3);
    assert_is_laid(&moved, by_id(&moved)[table.id.as_str()]);
    project.run(&["edit", "delete", &table.id]).exits(0);
    assert_eq!(project.dress(TABLES), others);
}

#[test]
fn one_child_can_be_deleted_or_moved() {
    let project = tables();
    let rows = project.dress(TABLES);
    let chairs = where_layer(&rows, "chair");
    project.run(&["edit", "delete", &chairs[0].id]).exits(0);
    project.run(&["edit", "move", &chairs[1].id, "8,8"]).exits(0);
    let run = project.build(&[]).clean();
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
    let edited = project.rows();
    assert_eq!(edited.len(), rows.len() - 1);
    let changed = Vec::from_iter(edited.iter().filter(|row| !rows.contains(row)));
    assert!(changed.len() == 1 && changed[0].at().distance(DVec2::splat(8.0)) < 1e-3, "{changed:?}");
}

fn by_benches(slots: &str, more: &[Node]) -> Project {
    let bench = |at: [f64; 3], yaw: f64| block("Bench", [2.0, 0.5, 0.6], [0.0; 3]).at(at, yaw);
    let level = [
        flat(10.0),
        Node::new("Bench_1").child(bench([-4.0, 0.0, 0.0], 0.0)),
        Node::new("Bench_2").child(bench([4.0, 0.0, 0.0], 90.0)),
    ];
    let project = Project::with(&[&level[..], more].concat(), &[stake()]);
    project.pipeline(&one_layer(
        &["rest = 'planted'"],
        &["on = 'Ground'", &format!("slots = {{ of = 'Bench', {slots} }}")],
    ));
    project
}

#[test]
fn a_node_of_the_level_is_a_parent_in_its_own_frame() {
    let project = by_benches("sides = ['front'], per_side = 2, distance = 0.2, facing = 'outward'", &[]);
    project.build(&[]).clean();
    let rows = project.rows();
    assert_eq!(rows.len(), 4);
    for (at, front) in
        [([-4.5, 0.5], DVec3::Z), ([-3.5, 0.5], DVec3::Z), ([4.5, 0.5], DVec3::X), ([4.5, -0.5], DVec3::X)]
    {
        let row =
            rows.iter().find(|row| row.at().distance(at.into()) < 1e-3).unwrap_or_else(|| panic!("{at:?}: {rows:?}"));
        assert!(row.axis(DVec3::Z).abs_diff_eq(front, 1e-4) && row.parent.starts_with("Bench"), "{row:?}");
    }
}

#[test]
fn a_slot_that_cannot_be_filled_is_counted_with_its_reason() {
    let project = by_benches("sides = ['front'], distance = 0.5", &[block("Rock", [0.5; 3], [-4.0, -0.1, 0.8])]);
    let run = project.build(&[]).exits(0).refused("inside-solid").says("filled 1 of 2 slots").says("Rock");
    assert_eq!(run.number("/layers/things/requested"), 2);
}

#[test]
fn a_slot_that_its_own_parent_takes_up_asks_for_more_distance() {
    let project = tables();
    project.pipeline(&TABLES.replace("distance = 0.1", "distance = -0.2")).run(&["build"]).exits(1).says("`distance`");
}
