//! The formats that masks come in, and how masks and heightmaps are laid on the world.

use crate::support::{scenes::*, *};
use strew_fixtures::image;

/// Of an image 33 pixels each way: a block in its first rows and last columns.
fn is_bright(column: u32, row: u32) -> bool {
    column >= 24 && row < 8
}

fn pixels<const N: usize>(rows: impl Iterator<Item = u32>, bright: [u8; N]) -> Vec<u8> {
    rows.flat_map(|row| (0..33).flat_map(move |column| if is_bright(column, row) { bright } else { [0; N] })).collect()
}

/// Level ground of 33 x 33 samples, a metre apart, under these further keys.
fn terrain(keys: &str) -> (Project, String) {
    let mut project = Project::new();
    project.prop("props/stake.glb", &stake());
    project.write("h.png", image::heightmap(33, 33, |column, row| if is_bright(column, row) { 0.25 } else { 0.0 }));
    project.write("m.png", image::grey(33, 33, |column, row| f64::from(is_bright(column, row))));
    (project, format!("[[level.heightmap]]\nname = 'Ground'\nfile = 'h.png'\n{keys}"))
}

#[test]
fn every_format_gives_the_same_props() {
    let (project, level) = terrain("height_range = [0, 0.4]");
    // Both of these store their last row first.
    let tga = [&[0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 33, 0, 33, 0, 32, 8][..], &pixels((0..33).rev(), [0, 0, 0, 255])]
        .concat();
    let words = [54 + 33 * 33 * 4, 0, 54, 40, 33, 33, 1 | 32 << 16, 0, 0, 0, 0, 0, 0u32].map(u32::to_le_bytes);
    project.write("m.tga", tga);
    project.write("m.bmp", [b"BM", words.as_flattened(), &pixels((0..33).rev(), [0, 255, 0, 0])].concat());
    project.write("m.raw", pixels(0..33, [255]));
    project.write("m.r16", pixels(0..33, [255, 255]));
    project.write("m.r32", pixels(0..33, 1f32.to_le_bytes()));
    project.write("up.raw", pixels((0..33).rev(), [255]));
    for (x, y) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
        let tile = image::grey(17, 17, |column, row| f64::from(is_bright(16 * x + column, 16 * y + row)));
        project.write(&format!("t_{x}_{y}.png"), tile);
    }
    let under =
        |mask: &str| project.dress(&stakes_under(&level, &["density = 1", &format!("mask = {{ size = 33, {mask} }}")]));
    let expected = under("file = 'm.png'");
    assert!(expected.len() > 40 && expected.iter().all(|row| row.at().x >= 24.0 && row.at().y < 8.0));
    let masks = ["'m.tga', channel = 'alpha'", "'m.bmp', channel = 'green'", "'m.raw'", "'m.r16'", "'m.r32'"];
    for mask in masks.into_iter().chain(["'up.raw', flip_rows = true", "'t_{x}_{y}.png'"]) {
        assert_eq!(under(&format!("file = {mask}")), expected, "{mask}");
    }
    project.write("m.jpg", include_bytes!("data/stripes.jpg"));
    assert_between(under("file = 'm.jpg'").len() as f64, 100.0, 900.0);
    for name in ["m.tga", "m.bmp", "m.jpg"] {
        project.write(name, &project.read(name)[..100]);
        let mask = format!("mask = {{ size = 33, file = '{name}' }}");
        project.pipeline(&stakes_under(&level, &["count = 1", &mask])).build(&[]).exits(2).says(name).says("damaged");
    }
}

#[test]
fn a_mask_lies_on_its_heightmap_however_that_is_mirrored_flipped_or_turned() {
    let unity = "preset = 'unity'\nterrain_size = [64, 20, 64]";
    for keys in [
        unity,
        &format!("{unity}\nflip_rows = true\norigin = [100, -7]"),
        "height_range = [0, 20]\nyaw = 30\norigin = [5, 9]",
    ] {
        let (project, level) = terrain(keys);
        let rows =
            project.dress(&stakes_under(&level, &["count = 30", "mask = { file = 'm.png', heightmap = 'ground' }"]));
        rows.iter().for_each(|row| assert_near(row.transform.translation.y, 5.0, 0.02));
    }
    let (project, level) = terrain(unity);
    let mask = "mask = { file = 'm.png', heightmap = 'Grund' }";
    project.pipeline(&stakes_under(&level, &["count = 1", mask])).build(&[]).exits(2).says("did you mean `Ground`");
}

#[test]
fn a_heightmap_and_a_mask_turn_about_their_origins() {
    let turn = DQuat::from_rotation_y(30f64.to_radians());
    let unturned = |row: &Row| (turn.inverse() * (row.transform.translation - DVec3::new(5.0, 0.0, 9.0))).xz();
    let (project, level) = terrain("height_range = [0, 20]\nyaw = 30\norigin = [5, 9]");
    for row in project.dress(&stakes_under(&level, &["count = 300"])) {
        let at = unturned(&row);
        assert!(at.min_element() >= 0.0 && at.max_element() <= 32.0, "{row:?}");
        assert_eq!(row.transform.translation.y > 2.0, at.x > 23.5 && at.y < 7.5, "{row:?}");
    }
    let mask = "mask = { file = 'm.png', origin = [5, 9], size = 16.5, yaw = 30 }";
    let rows = project.dress(&stakes_under(&level, &["count = 20", mask]));
    assert!(rows.iter().map(unturned).all(|at| (12.0..16.5).contains(&at.x) && at.y < 4.0));
    project.run(&["render", "--output", "turned.png", "--size", "16x16"]).exits(0);

    let (project, level) = terrain("height_range = [0, 0.4]");
    let mask = "mask = { file = 'm.png', origin = [33, 0], size = 33, mirrored = true }";
    assert!(project.dress(&stakes_under(&level, &["count = 20", mask])).iter().all(|row| row.at().x <= 9.0));
}
