//! Decodes any PNG to its stored values. Gamma and colour profiles are ignored, since the values are data.

use super::check_size;
use crate::errors::damaged;
use png::{BitDepth, Decoder, Transformations};
use std::io::Cursor;
use strew_model::Diagnostic;

/// Deflate can pack no more than this many bytes into one.
const BEST_COMPRESSION: u64 = 1032;

pub struct Pixels {
    pub columns: u32,
    pub rows: u32,
    /// Grey or red, green and blue; then perhaps alpha.
    pub channels: usize,
    /// One, or two with the high byte first.
    pub sample_bytes: usize,
    bytes: Vec<u8>,
}

pub fn decode(bytes: &[u8]) -> Result<Pixels, Diagnostic> {
    let broken = |error: png::DecodingError| match error {
        png::DecodingError::IoError(_) => damaged("the PNG is truncated"),
        other => damaged(format!("the PNG cannot be decoded: {}", other.to_string().trim_end_matches('.'))),
    };
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(broken)?;
    let (columns, rows) = header.size();
    let count = u64::from(columns) * u64::from(rows);
    check_size(columns.into(), rows.into())?;
    if count * header.bits_per_pixel() as u64 / 8 > bytes.len() as u64 * BEST_COMPRESSION {
        return Err(damaged(format!(
            "the PNG is truncated: {} bytes cannot hold {columns} x {rows} pixels",
            bytes.len()
        )));
    }
    let mut reader = decoder.read_info().map_err(broken)?;
    let mut bytes = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut bytes).map_err(broken)?;
    bytes.truncate(frame.buffer_size());
    let sample_bytes = if frame.bit_depth == BitDepth::Sixteen { 2 } else { 1 };
    Ok(Pixels { columns: frame.width, rows: frame.height, channels: frame.color_type.samples(), sample_bytes, bytes })
}

impl Pixels {
    pub fn has_colour(&self) -> bool {
        self.channels >= 3
    }

    pub fn has_alpha(&self) -> bool {
        self.channels.is_multiple_of(2)
    }

    /// Converts one channel of every pixel, given with 65535 for full.
    pub fn map_channel<T>(&self, channel: usize, convert: impl Fn(u16) -> T) -> Vec<T> {
        if (self.channels, self.sample_bytes) == (1, 2) {
            // The usual heightmap, in a form that the compiler can vectorise.
            return self.bytes.as_chunks().0.iter().map(|&pair| convert(u16::from_be_bytes(pair))).collect();
        }
        self.each().map(|pixel| convert(self.sample(pixel, channel))).collect()
    }

    /// Red, green and blue of every pixel. The image must have colour.
    pub fn colours(&self) -> impl Iterator<Item = [u16; 3]> {
        self.each().map(|pixel| [0, 1, 2].map(|channel| self.sample(pixel, channel)))
    }

    /// The column and row of the first pixel that is not grey.
    pub fn first_coloured(&self) -> Option<(usize, usize)> {
        if !self.has_colour() {
            return None;
        }
        let at = self.colours().position(|[red, green, blue]| red != green || red != blue)?;
        Some((at % self.columns as usize, at / self.columns as usize))
    }

    fn each(&self) -> impl Iterator<Item = &[u8]> {
        self.bytes.chunks_exact(self.channels * self.sample_bytes)
    }

    /// An 8-bit sample serves as both bytes, which takes 255 to 65535.
    #[inline]
    fn sample(&self, pixel: &[u8], channel: usize) -> u16 {
        let first = channel * self.sample_bytes;
        u16::from_be_bytes([pixel[first], pixel[first + self.sample_bytes - 1]])
    }
}
