//! Fences and walls of pieces end to end.

use crate::support::{scenes::*, *};

fn fences(level: &[Node]) -> Project {
    Project::with(level, &[block("panel", [2.0, 1.2, 0.06], [0.0; 3]), block("post", [0.2, 1.5, 0.2], [0.0; 3])])
}

fn fence(run: &str) -> String {
    format!(
        "family.panel = {{ assets = 'props/panel.glb', rest = 'planted' }}
         family.post = {{ assets = 'props/post.glb', rest = 'planted' }}
         layer = [{{ name = 'things', family = 'panel', on = 'Ground', run = {{ {run} }} }}]"
    )
}

fn of_family(rows: &[Row], family: &str) -> Vec<Row> {
    rows.iter().filter(|row| row.family == family).cloned().collect()
}

fn scale(row: &Row) -> DVec3 {
    row.transform.to_scale_rotation_translation().0
}

/// From a point to the nearest box of some other rows.
fn distance(point: DVec3, rows: &[Row], own: Option<&Row>) -> f64 {
    let to = |row: &Row| {
        let (high, low) = if row.family == "post" {
            ([0.1, 1.5, 0.1], [-0.1, 0.0, -0.1])
        } else {
            ([1.0, 1.2, 0.03], [-1.0, 0.0, -0.03])
        };
        row.transform.transform_point3(row.own(point).clamp(low.into(), high.into())).distance(point)
    };
    rows.iter().filter(|row| own != Some(row)).map(to).fold(f64::MAX, f64::min)
}

/// The ends of panels that, near the top, are over 2 cm from every other piece. At a corner, two may cross a little.
fn open_ends(rows: &[Row]) -> Vec<DVec2> {
    let ends = |panel: &Row| {
        let point = |x: f64, z: f64| panel.transform.transform_point3(DVec3::new(x, 0.9, z));
        [-1.0, 1.0].map(|x| {
            let mut near_end =
                (0..10).flat_map(|step| [-0.03, 0.03].map(|z| point(x * (1.0 - 0.015 * f64::from(step)), z)));
            near_end.all(|point| distance(point, rows, Some(panel)) > 0.02).then(|| point(x, 0.0).xz())
        })
    };
    of_family(rows, "panel").iter().flat_map(ends).flatten().collect()
}

#[test]
fn panels_as_long_as_their_pitch_all_stand() {
    let rows = fences(&[flat(12.0)]).dress(&fence("along = [[-10, 1], [10, 1]]"));
    assert!(rows.len() == 10 && rows.iter().all(|row| scale(row).abs_diff_eq(DVec3::ONE, 1e-5)));
    assert_eq!(open_ends(&rows).len(), 2);
}

#[test]
fn each_fit_reaches_from_end_to_end_in_its_own_way() {
    let project = fences(&[flat(12.0)]);
    let wanted = [("stretch", [1.05, 1.0, 1.0], 2), ("scale", [1.05; 3], 2), ("gap", [1.0; 3], 10)];
    for (fit, factors, ends) in wanted {
        let rows = project.dress(&fence(&format!("along = [[0, 0], [10.5, 0]], fit = '{fit}'")));
        assert!(rows.len() == 5 && rows.iter().all(|row| scale(row).abs_diff_eq(factors.into(), 1e-4)), "{rows:#?}");
        assert_eq!(open_ends(&rows).len(), ends);
    }
}

const PLOT: &str = "along = [[-9, -7], [8.3, -8], [6, 9.7], [-3, 4], [-8, 7]], closed = true";

#[test]
fn corners_close_with_and_without_posts_and_no_daylight_shows_on_slopes() {
    let project = fences(&[ground(12.0, 0.5, rolling)]);
    for keys in ["", ", posts = 'post'", ", slopes = 'tilt'", ", slopes = 'tilt', posts = 'post'", ", smooth = true"] {
        let rows = project.dress(&fence(&format!("{PLOT}{keys}")));
        assert_eq!(open_ends(&rows), [], "{keys}");
        let panels = of_family(&rows, "panel");
        assert_eq!(rows.len(), panels.len() * if keys.contains("post") { 2 } else { 1 });
        assert_eq!(panels.iter().any(|panel| panel.tilt(DVec3::Y, DVec3::Y) > 3.0), keys.contains("tilt"));
        for (panel, step) in panels.iter().flat_map(|panel| (-4..=4).map(move |step| (panel, f64::from(step)))) {
            let foot = panel.transform.transform_point3(DVec3::X * step / 4.0);
            assert_between(foot.y - rolling(foot.x, foot.z), -0.4, 0.004);
        }
    }
    let rows = project.dress(&fence(PLOT));
    assert_eq!(project.dress(&format!("tile_size = 4\n{}", fence(PLOT))), rows);
}

