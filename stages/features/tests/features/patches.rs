//! Planning patches.

use crate::{entry, layer, open_ground, part, spot};
use strew_features::{
    Pattern,
    pattern::patches::{CentrePlan, PatchPlan, members},
};
use strew_model::{
    Effort, Expected, SizedTile, Target, Tile,
    settings::{Amount, Grouping, PatchAmount, Patches},
};

fn patches(amount: PatchAmount, spread: Option<f64>) -> Patches {
    Patches { amount, spread, around: Vec::new(), distance: [0.0, 0.0] }
}

#[test]
fn members_follow_the_bell_curve_and_more_of_them_moves_none() {
    let (centre, square) = ([spot(1, 500.0, 500.0)], SizedTile { tile: Tile::default(), size: 1000.0 });
    let all = members(&centre, 2.0, 4000.0, square);
    let within = |spreads: f64| {
        all.iter().filter(|it| it.at.distance([500.0; 2].into()) <= 2.0 * spreads).count() as f64 / 4000.0
    };
    assert!((within(1.0) - 0.39).abs() < 0.03 && (within(2.0) - 0.86).abs() < 0.03 && within(4.0) == 1.0);
    assert_eq!(members(&centre, 2.0, 100.0, square), all[..100]);
}

#[test]
fn a_larger_population_gets_a_wider_spread_unless_one_is_given() {
    let spread = |count, given| {
        let (part, patches) = (part(Pattern::Even, Target::Count(count)), patches(PatchAmount::Count(4), given));
        PatchPlan::new(&part, &patches, &open_ground(0.0)).spread
    };
    assert!(spread(400, None) > 1.5 * spread(40, None));
    assert_eq!(spread(400, Some(0.7)), 0.7);
}

#[test]
fn counted_patches_keep_their_whole_reach_inside_the_ground() {
    let (part, patches) = (part(Pattern::Even, Target::Count(100)), patches(PatchAmount::Count(4), Some(2.0)));
    let layer = layer(Amount::Count(100), vec![entry("logs", 1.0, Grouping::Patches(patches.clone()))]);
    let plan = PatchPlan::new(&part, &patches, &open_ground(0.0));
    let Ok(CentrePlan::Count { search, window }) = plan.centres(&layer, &open_ground(0.0)) else { panic!() };
    assert_eq!((search.count, window), (4, Some(open_ground(0.0).bounds.grown(-8.0))));
    // Only two centres were found, so each must give half of the count.
    assert!(matches!(plan.effort(2), Effort::Growing { first, .. } if (50.0..60.0).contains(&first)));
}

#[test]
fn a_centre_goes_to_each_tile_of_ground_that_its_members_can_reach() {
    let target = Target::Density { density: 0.1, taken: 0.0 };
    let (part, patches) = (part(Pattern::Even, target), patches(PatchAmount::Density(0.01), Some(1.0)));
    let plan = PatchPlan::new(&part, &patches, &open_ground(0.0));
    let ground = [Tile { z: 0, x: 0 }, Tile { z: 0, x: 1 }, Tile { z: 0, x: 2 }];
    let by_tile = plan.centres_by_tile(&[spot(1, 30.0, 30.0), spot(2, 10.0, 10.0)], &ground);
    let ids =
        Vec::from_iter(by_tile.iter().map(|(tile, centres)| (tile.x, Vec::from_iter(centres.iter().map(|it| it.id)))));
    assert_eq!(ids, [(0, vec![1, 2]), (1, vec![1])]);
    assert_eq!(plan.effort(3), Effort::Once { tries: 10.0, expected: Expected::InAll(30.0) });
}
