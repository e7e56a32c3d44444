//! The code that each kind of mistake has.

use crate::*;
use strew_model::Code;

#[test]
fn each_kind_of_mistake_has_its_code() {
    for (text, code) in [
        (with_rocks("spacing 1"), Code::Syntax),
        (with_rocks("spcing = 1"), Code::UnknownKey),
        (with_rocks("bed_in = 0.1"), Code::UnknownKey),
        (with_layer("count = 1"), Code::MissingKey),
        (with_rocks("spacing = -1"), Code::BadValue),
        (with_rocks("density = 1"), Code::ConflictingKeys),
        (with_rocks("[[layer]]\nname = 'stones'\nid = 'a'\nfamily = 'rock'\non = 'A'\ncount = 1"), Code::DuplicateName),
        (with_rocks("avoid = 'layer:trees'"), Code::NoMatch),
        (with_rocks("headroom = 2"), Code::NoEffect),
        (HEAD.into(), Code::NoLayers),
        (format!("include = 'yard.toml'\n{HEAD}"), Code::BadInclude),
        (format!("include = 'kit.toml'\n{HEAD}"), Code::MissingFile),
        (format!("version = 2\n{HEAD}"), Code::UnsupportedFormat),
        ("#".repeat(3 << 20), Code::PastLimit),
    ] {
        let found = read(text).map_or_else(|errors| errors, |(_, warnings)| warnings);
        assert_eq!(Vec::from_iter(found.iter().map(|found| found.code)), [code], "{found:#?}");
    }
}
