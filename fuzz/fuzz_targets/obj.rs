//! What strew makes of ufbx's meshes, lines and materials, by way of an OBJ and its material library.
#![no_main]

use strew_fuzz::{files, read_model, source};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut files = files(data);
    let mut model = source("model.obj", files.next().unwrap_or_default());
    model.companions.extend(files.next().map(|library| ("model.mtl".into(), library.into())));
    read_model(&model);
});
