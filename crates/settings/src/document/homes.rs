//! Where a key that turns up in the wrong table belongs.

const HOMES: [(&str, &str); 10] = [
    ("at the top of the pipeline, above the first table", "version seed tile_size coordinates include edits"),
    ("in the pipeline, as a table of its own", "level layer output audit"),
    ("under `[level]`", "files ignore heightmap"),
    (
        "under `[[level.heightmap]]`",
        "cell_size height_range preset landscape_scale terrain_size split flip_rows shared_edges no_data holes bits \
         byte_order",
    ),
    (
        "under `[family.NAME]`",
        "assets exclude weights unit up rest scale size upright_share keep_up settle bed_in lean align sink species",
    ),
    (
        "under `[[layer]]`, above any `[[layer.mix]]`",
        "name id family mix on count density count_each stations hide hide_from spacing open_sky headroom within \
         without avoid max_slope slope altitude mask masks noise near away patches bands stands",
    ),
    ("under `[[layer.mix]]`", "weight max_share"),
    ("in an entry of `bands`", "pile_share pile pile_size"),
    ("under `[output]`", "formats split_size paths"),
    ("under `[audit]`", "baseline"),
];

pub(super) fn home_of(key: &str) -> Option<&'static str> {
    HOMES.iter().find(|(_, keys)| keys.split(' ').any(|known| known == key)).map(|(home, _)| *home)
}
