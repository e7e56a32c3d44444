//! `ground:edge` is where the ground ends, and not every crack in it.

use crate::support::{scenes::*, shapes::paving, *};

fn stakes(floor: Mesh, layer: &[&str]) -> Vec<Row> {
    let project = Project::with(&[Node::of("Floor", floor)], &[stake()]);
    project.dress(&one_layer(&["rest = 'placed'"], &[&["on = 'Floor'"], layer].concat()))
}

fn from_border(row: &Row) -> f64 {
    3.0 - row.at().abs().max_element()
}

const AWAY: [&str; 2] = ["count = 60", "away = { from = 'ground:edge', distance = 1, fade = 0 }"];
const NEAR: [&str; 2] = ["count = 100", "near = { to = 'ground:edge', distance = 0.3, fade = 0, only = true }"];

#[test]
fn gaps_grooves_and_joints_are_no_rim() {
    let bed = |y: f64| Mesh::ground([-3.0; 2], [3.0; 2], 6.0, move |_, _| y);
    // Each row is shifted, so that a joint meets the middle of the next row's sett.
    let bonded = paving([12, 12], 0.06).warped(|point| {
        let row = ((point.z + 3.03) / 0.505).floor();
        point + DVec3::X * if row % 2.0 == 1.0 && point.x.abs() < 2.99 { 0.2525 } else { 0.0 }
    });
    let groove = |number: u32| {
        let x = f64::from(number) * 0.505 - 3.0;
        Mesh::ground([x - 0.06, -3.0], [x, 3.0], 6.0, |_, _| -0.1)
    };
    let grooved = paving([12, 1], 0.06).and((1..12).map(groove).collect());
    for floor in [paving([30, 1], 0.03), paving([12, 12], 0.08), bonded, grooved, paving([20, 20], 0.04).and(bed(-0.1))]
    {
        assert!(stakes(floor.clone(), &AWAY).iter().all(|row| from_border(row) > 0.99));
        assert!(stakes(floor, &NEAR).iter().all(|row| from_border(row) < 0.31));
    }
}

#[test]
fn a_kerb_a_step_and_a_hole_are_rims() {
    let half = |side: f64, top: f64| Mesh::cuboid([3.0, 0.3 + top, 6.0]).moved([side * 1.5, -0.3, 0.0]);
    for floor in [half(-1.0, 0.0).and(half(1.0, 0.08)), half(-1.0, 0.0).and(half(1.0, 0.17)), paving([2, 1], 0.12)] {
        assert!(stakes(floor.clone(), &AWAY).iter().all(|row| row.at().x.abs() > 0.99));
        assert!(share(&stakes(floor, &NEAR), |row| from_border(row) > 0.31) > 0.1);
    }
    let mut holed = Mesh::ground([-3.0; 2], [3.0; 2], 0.12, |_, _| 0.0);
    holed.triangles.retain(|triangle| triangle.iter().any(|corner| (corner.xz() - 0.06).abs().max_element() > 0.07));
    assert!(stakes(holed, &AWAY).iter().all(|row| row.at().length() > 0.99));
}

#[test]
fn stations_run_across_the_ends_of_boards_as_round_one_slab() {
    let stations = ["stations = { along = 'ground:edge', spacing = 1.44, offset = 0.3 }"];
    let (boards, slab) = (stakes(paving([25, 1], 0.02), &stations), stakes(paving([1, 1], 0.0), &stations));
    assert_eq!((boards.len(), slab.len()), (16, 16));
    assert!(boards.iter().all(|row| slab.iter().any(|other| other.at().distance(row.at()) < 1e-3)));
}

#[test]
fn stations_from_the_rim_of_a_floor_stand_on_the_setts_that_cover_it() {
    let floor = paving([6, 6], 0.04).and(Mesh::ground([-3.2; 2], [3.2; 2], 6.4, |_, _| -0.03));
    let rows = stakes(floor, &["stations = { along = 'ground:edge', spacing = 1.05, offset = 0.45 }"]);
    assert_eq!(rows.len(), 24);
    rows.iter().for_each(|row| assert_near(row.gap(|_, _| 0.0), 0.0, 1e-4));
}

#[test]
fn the_rim_does_not_depend_on_the_tile_size() {
    let project = Project::with(&[Node::of("Floor", paving([12, 12], 0.06).moved([7.0, 0.0, 7.0]))], &[stake()]);
    let layer = one_layer(&["rest = 'placed'"], &["on = 'Floor'", NEAR[0], NEAR[1]]);
    assert_eq!(project.dress(&layer), project.dress(&format!("tile_size = 8\n{layer}")));
}
