//! Why a spot got no prop, and the words for it.

use crate::named::named_enum;

/// How reports speak of a refusal.
#[derive(Clone, Copy, Debug)]
pub struct ReasonText {
    pub name: &'static str,
    pub meaning: &'static str,
    /// What would let more props through.
    pub mend: &'static str,
}

macro_rules! reasons {
    ($($variant:ident = $name:literal: $meaning:literal, $mend:literal;)*) => {
        named_enum! {
            /// Why a spot got no prop. Reasons sort in the order of the stages that give them.
            Reason { $($variant = $name,)* }
        }

        impl Reason {
            pub fn words(self) -> ReasonText {
                match self {
                    $(Self::$variant => ReasonText { name: $name, meaning: $meaning, mend: $mend },)*
                }
            }
        }
    };
}

reasons! {
    // From the gate.
    WrongGround = "wrong-ground": "none of the layer's ground is there", "widen `on`";
    OutsideRegion = "outside-region": "it is outside the layer's region", "widen `within`";
    Excluded = "excluded": "it is in an excluded region", "shrink `without`";
    InsideSolid = "inside-solid": "it is inside a solid", "use open ground, or name the node in `on` to dress its top";
    UnderCover = "under-cover": "something is overhead",
        "under a roof, set `open_sky = false` and a `headroom` that fits; to dress the node's top, name it in `on`";
    Slope = "slope": "the slope is out of range", "widen `max_slope` or `slope`; props on a wall need `rest = \"attached\"`";
    Altitude = "altitude": "the height is out of range", "widen `altitude`";
    Mask = "mask": "the mask is too dark there", "brighten or move the mask";
    Noise = "noise": "the layer's `noise` leaves it bare", "raise the noise's `coverage`";
    Field = "field": "a field in `where` is low there", "widen its `ramp`; `strew render --field NAME` shows it";
    Avoided = "avoided": "it is on something to avoid", "shorten `avoid`";
    KeptAway = "kept-away": "it is too near something to keep from", "lower the distance in `away`";
    OutsideBand = "outside-band": "it is outside the band", "widen the `distance` of `near`, or of the band";
    FarFromWall = "far-from-wall": "it is over a metre from what `against` names", "name walls that stand on the layer's ground";
    Height = "height": "it is outside `height`, or has no floor below it", "widen or remove `height`";
    Painted = "painted": "the layer is painted thin or clear there", "paint over it, or shorten `strokes`";
    // From drawing, orienting and seating.
    NoAsset = "no-asset": "no asset suits the spot", "add assets, or widen `scale` or `size`";
    Unstable = "unstable": "the prop would tip, roll or slide", "use flatter ground or steadier props; over 32 degrees, only `rest = \"planted\"` stays";
    OffEdge = "off-edge": "the footprint would hang off the ground", "lower `scale` or `size`, or widen `on`";
    Uneven = "uneven": "the footprint would cross a step or a hollow", "lower `scale` or `size`";
    Obstructed = "obstructed": "the prop would cut into the level", "lower `scale` or `size`";
    TooDeep = "too-deep": "the foot would sink too far", "lower `sink`, or use taller props; on a slope, an `align` of 1 sinks them least";
    NoWall = "no-wall": "what `against` names is too low, narrow or broken for the prop there",
        "name taller or wider walls in `against`, or lower `scale` or `size`";
    NoHollow = "no-hollow": "what `on` names has no hollow with a bottom and an open top", "name a container in `on`, or use `count_each`";
    TooLarge = "too-large": "the prop's centre would not get below the fill's level", "lower `scale` or `size`, or raise `fill`";
    OffFace = "off-face": "part of the prop would be over an opening or beyond the face", "lower `scale` or `size`, or name larger faces in `on`";
    // From other props.
    Occupied = "occupied": "an earlier prop is there", "thin out the earlier layers";
    Spacing = "spacing": "another prop is within `spacing`", "lower `spacing`, or ask for fewer";
    Overlap = "overlap": "it would overlap another prop", "lower `scale` or `size`, or ask for fewer";
    // From hand edits.
    Deleted = "deleted": "it was deleted by hand", "remove the edit";
    Edited = "edited": "it was pinned, moved or swapped by hand", "remove the edit";
}

impl Reason {
    /// Whether it says that the spot is not allowed ground.
    pub fn is_from_gate(self) -> bool {
        self < Self::NoAsset
    }

    /// Whether the user ruled the spot out, by a region, a control or a hand edit.
    pub fn is_intended(self) -> bool {
        use Reason::*;
        matches!(
            self,
            OutsideRegion
                | Excluded
                | Altitude
                | Mask
                | Noise
                | Field
                | Painted
                | Avoided
                | KeptAway
                | OutsideBand
                | Deleted
                | Edited
        )
    }

    /// Whether a prop was wanted there and could not be had: neither the gate nor a hand edit ruled it out.
    pub fn is_loss(self) -> bool {
        !self.is_from_gate() && !matches!(self, Self::Deleted | Self::Edited)
    }
}
