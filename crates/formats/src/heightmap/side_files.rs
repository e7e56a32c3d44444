//! Warns of the files that mapping programs write beside a heightmap, and that change its meaning.

use crate::errors::inside;
use strew_model::settings::{Cells, Heightmap};
use strew_model::{Code, Diagnostic};

/// `read` gives the bytes of a file, if there is one.
pub fn side_file_doubts(settings: &Heightmap, read: impl Fn(&str) -> Option<Vec<u8>>) -> Vec<Diagnostic> {
    let (file, mut doubts) = (&settings.file, Vec::new());
    let Some((stem, extension)) = file.rsplit_once('.') else { return doubts };
    let extension = extension.to_lowercase();
    if extension.starts_with("tif") && settings.holes.is_none() && read(&format!("{file}.msk")).is_some() {
        let help = "put the mask inside it with `gdal_translate --config GDAL_TIFF_INTERNAL_MASK YES old.tif new.tif`";
        doubts.push(Code::AmbiguousFile.warning("its `.msk` file is not read, so masked cells are ground").help(help));
    }
    let is_open = extension == "asc" && settings.cells == Cells::Stated;
    let system = is_open.then(|| read(&format!("{stem}.prj"))).flatten().unwrap_or_default();
    if ["foot", "feet"].iter().any(|unit| String::from_utf8_lossy(&system).to_lowercase().contains(unit)) {
        let help = "add `cell_size` in metres, and `height_scale = 0.3048` if its heights are feet too";
        doubts.push(Code::AmbiguousFile.warning("its `.prj` file says feet, but it is read as metres").help(help));
    }
    doubts.into_iter().map(|doubt| inside(file, doubt)).collect()
}
