//! A `mask` of a layer or of a field.

use super::heightmap;
use crate::{document::Table, keys::mask};
use strew_model::{
    Code,
    settings::{Mask, MaskImage, RawLayout, is_tiled},
};

pub fn read(table: &Table) -> Option<Mask> {
    let file = table.read_with(mask::FILE, heightmap::file);
    let help = r#"add `size = [x, z]`, the metres that the image covers, or `heightmap = "NAME"`"#;
    let extent = table.need_one_of(&[mask::SIZE.name(), mask::HEIGHTMAP.name()], help);
    let (size, heightmap) = (table.read(mask::SIZE), table.read(mask::HEIGHTMAP));
    let placing = [mask::ORIGIN.name(), mask::YAW.name(), mask::MIRRORED.name()];
    for value in placing.into_iter().filter_map(|name| table.get_named(name)).filter(|_| heightmap.is_some()) {
        let message = format!("`{}` cannot be used with `heightmap`, which places the mask", value.key);
        value.error(Code::ConflictingKeys, message, "remove one of them");
    }
    if file.as_deref().is_some_and(|file| !heightmap::is_raw(file)) {
        let raw_keys = [mask::PIXELS.name(), mask::BITS.name(), mask::BYTE_ORDER.name()];
        table.no_effect(&raw_keys, "unless the file is RAW", "remove it");
    }
    if file.as_deref().is_some_and(|file| !is_tiled(file)) {
        table.no_effect(&[mask::SHARED_EDGES.name()], "unless `file` names tiles", "remove it");
    }
    let read = Mask {
        origin: table.read_or_default(mask::ORIGIN),
        yaw: table.read_or_default(mask::YAW),
        mirrored: table.read_or_default(mask::MIRRORED),
        invert: table.read_or_default(mask::INVERT),
        size: size.unwrap_or_default(),
        heightmap,
        image: MaskImage {
            channel: table.read_or_default(mask::CHANNEL),
            flip_rows: table.read(mask::FLIP_ROWS),
            shared_edges: table.read(mask::SHARED_EDGES),
            raw: RawLayout {
                size: table.read(mask::PIXELS).map(|sides| sides.map(|side| side as u32)),
                bits: table.read_with(mask::BITS, heightmap::bits),
                big_endian: table.read(mask::BYTE_ORDER),
            },
            file: file?,
        },
    };
    extent.map(|_| read)
}
