//! Properties of sorting and searching lists of triangles.

use crate::{point_in_plan, point_in_space};
use std::collections::BTreeSet;
use strew_fixtures::{Mesh, Random};
use strew_geometry::{BoxMasks, Collider, Facet, Ground, PlanGrid, Rect};

#[test]
fn sorting_gives_the_order_of_comparing() {
    let mut random = Random::new(1);
    // Whole numbers, so that many are tied, and some are zero of either sign.
    let facet = |number: u32| Facet {
        corners: [(); 3].map(|()| point_in_space(&mut random, 2.0).round()),
        surface: number % 3,
    };
    let mut sorted = Vec::from_iter((0..2000).map(facet));
    let mut compared = sorted.clone();
    Facet::sort(&mut sorted);
    compared.sort_by(Facet::order);
    assert_eq!(sorted, compared);
}

#[test]
fn sorting_parts_corners_that_are_one_in_single_precision() {
    let mut random = Random::new(3);
    let facet = |_| {
        let corners = [(); 3].map(|()| point_in_space(&mut random, 0.05) + glam::DVec3::X * 1e6);
        Facet { corners, surface: 0 }
    };
    let mut sorted = Vec::from_iter((0..2000).map(facet));
    Facet::sort(&mut sorted);
    assert!(sorted.is_sorted_by(|a, b| a.order(b).is_lt()));
}

#[test]
fn a_search_of_many_boxes_gives_each_once_and_in_order() {
    let mut random = Random::new(4);
    let boxes = Vec::from_iter((0..20_000).map(|_| Rect::around(point_in_plan(&mut random, 50.0), 0.6)));
    let grid = PlanGrid::new(boxes.len(), Rect::EVERYWHERE, |index| boxes[index]);
    for reach in [0.1, 1.5, 4.0, 30.0] {
        let (rect, mut listed) = (Rect::around(point_in_plan(&mut random, 20.0), reach), BTreeSet::new());
        grid.visit(rect, |index| _ = listed.insert(index));
        assert_eq!(grid.near(rect), Vec::from_iter(listed));
    }
}

#[test]
fn searches_of_a_fine_and_of_a_coarse_grid_find_what_a_scan_finds() {
    for cell in [1.0, 0.06] {
        let sheet = Mesh::ground([-10.0; 2], [10.0; 2], cell, |x, z| 0.1 * x * z).turned(glam::DVec3::Y, 20.0);
        let facets = Vec::from_iter(sheet.triangles.iter().map(|&corners| Facet { corners, surface: 0 }));
        let (ground, mut random, mut alone) = (Ground::new(facets.clone(), Vec::new()), Random::new(2), 0);
        for _ in 0..60 {
            let rect = Rect::around(
                point_in_plan(&mut random, 12.0),
                cell * random.between(0.0, 2.0) * random.between(0.0, 1.0) * random.between(0.0, 1.0),
            );
            let (near, mut found) =
                (Vec::from_iter(facets.iter().copied().filter(|it| it.bounds().overlaps(rect))), Vec::new());
            ground.visit_loose_facets(rect, |facet| found.push(facet));
            assert_eq!(found, near);
            let height = near.iter().find_map(|facet| facet.height_at(rect.centre()));
            assert_eq!(ground.below(rect.centre(), f64::MAX).map(|hit| hit.y), height);
            if let Some(only) = strew_geometry::Patch::new(&ground, rect).only_facet() {
                assert_eq!(Vec::from_iter(near.iter().filter(|facet| facet.meets(rect))), [only]);
                alone += 1;
            }
        }
        assert!(alone > 0);
    }
}

#[test]
fn masks_give_each_box_that_meets_another_and_in_order_even_outside_their_window() {
    let (mut random, mut masks) = (Random::new(5), BoxMasks::default());
    for count in [300, 1, 0, 64, 65] {
        let boxes = Vec::from_iter((0..count).map(|_| Rect::around(point_in_plan(&mut random, 5.0), 0.4)));
        masks.fill(Rect::around(glam::DVec2::ZERO, 4.0), boxes.iter().copied());
        for reach in [0.0, 0.3, 2.0].repeat(30) {
            let (rect, mut found) = (Rect::around(point_in_plan(&mut random, 6.0), reach), Vec::new());
            masks.visit(rect, |index| found.push(index));
            assert!(found.iter().all(|&index| boxes[index].overlaps(rect.grown(3.0))));
            found.retain(|&index| boxes[index].overlaps(rect));
            assert_eq!(found, Vec::from_iter((0..count).filter(|&index| boxes[index].overlaps(rect))));
        }
    }
}

#[test]
fn welding_joins_equal_corners_and_no_others() {
    let (a, b, c) = (glam::DVec3::ZERO, glam::DVec3::X, glam::DVec3::X + glam::DVec3::Z);
    let beside_b = b.with_x(1.0_f64.next_up());
    let welded = Collider::welded(&[[c, b, a], [a, beside_b, c]]);
    assert_eq!(welded, Collider::new(vec![a, b, c, beside_b], vec![[2, 1, 0], [0, 3, 2]]));
}
