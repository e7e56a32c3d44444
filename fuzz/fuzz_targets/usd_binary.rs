//! A binary layer of USD, or a package.
#![no_main]

use strew_fuzz::{read_model, source};

libfuzzer_sys::fuzz_target!(|data: &[u8]| read_model(&source("model.usd", data)));
