//! Properties of ground queries.

use crate::{point_in_plan, point_in_space};
use glam::{DVec2, DVec3};
use strew_fixtures::{Mesh, Random};
use strew_geometry::{Facet, Ground, HeightField, Patch, Rect, Split, plan};

#[test]
fn no_point_slips_between_triangles() {
    for (seed, offset) in [(1, DVec3::ZERO), (2, DVec3::new(4e6, 900.0, -7e6))] {
        let jitter = |point| point + point_in_space(&mut Random::at(seed, point), 0.2);
        let sheet =
            Mesh::ground([-8.0; 2], [8.0; 2], 1.0, |_, _| 0.0).warped(jitter).turned(DVec3::Y, 31.0).moved(offset);
        let facets = sheet.triangles.iter().map(|&corners| Facet { corners, surface: 0 }).collect();
        let (ground, mut random) = (Ground::new(facets, Vec::new()), Random::new(seed));
        let sides = sheet.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
        for (a, b) in sides.filter(|(a, _)| a.distance(offset) < 5.5) {
            for along in [0.0, 0.5, random.between(0.0, 1.0)] {
                let point = a.lerp(b, along);
                let hit = ground.below(plan(point), f64::MAX).unwrap_or_else(|| panic!("{point} slipped through"));
                assert!((hit.y - point.y).abs() < 1e-6);
            }
        }
    }
}

fn field(columns: u32, rows: u32, heights: Vec<f32>, split: Split) -> HeightField {
    let (origin, cell_size) = (DVec2::new(-6.0, -4.5), DVec2::new(1.5, 0.75));
    HeightField {
        origin,
        cell_size,
        first: [0, 0],
        columns,
        rows,
        base: 100.0,
        heights: heights.into(),
        split,
        surface: 0,
    }
}

const SPLITS: [Split; 4] = [Split::Main, Split::Cross, Split::MainOnEven, Split::MainOnOdd];

#[test]
fn a_height_field_agrees_with_its_triangles_and_its_windows() {
    for split in SPLITS {
        let mut random = Random::new(3);
        let mut heights: Vec<f32> = (0..9 * 13).map(|_| random.between(-1.0, 1.0) as f32).collect();
        heights[5 * 9 + 4] = f32::NAN;
        let field = field(9, 13, heights, split);
        let mut facets = Vec::new();
        field.visit_facets(Rect::EVERYWHERE, |facet| facets.push(facet));
        // A missing sample opens the four quads round it.
        assert_eq!(facets.len(), 2 * (8 * 12 - 4));
        let (whole, loose) = (Ground::new(Vec::new(), vec![field.clone()]), Ground::new(facets, Vec::new()));
        for point in (0..2000).map(|_| point_in_plan(&mut random, 7.0)) {
            match (whole.below(point, f64::MAX), loose.below(point, f64::MAX)) {
                (Some(a), Some(b)) => assert!((a.y - b.y).abs() < 1e-9 && a.up().distance(b.cross.normalize()) < 1e-9),
                (a, b) => assert_eq!(a, b, "{split:?} at {point}"),
            }
            let window = field.window(Rect::around(point, 1.0));
            assert_eq!(window.and_then(|window| window.sample(point)), field.sample(point));
        }
    }
}

#[test]
fn each_split_takes_the_diagonal_that_it_names() {
    // In the even quad the main diagonal is high, and in the odd quad it is low.
    for (split, middles) in SPLITS.into_iter().zip([[1.0, 0.0], [0.0, 1.0], [1.0, 1.0], [0.0, 0.0]]) {
        let field = field(3, 2, vec![1.0, 0.0, 1.0, 0.0, 1.0, 0.0], split);
        let height = |column| field.sample(field.origin + DVec2::new(column, 0.5) * field.cell_size).unwrap().0 - 100.0;
        assert_eq!([0.5, 1.5].map(height), middles, "{split:?}");
    }
}

#[test]
fn queries_of_even_and_of_mixed_triangles_find_what_a_search_of_all_does_and_in_order() {
    for (seed, offset, has_large) in
        [(1, DVec3::ZERO, false), (2, DVec3::new(4e6, 0.0, -7e6), false), (3, DVec3::ZERO, true)]
    {
        let jitter = |point| point + point_in_space(&mut Random::at(seed, point), 0.1 * (seed - 1) as f64);
        let sheet = Mesh::ground([-8.0; 2], [8.0; 2], 1.0, |_, _| 0.0).warped(jitter);
        let large = has_large.then(|| Mesh::ground([-8.0; 2], [8.0; 2], 16.0, |_, _| 1.0));
        let sheet = [sheet].into_iter().chain(large).collect::<Mesh>().moved(offset);
        let facets =
            Vec::from_iter(sheet.triangles.iter().zip(0..).map(|(&corners, surface)| Facet { corners, surface }));
        let (ground, mut random) = (Ground::new(facets.clone(), Vec::new()), Random::new(seed));
        for turn in 0..400 {
            let at = point_in_plan(&mut random, 11.0);
            let at = plan(offset) + if turn % 2 == 0 { at.round() } else { at };
            let (rect, mut in_rect, mut at_point) = (Rect::around(at, f64::from(turn % 5)), Vec::new(), Vec::new());
            ground.visit_facets(rect, |facet| in_rect.push(facet.surface));
            ground.visit_column(at, |hit| at_point.push(hit.surface));
            let all =
                |is: &dyn Fn(&Facet) -> bool| Vec::from_iter(facets.iter().filter(|it| is(it)).map(|it| it.surface));
            assert_eq!(in_rect, all(&|facet| facet.bounds().overlaps(rect)));
            assert_eq!(at_point, all(&|facet| facet.height_at(at).is_some()));
            let (centre, mut in_patch) = (at + point_in_plan(&mut random, 0.4), Vec::new());
            Patch::new(&ground, Rect::around(centre, 0.3)).visit_column(at, |hit| in_patch.push(hit.surface));
            assert_eq!(in_patch, at_point);
        }
    }
}
