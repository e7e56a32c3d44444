//! What the fuzz targets share. A target fails on a panic, and asserts what its reader promises.

pub mod mutate;

use strew_formats::referenced_paths;
use strew_import::{assemble, measure, prop_mesh, read_appearance, read_scene};
use strew_model::settings::{Axes, LevelFile};
use strew_model::{Diagnostic, Source};

/// Measuring a larger prop would only slow the search.
const MOST_MEASURED: usize = 64;

pub fn source(name: &str, bytes: &[u8]) -> Source {
    Source { name: name.into(), bytes: bytes.into(), ..Source::default() }
}

/// One input holds several files, with a form feed between them.
pub fn files(data: &[u8]) -> impl Iterator<Item = &[u8]> {
    data.split(|&byte| byte == b'\x0c')
}

/// A refusal says how to mend it, and marks a stretch that its line really has.
pub fn check_refusal(error: &Diagnostic) {
    assert!(error.help.is_some(), "no mend: {error}");
    assert!(error.place.as_ref().is_none_or(|place| place.text.get(place.span.clone()).is_some()), "{error:?}");
}

/// The value, unless the file called `name` was properly refused.
pub fn accepted<T>(name: &str, result: Result<T, Diagnostic>) -> Option<T> {
    let check = |error: &Diagnostic| {
        check_refusal(error);
        assert!(error.to_string().contains(name), "the file is not named: {error}");
    };
    result.inspect_err(check).ok()
}

/// Reads a model as a level, as a prop and for export.
pub fn read_model(source: &Source) {
    accepted(&source.name, referenced_paths(source));
    if let Some((appearance, _)) = accepted(&source.name, read_appearance(source, None)) {
        for part in &appearance.parts {
            assert!(part.positions.as_flattened().iter().all(|value| value.is_finite()));
            assert!(part.triangles.as_flattened().iter().all(|&index| (index as usize) < part.positions.len()));
        }
    }
    let Some(scene) = accepted(&source.name, read_scene(source)) else { return };
    assert!(scene.lines.iter().flat_map(|line| &line.points).all(|point| point.is_finite()));
    assemble(&[(&scene, &LevelFile::default())], &[], &[]);
    let mesh = accepted(&source.name, prop_mesh(&scene, Axes::default(), &source.name));
    if let Some(mesh) = mesh.filter(|mesh| mesh.triangles.len() <= MOST_MEASURED) {
        let measured = measure(&mesh);
        assert!(measured.size().is_finite() && measured.centre_of_mass.is_finite());
    }
}
