//! Splits a dressed scene, moves some of its props in the file, and finds every prop where it should then be.
#![no_main]

use glam::{DAffine3, DQuat, DVec3};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use std::collections::BTreeMap;
use strew_fuzz::{accepted, mutate, source};
use strew_import::{Choice, FoundProp, read_dressing};
use strew_model::settings::Rest;

const NAME: &str = "scene.gltf";

/// Rounding decides where a prop ends up when it is huge, tiny or far away.
fn is_ordinary(prop: &FoundProp) -> bool {
    let (frame, inverse) = (prop.frame.to_cols_array(), prop.frame.inverse().to_cols_array());
    frame.iter().chain(&inverse).all(|value| value.abs() < 1e3)
}

fuzz_target!(|data: &[u8]| {
    let choice = Choice { props: vec![(Rest::Fallen, "Can*".into())], ..Choice::default() };
    let Some(before) = accepted(NAME, read_dressing(&source(NAME, data), &choice)) else { return };
    (0..before.shape_count()).for_each(|shape| drop(before.mesh(shape)));
    let motion = DAffine3::from_rotation_translation(DQuat::from_xyzw(0.6, 0.0, 0.0, 0.8), DVec3::new(1.0, 2.0, 3.0));
    let movable = (0..before.props.len()).filter(|&prop| prop % 3 != 1 && before.why_immovable(prop, motion).is_none());
    let motions: BTreeMap<usize, DAffine3> = movable.map(|prop| (prop, motion)).collect();
    let rewrites = before.rewrites(&motions);
    let Ok(file) = strew_export::rewrite(data, &rewrites, "../my levels/") else { return };
    if !before.props.iter().all(is_ordinary) {
        return;
    }
    let after = read_dressing(&source(NAME, &file), &choice).expect("the new scene can be read");
    assert_eq!(after.props.len(), before.props.len());
    for (index, (old, new)) in before.props.iter().zip(&after.props).enumerate() {
        let expected = motions.get(&index).map_or(old.frame, |&motion| motion * old.frame);
        assert!(new.frame.abs_diff_eq(expected, 0.05), "{} is at {}, not {expected}", old.name, new.frame);
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| { mutate::gltf(data, size, most, seed) });
