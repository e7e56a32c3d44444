//! `[field.NAME]`, and the tables of a layer that give each prop a value from a field.

use super::*;
use strew_model::settings::Channel;

/// A field's name, or `!` and its name.
pub(super) const FIELDS: List<Text> = List(Text);
const ADD_REACH: &str = "add `reach`, in metres";

const fn reach(least: f64) -> Number {
    Number(Bounds::between(least, Bounds::REACH.most))
}

declare_table! {
    field {
        SLOPE: Key<Flag> = key("slope", Flag, "`true` for the slope in degrees").one_of(Group::Source);
        ALTITUDE: Key<Flag> = key("altitude", Flag, "`true` for the height in metres").one_of(Group::Source);
        ASPECT: Key<Subtable> = key("aspect", Subtable(&aspect::TABLE),
            "1 on slopes that face a heading, 0 on those that face away, and 0.5 on level ground")
            .one_of(Group::Source);
        CURVATURE: Key<Subtable> = key("curvature", Subtable(&curvature::TABLE), "-1 in hollows to 1 on ridges")
            .one_of(Group::Source);
        WETNESS: Key<Subtable> = key("wetness", Subtable(&wetness::TABLE), "0 to 1, by the water that gathers from uphill")
            .one_of(Group::Source);
        BELOW: Key<Subtable> = key("below", Subtable(&below::TABLE), "1 at the foot of steep ground, falling to 0 downhill")
            .one_of(Group::Source);
        SHELTER: Key<Subtable> = key("shelter", Subtable(&shelter::TABLE), "0 in the open to 1 in a corner")
            .one_of(Group::Source);
        CANOPY: Key<Subtable> = key("canopy", Subtable(&canopy::TABLE), "0 to 1, by the crowns overhead")
            .one_of(Group::Source);
        DISTANCE: Key<Subtable> = key("distance", Subtable(&distance::TABLE), "Metres to something, in plan")
            .one_of(Group::Source);
        NOISE: Key<Subtable> = key("noise", Subtable(&field_noise::TABLE), "Blotches, spread evenly from 0 to 1")
            .one_of(Group::Source);
        MASK: Key<Subtable> = key("mask", Subtable(&mask::TABLE), "An image's brightness, with the keys of a [mask](#mask)")
            .one_of(Group::Source);
        PAINT: Key<Subtable> = key("paint", Subtable(&paint::TABLE), "The ground's own vertex colour")
            .one_of(Group::Source);
        ALL: Key<List<Text>> = key("all", FIELDS, "The product of other fields").one_of(Group::Source);
        ANY: Key<List<Text>> = key("any", FIELDS, "The greatest of other fields").one_of(Group::Source);
        RAMP: Key<Numbers<2>> = key("ramp", Numbers { pattern: "[value for 0, value for 1]", bounds: Bounds::COORDINATE },
            "`[a, b]` maps `a` to 0 and `b` to 1 in a straight line, and stays within those; `a` may be the greater");
        ON: Key<Picks> = key("on", Picks,
            "Picks of the ground whose shape it reads, and whose edge and shore it measures from")
            .default_text("the `on` of the layer that uses it");
    }
}

declare_table! {
    aspect {
        TOWARD: Key<Number> = key("toward", Number(Bounds::TURN), "A heading in degrees: 0 is +Z, and 90 is +X")
            .required("add `toward`, a heading in degrees");
    }
}

declare_table! {
    curvature {
        SIZE: Key<Number> = key("size", reach(0.5), "The width of the hollows and ridges to find, 0.5 to 200")
            .required("add `size`, in metres");
    }
}

declare_table! {
    wetness {
        REACH: Key<Number> = key("reach", reach(4.0), "How far uphill water comes from, 4 to 200").required(ADD_REACH);
    }
}

declare_table! {
    below {
        SLOPE: Key<Number> = key("slope", Number(Bounds::between(1.0, 89.0)), "Ground that is steeper than this counts")
            .required("add `slope`, in degrees");
        REACH: Key<Number> = key("reach", reach(1.0), "How far from the foot it falls to 0, 1 to 200").required(ADD_REACH);
    }
}

declare_table! {
    shelter {
        REACH: Key<Number> = key("reach", reach(0.05), "How far from a wall its shelter ends").required(ADD_REACH);
        WIND: Key<Number> = key("wind", Number(Bounds::TURN),
            "The heading that the wind blows toward; only the lee of a wall is then sheltered");
    }
}

declare_table! {
    canopy {
        OF: Key<Picks> = key("of", Picks, "Earlier layers").required(r#"add `of = "layer:trees"`"#);
    }
}

declare_table! {
    distance {
        TO: Key<Picks> = key("to", Picks, r#"Picks, `"line:GLOB"` or `"region:NAME"`"#)
            .required(r#"add `to = "Road"`, or whatever to measure from"#);
        REACH: Key<Number, f64> = key("reach", reach(0.01), "The greatest distance that it gives, at most 200")
            .default(30.0)
            .default_text("the greater end of `ramp`, or else {}");
    }
}

declare_table! {
    field_noise {
        SIZE: Key<Number> = noise::SIZE;
        SEED: Key<Whole, u64> = noise::SEED.meaning("Noises with the same `size` and `seed` have the same blotches");
        INVERT: Key<Flag, bool> = noise::INVERT.meaning("Swap high and low");
    }
}

declare_table! {
    paint {
        CHANNEL: Key<Words<Channel>, Channel> = mask::CHANNEL;
    }
}

declare_table! {
    scale_by {
        FIELD: Key<Text> = key("field", Text, "The field").required(r#"add `field = "NAME"`"#);
        TO: Key<Numbers<2>> = key("to", Numbers { pattern: "[factor at 0, factor at 1]", bounds: Bounds::between(0.01, 100.0) },
            "What the scale is multiplied by where the field is 0, and where it is 1")
            .required("add `to = [0.5, 1]`: the factors where the field is 0 and 1");
    }
}

declare_table! {
    tint {
        FIELD: Key<Text> = key("field", Text, "The field that chooses among the colours").default_text("chance");
        COLORS: Key<List<Text>> = key("colors", List(Text), "Colours as `\"#rrggbb\"`, evenly spaced from 0 to 1")
            .required("add `colors = [\"#a09a45\", \"#4a7a30\"]`");
        JITTER: Key<Number, f64> = key("jitter", Number(Bounds::SHARE), "The share by which a prop may be lighter or darker")
            .default(0.0);
    }
}
