//! Reads OpenEXR heightmaps.

use super::samples::Samples;
use crate::errors::damaged;
use crate::image::check_size;
use exr::meta::MetaData;
use exr::prelude::{ReadChannels, ReadLayers};
use std::io::Cursor;
use strew_model::{Code, Diagnostic, settings::Channel};

/// The channels that hold heights, likeliest first. Godot writes them to red alone.
const CHANNELS: [&str; 4] = ["Y", "R", "height", "Z"];
/// No compression that EXR has packs more bytes than this into one.
const BEST_COMPRESSION: u64 = 32_768;

/// A file with no colours gives its grey for red, green and blue.
pub fn read(bytes: &[u8], wanted: Channel) -> Result<Samples, Diagnostic> {
    let broken = |error| match error {
        exr::error::Error::NotSupported(what) => Code::UnsupportedFormat
            .error(format!("the EXR uses {what}, which strew does not read"))
            .help("save it with ZIP compression"),
        other => damaged(format!("the EXR is truncated or cannot be decoded: {other}")),
    };
    for header in MetaData::read_from_buffered(bytes, false).map_err(broken)?.headers {
        let (columns, rows) = (header.layer_size.width() as u64, header.layer_size.height() as u64);
        check_size(columns, rows)?;
        if columns * rows * header.channels.bytes_per_pixel as u64 > bytes.len() as u64 * BEST_COMPRESSION {
            return Err(damaged(format!(
                "the EXR is truncated: {} bytes cannot hold {columns} x {rows} pixels",
                bytes.len()
            )));
        }
    }
    let reader = exr::image::read::read().no_deep_data().largest_resolution_level().all_channels().first_valid_layer();
    let layer = reader.all_attributes().non_parallel().from_buffered(Cursor::new(bytes)).map_err(broken)?.layer_data;
    let channels = &layer.channel_data.list;
    let find = |name: &str| channels.iter().find(|channel| channel.name.eq_case_insensitive(name));
    let own = match wanted {
        Channel::Grey => None,
        Channel::Red => find("R"),
        Channel::Green => find("G"),
        Channel::Blue => find("B"),
        Channel::Alpha => Some(find("A").ok_or_else(crate::image::no_alpha)?),
    };
    let named = own.or_else(|| CHANNELS.iter().find_map(|name| find(name)));
    let channel = named.or(channels.first().filter(|_| channels.len() == 1)).ok_or_else(|| {
        Code::UnsupportedFormat
            .error("none of its channels is `Y`, `R`, `height` or `Z`")
            .help("save the heights alone, as greyscale")
    })?;
    let values: Vec<f32> = channel.sample_data.values_as_f32().collect();
    if values.len() != layer.size.area() {
        return Err(Code::UnsupportedFormat.error("its heights are subsampled").help("save them at full resolution"));
    }
    Ok(Samples::new([layer.size.width() as u32, layer.size.height() as u32], values, None))
}
