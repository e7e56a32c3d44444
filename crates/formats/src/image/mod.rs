//! Reads masks from image files.

pub(crate) mod png;

use crate::errors::{check_present, inside, unsupported};
use crate::format::Format;
use strew_model::settings::Channel;
use strew_model::{Code, Diagnostic, Raster, Source};

/// A terrain of 16,384 quads each way, whose heights take 1 GiB.
const MOST_PIXELS: u64 = 16385 * 16385;

/// Reads one channel of a mask. The grey of a colour image is its luma.
pub fn read_mask(source: &Source, channel: Channel) -> Result<Raster, Diagnostic> {
    let read = || {
        let pixels = decode(source)?;
        let plain = |index: usize| pixels.map_channel(index, |value| value);
        let values = match channel {
            Channel::Alpha if pixels.has_alpha() => plain(pixels.channels - 1),
            Channel::Alpha => {
                return Err(Code::BadValue.error("the image has no alpha channel").help("choose another `channel`"));
            }
            _ if !pixels.has_colour() => plain(0),
            Channel::Red => plain(0),
            Channel::Green => plain(1),
            Channel::Blue => plain(2),
            Channel::Grey => pixels.colours().map(luma).collect(),
        };
        Ok(Raster { columns: pixels.columns, rows: pixels.rows, values })
    };
    read().map_err(|error| inside(&source.name, error))
}

fn decode(source: &Source) -> Result<png::Pixels, Diagnostic> {
    check_present("the file", &source.bytes)?;
    match Format::of(&source.name, &source.bytes) {
        Some(Format::Png) => png::decode(&source.bytes),
        other => Err(unsupported(other, "mask").help("save it as a PNG")),
    }
}

/// Refuses an image that is too large to hold.
pub(crate) fn check_size(columns: u64, rows: u64) -> Result<(), Diagnostic> {
    if columns.saturating_mul(rows) <= MOST_PIXELS {
        return Ok(());
    }
    Err(Code::PastLimit
        .error(format!("{columns} x {rows} pixels is past strew's limit of 16385 x 16385"))
        .help("split it into several images, each with an entry of its own"))
}

/// Rec. 709 weights. They sum to 65536, so a grey pixel keeps its value.
fn luma(colour: [u16; 3]) -> u16 {
    let [red, green, blue] = colour.map(u32::from);
    ((13933 * red + 46871 * green + 4732 * blue + 32768) >> 16) as u16
}
