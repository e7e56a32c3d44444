//! Heightmaps in each format, whole and in tiles.

use crate::support::{png, source};
use exr::prelude::WritableImage;
use glam::{DVec2, DVec3};
use png::{BitDepth, ColorType};
use std::io::Cursor;
use strew_formats::{heightmap_doubts, read_heightmap, tile_numbers};
use strew_geometry::{HeightField, Split};
use strew_model::settings::{Cells, Channel, Heightmap, Holes, RawLayout};
use strew_model::{Diagnostic, Source};
use tiff::encoder::{TiffEncoder, colortype::Gray32Float};
use tiff::tags::Tag;

/// Values are metres.
fn whole() -> Heightmap {
    Heightmap { height_range: Some([0.0, 65535.0]), ..Heightmap::default() }
}

fn hills(column: u32, row: u32) -> u16 {
    (20_000 + 37 * column + 59 * row + column * row % 101) as u16
}

fn raw(name: &str, [columns, rows]: [u32; 2], bytes: fn(u16) -> [u8; 2], at: impl Fn(u32, u32) -> u16) -> Source {
    source(name, &(0..columns * rows).flat_map(|index| bytes(at(index % columns, index / columns))).collect::<Vec<_>>())
}

fn read(file: &Source, settings: &Heightmap) -> Result<HeightField, Diagnostic> {
    read_heightmap(&[file], None, settings)
}

fn height(field: &HeightField, x: f64, z: f64) -> Option<f64> {
    field.sample(DVec2::new(x, z)).map(|sample| sample.0)
}

#[track_caller]
fn assert_mend(outcome: Result<HeightField, Diagnostic>, mend: &str) {
    let error = outcome.map(|field| field.columns).unwrap_err();
    assert!(error.help.as_ref().unwrap().contains(mend), "{error}");
}

#[test]
fn raw_is_read_rightly_or_refused_with_its_mend() {
    let with = |size, big_endian| Heightmap { raw: RawLayout { size, bits: None, big_endian }, ..whole() };
    let little = raw("a.raw", [65, 65], u16::to_le_bytes, hills);
    let big = raw("a.raw", [65, 65], u16::to_be_bytes, hills);
    let oblong = raw("a.r16", [513, 257], u16::to_le_bytes, hills);
    for (file, settings) in
        [(&little, whole()), (&big, with(None, Some(true))), (&oblong, with(Some([513, 257]), None))]
    {
        assert_eq!(height(&read(file, &settings).unwrap(), 40.0, 9.0), Some(hills(40, 9).into()));
    }
    assert_mend(read(&big, &whole()), r#"byte_order = "big""#);
    assert_mend(read(&big, &with(None, Some(false))), r#"byte_order = "big""#);
    assert_mend(read(&little, &with(None, Some(true))), r#"byte_order = "little""#);
    assert_mend(read(&raw("a.raw", [9, 9], u16::to_le_bytes, |_, _| 0x8000), &whole()), "byte_order");
    assert_mend(read(&oblong, &whole()), "size = [columns, rows]");
    // This has as many bytes as an 8-bit square.
    assert_mend(read(&raw("a.raw", [64, 32], u16::to_le_bytes, hills), &whole()), "size = [columns, rows]");
    let cut = source("a.raw", &little.bytes[..8000]);
    assert_mend(read(&cut, &whole()), "truncated");
    assert_mend(read(&cut, &with(Some([65, 65]), None)), "truncated");
}

fn exr(values: [f32; 6]) -> Source {
    let pixel = |at: exr::math::Vec2<usize>| (values[at.y() * 3 + at.x()], 0f32, 0f32);
    let mut bytes = Cursor::new(Vec::new());
    let image = exr::image::Image::from_channels((3, 2), exr::image::SpecificChannels::rgb(pixel));
    image.write().to_buffered(&mut bytes).unwrap();
    source("a.exr", bytes.get_ref())
}

#[test]
fn an_exr_is_metres_or_a_share_of_the_range() {
    let (shares, metres) = (exr([0.0, 0.25, 0.5, 0.5, 0.75, 1.0]), exr([-3.0, 8.0, f32::NAN, 5.0, 6.0, 7.0]));
    let ranged = Heightmap { height_range: Some([10.0, 50.0]), ..Heightmap::default() };
    assert_eq!(height(&read(&shares, &ranged).unwrap(), 1.0, 0.0), Some(20.0));
    let field = read(&metres, &Heightmap::default()).unwrap();
    assert_eq!([height(&field, 0.0, 0.0), height(&field, 1.5, 0.5)], [Some(-3.0), None]);
    assert_mend(read(&shares, &Heightmap::default()), "add `height_range");
    assert_mend(read(&metres, &ranged), "remove `height_range");
}

fn geotiff(keys: &[u16]) -> Source {
    geotiff_with(keys, 0.0, &[])
}

/// Its tiepoint puts the value 0 at a height of 50.
fn geotiff_with(keys: &[u16], height_scale: f64, texts: &[(Tag, &str)]) -> Source {
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut bytes).unwrap();
    let mut image = encoder.new_image::<Gray32Float>(3, 2).unwrap();
    image.encoder().write_tag(Tag::ModelPixelScaleTag, &[10.0, 20.0, height_scale][..]).unwrap();
    image.encoder().write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, 5e5, 8e6, 50.0][..]).unwrap();
    texts.iter().for_each(|&(tag, text)| image.encoder().write_tag(tag, text).unwrap());
    image.encoder().write_tag(Tag::GeoKeyDirectoryTag, &[&[1, 1, 0, 1], keys].concat()[..]).unwrap();
    image.encoder().write_tag(Tag::GdalNodata, "-9999").unwrap();
    image.write_data(&[400.0, 402.0, -9999.0, 400.0, 402.0, 404.0]).unwrap();
    source("a.tif", bytes.get_ref())
}

