//! The controls that make some ground likelier than the rest, and stations.

use crate::support::{scenes::*, *};

fn stakes(level: &[Node], layer: &[&str]) -> Vec<Row> {
    Project::with(level, &[stake()]).dress(&one_layer(&["rest = 'planted'"], &[&["on = 'Ground'"], layer].concat()))
}

fn on_a_plain(control: &str) -> Vec<Row> {
    stakes(&[flat(20.0)], &["count = 1500", control])
}

/// A wall from one side of the plain to the other, with its east face at x = -10.
fn by_a_wall(control: &str) -> Vec<Row> {
    stakes(&[flat(20.0), block("Wall", [10.0, 3.0, 40.0], [-15.0, -0.5, 0.0])], &["count = 2000", control])
}

/// How many props there are for each metre of X between `from` and `to`.
fn per_metre(rows: &[Row], from: f64, to: f64) -> f64 {
    rows.iter().filter(|row| (from..to).contains(&row.at().x)).count() as f64 / (to - from)
}

#[test]
fn a_slope_band_leaves_out_both_the_flat_and_the_steep() {
    // Flat, then 14 degrees from x = 0 to 8, then 37.
    let hill = ground(16.0, 4.0, |x, _| (x / 4.0).max(0.0).max(x * 0.75 - 4.0));
    stakes(&[hill], &["count = 200", "slope = [10, 20]"])
        .iter()
        .for_each(|row| assert_between(row.at().x, -0.01, 8.01));
}

#[test]
fn an_altitude_band_thins_out_toward_its_ends() {
    let hill = ground(20.0, 10.0, |x, _| x / 4.0);
    let rows = stakes(&[hill], &["count = 1500", "altitude = { range = [-2, 4], fade = 1.5 }"]);
    rows.iter().for_each(|row| assert_between(row.at().x, -8.01, 16.01));
    for (from, to) in [(-8.0, -2.0), (10.0, 16.0)] {
        assert_near(per_metre(&rows, from, to) / per_metre(&rows, -2.0, 10.0), 0.5, 0.12);
    }
}

#[test]
fn noise_opens_its_share_of_the_ground_and_its_inverse_opens_the_rest() {
    let noisy = |invert: bool| {
        let noise = format!("noise = {{ size = 6, coverage = 0.3, fade = 0, invert = {invert} }}");
        stakes(&[flat(30.0)], &["density = 0.6", &noise])
    };
    let (open, rest) = (noisy(false), noisy(true));
    assert_near(open.len() as f64 / (0.6 * 3600.0), 0.3, 0.08);
    assert_near((open.len() + rest.len()) as f64 / (0.6 * 3600.0), 1.0, 0.08);
    // Were the two unrelated, a prop's nearest neighbour would be of its own kind only 30% of the time.
    let alike = nearest_neighbours(&open).into_iter().zip(nearest_neighbours(&[open.clone(), rest].concat()));
    assert!(alike.filter(|(own, any)| own == any).count() as f64 > 0.7 * open.len() as f64);
}

#[test]
fn each_shape_of_region_is_filled_and_can_be_left_out() {
    type Depth = fn(DVec2) -> f64;
    let regions: [(&str, Depth); 4] = [
        ("center = [3, -2], radius = 9", |at| 9.0 - at.distance(DVec2::new(3.0, -2.0))),
        ("center = [0, 0], size = [30, 8], angle = 45", |at| {
            let (along, across) = ((at.x - at.y) / 2f64.sqrt(), (at.x + at.y) / 2f64.sqrt());
            (15.0 - along.abs()).min(4.0 - across.abs())
        }),
        ("polygon = [[-5, -5], [18, -5], [-5, 18]]", |at| {
            (at.min_element() + 5.0).min((13.0 - at.x - at.y) / 2f64.sqrt())
        }),
        ("path = [[-30, 4], [30, 4]], width = 6", |at| 3.0 - (at.y - 4.0).abs()),
    ];
    for (region, depth) in regions {
        for (key, side) in [("within", 1.0), ("without", -1.0)] {
            let rows = on_a_plain(&format!("{key} = {{ {region} }}"));
            assert_between(rows.iter().map(|row| side * depth(row.at())).fold(f64::MAX, f64::min), 0.0, 0.3);
        }
    }
}

#[test]
fn a_region_fades_on_its_allowed_side() {
    let rows = on_a_plain("within = { min = [0, -99], max = [99, 99], fade = 8 }");
    assert_eq!(per_metre(&rows, -20.0, 0.0), 0.0);
    assert_near(per_metre(&rows, 0.0, 8.0) / per_metre(&rows, 8.0, 20.0), 0.5, 0.1);
    assert!(per_metre(&rows, 0.0, 4.0) < per_metre(&rows, 4.0, 8.0) / 2.0);
}

#[test]
fn near_multiplies_the_density_by_its_strength() {
    let rows = by_a_wall("near = { to = 'Wall', distance = 3, strength = 4, fade = 1 }");
    assert_near(per_metre(&rows, -10.0, -7.0) / per_metre(&rows, -6.0, 20.0), 4.0, 0.7);
    assert_eq!(per_metre(&by_a_wall("near = { to = 'Wall', distance = 3, fade = 1, only = true }"), -5.99, 20.0), 0.0);
}

#[test]
fn away_keeps_its_distance_and_then_fades() {
    let rows = by_a_wall("away = { from = 'Wall', distance = 4, fade = 8 }");
    assert_eq!(per_metre(&rows, -20.0, -6.01), 0.0);
    assert_near(per_metre(&rows, -6.0, 2.0) / per_metre(&rows, 2.0, 20.0), 0.5, 0.1);
}

