//! Planning an even scatter.

use crate::{open_ground, part};
use strew_features::{Conditions, Pattern, pattern::even::EvenPlan};
use strew_model::{Effort, Expected, Target};

fn at_density(density: f64, conditions: &Conditions) -> EvenPlan {
    EvenPlan::new(&part(Pattern::Even, Target::Density { density, taken: 0.0 }), conditions)
}

#[test]
fn a_density_is_tried_once_with_enough_extra_for_the_spacing() {
    assert_eq!(
        at_density(0.25, &open_ground(0.0)).effort,
        Effort::Once { tries: 0.25, expected: Expected::PerCandidate(1.0) }
    );
    let spaced = at_density(0.25, &open_ground(1.0));
    let Effort::Once { tries, .. } = spaced.effort else { panic!() };
    assert!((tries / (1.0 + 1.63 * tries) - 0.25).abs() < 1e-12, "{tries}");
    assert_eq!((spaced.request(tries).density, spaced.density_limit), (0.25, None));
}

#[test]
fn a_density_that_the_spacing_cannot_give_has_a_limit_and_a_bounded_effort() {
    let plan = at_density(5.0, &open_ground(1.0));
    assert_eq!(plan.effort, Effort::Once { tries: 16.0, expected: Expected::PerCandidate(5.0 / 16.0) });
    assert!((0.58..0.62).contains(&plan.density_limit.unwrap()));
}

#[test]
fn a_count_starts_a_little_over_and_its_last_request_wants_every_rank() {
    let plan = EvenPlan::new(&part(Pattern::Even, Target::Count(10_000)), &open_ground(0.0));
    let Effort::Growing { first, most } = plan.effort else { panic!() };
    assert!((1.05..1.15).contains(&first) && most >= 20.0, "{first} {most}");
    assert_eq!(plan.request(first).density, first);
    assert!(plan.request(most).density > 1e30);
}

#[test]
fn attraction_multiplies_the_tries_but_not_the_ranks_that_are_wanted() {
    let plan = at_density(0.25, &Conditions { greatest_weight: 4.0, ..open_ground(0.0) });
    assert_eq!(
        (plan.effort, plan.request(1.0).density),
        (Effort::Once { tries: 1.0, expected: Expected::PerCandidate(0.25) }, 0.25)
    );
}
