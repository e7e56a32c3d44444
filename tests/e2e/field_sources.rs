//! Each source of a field, on ground whose answer is known. Values are read from the props' attributes.

use crate::support::{scenes::*, *};
use strew_fixtures::image;

/// Stakes all over the ground, each with the value of `[field.f]` as `v`. Another tile size must give the same bytes.
#[track_caller]
fn sampled(project: &Project, field: &str, earlier: &str) -> Vec<Row> {
    let layer = ["density = 1", "max_slope = 60", "attributes = { v = 'f' }"];
    let rows = project.dress(&stakes_under(&format!("[field.f]\n{field}\n{earlier}"), &layer));
    let whole = project.csv();
    project.build(&["--set", "tile_size=7"]).clean();
    assert!(project.csv() == whole, "the tile size changed `{field}`");
    where_layer(&rows, "things")
}

fn on(level: &[Node], field: &str) -> Vec<Row> {
    sampled(&Project::with(level, &[stake()]), field, "")
}

/// Insists that some props are in an area, and that each has a value in the range.
#[track_caller]
fn assert_values(rows: &[Row], is_inside: impl Fn(DVec2) -> bool, [low, high]: [f64; 2]) {
    let inside = Vec::from_iter(rows.iter().filter(|row| is_inside(row.at())));
    assert!(!inside.is_empty(), "no prop is there");
    inside.iter().for_each(|row| assert!((low..=high).contains(&row.number("v")), "{row:?} is not in {low} to {high}"));
}

#[track_caller]
fn assert_formula(rows: &[Row], formula: impl Fn(DVec2) -> f64, tolerance: f64) {
    rows.iter().for_each(|row| assert_near(row.number("v"), formula(row.at()), tolerance));
}

#[test]
fn slope_altitude_and_aspect_are_those_of_a_plane() {
    let level = [ground(10.0, 5.0, incline(20.0))];
    assert_formula(&on(&level, "slope = true"), |_| 20.0, 1e-3);
    assert_formula(&on(&level, "altitude = true"), |at| incline(20.0)(at.x, 0.0), 1e-3);
    // It rises along +X, so it faces -X.
    for (toward, value) in [(-90, 1.0), (90, 0.0), (0, 0.5)] {
        assert_formula(&on(&level, &format!("aspect = {{ toward = {toward} }}")), |_| value, 1e-4);
    }
    assert_formula(&on(&[flat(10.0)], "aspect = { toward = 90 }"), |_| 0.5, 1e-6);
}

#[test]
fn a_ramp_runs_either_way_and_is_clamped() {
    let level = [ground(10.0, 5.0, |x, _| x / 2.0)];
    assert_formula(&on(&level, "altitude = true\nramp = [-1, 3]"), |at| ((at.x + 2.0) / 8.0).clamp(0.0, 1.0), 1e-3);
    assert_formula(&on(&level, "altitude = true\nramp = [3, -1]"), |at| ((6.0 - at.x) / 8.0).clamp(0.0, 1.0), 1e-3);
}

#[test]
fn all_multiplies_and_any_takes_the_greatest() {
    let level = [ground(10.0, 5.0, |x, _| x / 2.0)];
    let parts = "[field.a]\naltitude = true\nramp = [-5, 5]";
    let share = |at: DVec2| at.x / 20.0 + 0.5;
    assert_formula(&on(&level, &format!("all = ['a', '!a']\n{parts}")), |at| share(at) * (1.0 - share(at)), 1e-3);
    assert_formula(&on(&level, &format!("any = ['a', '!a']\n{parts}")), |at| share(at).max(1.0 - share(at)), 1e-3);
}

#[test]
fn curvature_tells_a_ridge_from_a_hollow_and_a_slope() {
    // A ridge at x = -8 and a hollow at x = 8.
    let rows =
        on(&[ground(16.0, 1.0, |x, _| 0.5 * ((x - 8.0).abs() - (x + 8.0).abs() + x))], "curvature = { size = 4 }");
    assert_values(&rows, |at| (at.x + 8.0).abs() < 0.3 && at.y.abs() < 13.0, [0.9, 1.0]);
    assert_values(&rows, |at| (at.x - 8.0).abs() < 0.3 && at.y.abs() < 13.0, [-1.0, -0.9]);
    assert_values(&rows, |at| at.x.abs() < 5.0, [-1e-4, 1e-4]);
}

fn valley(x: f64, z: f64) -> f64 {
    0.25 * x.abs() + 0.05 * z
}

