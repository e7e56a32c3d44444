//! The settings that jobs have as fields, and the words for changes to them.

use crate::job::{
    explanation::{
        Explanation,
        Wording::{self, Effort, Key, Says, Table},
    },
    field::JobField,
};
use strew_features::{AssetChoice, AssetPool};
use strew_model::{
    CandidateRequest, SpacingYield,
    settings::{self, Controls, Site, SoftBand},
};

const AMOUNT: Wording = Says("the layer's amount changed");
pub const ASSETS: Wording = Says("the family's assets changed");
pub const EDITS: Wording = Says("the hand edits changed");
pub const FIELD_SOURCE: Wording = Says("a field's source changed");
pub const MIX: Wording = Says("the layer's mix changed");
pub const NEARBY_PROPS: Wording = Says("the props nearby changed");
pub const SEED: Wording = Says("`seed` changed");
pub const SIZES: Wording = Says("the family's `scale` or `size` changed");
pub const TILES: Wording = Says("the layer's tiles changed");
pub const TILE_SIZE: Wording = Key("tile_size");
pub const WINDOW: Wording = Says("the area that it covers changed");

/// Lists types whose insides need no words of their own. None can hold an artifact: their crates do not know them.
macro_rules! plain_settings {
    ($($type:ty),* $(,)?) => { $(impl JobField for $type {})* };
}

plain_settings! {
    bool, u16, u32, u64, usize, f64, String, settings::Range,
    glam::DAffine3, glam::DVec3, glam::Quat, strew_geometry::Rect,
    strew_model::Address, strew_model::KeepOut, strew_model::Pick, strew_model::Proposal, strew_model::Reason,
    strew_model::Spot, strew_model::SizedTile,
    settings::Audit, settings::Away, settings::Axes, settings::Channel, settings::Collide, settings::Heightmap, settings::Hide,
    settings::LevelFile, settings::Mask, settings::Near, settings::Noise, settings::Region, settings::Rest,
    settings::Sink, settings::Stations, settings::Stroke, SoftBand,
    settings::Grid, settings::Heading, settings::Rows, settings::Run, strew_features::pattern::slots::SlotPlan, strew_gate::Storeys,
    settings::FieldSource, settings::FieldUse, settings::MaskImage, settings::Tint, strew_gate::Blend, strew_model::Surface,
    strew_audit::Roofed, strew_audit::Rules, strew_orient::Rules, strew_seat::Container, strew_seat::Member, strew_seat::PileRules,
    (Option<u64>, strew_topup::Rank), strew_topup::NodeCount, strew_topup::cover::CoverSize,
}

job_fields!(Site {
    on => Key("on"),
    open_sky,
    headroom,
    within => Key("within"),
    without => Key("without"),
    avoid => Key("avoid"),
    against => Key("against"),
    collide,
    any_face => Key("rest"),
    height,
});

job_fields!(Controls {
    slope => slope,
    altitude => altitude,
    masks => Table("mask"),
    noise => Table("noise"),
    near => Table("near"),
    away => Table("away"),
    fields => Key("where"),
    strokes => Key("strokes"),
});

job_fields!(strew_gate::fields::Term { source => FIELD_SOURCE, ramp => Key("ramp"), is_inverted => Key("where"), world => SEED });

/// A change to the upper end alone is most likely one to `max_slope`.
fn slope(new: &SoftBand, old: &SoftBand, explanation: &mut Explanation) {
    new.fade.compare(&old.fade, Key("slope.fade"), explanation);
    if new.range[0] == old.range[0] {
        new.range[1].compare(&old.range[1], Key("max_slope"), explanation);
    } else {
        new.range.compare(&old.range, Key("slope"), explanation);
    }
}

fn altitude(new: &Option<SoftBand>, old: &Option<SoftBand>, explanation: &mut Explanation) {
    let Some((new, old)) = new.zip(*old) else { return new.compare(old, Key("altitude"), explanation) };
    new.fade.compare(&old.fade, Key("altitude.fade"), explanation);
    new.range.compare(&old.range, Key("altitude"), explanation);
}

job_fields!(strew_gate::Rules {
    site,
    controls,
    world => SEED,
    window => WINDOW,
    band => Key("distance"),
    per_node => Says("the layer changed to or from `count_each`"),
    storeys => AMOUNT,
    bridges_cracks => AMOUNT,
    blend => MIX,
});

job_fields!(strew_seat::Rules { rest, settle, sink => Table("sink"), least_bed_in => Key("bed_in"), clump_bed_in => Key("bed_in"), site });

job_fields!(CandidateRequest { address => SEED, rate, density => Effort, tries => Effort });

job_fields!(SpacingYield { spacing, taken => Says("the share of the families before it changed") });

job_fields!(AssetPool { choices => ASSETS });

job_fields!(AssetChoice {
    asset => ASSETS,
    address => ASSETS,
    weight => Says("`weights` changed"),
    scale => SIZES,
    height => ASSETS,
    species => Says("`species` changed"),
});
