//! A sea whose plane runs on under the land.

use crate::support::{scenes::*, *};

/// Land that falls along +X through a sea at height 0. The shore is at x = 4.
fn coast(sea: Mesh, prop: Node) -> Project {
    Project::with(&[ground(16.0, 4.0, |x, _| (4.0 - x) / 4.0), Node::of("Sea", sea)], &[prop])
}

fn plane() -> Mesh {
    Mesh::ground([-100.0; 2], [100.0; 2], 200.0, |_, _| 0.0)
}

/// The least and greatest X of the props that are well away from where the sea shows round the land's other sides.
fn span(rows: &[Row]) -> [f64; 2] {
    let middle = rows.iter().filter(|row| row.at().y.abs() < 8.0 && row.at().x > -8.0).map(|row| row.at().x);
    middle.fold([f64::MAX, f64::MIN], |[low, high], x| [low.min(x), high.max(x)])
}

#[test]
fn away_avoid_near_and_distance_measure_from_the_shore() {
    let slab = Mesh::cuboid([200.0, 0.5, 200.0]).moved([0.0, -0.5, 0.0]);
    let deep = Mesh::cuboid([200.0, 30.0, 200.0]).moved([0.0, -30.0, 0.0]);
    for sea in [plane(), slab, deep, Mesh::ground([-30.0; 2], [30.0; 2], 3.0, |_, _| 0.0)] {
        let project = coast(sea, stake());
        let under = |rule: &str| project.dress(&stakes_under("", &["density = 4", rule]));
        assert_between(span(&under("away = { from = 'Sea', distance = 3 }"))[1], 0.9, 1.0);
        let whole = project.csv();
        project.build(&["--set", "tile_size=5"]).clean();
        assert!(project.csv() == whole);
        assert_between(span(&under("avoid = 'Sea'"))[1], 3.8, 4.0);
        assert_between(span(&under("near = { to = 'Sea', distance = 2, fade = 0, only = true }"))[0], 1.99, 2.1);
        let rows = project.dress(&stakes_under("field.f.distance.to = 'Sea'", &["density = 1", "attributes.v = 'f'"]));
        let near_shore = rows.iter().filter(|row| row.at().y.abs() < 8.0 && row.at().x > -3.0);
        near_shore.for_each(|row| assert_near(row.number("v"), 4.0 - row.at().x, 0.01));
    }
}

#[test]
fn nothing_goes_under_water_unless_it_is_asked_to() {
    for (prop, rest) in [(stake(), "rest = 'planted'"), (pebble(), "rest = 'fallen'")] {
        let project = coast(plane(), prop);
        let under = |rule: &str| project.dress(&one_layer(&[rest], &["on = 'Ground'", "density = 4", rule]));
        assert_between(span(&under(""))[1], 3.8, 4.02);
        assert!(span(&under("open_sky = false"))[1] > 15.0);
        let through = under("overlap = 'Sea'\nnear = { to = 'Sea', distance = 0.01, fade = 0, only = true }");
        assert_between(span(&through)[0], 3.98, 4.1);
        assert!(span(&through)[1] > 15.0);
    }
}

#[test]
fn a_sheet_of_any_name_has_a_shore_and_a_field_sees_it_from_any_height() {
    let project =
        Project::with(&[ground(16.0, 4.0, |x, _| (4.0 - x) / 4.0), Node::of("Plane.004", plane())], &[stake()]);
    let layer = ["density = 0.5", "open_sky = false", "attributes.v = 'f'"];
    let rows = project.dress(&stakes_under("field.f.distance.to = 'Plane*'", &layer));
    let middle = rows.iter().filter(|row| row.at().y.abs() < 8.0 && row.at().x > -3.0);
    middle.for_each(|row| assert_near(row.number("v"), (4.0 - row.at().x).max(0.0), 0.01));
}
