//! Properties of convex hulls.

use crate::point_in_space;
use glam::{DQuat, DVec3};
use std::collections::BTreeSet;
use strew_fixtures::{Mesh, Random};
use strew_geometry::Hull;

/// Clouds, balls, lattices full of coplanar points and thin slabs, at any angle and from 1 cm to 100 m.
fn clouds() -> impl Iterator<Item = (Vec<DVec3>, f64)> {
    (0..80).map(|seed| {
        let mut random = Random::new(seed);
        let size = libm::pow(10.0, random.between(-2.0, 2.0));
        let turn = DQuat::from_scaled_axis(point_in_space(&mut random, if seed % 8 < 4 { 3.0 } else { 0.0 }));
        let shift = point_in_space(&mut random, size * 50.0);
        let shape = |point: DVec3| match seed % 4 {
            0 => point,
            1 => point.normalize(),
            2 => (point * 2.0).round() / 2.0,
            _ => point * DVec3::new(1.0, 0.002, 0.5),
        };
        let points = (0..4 + seed * 3).map(|_| turn * shape(point_in_space(&mut random, 1.0)) * size + shift);
        (points.collect(), size)
    })
}

fn farthest_outside(hull: &Hull, points: &[DVec3]) -> f64 {
    let distances = hull.planes.iter().flat_map(|plane| points.iter().map(|&point| plane.distance(point)));
    distances.fold(f64::MIN, f64::max)
}

#[track_caller]
fn assert_closed(hull: &Hull) {
    let sides: BTreeSet<[u32; 2]> = hull.faces.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
    assert_eq!(sides.len(), hull.faces.len() * 3);
    assert!(sides.iter().all(|&[a, b]| sides.contains(&[b, a])));
    assert_eq!(hull.faces.len(), 2 * hull.vertices.len() - 4);
}

#[test]
fn a_hull_is_closed_holds_its_points_and_adds_none() {
    for (points, size) in clouds() {
        let hull = Hull::of(&points);
        assert_closed(&hull);
        assert!(farthest_outside(&hull, &points) < size * 1e-6);
        assert!(hull.vertices.iter().all(|vertex| points.iter().any(|point| point.distance(*vertex) < size * 1e-6)));
    }
}

#[test]
fn order_and_repeats_do_not_matter() {
    for (points, _) in clouds() {
        let mut shuffled = [&points[..], &points[..3]].concat();
        shuffled.sort_by(|a, b| (a.z * 1e6).fract().total_cmp(&(b.z * 1e6).fract()));
        assert_eq!(Hull::of(&shuffled), Hull::of(&points));
    }
}

#[test]
fn a_sheet_a_line_and_a_point_each_get_a_thin_inside() {
    for seed in 0..60 {
        let mut random = Random::new(seed);
        let extent = [DVec3::new(1.0, 0.0, 1.0), DVec3::X, DVec3::ZERO][seed as usize % 3];
        let turn = DQuat::from_scaled_axis(point_in_space(&mut random, if seed < 30 { 3.0 } else { 0.0 }));
        let points: Vec<DVec3> = (0..=seed).map(|_| turn * (point_in_space(&mut random, 1.0) * extent) + 2.0).collect();
        let hull = Hull::of(&points);
        assert_closed(&hull);
        assert!(farthest_outside(&hull, &points) < 1e-6, "seed {seed}");
        assert!(hull.width(turn * DVec3::Y) < 1e-4, "seed {seed}");
        let (centre, volume) = hull.mass();
        assert!(volume > 0.0 && farthest_outside(&hull, &[centre]) < 1e-6, "seed {seed}");
    }
}

#[test]
fn a_simplified_hull_is_smaller_and_within_its_tolerance() {
    for (points, size) in clouds() {
        let hull = Hull::of(&points);
        for tolerance in [0.003 * size, 0.1 * size] {
            let simple = hull.simplified(tolerance);
            assert!(farthest_outside(&simple, &points) < tolerance * 1.001);
            assert!(farthest_outside(&hull, &simple.vertices) < size * 1e-6);
        }
    }
    let mut random = Random::new(1);
    let ball: Vec<DVec3> = (0..2000).map(|_| point_in_space(&mut random, 1.0).normalize()).collect();
    assert!(Hull::of(&ball).simplified(0.05).vertices.len() < 300);
}

#[test]
fn a_pyramid_has_a_third_of_its_prisms_volume_and_its_centre_a_quarter_up() {
    let (centre, volume) = Hull::of(&Mesh::cone(1.0, 6.0, 4).vertices().collect::<Vec<_>>()).mass();
    assert!(centre.distance(DVec3::Y * 1.5) < 1e-5 && (volume - 4.0).abs() < 1e-5, "{centre} {volume}");
}
