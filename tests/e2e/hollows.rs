//! Props go on, under and inside each other, and crowns keep out of them.

use crate::support::{scenes::*, shapes::*, triangles::*, *};

const TABLES: &str = "
family.table = { assets = 'props/table.glb', rest = 'placed' }
family.bowl = { assets = 'props/bowl.glb', rest = 'placed' }
family.pebble = { assets = 'props/pebble.glb', rest = 'fallen', bed_in = 0 }

[[layer]]
family = 'table'
on = 'Ground'
count = 3
";

fn room() -> Project {
    Project::with(&[flat(4.0)], &[table(), bowl(), pebble()])
}

#[test]
fn a_pebble_lies_in_a_bowl_on_a_table() {
    let layers = "[[layer]]\nfamily = 'bowl'\non = 'layer:table'\ncount_each = 1\n\
                  [[layer]]\nfamily = 'pebble'\non = 'layer:bowl'\ncount_each = 1";
    let project = room();
    let rows = project.dress(&format!("{TABLES}{layers}"));
    let (bowls, pebbles) = (where_layer(&rows, "bowl"), where_layer(&rows, "pebble"));
    assert_eq!((bowls.len(), pebbles.len()), (3, 3));
    for pebble in &pebbles {
        assert_near(pebble.gap(|_, _| 0.76), 0.0, 1e-3);
        assert!(bowls.iter().any(|bowl| bowl.at().distance(pebble.at()) < 0.1));
    }
    // What stands on a prop is exactly on it, so it is lifted to tell touching from crossing.
    let lifted = |row: &Row| {
        let mut row = row.clone();
        row.mesh = row.mesh.clone().moved(DVec3::Y * 1e-4 * row.gap(|_, _| 0.0));
        row
    };
    assert_at_rest(&project, &Vec::from_iter(rows.iter().map(lifted)));
}

#[test]
fn only_by_shape_does_a_prop_go_between_a_tables_legs() {
    let project = room();
    let under = |collide: &str| {
        let layer = format!("[[layer]]\nfamily = 'pebble'\non = 'Ground'\ndensity = 12\ncollide = '{collide}'");
        let rows = project.dress(&format!("{TABLES}{layer}"));
        let (tables, pebbles) = (where_layer(&rows, "table"), where_layer(&rows, "pebble"));
        assert!(pebbles.iter().all(|pebble| tables.iter().all(|table| !cross(&pebble.mesh, &table.mesh))));
        pebbles.iter().filter(|pebble| tables.iter().any(|table| table.at().distance(pebble.at()) < 0.45)).count()
    };
    assert_eq!(under("footprint"), 0);
    assert!(under("shape") >= 10);
}

#[test]
fn by_shape_nothing_is_shut_inside_a_closed_prop() {
    let project = Project::with(&[flat(4.0)], &[block("table", [2.0, 1.0, 2.0], [0.0; 3]), bowl(), pebble()]);
    let layer = "[[layer]]\nfamily = 'pebble'\non = 'Ground'\ncount = 300\ncollide = 'shape'";
    let rows = project.dress(&format!("{TABLES}{layer}"));
    for chest in where_layer(&rows, "table") {
        let inside =
            |row: &Row| chest.transform.inverse().transform_point3(row.transform.translation).abs().max_element() < 1.0;
        assert_eq!(share(&where_layer(&rows, "pebble"), inside), 0.0);
    }
}

#[test]
fn crowns_keep_out_of_earlier_solid_props_and_may_hang_over_them() {
    let tree = Mesh::cylinder(0.1, 1.2, 6).and(Mesh::cone(1.2, 2.0, 8).moved([0.0, 1.2, 0.0]));
    let props =
        [block("tall", [1.5, 2.5, 1.5], [0.0; 3]), block("low", [1.5, 0.5, 1.5], [0.0; 3]), Node::of("tree", tree)];
    let rows = Project::with(&[flat(12.0)], &props).dress(
        "family.crate = { assets = ['props/tall.glb', 'props/low.glb'], rest = 'placed' }
         family.tree = { assets = 'props/tree.glb', rest = 'planted' }
         layer = [{ family = 'crate', on = 'Ground', count = 20 }, { family = 'tree', on = 'Ground', count = 120 }]",
    );
    let (crates, trees) = (where_layer(&rows, "crate"), where_layer(&rows, "tree"));
    assert!(trees.iter().all(|tree| crates.iter().all(|it| !cross(&tree.mesh, &it.mesh))));
    assert!(trees.iter().any(|tree| crates.iter().any(|it| it.height() < 1.0 && it.at().distance(tree.at()) < 1.5)));
}
