//! Props on the wrong ground, or with something overhead.

use crate::scene::*;
use strew_model::{Check::*, Pick, settings::Rest};

fn carton() -> Props {
    Props::new(Rest::Fallen, &cuboid(0.2, 0.06, 0.1))
}

#[test]
fn a_roof_or_the_void_is_the_wrong_ground() {
    let street = flat_with(&[("House", block([2.0, -1.0, 2.0], [6.0, 5.0, 6.0]))]);
    let on_roof = carton().at(4.0, 5.0, 4.0);
    let verdict = on_roof.verdict(&street);
    assert_eq!((checks(&verdict), verdict.findings[0].message.as_str()), (vec![WrongGround], "is on House"));
    assert_eq!(on_roof.with(|rules| rules.on.clear()).faults(&street), []);
    assert_eq!(carton().at(1.0, 0.0, 1.0).faults(&street), []);
    assert_eq!(carton().at(50.0, 0.0, 0.0).faults(&street), [WrongGround]);
}

#[test]
fn open_sky_allows_nothing_overhead_and_headroom_allows_what_is_high_enough() {
    let street = flat_with(&[("Bin", block([-0.5, 0.3, -0.5], [0.5, 1.2, 0.5]))]);
    let beneath = carton().at(0.0, 0.0, 0.0);
    let verdict = beneath.verdict(&street);
    assert_eq!(checks(&verdict), [UnderCover]);
    assert!(verdict.findings[0].message.contains("Bin"));
    assert_eq!(carton().at(1.0, 0.0, 0.0).faults(&street), []);
    let indoors = |headroom| beneath.with(|rules| (rules.open_sky, rules.headroom) = (false, headroom)).faults(&street);
    assert_eq!((indoors(0.3), indoors(0.5)), (vec![], vec![UnderCover]));
}

#[test]
fn each_shelf_is_the_ground_of_what_stands_on_it() {
    let shelves = [0.2, 0.4].map(|y| ("Shelf", block([-1.0, y - 0.02, -1.0], [1.0, y, 1.0])));
    let cartons = carton().with(|rules| {
        rules.on.push(Pick::parse("Shelf"));
        (rules.open_sky, rules.spacing) = (false, 0.15);
    });
    let stocked = cartons.at(0.0, 0.0, 0.0).at(0.0, 0.2, 0.0).at(0.0, 0.4, 0.0);
    assert_eq!(stocked.faults(&flat_with(&shelves)), []);
}

#[test]
fn a_prop_may_touch_a_wall_but_not_cut_into_it() {
    let yard = flat_with(&[("Wall", block([1.0, -1.0, -3.0], [1.3, 1.0, 3.0]))]);
    assert_eq!(carton().at(0.905, 0.0, 0.0).faults(&yard), []);
    let verdict = carton().at(0.94, 0.0, 0.0).verdict(&yard);
    assert_eq!(checks(&verdict), [Overlap]);
    assert_near(verdict.findings[0].value, 0.04, 1e-3);
}