#[test]
fn a_stream_bed_is_wet_and_a_plain_slope_is_not_on_a_mesh_or_a_heightmap() {
    let field = "wetness = { reach = 16 }";
    let mut on_map = Project::new();
    on_map.prop("props/stake.glb", &stake());
    on_map.write(
        "h.png",
        image::heightmap(49, 49, |x, z| (valley(f64::from(x) - 24.0, f64::from(z) - 24.0) + 2.0) / 10.0),
    );
    let map = "[[level.heightmap]]\nname = 'Ground'\nfile = 'h.png'\nheight_range = [-2, 8]\norigin = [-24, -24]";
    for rows in [on(&[ground(24.0, 1.0, valley)], field), sampled(&on_map, field, map)] {
        assert_values(&rows, |at| at.x.abs() < 0.4 && at.y.abs() < 12.0, [0.8, 1.0]);
        assert_values(&rows, |at| at.x.abs() > 2.5, [0.0, 0.5]);
    }
    for reach in [4, 16] {
        let plain = on(&[ground(24.0, 4.0, incline(10.0))], &format!("wetness = {{ reach = {reach} }}"));
        assert_values(&plain, |_| true, [0.0, 0.5]);
        assert_values(&plain, |at| at.length() < 4.0, [0.35, 0.45]);
    }
}

#[test]
fn below_falls_from_the_foot_of_a_bank_or_a_cliff_and_is_nothing_on_top() {
    let bank = ground(16.0, 1.0, |x, _| (-x).clamp(0.0, 4.0));
    let cliff = Node::of(
        "Ground",
        Mesh::ground([0.0, -16.0], [16.0; 2], 4.0, |_, _| 0.0)
            .and(Mesh::cuboid([16.0, 4.0, 32.0]).moved([-8.0, 0.0, 0.0])),
    );
    for (level, tolerance) in [(bank, 0.01), (cliff, 0.07)] {
        let rows = on(&[level], "below = { slope = 30, reach = 8 }");
        let downhill = Vec::from_iter(rows.iter().filter(|row| row.at().x > 0.5).cloned());
        assert_formula(&downhill, |at| (1.0 - at.x / 8.0).max(0.0), tolerance);
        assert_values(&rows, |at| at.x < -1.0, [0.0, 0.0]);
    }
    assert_formula(&on(&[ground(16.0, 4.0, incline(20.0))], "below = { slope = 30, reach = 8 }"), |_| 0.0, 0.0);
}

#[test]
fn shelter_is_greatest_in_a_corner_and_under_a_wind_only_in_the_lee() {
    // Walls along x = -4 and z = -4.
    let level = [
        flat(8.0),
        block("West", [0.2, 2.0, 16.0], [-4.1, 0.0, 0.0]),
        block("North", [16.0, 2.0, 0.2], [0.0, 0.0, -4.1]),
    ];
    let near = |at: f64| (-4.0..-3.4).contains(&at);
    let dense = |field: &str| {
        let layer = ["density = 12", "attributes = { v = 'f' }"];
        Project::with(&level, &[stake()]).dress(&stakes_under(&format!("[field.f]\n{field}"), &layer))
    };
    let still = dense("shelter = { reach = 3 }");
    assert_values(&still, |at| near(at.x) && near(at.y), [0.65, 1.0]);
    assert_values(&still, |at| near(at.x) && (0.0..4.0).contains(&at.y), [0.3, 0.67]);
    assert_values(&still, |at| at.min_element() > -1.0, [0.0, 0.0]);
    let windy = dense("shelter = { reach = 3, wind = 90 }");
    assert_values(&windy, |at| near(at.x) && (0.0..4.0).contains(&at.y), [0.75, 1.0]);
    assert_values(&windy, |at| at.x < -4.2 && at.y > 0.0, [0.0, 0.0]);
    on(&level, "shelter = { reach = 3 }");
}

#[test]
fn canopy_is_one_under_a_crown_and_nothing_beyond_it() {
    let mut project = Project::with(&[flat(14.0)], &[stake()]);
    let crown = Mesh::cylinder(4.0, 2.0, 16).moved([0.0, 3.0, 0.0]);
    project.prop("tree.glb", &Node::of("tree", Mesh::cylinder(0.1, 3.0, 6).and(crown)));
    let trees = "[family.tree]\nassets = 'tree.glb'\nrest = 'planted'\n\
                 [[layer]]\nfamily = 'tree'\non = 'Ground'\ngrid = { spacing = 50 }";
    let rows = sampled(&project, "canopy = { of = 'layer:tree' }", trees);
    assert_values(&rows, |at| at.length() < 2.3, [1.0, 1.0]);
    assert_values(&rows, |at| (2.9..3.5).contains(&at.length()), [0.2, 0.8]);
    assert_values(&rows, |at| at.length() > 4.05, [0.0, 0.0]);
}