#[test]
fn the_edge_of_the_ground_is_its_rim_not_its_seams() {
    let half = |from: f64| Node::of("Ground", Mesh::ground([from, -12.0], [from + 12.0, 12.0], 3.0, |_, _| 0.0));
    let pull = "near = { to = 'ground:edge', distance = 1, fade = 0, only = true }";
    let rows = stakes(&[half(-12.0), half(0.0)], &["count = 200", pull]);
    rows.iter().for_each(|row| assert_between(row.at().abs().max_element(), 10.99, 12.0));
}

#[test]
fn a_layer_gathers_round_an_earlier_one() {
    let project = Project::with(&[flat(20.0)], &[stake(), Node::of("tree", Mesh::cylinder(0.3, 5.0, 12))]);
    let rows = project.dress(
        "family.tree = { assets = 'props/tree.glb', rest = 'planted' }
        family.mushroom = { assets = 'props/stake.glb', rest = 'planted' }
        [[layer]]
        family = 'tree'
        on = 'Ground'
        count = 8
        [[layer]]
        family = 'mushroom'
        on = 'Ground'
        count = 100
        near = { to = 'layer:tree', distance = 1.5, fade = 0, only = true }",
    );
    let trees = where_layer(&rows, "tree");
    for mushroom in where_layer(&rows, "mushroom") {
        assert_between(trees.iter().map(|tree| tree.at().distance(mushroom.at())).fold(f64::MAX, f64::min), 0.28, 1.81);
    }
}

#[test]
fn weights_and_exclusions_choose_among_a_familys_assets() {
    let project =
        Project::with(&[flat(16.0)], &["oak", "elm", "stump"].map(|name| block(name, [0.1, 0.5, 0.1], [0.0; 3])));
    let family = ["rest = 'planted'", "exclude = 'stump'", "weights = { 'oak*' = 3 }"];
    let rows = project.dress(&one_layer(&family, &["on = 'Ground'", "count = 800"]));
    assert_near(share(&rows, |row| row.asset == "props/oak.glb"), 0.75, 0.05);
    assert_eq!(share(&rows, |row| row.asset == "props/stump.glb"), 0.0);
}

#[test]
fn a_sink_is_measured_from_where_it_says() {
    let project = Project::with(&[flat(8.0)], &[block("post", [0.2, 2.0, 0.2], [0.0, -0.1, 0.0])]);
    for (from, gap) in [("lowest", -0.15), ("pivot", -0.25)] {
        let sink = format!("sink = {{ depth = 0.15, from = '{from}' }}");
        let rows = project.dress(&one_layer(&["rest = 'planted'", &sink], &["on = 'Ground'", "count = 5"]));
        rows.iter().for_each(|row| assert_near(row.gap(|_, _| 0.0), gap, 1e-4));
    }
}

#[test]
fn stations_follow_a_path_at_their_spacing_offset_and_facing() {
    // Going along +X with Y up, the left is -Z.
    for (facing, way) in [("along", DVec3::X), ("inward", DVec3::NEG_Z), ("outward", DVec3::Z)] {
        let stations =
            format!("stations = {{ along = [[-15, 3], [16, 3]], spacing = 2.5, offset = 1, facing = '{facing}' }}");
        let rows = stakes(&[flat(20.0)], &[&stations]);
        assert_between(rows.len() as f64, 12.0, 13.0);
        nearest_neighbours(&rows).into_iter().for_each(|distance| assert_near(distance, 2.5, 1e-3));
        assert!(
            rows.iter().all(|row| (row.at().y - 2.0).abs() < 1e-3 && row.axis(DVec3::Z).distance(way) < 1e-3),
            "{rows:#?}"
        );
    }
}

#[test]
fn stations_go_round_the_edge_of_a_surface_facing_into_it() {
    let lawn = Node::of("Ground", Mesh::cylinder(10.0, 0.2, 96));
    let rows = stakes(&[lawn], &["stations = { along = 'ground:edge', spacing = 3, offset = 0.5, facing = 'inward' }"]);
    assert_between(rows.len() as f64, 19.0, 21.0);
    for row in &rows {
        assert_near(row.at().length(), 9.5, 0.02);
        assert!(row.axis(DVec3::Z).xz().dot(-row.at().normalize()) > 0.99, "{row:?}");
    }
}

#[test]
fn a_stroke_multiplies_the_density_under_it_and_covers_the_strokes_before_it() {
    let project = Project::with(&[flat(20.0)], &[pebble()]);
    let built = |strokes: &str| {
        project
            .pipeline(&one_layer(&["rest = 'placed'"], &["on = 'Ground'", "density = 1", "overlap = 'self'", strokes]));
        project.build(&[]).clean();
        Vec::from_iter(project.rows().iter().map(|row| (row.id.clone(), row.transform.translation)))
    };
    let along = |x: i32, times: f64| format!("{{ path = [[{x}, -20], [{x}, 20]], width = 8, times = {times} }}");
    let strokes = [along(-15, 3.0), along(-15, 3.0), along(-5, 0.5), along(5, 0.0), along(15, 0.0), along(15, 1.0)];
    let (plain, painted) = (built(""), built(&format!("strokes = [{}]", strokes.join(", "))));
    let under = |props: &[(String, DVec3)], x: f64| {
        Vec::from_iter(props.iter().filter(|(_, at)| (at.x - x).abs() < 3.5).map(|(id, _)| id.clone()))
    };
    // Each strip that is counted has 280 square metres.
    assert_near(under(&painted, -15.0).len() as f64, 840.0, 90.0);
    assert_near(under(&painted, -5.0).len() as f64, 140.0, 35.0);
    assert_eq!(under(&painted, 5.0).len(), 0);
    assert_eq!(under(&painted, 15.0), under(&plain, 15.0));
    assert!(under(&plain, -15.0).iter().all(|id| under(&painted, -15.0).contains(id)));
}
