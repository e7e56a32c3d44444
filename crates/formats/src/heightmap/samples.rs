//! Reads one heightmap file's values as they are stored, whatever its format.

use super::{ascii_grid, exr, raw, tiff};
use crate::errors::{check_present, unsupported};
use crate::format::Format;
use crate::image::png;
use glam::DVec2;
use strew_model::{
    Code, Diagnostic, Source,
    settings::{Channel, Heightmap},
};

/// Files mark holes with the lowest float, but give it with too few digits, so every value below this counts.
const LOWEST_FLOAT_MARKER: f32 = -3.4e38;

/// A value stands for `base + value * step` metres.
#[derive(Clone, Copy, PartialEq)]
pub struct HeightScale {
    pub base: f64,
    pub step: f64,
}

pub struct Samples {
    pub columns: u32,
    pub rows: u32,
    /// Row by row, with NaN for a hole.
    pub values: Vec<f32>,
    /// The highest value that the format holds, if it holds whole numbers from zero.
    pub greatest: Option<f64>,
    /// If the file says.
    pub height_scale: Option<HeightScale>,
    /// As the file states it, or else a metre. It is an error only if it is needed.
    pub cell_size: Result<DVec2, Diagnostic>,
    /// The metres on the ground in each of those of `cell_size`. It differs a little from tile to tile.
    pub on_the_ground: DVec2,
    pub no_data: Option<f32>,
}

impl Samples {
    pub fn new([columns, rows]: [u32; 2], values: Vec<f32>, greatest: Option<f64>) -> Self {
        Self {
            columns,
            rows,
            values,
            greatest,
            height_scale: None,
            cell_size: Ok(DVec2::ONE),
            on_the_ground: DVec2::ONE,
            no_data: None,
        }
    }

    pub fn read(source: &Source, settings: &Heightmap) -> Result<Self, Diagnostic> {
        check_present("the file", &source.bytes)?;
        let mut samples = match Format::of(&source.name, &source.bytes) {
            Some(Format::Png) => from_png(&source.bytes)?,
            Some(Format::Raw) => raw::read(source, settings.raw, raw::Role::HEIGHTMAP)?,
            Some(Format::Exr) => exr::read(&source.bytes, Channel::Grey)?,
            Some(Format::Tiff) => tiff::read(&source.bytes, Channel::Grey)?,
            Some(Format::AsciiGrid) => ascii_grid::read(&source.bytes)?,
            other => {
                return Err(unsupported(other, "heightmap")
                    .help("save it as a 16-bit greyscale PNG, RAW, EXR, GeoTIFF or an ASCII grid (.asc)"));
            }
        };
        let Self { columns, rows, .. } = samples;
        if columns < 2 || rows < 2 {
            return Err(Code::NoGeometry
                .error(format!("{columns} x {rows} samples enclose no ground"))
                .help("a heightmap needs at least 2 x 2"));
        }
        // A picture of heights uses every value, so it has no marker.
        let is_survey = samples.greatest.is_none() || samples.height_scale.is_some();
        let marker = || low_marker(&samples.values).or_else(|| high_marker(&samples.values));
        let undeclared = is_survey.then(marker).flatten();
        let [a, b, c] =
            [samples.no_data, settings.no_data.map(|value| value as f32), undeclared].map(|it| it.unwrap_or(f32::NAN));
        // With no branch, so that it is vectorised.
        let is_height =
            |value: f32| (LOWEST_FLOAT_MARKER..=f32::MAX).contains(&value) & (value != a) & (value != b) & (value != c);
        samples.values.iter_mut().for_each(|value| *value = if is_height(*value) { *value } else { f32::NAN });
        if settings.flip_rows {
            samples.flip_rows();
        }
        Ok(samples)
    }

    pub fn flip_rows(&mut self) {
        self.values.reverse();
        self.values.chunks_mut(self.columns.max(1) as usize).for_each(<[f32]>::reverse);
    }
}

/// One of the values that customarily mark a hole, if the file holds it far below all of its heights.
fn low_marker(values: &[f32]) -> Option<f32> {
    const CUSTOMARY: [f32; 6] = [-999.0, -9999.0, -32767.0, -32768.0, -99999.0, -999_999.0];
    /// A sea bed that is really so deep has other samples within this of it.
    const LEAST_DROP: f32 = 500.0;
    let least_over = |floor: f32| values.iter().copied().filter(|&value| value > floor).fold(f32::INFINITY, f32::min);
    Some(least_over(LOWEST_FLOAT_MARKER))
        .filter(|least| CUSTOMARY.contains(least) && least_over(*least) - least > LEAST_DROP)
}

/// The same far above them.
fn high_marker(values: &[f32]) -> Option<f32> {
    const CUSTOMARY: [f32; 4] = [9999.0, 32767.0, 65535.0, 99999.0];
    /// A peak that is really so high has other samples over this share of it.
    const NEXT_HIGHEST: f32 = 0.75;
    let most_under = |top: f32| values.iter().copied().filter(|&value| value < top).fold(f32::MIN, f32::max);
    Some(most_under(f32::MAX)).filter(|most| {
        CUSTOMARY.contains(most) && (LOWEST_FLOAT_MARKER..NEXT_HIGHEST * most).contains(&most_under(*most))
    })
}

/// The error for a picture of terrain given in place of its heights.
pub fn coloured(column: usize, row: usize) -> Diagnostic {
    Code::UnsupportedFormat
        .error(format!("the pixel at column {column}, row {row} is coloured, not a height or a grey"))
        .help("for a mask, choose a `channel`; save heights as a 16-bit greyscale PNG")
}

fn from_png(bytes: &[u8]) -> Result<Samples, Diagnostic> {
    let pixels = png::decode(bytes)?;
    if let Some((column, row)) = pixels.first_coloured() {
        return Err(coloured(column, row));
    }
    let spare_bits = if pixels.sample_bytes == 1 { 8 } else { 0 };
    let values = pixels.map_channel(0, |value| f32::from(value >> spare_bits));
    Ok(Samples::new([pixels.columns, pixels.rows], values, Some(f64::from(u16::MAX >> spare_bits))))
}
