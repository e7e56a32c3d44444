//! Finding what shows.

use crate::seams::*;
use glam::{DVec2, DVec3};
use std::f64::consts::TAU;
use strew_fixtures::Mesh;
use strew_geometry::{Ground, HeightField, Split};
use strew_model::{
    Terrain,
    settings::{Hide, View},
};
use strew_topup::survey::{Pattern, Run, Totals, exact, runs, scan};

fn from_above(terrain: &Terrain) -> Vec<Run> {
    runs(&showing(terrain, &[View::Above]))
}

#[test]
fn coarse_grids_disagree_about_a_thin_ring_whose_length_the_exact_survey_gives() {
    let terrain = level(&flat(), &ring(3.0));
    let found = from_above(&terrain);
    assert_eq!(found.len(), 1);
    assert_near(found[0].length, TAU * 3.0, 0.005);
    assert_near(found[0].area, TAU * 3.0 * 0.04, 0.01);
    assert_near(found[0].height, 0.02, 1e-6);

    let grid = scan(&terrain, &shell(), Pattern::Grid, 1.6);
    let coarse: Vec<Totals> = grid.steps[..4].iter().map(|step| step.found).collect();
    assert!(coarse.iter().all(|found| found.length < 0.7 * TAU * 3.0), "{coarse:?}");
    assert!(coarse[3].runs > coarse[0].runs + 5, "{coarse:?}");
    assert!(grid.has_converged);
    assert_eq!(grid.runs.len(), 1);
    assert_near(grid.runs[0].length, TAU * 3.0, 0.05);
}

#[test]
fn a_polar_sweep_converges_on_a_ring_at_a_coarser_step_than_a_grid() {
    let terrain = level(&flat(), &ring(3.0));
    let [polar, grid] = [Pattern::Polar(None), Pattern::Grid].map(|pattern| scan(&terrain, &shell(), pattern, 1.6));
    assert!(polar.has_converged && polar.steps.len() < grid.steps.len());
    assert_near(Totals::of(&polar.runs).length, TAU * 3.0, 0.05);
    assert_near(Totals::of(&polar.runs).area, TAU * 3.0 * 0.04, 0.1);
}

#[test]
fn a_scan_that_finds_nothing_has_not_converged() {
    let hair = Mesh::cuboid([0.5, 0.1, 0.0001]).moved([0.0, -0.05, 0.0]);
    let terrain = level(&flat(), &hair);
    let scanned = scan(&terrain, &shell(), Pattern::Grid, 1.6);
    assert!(!scanned.has_converged && scanned.runs.is_empty());
    assert_near(from_above(&terrain)[0].length, 0.5, 0.02);
}

#[test]
fn lines_keep_their_length_at_any_angle_and_come_longest_first() {
    for degrees in [0.0, 17.0, 45.0] {
        let lines = strip(2.0, 0.01).moved([0.0, 0.0, 3.0]).and(strip(7.0, 0.03)).turned(DVec3::Y, degrees);
        let found = from_above(&level(&flat(), &lines));
        assert_eq!(found.len(), 2);
        for (run, (length, height)) in found.iter().zip([(7.0, 0.03), (2.0, 0.01)]) {
            assert_near(run.length, length, 0.01);
            assert_near(run.area, length * 0.04, 0.01);
            assert_near(run.height, height, 1e-6);
        }
    }
}

#[test]
fn what_is_buried_or_flush_does_not_show() {
    for proud in [-0.01, 0.0] {
        let terrain = level(&flat(), &strip(2.0, proud));
        assert_eq!(showing(&terrain, &[View::Above, eye(0.0, 1.0, 5.0), eye(30.0, -0.5, 0.0)]), []);
    }
}

#[test]
fn a_height_field_hides_what_is_under_it() {
    // It rises 1 cm a metre along X, through zero at the origin.
    let heights = (0..121).map(|sample| 0.01 * (sample % 11 - 5) as f32).collect();
    let (origin, cell_size, split) = (DVec2::splat(-5.0), DVec2::ONE, Split::MainOnOdd);
    let field = HeightField {
        origin,
        cell_size,
        first: [0; 2],
        columns: 11,
        rows: 11,
        base: 0.0,
        heights: std::sync::Arc::new(heights),
        split,
        surface: 0,
    };
    let mut terrain = level(&Mesh::default(), &strip(8.0, 0.015));
    terrain.ground = Ground::new(terrain.ground.facets().collect(), vec![field]);
    let found = from_above(&terrain);
    assert_near(found[0].length, 5.49, 0.01);
    assert_near(found[0].height, 0.055, 1e-4);
}

#[test]
fn a_wall_hides_a_seam_from_an_eye_and_a_roof_does_not() {
    // Halfway to the eye, so its shadow is twice as wide.
    let wall = Mesh::cuboid([1.0, 3.0, 0.001]).moved([0.0, 0.0, 5.0]);
    let roof = Mesh::cuboid([9.0, 0.1, 2.0]).moved([0.0, 3.0, 0.0]);
    let terrain = level(&flat().and(wall).and(roof), &strip(6.0, 0.03));
    assert_eq!(from_above(&terrain), []);
    let seen = |view| Totals::of(&runs(&showing(&terrain, &[view])));
    let (from_eye, from_afar) = (seen(eye(0.0, 1.7, 10.0)), seen(View::Toward(DVec3::new(0.0, 0.2, 1.0).normalize())));
    assert_eq!((from_eye.runs, from_afar.runs), (2, 2));
    assert_near(from_eye.length, 4.0, 0.01);
    assert_near(from_afar.length, 5.0, 0.01);
    // What two viewers both see counts once.
    let both = runs(&showing(&terrain, &[eye(0.0, 1.7, 10.0), eye(0.0, 1.7, -10.0)]));
    assert_near(Totals::of(&both).area, 6.0 * 0.04, 0.01);
}

#[test]
fn a_mesh_past_the_limit_is_refused_by_name() {
    let terrain = level(&flat(), &Mesh::ground([-1e6; 2], [1e6; 2], 2e6, |_, _| -1.0));
    let refusal = exact(&terrain, &Hide { meshes: shell(), views: vec![View::Above] }).unwrap_err();
    assert!(refusal.message.contains("`Shell` is too large"), "{refusal}");
    assert_eq!(scan(&terrain, &shell(), Pattern::Grid, 1.6).steps, []);
}
