//! Patches, bands, piles and stands.

use super::*;
use strew_model::settings::PileKind;

/// Enough for the largest layer to have a hundred props in each.
const MOST_PATCHES: u64 = MOST_PROPS / 100;
/// Every spot is compared with each counted stand. Stands by `size` lie on a grid, and have no limit.
const MOST_STANDS: u64 = 10_000;
const PILES: Words<PileKind> = Words::new(|| {
    vec![
        ("stacked", PileKind::Stacked),
        ("heaped", PileKind::Heaped),
        ("loose", PileKind::Loose),
        ("column", PileKind::Column),
    ]
});
const PILE_KINDS: &str = r#"`"stacked"`, `"heaped"`, `"loose"` or `"column"`"#;
const PILE_SIZES: Whole = Whole::between(2, 200);

declare_table! {
    patches {
        COUNT: Key<Whole> = key("count", Whole::between(1, MOST_PATCHES).lower_end_in_schema(), "The number of patches")
            .one_of(Group::Amount).required_text("required, or `density`");
        DENSITY: Key<Number> = key("density", Number(Bounds::DENSITY), "Patches per square metre")
            .one_of(Group::Amount).required_text("required, or `count`");
        SPREAD: Key<Number> = key("spread", Number(Bounds::POSITIVE_REACH),
            "39% of a patch lies within this distance of its centre, and 86% within twice it")
            .default_text("follows from the members per patch");
        AROUND: Key<Picks> = key("around", Picks, "Picks that the centres gather round").default_text("anywhere");
        DISTANCE: Key<RangeFromZero, [f64; 2]> = key("distance", RangeFromZero(Bounds::REACH),
            "The range from `around` to a centre; one number means from 0 to it")
            .default([0.0, 5.0]);
    }
}

declare_table! {
    band.location("in an entry of `bands`") {
        AROUND: Key<Picks> = key("around", Picks, "Picks whose outline the band follows")
            .required(r#"add `around = "Hut"`, or whatever it rings"#)
            .no_location();
        DISTANCE: Key<RangeFromZero> = key("distance", RangeFromZero(Bounds::REACH),
            "The range from the outline; one number means from 0 to it")
            .required("add `distance = [nearest, farthest]`, in metres")
            .no_location();
        PILE_SHARE: Key<Number, f64> = key("pile_share", Number(Bounds::SHARE),
            "The share of the band's props that are piled; a planted or leaning family cannot be")
            .default(0.0);
        PILE: Key<Words<PileKind>, PileKind> = key("pile", PILES, PILE_KINDS)
            .default(PileKind::Loose);
        PILE_SIZE: Key<Whole, u64> = key("pile_size", PILE_SIZES, "The most props in one pile, 2 to 200")
            .default(30);
    }
}

declare_table! {
    piles {
        KIND: Key<Words<PileKind>, PileKind> = key("kind", PILES, PILE_KINDS).default(PileKind::Heaped);
        SIZE: Key<Whole> = key("size", PILE_SIZES, "The props in each pile but the last, 2 to 200")
            .required("add `size`: the number of props in each pile");
    }
}

declare_table! {
    stands {
        COUNT: Key<Whole> = key("count", Whole::between(1, MOST_STANDS), "The number of stands")
            .one_of(Group::Amount).required_text("required, or `size`");
        SIZE: Key<Number> = key("size", Number(Bounds::between(0.1, 1e6).in_schema(InSchema::Positive)),
            "About the width of one stand")
            .one_of(Group::Amount).required_text("required, or `count`");
        RANK_HEIGHTS: Key<List<Range>> = key("rank_heights", List(Range(Bounds::between(0.0, 1000.0))),
            "A range of heights for each rank, from front to back");
        FROM: Key<Picks> = key("from", Picks, "Picks that the ranks run away from")
            .default_text("the near side of the layer's region");
        PATH: Key<Either<Points, Text>> = key("path", Either(Points(2), Text),
            "Instead of `from`: points, or a [line](#lines), that the ranks run away from");
        RANK_DEPTH: Key<Number, f64> = key("rank_depth", Number(Bounds::POSITIVE_REACH),
            "With `from` or `path`: the depth of each rank but the last, which has no end")
            .default(10.0);
    }
}
