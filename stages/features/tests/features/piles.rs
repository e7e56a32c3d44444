//! Planning piles.

use crate::{band, open_ground, part, spot};
use strew_features::{
    Pattern,
    pattern::piles::{Attempt, PilePlan, Piling},
};
use strew_model::{Target, settings::PileKind};

fn plan(kind: PileKind, count: u64) -> PilePlan {
    let piling = Piling::in_band(&band(kind, 1.0));
    PilePlan::new(&part(Pattern::Piles(piling.clone()), Target::Count(count)), &piling, count, &open_ground(0.0).props)
}

/// Runs a search over 40 sites, of which `holds` says how many members each attempt seats. Gives each pile's site and
/// size, and the number of attempts.
fn search(plan: PilePlan, holds: impl Fn(&Attempt) -> u64) -> (Vec<(u64, u64)>, usize) {
    let (mut search, mut attempts) = (plan.search((0..40).map(|id| spot(id, 0.0, 0.0)).collect()), 0);
    while let Some(attempt) = search.attempt() {
        search.record(attempt.site.id, holds(&attempt).min(attempt.size));
        attempts += 1;
    }
    (search.piles().iter().map(|pile| (pile.handle, pile.members)).collect(), attempts)
}

#[test]
fn piles_share_the_count_evenly_and_their_sites_lie_inside_the_band() {
    let (heaps, stacks) = (plan(PileKind::Heaped, 25), plan(PileKind::Stacked, 25));
    assert_eq!(heaps.sizes, [9, 8, 8]);
    let ([near, far], [wall, outer]) = (heaps.site_distance.unwrap(), stacks.site_distance.unwrap());
    assert!(near > 0.5 && (near - 0.2 - (3.0 - far)).abs() < 1e-12, "{near} {far}");
    // A log of half a metre points away from the wall.
    assert!(wall > 0.25 && outer < 1.0, "{wall} {outer}");
}

#[test]
fn each_pile_takes_the_first_site_that_holds_all_of_it() {
    let holds = |attempt: &Attempt| if attempt.site.id % 3 == 2 { 10 } else { 4 };
    assert_eq!(search(plan(PileKind::Heaped, 20), holds), (vec![(2, 10), (5, 10)], 6));
}

#[test]
fn with_no_such_site_it_takes_the_one_that_holds_most() {
    assert_eq!(
        search(plan(PileKind::Heaped, 10), |attempt| if attempt.site.id == 7 { 6 } else { 2 }),
        (vec![(7, 6)], 24)
    );
}

#[test]
fn a_stack_gives_up_its_wall_only_after_every_site_has_failed_with_it() {
    assert_eq!(
        search(plan(PileKind::Stacked, 10), |attempt| if attempt.hugs_wall { 3 } else { 10 }),
        (vec![(0, 10)], 25)
    );
}

#[test]
fn when_no_site_takes_a_member_the_later_piles_are_not_tried() {
    assert_eq!(search(plan(PileKind::Heaped, 100), |_| 0), (vec![], 24));
}
