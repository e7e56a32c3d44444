//! `[[layer]]`, its mix and its regions.

use super::*;
use strew_model::settings::{Collide, Collision, View};

pub(super) const MOST_PROPS: u64 = 100_000_000;
const CLEARANCE: Number = Number(Bounds::between(0.0, 1000.0).in_schema(InSchema::LowerEnd));
const AN_AMOUNT: &str = "required, or another amount";
/// Each is a table, or `"region:NAME"`.
pub type Regions = List<Either<Subtable, Text>>;
const REGIONS: Regions = List(Either(Subtable(&region::TABLE), Text));
const COLLISIONS: Words<Collide> = Words::new(|| vec![("footprint", Collide::Footprint), ("shape", Collide::Shape)]);
const COLLIDERS: Words<Collision> = Words::new(|| Collision::ALL.map(|shape| (shape.name(), shape)).into());

// Neighbouring keys with the same sentence and default share a row of the manual.
const SOFT_BAND: &str = "A [band of slopes or heights](#slope-and-altitude)";
const CONTROL: &str = "[Controls](#mask), each one table or a list";
const LAYER_GROUPING: &str = "The [grouping](#patches) of a plain `family`; one of these";
const ENTRY_GROUPING: &str = "Its grouping; one of these";

declare_table! {
    layer.location("under `[[layer]]`, above any `[[layer.mix]]`") {
        NAME: Key<Text> = key("name", Text,
            "The name in reports and picks; required with a mix. Names must differ by more than letter case")
            .default_text("its `family`");
        ID: Key<Text> = key("id", Text,
            "Seeds the layer's random choices, and is the first part of each prop's id; set it to the old name to rename a layer \
             without moving anything")
            .default_text("its `name`");
        SEED: Key<Whole, u64> = key("seed", Whole::ANY, "Rerolls this layer alone").default(0);
        FAMILY: Key<Text> = key("family", Text, "The family to place").required_text("required, or `mix`");
        MIX: Key<List<Subtable>> = key("mix", List(Subtable(&mix_entry::TABLE)), "[Several families](#layermix)")
            .required_text("required, or `family`");
        ON: Key<Picks> = key("on", Picks, "Picks of the ground that props may rest on")
            .required(r#"add `on = ["Ground*"]`; `strew level` lists the names"#);

        COUNT: Key<Whole> = key("count", Whole::between(1, MOST_PROPS).lower_end_in_schema(),
            "The number of props, 1 to 100 million")
            .one_of(Group::Amount).required_text(AN_AMOUNT);
        DENSITY: Key<Number> = key("density", Number(Bounds::DENSITY),
            "Props delivered per square metre of allowed ground, in plan; at most 10000")
            .one_of(Group::Amount).required_text(AN_AMOUNT);
        COUNT_EACH: Key<WholeRange> = key("count_each", WholeRange(Whole::between(0, MOST_PROPS)),
            "How many props go on each innermost node that `on` names, as a number or a range")
            .one_of(Group::Amount).required_text(AN_AMOUNT);
        STATIONS: Key<Subtable> = key("stations", Subtable(&stations::TABLE),
            "One prop at each [station](#stations) along a path or an edge")
            .one_of(Group::Amount).required_text(AN_AMOUNT);
        HIDE: Key<Picks> = key("hide", Picks,
            "Picks of meshes to [cover](cover.md) where they show; the layer takes one fallen family")
            .one_of(Group::Amount).required_text(AN_AMOUNT);
        FILL: Key<Number> = key("fill", Number(Bounds::positive(3.0)),
            "[Fills](contact.md#filling) each container that `on` names to this share of its depth; at most 3")
            .one_of(Group::Amount).required_text(AN_AMOUNT);
        GRID: Key<Subtable> = key("grid", Subtable(&grid::TABLE), "One prop at each point of a [grid](#grid)")
            .one_of(Group::Amount).required_text(AN_AMOUNT);
        SLOTS: Key<Subtable> = key("slots", Subtable(&slots::TABLE), "One prop in each [slot](#slots) of some parents")
            .one_of(Group::Amount).required_text(AN_AMOUNT);
        ROWS: Key<Subtable> = key("rows", Subtable(&rows::TABLE), "Stocks each board of what `on` names in [rows](#rows)")
            .one_of(Group::Amount).required_text(AN_AMOUNT);
        RUN: Key<Subtable> = key("run", Subtable(&run::TABLE), "Pieces end to end in a [run](#run)")
            .one_of(Group::Amount).required_text(AN_AMOUNT);
        HIDE_FROM: Key<List<Custom>, View> = key("hide_from", List(ANY_VIEW),
            "With `hide`: the [views](#hide_from) to hide it from")
            .default_shown_as(View::Above, r#"`"above"`"#);

        SPACING: Key<Number, f64> = key("spacing", CLEARANCE,
            "The least distance between footprint centres, across the layer's whole mix; at most 1000")
            .default(0.0);
        OPEN_SKY: Key<Flag, bool> = key("open_sky", Flag, "Refuse spots with anything overhead")
            .default(true)
            .default_text("{}, but `false` with `rows`");
        HEADROOM: Key<Number, f64> = key("headroom", CLEARANCE,
            "With `open_sky = false`: the clear height that a spot needs")
            .default(0.0);
        WITHIN: Key<Regions> = key("within", REGIONS,
            "[Regions](#regions); a prop must be inside one")
            .default_text("everywhere");
        WITHOUT: Key<Regions> = key("without", REGIONS, "Regions to keep out of");
        AVOID: Key<Picks> = key("avoid", Picks,
            "Picks; whole footprints keep off their outline in plan, and out of yards that their walls enclose");
        AGAINST: Key<Picks> = key("against", Picks,
            "Picks of walls or earlier props that props [lean on or back on to](contact.md#against-a-wall)");
        COLLIDE: Key<Words<Collide>, Collide> = key("collide", COLLISIONS,
            r#"`"footprint"` keeps out of other props in plan; `"shape"` goes under, between and inside them"#)
            .default(Collide::Footprint);
        OVERLAP: Key<Picks> = key("overlap", Picks,
            r#"`"self"`, and picks of earlier layers or of water, that its props may [pass through](fields.md#dense-cover)"#);
        FACING: Key<Subtable> = key("facing", Subtable(&facing::TABLE), "[Which way](#facing) props face");
        HEIGHT: Key<Range> = key("height", Range(Bounds::between(0.0, 1000.0)),
            "Attached only: a range from the floor below up to a prop's middle");

        MAX_SLOPE: Key<Number, f64> = key("max_slope", Number(Bounds::SLOPE), "The steepest ground")
            .default(45.0)
            .default_text("{}, unless `slope` is given or the family is attached");
        SLOPE: Key<SoftRange> = key("slope", SoftRange(Bounds::SLOPE), SOFT_BAND);
        ALTITUDE: Key<SoftRange> = key("altitude", SoftRange(Bounds::COORDINATE), SOFT_BAND);
        MASK: Key<List<Subtable>> = key("mask", List(Subtable(&mask::TABLE)), CONTROL);
        MASKS: Key<List<Subtable>> = key("masks", MASK.value_type, CONTROL);
        NOISE: Key<List<Subtable>> = key("noise", List(Subtable(&noise::TABLE)), CONTROL);
        NEAR: Key<List<Subtable>> = key("near", List(Subtable(&near::TABLE)), CONTROL);
        AWAY: Key<List<Subtable>> = key("away", List(Subtable(&away::TABLE)), CONTROL);
        WHERE: Key<List<Text>> = key("where", FIELDS, "[Fields](fields.md) that multiply the density");
        STROKES: Key<List<Subtable>> = key("strokes", List(Subtable(&stroke::TABLE)),
            "[Brush strokes](#strokes) that make the layer thicker, thinner or clear");

        SCALE_BY: Key<Subtable> = key("scale_by", Subtable(&scale_by::TABLE), "[Scales](#scale_by) each prop by a field");
        TINT: Key<Subtable> = key("tint", Subtable(&tint::TABLE), "Gives each prop a [colour](#tint)");
        ATTRIBUTES: Key<Map<Text>> = key("attributes", Map(Text),
            r#"A table of `name = "FIELD"`, which gives each prop [numbers](fields.md#values-for-each-prop)"#);

        DRAW_DISTANCE: Key<Number> = key("draw_distance", Number(Bounds::positive(1e6).in_schema(InSchema::LowerEnd)),
            "[In the game](games.md), props further than this from the camera are not drawn")
            .default_text("no limit");
        SHADOWS: Key<Flag> = key("shadows", Flag, "In the game, whether props cast shadows")
            .default_text("as the asset does");
        COLLISION: Key<Words<Collision>> = key("collision", COLLIDERS,
            r#"In the game, [what props collide as](games.md#collision): `"none"`, `"asset"`, `"hull"` or `"mesh"`"#)
            .default_text("depends on the format");
        CELL_SIZE: Key<Number> = key("cell_size", Number(Bounds::between(1.0, 4096.0)),
            "The side of the [cells](games.md#cells) that `godot-multimesh` culls, 1 to 4096")
            .default_text("worked out");

        PATCHES: Key<Subtable> = key("patches", Subtable(&patches::TABLE), LAYER_GROUPING).one_of(Group::Grouping);
        BANDS: Key<List<Subtable>> = key("bands", List(Subtable(&band::TABLE)), LAYER_GROUPING).one_of(Group::Grouping);
        PILES: Key<Subtable> = key("piles", Subtable(&piles::TABLE), LAYER_GROUPING).one_of(Group::Grouping);
        STANDS: Key<Subtable> = key("stands", Subtable(&stands::TABLE),
            "[Stands](#stands) of one species; not with another grouping");
    }
}

declare_table! {
    mix_entry.location("under `[[layer.mix]]`") {
        FAMILY: Key<Text> = key("family", Text, "The family").required(r#"add `family = "NAME"`"#);
        WEIGHT: Key<Number, f64> = key("weight", Number(Bounds::positive(1e6).in_schema(InSchema::LowerEnd)),
            "Its part of the layer, relative to the others; above 0")
            .default(1.0);
        MAX_SHARE: Key<Number, f64> = key("max_share",
            Number(Bounds::positive(1.0).in_schema(InSchema::BothEndsIncluded)),
            "The greatest share of the layer that it may take")
            .default(1.0);
        WHERE: Key<List<Text>> = layer::WHERE.meaning("Fields that multiply its weight at each spot, so that [families blend](fields.md#blending-families)");
        PATCHES: Key<Subtable> = layer::PATCHES.meaning(ENTRY_GROUPING);
        BANDS: Key<List<Subtable>> = layer::BANDS.meaning(ENTRY_GROUPING);
        PILES: Key<Subtable> = layer::PILES.meaning(ENTRY_GROUPING);
    }
}

declare_table! {
    region {
        CENTER: Key<Point> = key("center", Point, "The middle of a disc, ring or box");
        RADIUS: Key<RangeFromZero> = key("radius", RangeFromZero(Bounds::LENGTH),
            "A radius, or `[inner, outer]` for a ring")
            .one_of(Group::Shape);
        SIZE: Key<Size> = key("size", Size(Bounds::POSITIVE_LENGTH), "A box's sides").one_of(Group::Shape);
        ANGLE: Key<Number, f64> = key("angle", Number(Bounds::TURN), "A box's turn in degrees")
            .default(0.0)
            .default_not_in_schema();
        MIN: Key<Point> = key("min", Point, "A box's lowest corner").one_of(Group::Shape);
        MAX: Key<Point> = key("max", Point, "A box's highest corner");
        POLYGON: Key<Points> = key("polygon", Points(3), "Three or more points").one_of(Group::Shape);
        PATH: Key<Points> = key("path", Points(2), "Two or more points, with a `width`").one_of(Group::Shape);
        LINE: Key<Text> = key("line", Text, "A glob on [lines](#lines) drawn in the level")
            .one_of(Group::Shape)
            .schema_form(|| List(Text).form());
        WIDTH: Key<Number> = key("width", Number(Bounds::POSITIVE_LENGTH), "The width of a strip along a path or line");
        FADE: Key<Number, f64> = key("fade", Number(Bounds::LENGTH), "Props thin out over this distance from the rim")
            .default(0.0)
            .default_not_in_schema();
    }
}
