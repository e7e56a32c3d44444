//! Boards stocked in rows.

use crate::support::{scenes::*, triangles::*, *};

const BOARDS: [f64; 3] = [0.1, 0.5, 0.9];

/// 1.2 m wide and 30 cm deep, with a divider in the middle and a back toward -Z.
fn bookcase() -> Node {
    let uprights = [-0.6, 0.0, 0.6].map(|x| Mesh::cuboid([0.02, 1.2, 0.3]).moved([x, 0.0, 0.0]));
    let boards = BOARDS.map(|y| Mesh::cuboid([1.2, 0.02, 0.3]).moved([0.0, y - 0.02, 0.0]));
    let back = Mesh::cuboid([1.2, 1.2, 0.01]).moved([0.0, 0.0, -0.155]);
    Node::of("bookcase", uprights.into_iter().chain(boards).collect::<Mesh>().and(back))
}

fn goods() -> [Node; 2] {
    [block("carton", [0.08, 0.2, 0.1], [0.0; 3]), Node::of("tin", Mesh::cylinder(0.03, 0.1, 8))]
}

fn stocked(rows: &str) -> String {
    format!(
        "family.bookcase = {{ assets = 'props/bookcase.glb', rest = 'placed' }}
         family.goods = {{ assets = ['props/carton.glb', 'props/tin.glb'], rest = 'placed' }}
         layer = [
             {{ family = 'bookcase', on = 'Ground', count = 2, spacing = 3 }},
             {{ family = 'goods', on = 'layer:bookcase', rows = {{ {rows} }} }},
         ]"
    )
}

fn shop() -> Project {
    Project::with(&[flat(5.0)], &[&goods()[..], &[bookcase()]].concat())
}

/// The goods in each bay of each board, from one end to the other.
fn bays(rows: &[Row], case: &Row) -> Vec<Vec<Row>> {
    let own = |row: &Row| case.own(row.transform.translation);
    let bay = |y: f64, side: f64| {
        let is_in = |row: &&Row| row.parent == case.id && (own(row).y - y).abs() < 2e-3 && own(row).x * side > 0.0;
        let mut bay = Vec::from_iter(rows.iter().filter(is_in).cloned());
        bay.sort_by(|a, b| own(a).x.total_cmp(&own(b).x));
        bay
    };
    BOARDS.into_iter().flat_map(|y| [bay(y, -1.0), bay(y, 1.0)]).collect()
}

#[test]
fn every_bay_is_stocked_from_end_to_end_in_runs_with_fronts_outward() {
    let (project, pipeline) = (shop(), stocked("run = 3, gap = 0.01"));
    let rows = project.dress(&pipeline);
    for case in where_layer(&rows, "bookcase") {
        for bay in bays(&rows, &case) {
            let spans = Vec::from_iter(bay.iter().map(|row| row.span(|vertex| case.own(vertex).x)));
            assert!(spans[spans.len() - 1][1] - spans[0][0] > 0.48, "{spans:?}");
            spans.windows(2).for_each(|pair| assert_near(pair[1][0] - pair[0][1], 0.01, 1e-3));
            assert!(!bay.iter().any(|row| cross(&row.mesh.clone().moved([0.0, 1e-3, 0.0]), &case.mesh)));
            assert!(bay[..3].iter().all(|row| row.asset == bay[0].asset));
            assert!(bay.iter().all(|row| row.axis(DVec3::Z).dot(case.axis(DVec3::Z)) > 0.9999));
        }
    }
    assert_between(share(&where_layer(&rows, "goods"), |row| row.asset.contains("tin")), 0.2, 0.85);
    assert_eq!(project.dress(&format!("tile_size = 4\n{pipeline}")), rows);
}

#[test]
fn depth_adds_ranks_behind_and_chance_leaves_holes() {
    let project = shop();
    let [plain, deep, thin] =
        ["", "depth = 2", "chance = 0.5"].map(|keys| where_layer(&project.dress(&stocked(keys)), "goods"));
    assert_eq!(deep.len(), 2 * plain.len());
    assert_between(thin.len() as f64 / plain.len() as f64, 0.3, 0.7);
    assert!(thin.iter().all(|row| plain.contains(row)));
}

#[test]
fn a_shelf_of_the_level_is_stocked_toward_its_open_side() {
    let case = Node::of("Case", bookcase().baked().turned(DVec3::Y, 180.0));
    let project = Project::with(&[flat(5.0), case], &goods());
    let rows = project.dress(&one_layer(&["rest = 'placed'"], &["on = 'Case'", "rows = {}"]));
    assert!(rows.len() >= 30 && rows.iter().all(|row| row.axis(DVec3::Z).z < -0.9999 && row.parent == "Case"));
    assert!(!rows.iter().any(|row| cross(&row.mesh.clone().moved([0.0, 1e-3, 0.0]), project.ground())));
}

#[test]
fn goods_that_fit_no_board_are_a_shortfall() {
    let project = Project::with(&[flat(5.0), bookcase()], &[block("trunk", [0.7, 0.5, 0.5], [0.0; 3])]);
    project.pipeline(&one_layer(&["rest = 'placed'"], &["on = 'bookcase'", "rows = {}"]));
    project.run(&["build"]).exits(1).says("no level board with room");
}

#[test]
fn goods_that_all_but_touch_the_board_above_are_upright() {
    let project = Project::with(
        &[flat(5.0), bookcase()],
        &[Node::of("bottle", Mesh::lathe(&[[0.04, 0.0], [0.04, 0.2], [0.015, 0.37]], 8))],
    );
    assert!(project.dress(&one_layer(&["rest = 'placed'"], &["on = 'bookcase'", "rows = {}"])).len() > 20);
}

#[test]
fn a_shelf_that_is_left_bare_is_named() {
    let level =
        [flat(5.0), Node::of("Case_1", bookcase().baked()), block("Case_2", [0.04, 1.0, 0.04], [3.0, 0.0, 0.0])];
    let project = Project::with(&level, &goods());
    project.pipeline(&one_layer(&["rest = 'placed'"], &["on = 'Case*'", "rows = {}"]));
    project.run(&["build"]).exits(0).says("no board with room on `Case_2`");
}
