//! A model's `.import` file, then a glTF file: as a model that Godot imports, and as the plug-in's copy of a scene.
#![no_main]

use strew_formats::godot::{ExportedCopy, GltfSupport, ImportFile};
use strew_fuzz::{files, read_model, source};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut files = files(data);
    let [settings, gltf] = [(); 2].map(|()| files.next().unwrap_or_default());
    let (import, support) = (ImportFile::read(settings), GltfSupport::read(gltf));
    let _ = (import.refusal(), import.alters_nodes(), import.root(support.root()));
    let _ = (support.unread_extension(), support.has_mesh_at_root());
    if let Some(copy) = ExportedCopy::read(gltf) {
        let _ = (copy.root(), copy.changed_source(|_| None));
    }
    let mut model = source("model.gltf", gltf);
    model.companions.insert(ImportFile::COMPANION.into(), settings.into());
    read_model(&model);
});