#[test]
fn panels_stop_at_the_faces_of_posts() {
    let rows = fences(&[flat(12.0)]).dress(&fence("along = [[0, 0], [9, 0]], posts = 'post'"));
    let mut spans = Vec::from_iter(rows.iter().map(|row| row.span(|vertex| vertex.x)));
    spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
    assert_eq!(spans.len(), 9);
    spans.windows(2).for_each(|pair| assert_near(pair[1][0], pair[0][1], 1e-3));
}

#[test]
fn gaps_stay_open_between_end_posts() {
    let project = fences(&[flat(12.0), block("Path", [1.6, 0.02, 8.0], [5.0, 0.0, 0.0])]);
    let rows = project.dress(&fence(
        "along = [[-10, 0], [10, 0]], ends = 'post', gaps = [{ at = [-4, 1], width = 3 }, { at = 'Path' }]",
    ));
    assert!(of_family(&rows, "post").len() == 6 && open_ends(&rows).is_empty());
    assert_near(distance(DVec3::new(-4.0, 0.5, 0.0), &rows, None), 1.5, 1e-3);
    assert_between(distance(DVec3::new(5.0, 0.5, 0.0), &rows, None), 0.8, 0.9);
    project.pipeline(&fence("along = [[-10, 0], [10, 0]], gaps = [{ at = [0, 9] }]"));
    project.run(&["build"]).exits(0).says("does not come to this gap");
}

#[test]
fn a_run_follows_the_edge_of_its_ground() {
    let rows = fences(&[flat(5.0)]).dress(&fence("along = 'ground:edge', offset = 0.5, posts = 'post'"));
    assert!(rows.len() == 32 && open_ends(&rows).is_empty());
    rows.iter().for_each(|row| assert_near(row.at().abs().max_element(), 4.5, 1e-3));
}

#[test]
fn a_piece_that_meets_the_level_is_reported_and_one_that_is_deleted_is_not() {
    let line = fence("along = [[-10, 0], [10, 0]]");
    let blocked = fences(&[flat(12.0), block("Shed", [1.0, 3.0, 3.0], [3.0, -0.1, 0.0])]);
    blocked.pipeline(&line).run(&["build"]).exits(0).says("filled 9 of 10").says("Shed").says("`gaps`");
    let project = fences(&[flat(12.0)]);
    let rows = project.dress(&line);
    project.run(&["edit", "move", &rows[0].id, "0,5"]).exits(2);
    project.run(&["edit", "delete", &rows[0].id]).exits(0);
    assert!(!project.build(&[]).clean().stderr.contains("warning"));
    assert_eq!(project.rows(), rows[1..]);
}

#[test]
fn a_run_goes_once_round_a_building() {
    let house = Node::new("House").child(block("Walls", [6.0, 3.0, 4.0], [0.0; 3])).child(block(
        "Attic",
        [3.0, 1.0, 2.0],
        [0.0, 3.0, 0.0],
    ));
    let rows = fences(&[flat(12.0), house]).dress(&fence("along = 'House', offset = -1"));
    assert!(rows.len() == 14 && open_ends(&rows).is_empty());
    rows.iter().for_each(|row| assert_near((row.at().abs() - DVec2::new(4.0, 3.0)).max_element(), 0.0, 1e-3));
}

#[test]
fn a_line_that_doubles_back_lays_no_piece_in_another() {
    let project = fences(&[flat(12.0)]);
    project
        .pipeline(&fence("along = [[0, 0], [8, 0], [0, 0]]"))
        .build(&[])
        .exits(0)
        .refused("overlap")
        .says("doubling back");
    assert!(nearest_neighbours(&project.rows()).iter().all(|&distance| distance > 1.0));
}

#[test]
fn placed_pieces_all_stand_on_a_road_that_steepens() {
    let project = Project::with(
        &[ground(12.0, 1.0, |x, _| 0.1 * x + 0.004 * x * x)],
        &[block("barrier", [1.0, 0.8, 0.4], [0.0; 3])],
    );
    let rows = project.dress(&one_layer(&["rest = 'placed'"], &["on = 'Ground'", "run.along = [[-7, 0.5], [7, 0.5]]"]));
    assert_eq!(rows.len(), 14);
}

#[test]
fn a_post_can_be_deleted() {
    let project = fences(&[flat(12.0)]);
    let rows = project.dress(&fence("along = [[0, 0], [4, 0], [4, 4]], posts = 'post'"));
    let corner = rows.iter().find(|row| row.at().distance(DVec2::X * 4.0) < 0.01).unwrap();
    project.run(&["edit", "delete", &corner.id]).exits(0);
    project.build(&[]).clean();
}
