//! Which way props face.

use crate::support::{scenes::*, shapes::*, *};

/// In degrees, between a prop's own direction and one in plan.
fn off(row: &Row, own: DVec3, wanted: DVec2) -> f64 {
    libm::acos(row.axis(own).xz().normalize().dot(wanted.normalize()).min(1.0)).to_degrees()
}

fn scattered(project: &Project, family: &[&str], facing: &str) -> Vec<Row> {
    project.dress(&one_layer(family, &["on = 'Ground'", "count = 20", &format!("facing = {{ {facing} }}")]))
}

#[test]
fn an_angle_holds_for_every_way_of_resting_whichever_side_is_longer() {
    for size in [[0.3, 0.1, 0.7], [0.7, 0.1, 0.3]] {
        let project = Project::with(&[flat(10.0)], &[block("slab", size, [0.0; 3])]);
        for family in [&["rest = 'placed'"][..], &["rest = 'planted'"], &["rest = 'fallen'", "keep_up = true"]] {
            for row in scattered(&project, family, "angle = 90") {
                assert_near(off(&row, DVec3::Z, DVec2::X), 0.0, 0.1);
            }
        }
    }
}

#[test]
fn a_placed_prop_that_is_longer_in_z_faces_along_its_stations() {
    let project = Project::with(&[flat(10.0)], &[block("sledge", [0.4, 0.3, 0.9], [0.0; 3])]);
    let rows = project.dress(&one_layer(
        &["rest = 'placed'"],
        &["on = 'Ground'", "stations = { along = [[0, -6], [0, 6]], spacing = 2 }"],
    ));
    assert_eq!(rows.len(), 7);
    rows.iter().for_each(|row| assert_near(off(row, DVec3::Z, DVec2::Y), 0.0, 0.1));
}

#[test]
fn front_says_which_side_of_the_model_is_turned() {
    let project = Project::with(&[flat(10.0)], &[chair()]);
    for (front, own) in [("+z", DVec3::Z), ("-z", DVec3::NEG_Z), ("+x", DVec3::X), ("-x", DVec3::NEG_X)] {
        for row in scattered(&project, &["rest = 'placed'", &format!("front = '{front}'")], "angle = 0") {
            assert_near(off(&row, own, DVec2::Y), 0.0, 0.1);
            assert_near(row.gap(|_, _| 0.0), 0.0, 1e-3);
        }
    }
}

#[test]
fn props_face_toward_away_from_and_along_things() {
    let project = Project::with(&[flat(10.0), block("Wall", [0.2, 2.0, 40.0], [12.0, 0.0, 0.0])], &[stake()]);
    type Direction = fn(DVec2) -> DVec2;
    let cases: [(&str, Direction); 5] = [
        ("toward = [3, 4]", |at| DVec2::new(3.0, 4.0) - at),
        ("away = [3, 4]", |at| at - DVec2::new(3.0, 4.0)),
        ("toward = 'Wall'", |_| DVec2::X),
        ("away = 'Wall'", |_| DVec2::NEG_X),
        ("along = [[-30, -30], [30, 30]]", |_| DVec2::ONE),
    ];
    for (facing, wanted) in cases {
        for row in scattered(&project, &["rest = 'planted'"], facing) {
            assert!(off(&row, DVec3::Z, wanted(row.at())) < 0.1, "{facing}: {row:?}");
        }
    }
}

#[test]
fn props_face_down_a_slope_and_jitter_spreads_them_to_either_side() {
    let project = Project::with(&[ground(10.0, 5.0, incline(10.0))], &[stake()]);
    let rows = scattered(&project, &["rest = 'planted'"], "slope = 'down', jitter = 20");
    assert!(rows.iter().all(|row| off(row, DVec3::Z, DVec2::NEG_X) <= 20.01));
    assert_between(share(&rows, |row| off(row, DVec3::Z, DVec2::NEG_X) > 10.0), 0.2, 0.8);
    assert_between(share(&rows, |row| row.axis(DVec3::Z).z > 0.0), 0.2, 0.8);
}
