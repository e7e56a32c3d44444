//! Reads a heightmap from its files, and turns its samples into a height field in metres.

mod ascii_grid;
mod exr;
mod geotiff;
mod globe;
mod mask;
mod raw;
mod regions;
mod samples;
mod side_files;
mod tiff;
mod tiff_blocks;
mod tiles;

pub use mask::{read_mask, read_mask_tiles};
pub use side_files::side_file_doubts;
pub use tiles::tile_numbers;

use crate::errors::inside;
use glam::DVec2;
use samples::{HeightScale, Samples};
use strew_geometry::{HeightField, Split, plan};
use strew_model::settings::{Cells, Heightmap, Holes};
use strew_model::{Code, Diagnostic, Source};

/// No ground is further from zero than this many metres, so such a value is a marker that the file did not declare.
const HIGHEST: f32 = 1e6;
/// Filters take values that should run from 0 to 1 a little outside that, but not this far from zero.
const MOST_OVERSHOOT: f32 = 1.5;

/// Reads a heightmap from its one file or its tiles, and the mask that `settings.holes` names.
///
/// Its `surface` is set when the level is assembled.
pub fn read_heightmap(
    files: &[&Source],
    holes: Option<&Source>,
    settings: &Heightmap,
) -> Result<HeightField, Diagnostic> {
    let here = |error| inside(&settings.file, error);
    let mut tiles = Vec::new();
    for source in files {
        let samples = Samples::read(source, settings).map_err(|error| inside(&source.name, error))?;
        let numbers = tile_numbers(&settings.file, &source.name).unwrap_or_default();
        tiles.push(tiles::TileFile { numbers, name: &source.name, samples });
    }
    let tiles::Joined { mut samples, mut first, tile_quads } =
        tiles::join(tiles, settings.shared_edges).map_err(here)?;
    if let Some((source, mask)) = holes.zip(settings.holes.as_ref()) {
        apply_hole_mask(&mut samples, source, mask, settings.flip_rows)?;
    }
    if !settings.regions.is_empty() {
        first = regions::keep_only(&mut samples, &settings.regions).map_err(here)?;
    }
    let cell_size = match settings.cells {
        Cells::Stated => samples.cell_size.clone().map_err(here)? * samples.on_the_ground,
        Cells::Size(size) => size,
        Cells::Spanning(size) => size / tile_quads,
    };
    let base = to_metres(&mut samples, settings).map_err(here)?;
    let Samples { columns, rows, values: mut heights, .. } = samples;
    let mut corner = first;
    if settings.mirrored {
        heights.chunks_mut(columns as usize).for_each(<[f32]>::reverse);
        corner[0] = -first[0] - i64::from(columns - 1);
    }
    Ok(HeightField {
        origin: plan(settings.origin) + DVec2::new(corner[0] as f64, corner[1] as f64) * cell_size,
        cell_size,
        first: [0, 0],
        columns,
        rows,
        base: base + settings.origin.y,
        heights: heights.into(),
        split: split_from(corner, settings),
        surface: 0,
    })
}

/// Warnings of what had to be guessed in reading a heightmap's file.
pub fn heightmap_doubts(file: &Source, settings: &Heightmap) -> Vec<Diagnostic> {
    let doubts = tiff::tags(&file.bytes).map(|tags| tags.doubts(settings)).unwrap_or_default();
    doubts.into_iter().map(|doubt| inside(&file.name, doubt)).collect()
}

/// The split of a field whose first sample is `corner` samples along +X and +Z from the origin.
fn split_from(corner: [i64; 2], settings: &Heightmap) -> Split {
    // A mirror swaps the diagonals. It also swaps odd quads and even, so a chequered pattern stays as it was.
    let is_shifted = (corner[0] + corner[1]) % 2 != 0;
    match settings.split {
        Split::Main if settings.mirrored => Split::Cross,
        Split::Cross if settings.mirrored => Split::Main,
        Split::MainOnEven if is_shifted => Split::MainOnOdd,
        Split::MainOnOdd if is_shifted => Split::MainOnEven,
        same => same,
    }
}

