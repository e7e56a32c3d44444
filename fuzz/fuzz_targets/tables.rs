//! The CSV files that strew reads back: placements and baselines.
#![no_main]

use strew_formats::{baseline_key, read_baseline, read_placements};
use strew_fuzz::accepted;

const NAME: &str = "table.csv";

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    for placement in accepted(NAME, read_placements(NAME, data)).unwrap_or_default().values() {
        assert!(placement.position.is_finite() && placement.rotation.is_none_or(|turn| turn.is_normalized()));
    }
    // What `--write-baseline` makes of an id must accept that id.
    for (id, check) in accepted(NAME, read_baseline(NAME, data)).unwrap_or_default() {
        let written = format!("id,check\n{},{}\n", strew_export::name_cell(&id), check.name());
        assert_eq!(read_baseline(NAME, written.as_bytes()), Ok(vec![(baseline_key(&id), check)]));
    }
});
