//! The tables that put props in order: `grid`, `slots`, `rows`, `run` and `facing`.

use super::*;
use glam::DVec2;
use strew_model::settings::{Aim, Fit, Side, Slopes, SlotFacing};

const SIDES: Words<Side> =
    Words::new(|| vec![("front", Side::Front), ("back", Side::Back), ("left", Side::Left), ("right", Side::Right)]);
const SLOT_FACINGS: Words<SlotFacing> = Words::new(|| {
    use SlotFacing::*;
    vec![("inward", Inward), ("outward", Outward), ("same", Same), ("random", Random)]
});
const FITS: Words<Fit> = Words::new(|| vec![("stretch", Fit::Stretch), ("scale", Fit::Scale), ("gap", Fit::Gap)]);
const SLOPES: Words<Slopes> = Words::new(|| vec![("step", Slopes::Step), ("tilt", Slopes::Tilt)]);
const SLOPE_AIMS: Words<&Aim> = Words::new(|| vec![("down", &Aim::Downhill), ("up", &Aim::Uphill)]);
const LANDMARK: Either<Point, Picks> = Either(Point, Picks);
const IN_A_FRAME: Numbers<2> = Numbers { pattern: "[x, z]", bounds: OFFSETS };

declare_table! {
    grid {
        SPACING: Key<Size> = key("spacing", Size(Bounds::between(0.01, 1000.0)),
            "The distance between points, 0.01 to 1000: one number, or `[x, z]`")
            .required("add `spacing`: the metres from one point to the next");
        ANGLE: Key<Number, f64> = key("angle", Number(Bounds::TURN), "The grid's turn about +Y").default(0.0);
        STAGGER: Key<Either<Number, Flag>> = key("stagger", Either(Number(Bounds::SHARE), Flag),
            "The share of the spacing by which every other row is shifted along X; `true` is a half")
            .default_text("0");
        ORIGIN: Key<Point, DVec2> = key("origin", Point, "One point of the grid").default(DVec2::ZERO);
        JITTER: Key<Number, f64> = stations::JITTER;
        CHANCE: Key<Number, f64> = stations::CHANCE;
    }
}

declare_table! {
    slots {
        OF: Key<Picks> = key("of", Picks, "Picks of the parents: earlier props, or nodes of the level")
            .required(r#"add `of = "layer:tables"`, or the name of a node"#);
        AT: Key<List<Numbers<2>>> = key("at", List(IN_A_FRAME),
            "A list of `[x, z]`: metres to the parent's left and front, from the middle of its footprint");
        SIDES_USED: Key<List<Words<Side>>> = key("sides", List(SIDES),
            r#"Instead of `at`: any of `"front"`, `"back"`, `"left"` and `"right"`"#)
            .default_text("all four");
        PER_SIDE: Key<Whole, u64> = key("per_side", Whole::between(1, 100), "The slots on each side, at most 100").default(1);
        DISTANCE: Key<Number> = key("distance", Number(OFFSETS),
            "From that side of the parent's box to the centre of the child's footprint; negative inside")
            .default_text("just clear");
        FACING: Key<Words<SlotFacing>, SlotFacing> = key("facing", SLOT_FACINGS,
            r#"`"inward"`, `"outward"`, `"same"` as the parent, or `"random"`"#)
            .default(SlotFacing::Inward);
        JITTER: Key<Number, f64> = stations::JITTER;
        CHANCE: Key<Number, f64> = stations::CHANCE;
    }
}

declare_table! {
    rows {
        RUN: Key<WholeRange> = key("run", WholeRange(Whole::between(1, 1000)),
            "A range for how many of one asset stand side by side")
            .default_text("`[2, 5]`");
        GAP: Key<Number, f64> = key("gap", Number(Bounds::between(0.0, 10.0)), "The gap between neighbours").default(0.02);
        DEPTH: Key<Whole, u64> = key("depth", Whole::between(1, 100),
            "How many stand one behind another, where the board is deep enough")
            .default(1);
        CHANCE: Key<Number, f64> = stations::CHANCE;
    }
}

declare_table! {
    run {
        ALONG: Key<Either<Points, Picks>> = stations::ALONG;
        CLOSED: Key<Flag, bool> = key("closed", Flag, "Join the last point to the first").default(false);
        SMOOTH: Key<Flag, bool> = key("smooth", Flag, "Follow a curve through the points").default(false);
        OFFSET: Key<Number, f64> = stations::OFFSET;
        FIT: Key<Words<Fit>, Fit> = key("fit", FITS,
            r#"How pieces reach from corner to corner: `"stretch"` them, `"scale"` them, or leave an even `"gap"`"#)
            .default(Fit::Stretch);
        ON_SLOPES: Key<Words<Slopes>, Slopes> = key("slopes", SLOPES,
            r#"Whether planted pieces stay upright and `"step"`, or `"tilt"` with the ground"#)
            .default(Slopes::Step);
        POSTS: Key<Text> = key("posts", Text, "A family to stand at every joint and corner");
        ENDS: Key<Text> = key("ends", Text, "A family to stand at each end, and at each side of a gap")
            .default_text("the `posts`");
        GAPS: Key<List<Subtable>> = key("gaps", List(Subtable(&run_gap::TABLE)), "[Openings](#rungaps), such as for gates");
    }
}

declare_table! {
    run_gap {
        AT: Key<Either<Point, Picks>> = key("at", LANDMARK, "A point beside the run, or picks that the run crosses")
            .required(r#"add `at = [x, z]` or `at = "Path"`"#);
        WIDTH: Key<Number> = key("width", Number(Bounds::POSITIVE_REACH), "The least that is left open")
            .default_text("1 at a point; as wide as the picks");
    }
}

declare_table! {
    facing {
        ANGLE: Key<Number> = key("angle", Number(Bounds::TURN), "A heading: 0 faces +Z and 90 faces +X").one_of(Group::Aim);
        TOWARD: Key<Either<Point, Picks>> = key("toward", LANDMARK, "A point, or the nearest part of some picks")
            .one_of(Group::Aim);
        AWAY: Key<Either<Point, Picks>> = key("away", LANDMARK, "The same, to turn their backs on").one_of(Group::Aim);
        ALONG: Key<Either<Points, Picks>> = key("along", Either(Points(2), Picks),
            "Points, [lines](#lines) or the rim of picks, whose nearest part they face along")
            .one_of(Group::Aim);
        SLOPE: Key<Words<&'static Aim>> = key("slope", SLOPE_AIMS, r#"`"down"` or `"up"`"#).one_of(Group::Aim);
        JITTER: Key<Number, f64> = key("jitter", Number(Bounds::between(0.0, 180.0)),
            "Each prop turns by up to this many degrees either way")
            .default(0.0);
    }
}
