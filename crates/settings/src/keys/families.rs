//! `[family.NAME]`.

use super::*;
use strew_model::settings::{FrontAxis, Rest, SinkFrom, Up};

const RESTS: Words<Rest> = Words::new(|| Rest::ALL.map(|rest| (rest.name(), rest)).into());
const FRONTS: Words<FrontAxis> = Words::new(|| {
    use FrontAxis::*;
    vec![("+z", PlusZ), ("-z", MinusZ), ("+x", PlusX), ("-x", MinusX), ("z", PlusZ), ("x", PlusX)]
})
.other_spellings(&["z", "x"]);
const SINK_ORIGINS: Words<SinkFrom> = Words::new(|| vec![("pivot", SinkFrom::Pivot), ("lowest", SinkFrom::Lowest)]);
/// `unit` and `up` share a row of the manual.
const AXES: &str = "As for a level file";
const DEFAULT_AXES: &str = r#"1, `"y"`"#;

declare_table! {
    family.may_span_files().location("under `[family.NAME]`") {
        ASSETS: Key<List<Path>> = key("assets", List(Path),
            "Paths or globs; `**` stands for any number of folders, and `kit.glb#Rock_*` picks \
             [nodes of a file](inputs.md#several-props-in-one-file)")
            .required(r#"add `assets = ["props/*.glb"]`"#);
        EXCLUDE: Key<List<Text>> = key("exclude", List(Text),
            "Globs on an asset's file name, with or without its extension, on its whole path, or on its node in a kit");
        WEIGHTS: Key<Map<Number>> = key("weights", Map(Number(Bounds::between(0.0, 1e6).in_schema(InSchema::LowerEnd))),
            "A table of `'glob' = weight`, with globs as in `exclude`; the last that matches counts")
            .default_text("1 each");
        IGNORE: Key<List<Text>> = key("ignore", List(Text), "Globs on the names of nodes to leave out of every asset")
            .no_location();
        VERTEX_COLORS: Key<Flag, bool> = key("vertex_colors", Flag,
            "`false` drops the assets' vertex colours, where those are really wind weights")
            .default(true);
        UNIT: Key<Unit, f64> = key("unit", ANY_UNIT, AXES).default_shown_as(level_file::UNIT.default, DEFAULT_AXES);
        UP: Key<Words<Up>, Up> = key("up", UP_AXES, AXES).default_shown_as(level_file::UP.default, DEFAULT_AXES);
        FRONT: Key<Words<FrontAxis>, FrontAxis> = key("front", FRONTS,
            r#"The side of the model that is its [front](arranging.md#facing): `"+z"`, `"-z"`, `"+x"` or `"-x"`"#)
            .default(FrontAxis::PlusZ);
        REST: Key<Words<Rest>> = key("rest", RESTS,
            r#"`"fallen"` (litter, rocks), `"placed"` (crockery, crates), `"planted"` (trees, posts), `"leaning"` (ladders) or `"attached"` (signs, lamps)"#)
            .required(r#"add `rest = "fallen"` for litter and rocks, "placed" for crockery or "planted" for trees"#);
        SCALE: Key<Range, [f64; 2]> = key("scale", Range(Bounds::SCALE), "A range of scales")
            .default([1.0; 2])
            .one_of(Group::Sizing);
        SIZE: Key<Range> = key("size", Range(Bounds::between(0.001, 1000.0)),
            "Instead of `scale`: a range for the length of the prop's longest side")
            .one_of(Group::Sizing);
        UPRIGHT_SHARE: Key<Number, f64> = key("upright_share", Number(Bounds::SHARE),
            "Fallen only: the share that stand, of the props that could")
            .default(0.15);
        KEEP_UP: Key<Flag, bool> = key("keep_up", Flag,
            "Fallen only: lie only with the modelled up upward, never on a side or upside down")
            .default(false);
        SETTLE: Key<Flag, bool> = key("settle", Flag,
            "Bring props to rest against the real ground; `false` poses them by their boxes, with jitter")
            .default(true);
        BED_IN: Key<Number> = key("bed_in", Number(Bounds::between(0.0, 0.5)),
            "The share of a prop's height that goes below the ground, at most 0.5; a planted prop's follows its foot")
            .default_text("0.04; 0 if placed, leaning or attached");
        LEAN: Key<RangeFromZero, [f64; 2]> = key("lean", RangeFromZero(Bounds::between(0.0, 60.0)),
            "Planted or leaning: a range of degrees from upright, at most 60. One number means from 0 to it if planted, \
             and just that if leaning")
            .default_shown_as([0.0; 2], "0; `[10, 20]` if leaning");
        ALIGN: Key<Number, f64> = key("align", Number(Bounds::SHARE),
            "Planted only: from 0, upright, to 1, along the ground's normal; a flat prop that would be buried lies along it anyway")
            .default(0.0);
        SINK: Key<Subtable> = key("sink", Subtable(&sink::TABLE), "Planted only: a set depth");
        SPECIES: Key<Text> = key("species", Text,
            "A regular expression on an asset's path; its first group, or else its whole match, is the species")
            .default_text("inferred");
        INTENDED: Key<List<Text>> = key("intended", List(Text),
            "Globs as in `exclude`, on assets that are meant to be [out of scale or on their sides](assets.md#size-and-side)");
    }
}

declare_table! {
    sink.inline_in_schema() {
        DEPTH: Key<Range> = key("depth", Range(Bounds::between(0.0, 100.0)), "A range of depths, at most 100")
            .required("add `depth`, in metres");
        FROM: Key<Words<SinkFrom>> = key("from", SINK_ORIGINS, r#"`"pivot"` or `"lowest"`"#)
            .required(r#"add `from = "lowest"` or `from = "pivot"`; a pivot is seldom at a prop's lowest point"#);
    }
}

declare_table! {
    moved.inline_in_schema() {
        FROM: Key<Path> = key("from", Path, "A folder or a file, as the `asset` column of `placements.csv` had it before the move")
            .required("add `from`, the path that the assets had");
        TO: Key<Path> = key("to", Path, "Its path after the move")
            .required("add `to`, the path that the assets have now");
    }
}
