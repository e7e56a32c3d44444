//! The settings file of `strew audit` and `strew reseat`.
#![no_main]

use strew_fuzz::check_refusal;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    match strew_settings::read_scene_settings("scene.toml", data) {
        Ok((settings, warnings)) => {
            warnings.iter().for_each(check_refusal);
            assert!(settings.axes.unit.is_finite() && settings.axes.unit > 0.0);
        }
        Err(errors) => {
            assert!(!errors.is_empty());
            errors.iter().for_each(check_refusal);
        }
    }
});
