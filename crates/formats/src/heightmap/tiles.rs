//! Joins a heightmap's tiles into one grid, so that there are no seams for props to fall through.

use super::samples::Samples;
use crate::image::check_size;
use glam::DVec2;
use std::collections::BTreeMap;
use strew_model::{Code, Diagnostic, folded};

pub struct TileFile<'a> {
    /// What its name has for `{x}` and `{y}`.
    pub numbers: [i32; 2],
    pub name: &'a str,
    pub samples: Samples,
}

pub struct Joined {
    pub samples: Samples,
    /// The column and row of its first sample, counted from the first of tile (0, 0).
    pub first: [i64; 2],
    /// The quads across one file, each way.
    pub tile_quads: DVec2,
}

/// The numbers that `path` has where `pattern` has `{x}` and `{y}`, if it fits. Letter case is ignored.
pub fn tile_numbers(pattern: &str, path: &str) -> Option<[i32; 2]> {
    let (pattern, path) = (folded(pattern), folded(path));
    let mut marks = [(pattern.find("{x}")?, 0), (pattern.find("{y}")?, 1)];
    marks.sort_unstable();
    let (mut numbers, mut rest, mut done) = ([0; 2], path.as_str(), 0);
    for (at, axis) in marks {
        rest = rest.strip_prefix(&pattern[done..at])?;
        let sign = usize::from(rest.starts_with('-'));
        let (number, after) = rest.split_at(sign + rest[sign..].bytes().take_while(u8::is_ascii_digit).count());
        (numbers[axis], rest, done) = (number.parse().ok()?, after, at + 3);
    }
    (rest == &pattern[done..]).then_some(numbers)
}

/// A missing tile is a hole.
pub fn join(mut tiles: Vec<TileFile>, shared_edges: Option<bool>) -> Result<Joined, Diagnostic> {
    tiles.sort_by_key(|tile| (tile.numbers, tile.name));
    let Some(TileFile { name: first_name, samples: first_tile, .. }) = tiles.first() else {
        return Err(Code::MissingFile
            .error("no file fits the name")
            .help("`{x}` and `{y}` each stand for a whole number"));
    };
    let kind = |tile: &Samples| (tile.columns, tile.rows, tile.greatest, tile.height_scale, tile.cell_size.clone());
    if let Some(TileFile { name, .. }) = tiles.iter().find(|tile| kind(&tile.samples) != kind(first_tile)) {
        return Err(Code::DamagedFile
            .error(format!("{name} differs in size or kind from {first_name}"))
            .help("export every tile with the same settings"));
    }
    if let Some(pair) = tiles.windows(2).find(|pair| pair[0].numbers == pair[1].numbers) {
        return Err(Code::AmbiguousFile
            .error(format!("{} and {} are the same tile", pair[0].name, pair[1].name))
            .help("remove one"));
    }
    let size = [first_tile.columns, first_tile.rows].map(i64::from);
    let overlap = i64::from(shared_edges.map_or_else(|| edges_look_shared(&tiles), Ok)?);
    let start = |numbers: [i32; 2], axis: usize| i64::from(numbers[axis]) * (size[axis] - overlap);
    let starts = |axis: usize| tiles.iter().map(move |tile| start(tile.numbers, axis));
    let first = [0, 1].map(|axis| starts(axis).min().unwrap_or(0));
    let [columns, rows] = [0, 1].map(|axis| starts(axis).max().unwrap_or(0) + size[axis] - first[axis]);
    check_size(columns as u64, rows as u64)?;

    let mut values = Vec::new();
    if tiles.len() > 1 {
        values.resize((columns * rows) as usize, f32::NAN);
        for TileFile { numbers, samples: tile, .. } in &tiles {
            let [left, top] = [0, 1].map(|axis| start(*numbers, axis) - first[axis]);
            for (line, row) in tile.values.chunks(size[0] as usize).zip(top..) {
                values[(row * columns + left) as usize..][..line.len()].copy_from_slice(line);
            }
        }
    }
    let mut samples = tiles.swap_remove(0).samples;
    if !values.is_empty() {
        samples = Samples { columns: columns as u32, rows: rows as u32, values, ..samples };
    }
    Ok(Joined { samples, first, tile_quads: DVec2::new(size[0] as f64, size[1] as f64) - 1.0 })
}

/// Tiles that share their edges have an odd size and agree along them. Others do neither.
fn edges_look_shared(tiles: &[TileFile]) -> Result<bool, Diagnostic> {
    let [columns, rows] = [tiles[0].samples.columns, tiles[0].samples.rows].map(|side| side as usize);
    let by_numbers: BTreeMap<[i64; 2], &[f32]> =
        tiles.iter().map(|tile| (tile.numbers.map(i64::from), &tile.samples.values[..])).collect();
    let mut seams = Vec::new();
    for (&[x, y], own) in &by_numbers {
        let same = |next: &[f32], own_at: usize, next_at: usize| own[own_at].to_bits() == next[next_at].to_bits();
        let beside = by_numbers.get(&[x + 1, y]);
        seams.extend(beside.map(|next| (0..rows).all(|row| same(next, (row + 1) * columns - 1, row * columns))));
        let below = by_numbers.get(&[x, y + 1]);
        seams.extend(below.map(|next| (0..columns).all(|column| same(next, (rows - 1) * columns + column, column))));
    }
    let is_odd = columns % 2 == 1;
    if seams.is_empty() || seams.iter().all(|&agrees| agrees) == is_odd {
        return Ok(is_odd);
    }
    let (fact, hint) = if is_odd { ("differ", "; if they should agree, check `flip_rows`") } else { ("agree", "") };
    Err(Code::AmbiguousFile
        .error(format!("its tiles are {columns} samples wide, yet they {fact} along their borders"))
        .help(format!("add `shared_edges = true` if each repeats its neighbour's last samples, or else `false`{hint}")))
}
