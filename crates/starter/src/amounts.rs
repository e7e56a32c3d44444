//! How many props each family gets.

use crate::{families::ProposedFamily, pipeline_text::Amount, values::rounded};

/// Ground gets a loose prop for each so many square metres, but this many at the least and at the most.
const AREA_PER_PROP: f64 = 40.0;
const LOOSE_PROPS: [f64; 2] = [120.0, 3000.0];
/// No family's boxes cover more than this share of the ground.
const MOST_COVERED_SHARE: f64 = 0.15;
/// There are this many tufts of grass for each loose prop.
const TUFTS_PER_PROP: u64 = 8;
/// With more triangles than this to the square metre, even a small build takes longer than `init` should...
pub(super) const MOST_DETAIL_TRIED: f64 = 250_000.0;
/// ...so none is tried, and each family gets so few props.
pub(super) const FEW: u64 = 12;
/// A try asks for a sample of a layer's props, between these two numbers.
const SAMPLE: [u64; 2] = [12, 80];
/// A layer gets all that it wants if this share of its sample finds room, and otherwise fewer in proportion.
const AMPLE_SHARE: f64 = 0.6;

/// For a family at this scale, on ground of this area.
pub(super) fn wanted(family: &ProposedFamily, scale: f64, area: f64) -> u64 {
    let (loose, size) =
        (rounded((area / AREA_PER_PROP).clamp(LOOSE_PROPS[0], LOOSE_PROPS[1])) as u64, family.size * scale);
    let most = (MOST_COVERED_SHARE * area / (size * size)) as u64;
    if family.is_cover { loose * TUFTS_PER_PROP } else { (loose / family.rarity).min(most).max(1) }
}

pub(super) fn sample(wanted: u64) -> u64 {
    (2 * wanted).clamp(SAMPLE[0], SAMPLE[1])
}

/// What to ask for, once so many of the sample were `placed`.
pub(super) fn sure(family: &ProposedFamily, wanted: u64, placed: u64) -> Amount {
    let share = placed as f64 / sample(wanted) as f64;
    if family.is_cover && placed > 0 {
        return Amount::About(wanted);
    }
    Amount::Count((wanted as f64 * (share / AMPLE_SHARE).min(1.0)).ceil() as u64)
}
