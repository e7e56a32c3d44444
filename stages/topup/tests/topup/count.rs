//! Converging on a count.

use std::collections::BTreeMap;
use strew_model::{NodeTarget, Target};
use strew_topup::{Allocation, CountTopUp, NodeCount, Progress};

/// Runs a top-up on ground that gives `props(effort)` props from `spots` spots for each unit of effort.
fn converge(count: u64, first: f64, spots: f64, props: impl Fn(f64) -> f64) -> (Progress, Vec<f64>, Vec<u64>) {
    let (mut top_up, mut efforts) = (CountTopUp::new(&Target::Count(count), |_| 0, first, 1024.0), Vec::new());
    loop {
        let effort = top_up.effort();
        efforts.push(effort);
        let short = count.saturating_sub(props(effort) as u64);
        let missing = Vec::from_iter((short > 0).then_some(NodeCount { home: None, count: short }));
        match top_up.advance(&Allocation { limits: Vec::new(), missing, passed_gate: (spots * effort) as u64 }) {
            Progress::Continue => assert!(efforts.len() < 50, "{efforts:?}"),
            end => return (end, efforts, top_up.lacking().to_vec()),
        }
    }
}

#[test]
fn a_first_pass_that_is_enough_is_the_only_one() {
    assert_eq!(converge(100, 1.5, 100.0, |effort| 100.0 * effort), (Progress::Met, vec![2.0], vec![100, 0]));
}

#[test]
fn ground_that_a_gate_mostly_refuses_is_made_up_for_in_one_more_pass() {
    assert_eq!(converge(100, 1.0, 10.0, |effort| 10.0 * effort), (Progress::Met, vec![1.0, 16.0], vec![100, 90, 0]));
}

#[test]
fn a_large_count_that_is_nearly_met_takes_a_small_step() {
    let (end, efforts, _) = converge(1_000_000, 1.0, 1e6, |effort| 970_000.0 * effort);
    assert_eq!((end, efforts.len()), (Progress::Met, 2));
    assert!(efforts[1] < 1.2, "{efforts:?}");
}

#[test]
fn full_ground_is_given_up_as_soon_as_more_effort_gains_nothing() {
    let (end, efforts, lacking) = converge(10_000, 1.0, 10_000.0, |_| 1000.0);
    assert_eq!((end, efforts, lacking), (Progress::GivenUp, vec![1.0, 16.0], vec![10_000, 9000, 9000]));
}

#[test]
fn a_count_that_is_nearly_met_is_tried_up_to_the_most_effort() {
    let (end, efforts, _) = converge(100, 1.0, 1.0, |_| 99.0);
    assert_eq!((end, efforts.last()), (Progress::GivenUp, Some(&1024.0)));
    assert!(efforts.windows(2).all(|pair| pair[1] >= 2.0 * pair[0]), "{efforts:?}");
}

#[test]
fn held_props_count_toward_their_own_node_and_the_shortest_node_sets_the_effort() {
    let node = |wanted| NodeTarget { name: "Table".into(), least: wanted, wanted };
    let target = Target::Each(BTreeMap::from([(1, node(4)), (2, node(100))]));
    let mut top_up = CountTopUp::new(&target, |home| if home == Some(2) { 10 } else { 0 }, 1.0, 1024.0);
    let on = |home, count| NodeCount { home: Some(home), count };
    assert_eq!((top_up.wanted(), top_up.total()), (&[on(1, 4), on(2, 90)][..], 94));
    let pass = Allocation { limits: Vec::new(), missing: vec![on(1, 3), on(2, 5)], passed_gate: 200 };
    assert_eq!((top_up.advance(&pass), top_up.effort()), (Progress::Continue, 8.0));
}

#[test]
fn ground_that_fills_ever_more_slowly_is_given_up_once_the_count_is_out_of_reach() {
    let (end, efforts, _) = converge(600, 1.0, 1000.0, |effort| 60.0 + 7.0 * libm::log2(effort));
    assert_eq!((end, efforts), (Progress::GivenUp, vec![1.0, 16.0, 32.0]));
}

#[test]
fn a_count_is_not_given_up_while_a_little_ground_goes_on_gaining() {
    // A table is soon full, and the rest come from ground that refuses nearly every prop.
    let (end, efforts, _) = converge(600, 1.0, 1000.0, |effort| 60.0 + 2.2 * effort);
    assert_eq!((end, efforts.last()), (Progress::Met, Some(&256.0)));
}
