//! Properties of shapes in plan.

use crate::point_in_plan;
use glam::{DQuat, DVec2};
use strew_fixtures::Random;
use strew_geometry::{Shape, lift, plan};

fn points(list: &[[f64; 2]]) -> Vec<DVec2> {
    list.iter().copied().map(DVec2::from).collect()
}

fn shapes() -> [Shape; 5] {
    let center = DVec2::new(1.0, 1.0);
    [
        Shape::Circle { center, radius: [0.0, 3.0] },
        Shape::Circle { center, radius: [2.0, 5.0] },
        Shape::Box { center, size: DVec2::new(8.0, 2.0), angle: 90.0 },
        Shape::Polygon { points: points(&[[0.0, 0.0], [6.0, 0.0], [6.0, 2.0], [2.0, 2.0], [2.0, 6.0], [0.0, 6.0]]) },
        Shape::Path { points: points(&[[-4.0, 0.0], [4.0, 0.0], [4.0, 5.0]]), width: 3.0 },
    ]
}

#[test]
fn depth_is_the_signed_distance_to_the_rim() {
    let probes = points(&[[1.0, 1.0], [4.0, 1.0], [4.0, 5.0]]);
    let depths = [[3.0, 0.0, -2.0], [-2.0, 1.0, 0.0], [1.0, -2.0, -2.0], [1.0, 1.0, -2.0], [0.5, 1.5, 1.5]];
    for (shape, depths) in shapes().iter().zip(depths) {
        for (&probe, depth) in probes.iter().zip(depths) {
            assert!((shape.depth(probe) - depth).abs() < 1e-12, "{shape:?} at {probe}");
        }
    }
}

#[test]
fn depth_changes_no_faster_than_the_point_moves_and_is_negative_out_of_bounds() {
    let mut random = Random::new(4);
    for shape in shapes() {
        for _ in 0..2000 {
            let (point, step) = (point_in_plan(&mut random, 8.0), point_in_plan(&mut random, 0.5));
            assert!((shape.depth(point + step) - shape.depth(point)).abs() <= step.length() + 1e-12, "{shape:?}");
            assert!(shape.bounds().contains(point) || shape.depth(point) < 0.0, "{shape:?}");
        }
    }
}

#[test]
fn a_turned_box_is_the_polygon_of_its_corners_wound_either_way() {
    let mut random = Random::new(5);
    for _ in 0..200 {
        let (center, half) = (point_in_plan(&mut random, 3.0), point_in_plan(&mut random, 4.0));
        let angle = random.between(-360.0, 360.0);
        let corner = |sign: DVec2| center + plan(DQuat::from_rotation_y(angle.to_radians()) * lift(sign * half, 0.0));
        let corners = points(&[[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]]).into_iter().map(corner);
        let (polygon, turned) =
            (Shape::Polygon { points: corners.collect() }, Shape::Box { center, size: half.abs() * 2.0, angle });
        let point = point_in_plan(&mut random, 5.0);
        assert!((polygon.depth(point) - turned.depth(point)).abs() < 1e-9, "{turned:?} at {point}");
        assert!(polygon.bounds().min.distance(turned.bounds().min) < 1e-9, "{turned:?}");
    }
}
