use strew_model::{
    Code, Expected, Reason,
    settings::{Amount, Controls, Layer, Site},
};
use strew_topup::{
    CandidateCounts,
    shortfall::{Delivery, Outcome},
};

/// Of 1000 candidates the gate refuses 600, and all the others but `kept` will not seat.
fn outcome(kept: u64, expected: Expected) -> Outcome {
    let site = Site { on: vec![], open_sky: true, ..Site::default() };
    let (name, amount, controls) = (String::from("yard"), Amount::Density(1.0), Controls::default());
    let layer = Layer {
        overlap: Default::default(),
        variation: Default::default(),
        in_game: Default::default(),
        id: name.clone(),
        name,
        seed: 0,
        mix: vec![],
        amount,
        spacing: 0.0,
        site,
        controls,
        stands: None,
        facing: None,
    };
    let refused = [(Reason::Slope, 600), (Reason::Unstable, 400 - kept)].into();
    let counts = CandidateCounts { kept, refused, ..CandidateCounts::default() };
    Delivery { layer: &layer, name: "yard", counts: &counts, held: 0 }.of_expected(expected)
}

#[test]
fn props_are_expected_only_of_candidates_that_pass_the_gate() {
    assert_eq!(outcome(200, Expected::InAll(500.0)), Outcome { requested: 200, shortfall: None });
    assert_eq!(outcome(300, Expected::PerCandidate(0.75)), Outcome { requested: 300, shortfall: None });
}

#[test]
fn a_thin_part_is_blamed_on_its_losses_and_not_on_the_gate() {
    let warning = outcome(100, Expected::PerCandidate(0.75)).shortfall.unwrap().diagnostic;
    assert_eq!(warning.code, Code::Shortfall);
    assert!(
        warning.message.contains("should give 300: 300 of 400 candidates were refused as `unstable`"),
        "{warning:?}"
    );
}