#[test]
fn a_geotiff_gives_its_cells_and_holes() {
    let field = read(&geotiff(&[3076, 0, 1, 9001]), &Heightmap::default()).unwrap();
    assert_eq!([height(&field, 5.0, 19.0), height(&field, 15.0, 5.0)], [Some(401.0), None]);
    assert_eq!(read(&geotiff(&[3076, 0, 1, 9002]), &Heightmap::default()).unwrap().cell_size.x, 3.048);
    let degrees = geotiff(&[1024, 0, 1, 2]);
    assert_mend(read(&degrees, &Heightmap::default()), "cell_size"); // Cells of ten degrees are past belief.
    assert!(read(&degrees, &Heightmap { cells: Cells::Size(DVec2::ONE), ..Heightmap::default() }).is_ok());
}

#[test]
fn web_mercator_cells_have_their_size_on_the_ground() {
    // 8,000 km north on that map is 58.16 degrees north, where the map is 1.89 times too large.
    let cells = read(&geotiff(&[3072, 0, 1, 3857]), &Heightmap::default()).unwrap().cell_size;
    assert!((cells / DVec2::new(10.0, 20.0) * 1.893 - 1.0).abs().max_element() < 0.003, "{cells}");
}

#[test]
fn cells_in_feet_put_the_heights_in_doubt_until_a_unit_is_given() {
    let (feet, metres) = (geotiff(&[3076, 0, 1, 9003]), Heightmap::default());
    let in_feet = Heightmap { height_scale: Some(0.3048), ..Heightmap::default() };
    assert!(heightmap_doubts(&feet, &metres)[0].help.as_ref().unwrap().contains("`height_scale = 0.3048`"));
    assert!((height(&read(&feet, &in_feet).unwrap(), 0.0, 0.0).unwrap() - 121.92).abs() < 1e-4);
    let settled =
        [(feet, &in_feet), (geotiff(&[3076, 0, 1, 9003, 4099, 0, 1, 9003]), &metres), (geotiff(&[]), &metres)];
    assert!(settled.iter().all(|(file, settings)| heightmap_doubts(file, settings).is_empty()));
}

#[test]
fn an_ascii_grid_is_read_however_it_was_saved() {
    let plain = "ncols 3\nnrows 2\nxllcorner 5\nyllcorner 5\ncellsize 2.5\nNODATA_value -1\n1 2 -1\n1.5 2 3\n";
    let read = |text: &str| read(&source("dem.ASC", text.as_bytes()), &Heightmap::default());
    let saved = [
        format!("\u{feff}{}", plain.replace('\n', "\r\n")),
        plain.to_uppercase().replace(' ', "\t"),
        plain.replace('.', ","),
    ];
    for field in saved.iter().map(String::as_str).chain([plain]).map(|text| read(text).unwrap()) {
        assert_eq!([height(&field, 0.0, 1.25), height(&field, 4.0, 1.0)], [Some(1.25), None]);
    }
    assert!(read(&plain.replace("1.5", "1.5m")).unwrap_err().message.contains("line 8: `1.5m`"));
    assert!(read(&plain.replace(" 3\n", " 4\n")).unwrap_err().message.contains("4 x 2 cells have 6 numbers"));
    assert_mend(read(&plain.replace("2.5", "0.000833")), "`cell_size`");
}

