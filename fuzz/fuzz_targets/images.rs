//! GeoTIFFs and other images, as a heightmap and as a mask. Crates decode them, but strew reads the tags and joins the tiles.
#![no_main]

use strew_formats::{heightmap_doubts, read_heightmap, read_mask};
use strew_fuzz::{accepted, source};
use strew_model::settings::{Channel, Heightmap};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&choice, bytes)) = data.split_first() else { return };
    // The other formats are known by their first bytes.
    let file = source(if choice & 1 == 0 { "hills.tif" } else { "hills.tga" }, bytes);
    let height_range = (choice & 2 != 0).then_some([-10.0, 90.0]);
    let settings = Heightmap { file: file.name.clone(), height_range, ..Heightmap::default() };
    heightmap_doubts(&file, &settings);
    if let Some(field) = accepted("hills", read_heightmap(&[&file], None, &settings)) {
        assert_eq!(field.heights.len(), field.columns as usize * field.rows as usize);
        assert!(field.cell_size.is_finite() && field.base.is_finite());
        assert!(!field.heights.iter().any(|height| height.is_infinite()));
    }
    if let Some(mask) =
        accepted("hills", read_mask(&file, if choice & 4 == 0 { Channel::Grey } else { Channel::Alpha }))
    {
        assert_eq!(mask.values.len(), mask.columns as usize * mask.rows as usize);
    }
});
