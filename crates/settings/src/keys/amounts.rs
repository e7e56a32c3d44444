//! The tables that go with a layer's amount: `stations`, and the views of `hide_from`.

use super::*;
use strew_model::settings::{Facing, View};

const FACINGS: Words<Facing> = Words::new(|| {
    vec![("along", Facing::Along), ("inward", Facing::Inward), ("outward", Facing::Outward), ("random", Facing::Random)]
});
pub(super) const OFFSETS: Bounds =
    Bounds::between(-Bounds::REACH.most, Bounds::REACH.most).in_schema(InSchema::Nothing);
pub const NAMED_VIEWS: Words<View> = Words::new(|| vec![("above", View::Above)]);
pub(super) const ANY_VIEW: Custom = Custom(|| Either(NAMED_VIEWS, Subtable(&view::TABLE)).form().named("view"));

declare_table! {
    stations {
        ALONG: Key<Either<Points, Picks>> = key("along", Either(Points(2), Picks),
            r#"Two or more points; [lines](#lines); picks, for the rim of those surfaces; or `"ground:edge"`"#)
            .required(r#"add `along = [[x, z], [x, z]]` or `along = "ground:edge"`"#);
        SPACING: Key<Number> = key("spacing", Number(Bounds::between(0.01, 1000.0).in_schema(InSchema::Positive)),
            "The distance from one station to the next, 0.01 to 1000")
            .required("add `spacing`: the metres from one station to the next");
        OFFSET: Key<Number, f64> = key("offset", Number(OFFSETS),
            "A shift to the left of a path, or into the surface from an edge")
            .default(0.0);
        FACING: Key<Words<Facing>, Facing> = key("facing", FACINGS,
            r#"Where a prop's front points: `"along"`, `"inward"` (as `offset`), `"outward"` or `"random"`"#)
            .default(Facing::Along);
        TURN: Key<Number, f64> = key("turn", Number(Bounds::TURN), "Added to the facing, about +Y").default(0.0);
        JITTER: Key<Number, f64> = key("jitter", Number(Bounds::REACH), "Each place moves by up to this distance")
            .default(0.0)
            .no_location();
        CHANCE: Key<Number, f64> = key("chance", Number(Bounds::positive(1.0)), "The share of the places that are used")
            .default(1.0)
            .no_location();
    }
}

declare_table! {
    view.inline_in_schema() {
        EYE: Key<Position> = key("eye", Position, "The point that it is seen from")
            .required_text("required, or `azimuth`");
        AZIMUTH: Key<Number> = key("azimuth", Number(Bounds::TURN),
            "The way toward a distant viewer: 0 is +Z and 90 is +X")
            .required_text("required, or `eye`");
        ELEVATION: Key<Number> = key("elevation", Number(Bounds::between(0.0, 90.0).in_schema(InSchema::Nothing)),
            "A distant viewer's degrees above the horizon")
            .required_text("required with `azimuth`");
    }
}