#[test]
fn a_customary_marker_is_a_hole_unless_the_ground_is_really_so_deep() {
    let has_hole = |others: i32| {
        let text = format!("ncols 2\nnrows 2\ncellsize 1\n-9999 {others} {others} {others}");
        read(&source("a.asc", text.as_bytes()), &Heightmap::default()).unwrap().heights[0].is_nan()
    };
    assert_eq!([200, -9000, -9900].map(has_hole), [true, true, false]);
}

#[test]
fn a_geotiff_with_only_codes_gives_its_cells_in_metres_or_asks() {
    let cell = |file: Source| read(&file, &Heightmap::default()).unwrap().cell_size.x;
    assert_eq!(cell(geotiff(&[3072, 0, 1, 32633])), 10.0);
    let name = [(Tag::GeoAsciiParamsTag, "NAD83 / New York Long Island (ftUS) + NAVD88 height|")];
    assert!((cell(geotiff_with(&[3072, 0, 1, 2263], 0.0, &name)) - 3.048_006).abs() < 1e-6);
    assert_mend(read(&geotiff(&[3072, 0, 1, 2263]), &Heightmap::default()), "`cell_size = [3.048, 6.096]`");
}

#[test]
fn a_geotiff_gives_its_heights_in_metres() {
    let noted = |items: &[(&str, &str)]| {
        let item = |(role, value): &(&str, &str)| format!(r#"<Item name="A" sample="0" role="{role}">{value}</Item>"#);
        let text = format!("<GDALMetadata>{}</GDALMetadata>", items.iter().map(item).collect::<Vec<_>>().concat());
        geotiff_with(&[], 0.0, &[(Tag::Unknown(42112), &text)])
    };
    for (file, expected) in [
        (geotiff(&[4096, 0, 1, 6360]), 121.920_24),
        (geotiff(&[4096, 0, 1, 8228]), 121.92),
        (geotiff_with(&[4096, 0, 1, 5773], 0.1, &[]), 90.0),
        (geotiff_with(&[], 0.1, &[]), 400.0),
        (noted(&[("offset", "50"), ("scale", "0.1")]), 90.0),
        (noted(&[("offset", "100"), ("unittype", "ft")]), 152.4),
    ] {
        let found = height(&read(&file, &Heightmap::default()).unwrap(), 0.0, 0.0).unwrap();
        assert!((found - expected).abs() < 1e-4, "{found} is not {expected}");
    }
    assert_mend(read(&noted(&[("scale", "nan")]), &Heightmap::default()), "metres or feet");
}

#[test]
fn an_inverted_or_sparse_tiff_is_refused_by_name() {
    for (tag, mend) in
        [(Tag::PhotometricInterpretation, "black as zero"), (Tag::StripByteCounts, "without that option")]
    {
        let mut file = geotiff(&[]);
        // An entry is its tag, its type, a count of one and then its value.
        let is_entry = |entry: &[u8]| entry[..2] == tag.to_u16().to_ne_bytes() && entry[4..8] == 1u32.to_ne_bytes();
        let at = file.bytes.windows(12).position(is_entry).unwrap();
        file.bytes[at + 8..at + 12].fill(0);
        assert_mend(read(&file, &Heightmap::default()), mend);
    }
}

#[test]
fn a_damaged_exr_or_tiff_is_read_or_refused() {
    for whole in [exr([2.0; 6]), geotiff(&[3076, 0, 1, 9001])] {
        for at in 0..whole.bytes.len() {
            let mut changed = whole.clone();
            changed.bytes[at] ^= [0xff, 0x40, 0x03][at % 3];
            for file in [changed, source(&whole.name, &whole.bytes[..at])] {
                assert!(read(&file, &Heightmap::default()).err().is_none_or(|error| error.help.is_some()));
            }
        }
    }
}

#[test]
fn holes_come_from_a_value_or_a_mask() {
    let image = |values: &[u8]| png([4, 2], ColorType::Grayscale, BitDepth::Eight, values);
    let (ground, mask) = (image(&[7, 1, 1, 1, 1, 1, 1, 1]), image(&[0, 0, 0, 255, 0, 0, 0, 0]));
    let holes = Some(Holes { file: "mask.png".into(), channel: Channel::Grey, invert: false });
    let settings = Heightmap { no_data: Some(7.0), holes, ..whole() };
    let field = read_heightmap(&[&ground], Some(&mask), &settings).unwrap();
    assert_eq!([0.5, 1.5, 2.5].map(|x| height(&field, x, 0.5)), [None, Some(257.0), None]);
    let small = png([2, 2], ColorType::Grayscale, BitDepth::Eight, &[0; 4]);
    assert_mend(read_heightmap(&[&ground], Some(&small), &settings), "a pixel for each sample");
}

#[test]
fn a_mirrored_or_flipped_heightmap_keeps_its_triangles() {
    let bumps = |column: u32, row: u32| ((column * 5 + row * row * 3 + column * row) % 7) as u16 + 9;
    for (split, columns) in [Split::Main, Split::Cross, Split::MainOnEven].into_iter().flat_map(|it| [(it, 4), (it, 5)])
    {
        let layout = RawLayout { size: Some([columns, 4]), bits: Some(16), big_endian: Some(false) };
        let plain = Heightmap { split, raw: layout, origin: DVec3::new(0.0, 100.0, 0.0), ..whole() };
        let turned = Heightmap { mirrored: true, flip_rows: true, ..plain.clone() };
        let plain = read(&raw("a.r16", [columns, 4], u16::to_le_bytes, bumps), &plain).unwrap();
        let turned = read(&raw("a.r16", [columns, 4], u16::to_le_bytes, |x, z| bumps(x, 3 - z)), &turned).unwrap();
        for (x, z) in [0.5, 1.5, 2.5].into_iter().flat_map(|x| [(x, 0.5), (x, 1.5)]) {
            assert!(height(&plain, x, z).unwrap() > 100.0);
            assert_eq!(height(&plain, x, z), height(&turned, -x, z), "{split:?}, {columns} columns");
        }
    }
}

#[test]
fn tiles_join_into_one_ground_whether_or_not_they_share_edges() {
    let settings = Heightmap { file: "t_x{x}_y{y}.r16".into(), ..whole() };
    let join = |side: u32, stride: u32| {
        let tiles = [[2, 0], [1, 0], [1, 1]].map(|[x, y]| {
            let at = |column, row| hills(x * stride + column, y * stride + row);
            raw(&format!("T_x{x}_y0{y}.r16"), [side; 2], u16::to_le_bytes, at)
        });
        read_heightmap(&tiles.each_ref(), None, &settings)
    };
    for field in [join(17, 16).unwrap(), join(16, 16).unwrap()] {
        for (x, z) in [(16, 0), (31, 3), (32, 3), (40, 5), (20, 15), (20, 16), (20, 30)] {
            assert_eq!(height(&field, x.into(), z.into()), Some(hills(x, z).into()));
        }
        assert_eq!([height(&field, 40.0, 20.0), height(&field, 8.0, 8.0)], [None, None]);
    }
    assert_mend(join(17, 17), "shared_edges");
    assert_eq!(tile_numbers("r{y}_{x}.exr", "r-2_10.exr"), Some([10, -2]));
    assert_eq!(tile_numbers("r{y}_{x}.exr", "r2_1 copy.exr"), None);
}

#[test]
fn a_high_marker_is_a_hole_too_and_world_mercator_has_one_scale() {
    let has_hole = |others: i32| {
        let text = format!("ncols 2\nnrows 2\ncellsize 1\n9999 {others} {others} {others}");
        read(&source("a.asc", text.as_bytes()), &Heightmap::default()).unwrap().heights[0].is_nan()
    };
    assert_eq!([200, 9000].map(has_hole), [true, false]);
    // 8,000 km north on that map is 58.33 degrees north, where the map is 1.900 times too large.
    let cells = read(&geotiff(&[3072, 0, 1, 3395]), &Heightmap::default()).unwrap().cell_size;
    assert!((cells / DVec2::new(10.0, 20.0) * 1.900 - 1.0).abs().max_element() < 0.001, "{cells}");
}

#[test]
fn a_side_file_that_would_change_the_heights_is_warned_of() {
    let doubts = |file: &str, side: &str, text: &str| {
        let settings = Heightmap { file: file.into(), ..Heightmap::default() };
        strew_formats::side_file_doubts(&settings, |name| (name == side).then(|| text.into())).len()
    };
    assert_eq!([doubts("a.tif", "a.tif.msk", ""), doubts("a.tif", "b.tif.msk", "")], [1, 0]);
    assert_eq!([r#"UNIT["Foot_US""#, r#"UNIT["Meter""#].map(|text| doubts("a.asc", "a.prj", text)), [1, 0]);
}
