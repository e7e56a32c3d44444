//! Thinning to a spacing.

use glam::{DVec3, Vec3};
use strew_model::{Address, Spot};
use strew_topup::spaced_spots;

/// Four candidates to the square metre on a square of 40 m, ranked at random.
fn candidates() -> Vec<Spot> {
    let mut stream = Address(3).stream();
    let spot = |id| {
        let at = DVec3::new(stream.between([-20.0, 20.0]), 0.0, stream.between([-20.0, 20.0]));
        Spot { id, at, normal: Vec3::Y, rank: stream.unit() as f32, group: None, home: None, yaw: None }
    };
    (0..6400).map(spot).collect()
}

#[test]
fn no_pair_is_close_and_the_ground_is_well_filled() {
    let kept = spaced_spots(candidates(), 1.0);
    assert!(kept.iter().all(|a| kept.iter().all(|b| a.id == b.id || a.at.distance(b.at) >= 1.0)));
    let density = kept.len() as f64 / 1600.0;
    assert!((density - 4.0 / (1.0 + 1.63 * 4.0)).abs() < 0.03, "{density}");
}

#[test]
fn a_fate_depends_only_on_candidates_ahead_and_nearby() {
    let all = spaced_spots(candidates(), 1.0);
    let only = |spots: &[Spot], is_in: &dyn Fn(&Spot) -> bool| Vec::from_iter(spots.iter().copied().filter(is_in));
    let is_early = |spot: &Spot| spot.rank < 0.4;
    assert_eq!(spaced_spots(only(&candidates(), &is_early), 1.0), only(&all, &is_early));
    let east = spaced_spots(only(&candidates(), &|spot| spot.at.x > -5.0), 1.0);
    assert_eq!(only(&east, &|spot| spot.at.x > 0.0), only(&all, &|spot| spot.at.x > 0.0));
}

#[test]
fn a_crowd_is_thinned_as_it_would_be_if_most_of_it_had_not_come() {
    let (crowd, is_early) = (spaced_spots(candidates(), 4.0), |spot: &Spot| spot.rank < 0.1);
    let early = spaced_spots(candidates().into_iter().filter(is_early).collect(), 4.0);
    assert!(early.len() > 30 && crowd.len() > early.len());
    assert_eq!(Vec::from_iter(crowd.into_iter().filter(is_early)), early);
}