#[test]
fn distance_is_to_nodes_regions_lines_and_the_edge_and_stops_at_its_reach() {
    let project = Project::with(&[flat(16.0), block("Wall", [2.0, 2.0, 32.0], [-11.0, 0.0, 0.0])], &[stake()]);
    let to = |what: &str, more: &str| sampled(&project, &format!("distance = {{ to = '{what}', reach = 9 }}"), more);
    assert_formula(&to("Wall", ""), |at| ((at.x + 11.0).abs() - 1.0).min(9.0), 1e-4);
    assert_formula(&to("ground:edge", ""), |at| (16.0 - at.abs().max_element()).min(9.0), 1e-4);
    let pond = "[region.pond]\ncenter = [3, 2]\nradius = 4";
    assert_formula(&to("region:pond", pond), |at| (at.distance(DVec2::new(3.0, 2.0)) - 4.0).clamp(0.0, 9.0), 1e-4);

    let mut drawn = Project::new();
    drawn.prop("props/stake.glb", &stake());
    let ground = "o Ground\nv -16 0 -16\nv -16 0 16\nv 16 0 16\nv 16 0 -16\nf 1 2 3 4\n";
    drawn.write("level.obj", format!("{ground}o Trail\nv 2 0 -20\nv 2 0 20\nl 5 6\n"));
    let rows = sampled(&drawn, "distance = { to = 'line:Trail' }\nramp = [0, 10]", "[level]\nfiles = 'level.obj'");
    assert_formula(&rows, |at| ((at.x - 2.0).abs() / 10.0).min(1.0), 1e-4);
}

#[test]
fn noise_is_spread_evenly_and_is_high_where_a_layers_noise_is_open() {
    let rows = on(&[flat(30.0)], "noise = { size = 3 }");
    for limit in [0.1, 0.3, 0.5, 0.7, 0.9] {
        assert_near(share(&rows, |row| row.number("v") < limit), limit, 0.06);
    }
    let layer = ["density = 1", "noise = { size = 3, coverage = 0.3, fade = 0 }", "attributes = { v = 'f' }"];
    let open = Project::with(&[flat(10.0)], &[stake()]).dress(&stakes_under("[field.f]\nnoise = { size = 3 }", &layer));
    assert_values(&open, |_| true, [0.7, 1.0]);
}

#[test]
fn a_mask_gives_its_pixels() {
    let project = Project::with(&[flat(10.0)], &[stake()]);
    project.write("m.png", image::grey(2, 1, |column, _| [0.2, 0.6][column as usize]));
    let rows = sampled(&project, "mask = { file = 'm.png', origin = [-10, -10], size = 20 }", "");
    assert_formula(&rows, |at| if at.x < 0.0 { 0.2 } else { 0.6 }, 1e-6);
}

#[test]
fn paint_blends_the_grounds_vertex_colours() {
    let mut project = Project::new();
    project.prop("props/stake.glb", &stake());
    let corners = "v -10 0 -10 0 1 0\nv -10 0 10 0 1 0\nv 10 0 10 1 1 0\nv 10 0 -10 1 1 0\n";
    project.write("level.obj", format!("o Ground\n{corners}f 1 2 3 4\n"));
    let rows = sampled(&project, "paint = { channel = 'red' }", "[level]\nfiles = 'level.obj'");
    assert_formula(&rows, |at| at.x / 20.0 + 0.5, 1e-4);

    let plain = Project::with(&[flat(5.0)], &[stake()]);
    plain
        .pipeline(&stakes_under("[field.f]\npaint = {}", &["count = 1"]))
        .build(&[])
        .exits(2)
        .says("no vertex colours");
}

#[test]
fn an_edit_changes_wetness_only_within_its_reach() {
    let bumped = |x: f64, z: f64| valley(x, z) + (2.0 - DVec2::new(x, z - 20.0).length()).max(0.0);
    let [before, after] = [
        on(&[ground(24.0, 1.0, valley)], "wetness = { reach = 8 }"),
        on(&[ground(24.0, 1.0, bumped)], "wetness = { reach = 8 }"),
    ];
    let after = by_id(&after);
    let changed =
        before.iter().filter(|row| after.get(row.id.as_str()).is_none_or(|now| now.cell("v") != row.cell("v")));
    let farthest = changed.map(|row| (row.at() - DVec2::new(0.0, 20.0)).abs().max_element()).fold(0.0, f64::max);
    assert_between(farthest, 5.0, 2.0 + 8.0 + 2.0);
}
