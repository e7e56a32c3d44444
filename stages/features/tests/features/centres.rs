//! The search for centres.

use crate::open_ground;
use strew_features::{CentreSearch, Retry};
use strew_model::Address;

#[test]
fn with_few_spots_it_asks_for_more_and_keeps_its_spacing() {
    let mut search = CentreSearch::new(Address(1), 5, 10.0, &open_ground(0.0));
    let first = search.request().tries;
    assert!((18.0..=36.0).contains(&(first * 10_000.0)), "{first}");
    assert_eq!(search.retry(3), Retry::MoreCandidates);
    assert_eq!((search.request().tries, search.spacing()), (4.0 * first, 10.0));
}

#[test]
fn with_plenty_it_lowers_the_spacing_to_nothing_and_then_gives_up() {
    let mut search = CentreSearch::new(Address(1), 5, 10.0, &open_ground(0.0));
    let (request, mut spacings) = (search.request(), Vec::new());
    while search.retry(1000) == Retry::LessSpacing {
        spacings.push(search.spacing());
    }
    assert_eq!((spacings, search.request()), (vec![8.0, 6.0, 4.0, 2.0, 0.0], request));
}

#[test]
fn on_ground_that_the_gate_refuses_it_ends() {
    let mut search = CentreSearch::new(Address(1), 5, 10.0, &open_ground(0.0));
    let attempts = std::iter::repeat_with(|| search.retry(0)).take(100).position(|retry| retry == Retry::GiveUp);
    assert!(attempts.is_some_and(|attempts| attempts < 20), "{attempts:?}");
    assert!(search.request().tries * 10_000.0 <= 2e6);
}
