//! Finds the files of a heightmap or a mask that comes in tiles.

use crate::glob::{in_any_case, names_in};
use std::path::{Path, PathBuf};
use strew_formats::tile_numbers;

/// The files that fit a name with `{x}` and `{y}` in it.
pub struct TileFiles {
    /// The folder that holds them, which the name may spell in another letter case.
    pub folder: PathBuf,
    pattern: String,
}

impl TileFiles {
    /// `pattern` starts from `root`.
    pub fn new(root: &Path, pattern: &str) -> Self {
        let parent = parent_of(pattern);
        let folder = Some(root.join(parent)).filter(|folder| folder.is_dir()).or_else(|| in_any_case(root, parent));
        Self { folder: folder.unwrap_or_else(|| root.join(parent)), pattern: pattern.into() }
    }

    /// The paths from the root of those that are there now, sorted.
    pub fn list(&self) -> Vec<String> {
        let paths = names_in(&self.folder).into_iter().map(|name| format!("{}{name}", parent_of(&self.pattern)));
        paths.filter(|path| tile_numbers(&self.pattern, path).is_some()).collect()
    }
}

fn parent_of(pattern: &str) -> &str {
    &pattern[..pattern.rfind('/').map_or(0, |slash| slash + 1)]
}
