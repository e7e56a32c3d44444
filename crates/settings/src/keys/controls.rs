//! The tables of a layer that make a spot more or less likely.

use super::*;
use glam::DVec2;
use strew_model::settings::Channel;

const CHANNELS: Words<Channel> = Words::new(|| {
    vec![
        ("grey", Channel::Grey),
        ("gray", Channel::Grey),
        ("red", Channel::Red),
        ("green", Channel::Green),
        ("blue", Channel::Blue),
        ("alpha", Channel::Alpha),
    ]
})
.other_spellings(&["gray"]);
/// Each stands for whether the order is big-endian.
pub(super) const BYTE_ORDERS: Words<bool> = Words::new(|| vec![("little", false), ("big", true)]);
pub(super) const RAW_LAYOUT: &str = r#"RAW only: `[columns, rows]`; 8, 16 or 32; `"little"` or `"big"`"#;
const ADD_DISTANCE: &str = "add `distance`, in metres";

/// A range within these bounds, alone or in a `soft_band` table.
#[derive(Clone, Copy)]
pub struct SoftRange(pub Bounds);

impl ValueType for SoftRange {
    fn form(&self) -> Form {
        Either(Range(self.0), Subtable(&soft_band::TABLE)).form().named("softBand")
    }
}

declare_table! {
    soft_band.inline_in_schema() {
        // Its bounds are those of the key that holds the table.
        RANGE: Key<Custom> = key("range", Custom(Form::one_number_or_two), "The slopes (0 to 90) or heights allowed")
            .required("add `range = [least, greatest]`");
        FADE: Key<Number, f64> = key("fade", Number(Bounds::LENGTH), "Props thin out over this much inside each end")
            .default(0.0);
    }
}

declare_table! {
    mask {
        FILE: Key<Path> = key("file", Path, "The image, or with `{x}` and `{y}` in its name a set of tiles").required(r#"add `file = "mask.png"`"#);
        HEIGHTMAP: Key<Text> = key("heightmap", Text,
            "The name of a terrain to lay it over, in place of the next four keys");
        SIZE: Key<Size> = key("size", Size(Bounds::POSITIVE_LENGTH),
            "The ground that it covers: one number or `[x, z]`")
            .required_text("required, or `heightmap`");
        ORIGIN: Key<Point, DVec2> = key("origin", Point, "The outer corner of its first pixel").default(DVec2::ZERO);
        YAW: Key<Number, f64> = key("yaw", Number(Bounds::TURN), "A turn about +Y at `origin`").default(0.0);
        MIRRORED: Key<Flag, bool> = key("mirrored", Flag, "Run its columns along -X, as Unity's do").default(false);
        FLIP_ROWS: Key<Flag> = key("flip_rows", Flag, "Read the last row first").default_text("as its terrain, or `false`");
        CHANNEL: Key<Words<Channel>, Channel> = key("channel", CHANNELS,
            r#"Or `"red"`, `"green"`, `"blue"` or `"alpha"`"#)
            .default(Channel::Grey);
        INVERT: Key<Flag, bool> = key("invert", Flag, "Swap bright and dark").default(false);
        PIXELS: Key<GridSize> = key("pixels", GridSize(Whole::between(2, 1 << 27)), RAW_LAYOUT).default_text("worked out");
        BITS: Key<WholeAmong> = key("bits", WholeAmong(&[8, 16, 32]), RAW_LAYOUT).default_text("worked out");
        BYTE_ORDER: Key<Words<bool>> = key("byte_order", BYTE_ORDERS, RAW_LAYOUT).default_text("worked out");
        SHARED_EDGES: Key<Flag> = key("shared_edges", Flag,
            "Tiles only: whether neighbours repeat the pixels along their border")
            .default_text("as its terrain, or worked out");
    }
}

declare_table! {
    noise {
        SIZE: Key<Number> = key("size", Number(Bounds::between(0.01, 1e6).in_schema(InSchema::Positive)),
            "About the width of one blotch")
            .required("add `size`: about the width of one blotch, in metres");
        COVERAGE: Key<Number, f64> = key("coverage", Number(Bounds::SHARE), "The share of the ground that is open")
            .default(0.5);
        FADE: Key<Number, f64> = key("fade", Number(Bounds::SHARE),
            "The share of the ground over which it goes from closed to open")
            .default(0.1);
        SEED: Key<Whole, u64> = key("seed", Whole::ANY, "Layers with the same `size` and `seed` see the same blotches")
            .default(0);
        INVERT: Key<Flag, bool> = key("invert", Flag, "Swap open and closed").default(false);
    }
}

declare_table! {
    near {
        TO: Key<Picks> = key("to", Picks, "Picks that draw props")
            .required(r#"add `to = "Walls"`, or whatever draws the props"#);
        DISTANCE: Key<Number> = key("distance", Number(Bounds::REACH), "How far the pull reaches")
            .required(ADD_DISTANCE);
        STRENGTH: Key<Number, f64> = key("strength", Number(Bounds::between(1.0, 1000.0).in_schema(InSchema::LowerEnd)),
            "How many times the density within `distance`, 1 to 1000")
            .default(5.0);
        FADE: Key<Number> = key("fade", Number(Bounds::REACH), "The pull dies away over this much beyond `distance`")
            .default_text("half of `distance`");
        ONLY: Key<Flag, bool> = key("only", Flag, "Place nothing beyond the pull").default(false);
    }
}

declare_table! {
    away {
        FROM: Key<Picks> = key("from", Picks, "Picks to keep from")
            .required(r#"add `from = "Road"`, or whatever to keep from"#);
        DISTANCE: Key<Number> = key("distance", Number(Bounds::REACH), "How far to keep").required(ADD_DISTANCE);
        FADE: Key<Number, f64> = key("fade", Number(Bounds::REACH), "Props come back over this much beyond `distance`")
            .default(0.0);
    }
}

declare_table! {
    stroke {
        PATH: Key<Points> = key("path", Points(1), "The points that the brush went through")
            .required("add `path = [[x, z], [x, z]]`");
        WIDTH: Key<Number> = key("width", Number(Bounds::POSITIVE_LENGTH), "The width of the brush")
            .required("add `width`, in metres");
        TIMES: Key<Number> = key("times", Number(Bounds::between(0.0, 20.0)),
            "What the density is multiplied by, from 0 for clear to 20")
            .required("add `times`: 0 for clear, 0.5 for half as dense, 2 for twice");
        FADE: Key<Number, f64> = key("fade", Number(Bounds::LENGTH), "The width of its soft edge").default(0.0);
    }
}