/// Turns stored values into metres above the height returned.
fn to_metres(samples: &mut Samples, settings: &Heightmap) -> Result<f64, Diagnostic> {
    let [least, most] = strew_geometry::span_of(&samples.values);
    if least > most {
        return Err(Code::NoGeometry.error("every sample is a hole").help("check `no_data` and `holes`"));
    }
    if let Some(extreme) = [least, most].into_iter().find(|value| value.abs() > HIGHEST) {
        return Err(Code::AmbiguousFile
            .error(format!("it holds the value {extreme:e}, which is no height"))
            .help(format!("if that marks missing ground, add `no_data = {extreme:e}`")));
    }
    if let Some(step) = settings.height_scale {
        if settings.height_range.is_some() {
            return Err(Code::BadValue
                .error("it has both `height_scale` and `height_range`")
                .help("remove one, or the `preset` that sets the range"));
        }
        let stated = samples.height_scale.unwrap_or(HeightScale { base: 0.0, step });
        samples.height_scale = Some(HeightScale { base: stated.base * step / stated.step, step });
    }
    let (base, step) = match (settings.height_range, samples.greatest) {
        (Some([low, high]), Some(greatest)) => {
            (low, (high - low) / (greatest + f64::from(u8::from(settings.open_top))))
        }
        (Some(_), None) if least < -MOST_OVERSHOOT || most > MOST_OVERSHOOT => {
            return Err(Code::AmbiguousFile
                .error(format!("its values run from {least} to {most}, not from 0 to 1"))
                .help("remove `height_range` and any `preset` that sets it, and they are read as metres"));
        }
        (Some([low, high]), None) => (low, high - low),
        (None, Some(_)) if samples.height_scale.is_none() => {
            return Err(Code::AmbiguousFile.error("its values are whole numbers with no unit").help(
                "add `height_range = [low, high]`: the heights in metres at the format's lowest and highest value",
            ));
        }
        (None, _) if samples.height_scale.is_none() && least >= 0.0 && most <= 1.0 && most > 0.0 => {
            return Err(Code::AmbiguousFile.error("all its values lie from 0 to 1, so they may not be metres").help(
                "add `height_range = [low, high]` for the heights at 0 and at 1, or `[0, 1]` if they are metres",
            ));
        }
        (None, _) => samples.height_scale.map_or((0.0, 1.0), |stated| (stated.base, stated.step)),
    };
    samples.values.iter_mut().for_each(|value| *value = (f64::from(*value) * step) as f32);
    Ok(base)
}

/// Takes away the samples under a mask's bright pixels. A mask may instead have a pixel for each quad.
fn apply_hole_mask(samples: &mut Samples, source: &Source, holes: &Holes, flip_rows: bool) -> Result<(), Diagnostic> {
    let mask = read_mask(source, holes.channel)?;
    let (columns, rows) = (samples.columns, samples.rows);
    if ![(columns, rows), (columns - 1, rows - 1)].contains(&(mask.columns, mask.rows)) {
        let sizes = format!("it is {} x {} pixels, but the heightmap is {columns} x {rows}", mask.columns, mask.rows);
        return Err(inside(
            &source.name,
            Code::BadValue.error(sizes).help("give it a pixel for each sample, or for each quad"),
        ));
    }
    for (row, pixels) in mask.values.chunks(mask.columns as usize).enumerate() {
        let row = if flip_rows { mask.rows as usize - 1 - row } else { row };
        let under = samples.values[row * columns as usize..].iter_mut().zip(pixels);
        under.filter(|(_, pixel)| (**pixel > u16::MAX / 2) != holes.invert).for_each(|(value, _)| *value = f32::NAN);
    }
    Ok(())
}
