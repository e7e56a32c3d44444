//! glTF and GLB: the container, accessors, compression, the node graph and materials.
#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use strew_fuzz::{mutate, read_model, source};

fuzz_target!(|data: &[u8]| read_model(&source("model.gltf", data)));

fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| { mutate::gltf(data, size, most, seed) });
