//! What one edit asks for, with whatever it leaves unsaid taken from the original.

use crate::MeasuredFamily;
use glam::{DVec2, Quat};
use strew_geometry::plan;
use strew_model::{
    Code, Diagnostic, Draw, Keep, Pose, PropEdit, Proposal, Seated, Tile, closest, last_step, settings::Layer,
};

/// Numbers that differ by less than this are one number, written with fewer digits.
const WRITTEN_TOLERANCE: f64 = 1e-6;
/// Unless its prop is attached, an edit's height only chooses a storey, so within this many metres it is the original's.
const SAME_STOREY: f64 = 0.1;

/// An edited prop as the layer placed it.
#[derive(Clone, Copy, Debug)]
pub struct Original {
    /// Indexes the layer's parts.
    pub part: usize,
    pub tile: Tile,
    pub seated: Seated,
    /// A station's facing.
    pub yaw: Option<f32>,
}

/// A prop that is pinned, moved or swapped.
#[derive(Clone, Debug)]
pub struct HeldProp {
    pub family: String,
    /// The part that its original is in.
    pub from: Option<usize>,
    pub proposal: Proposal,
    pub draw: Draw,
    pub rotation: Option<Quat>,
    /// The original, when that is already all that is asked. Seating it again could move it by a rounding error.
    pub as_built: Option<Seated>,
}

/// For an edit that needs its original, when the layer no longer places that.
pub(super) fn prop_is_gone() -> Diagnostic {
    let help = "the edit is kept in case the prop comes back; `strew edit clear` removes it";
    Code::EditNotHeld.warning("its prop is gone").help(help)
}

/// An asset by name: of `own` if it has one, or else of the layer's families, or else of any of `families`.
pub fn find_asset<'a>(
    name: &str,
    own: Option<&'a MeasuredFamily>,
    layer: &Layer,
    families: &[&'a MeasuredFamily],
) -> Result<(&'a MeasuredFamily, u16), Diagnostic> {
    let all = || families.iter().copied();
    let mixed = all().filter(|family| layer.mix.iter().any(|entry| entry.family == family.name));
    let found = own.into_iter().chain(mixed).chain(all()).find_map(|family| Some((family, family.asset_named(name)?)));
    found.ok_or_else(|| {
        let paths = all().flat_map(|family| &family.assets).map(|asset| asset.path.as_str());
        let names = paths.map(|path| if name.contains('/') { path } else { last_step(path) });
        let guess =
            closest(name, names).filter(|other| *other != name).map(|other| format!("did you mean `{other}`? "));
        let help = format!("{}`strew assets` lists them", guess.unwrap_or_default());
        Code::NoMatch.error(format!("`{name}` is not one asset of a family in use")).help(help)
    })
}

impl HeldProp {
    /// `original` comes with its family. The error says why the edit cannot be tried.
    pub(super) fn new(
        edit: &PropEdit,
        keep: &Keep,
        original: Option<(&Original, &MeasuredFamily)>,
        layer: &Layer,
        families: &[&MeasuredFamily],
    ) -> Result<Self, Diagnostic> {
        let (original, own) = original.unzip();
        let built = original.map(|original| original.seated.prop);
        let at = keep.at.or(built.map(|prop| plan(prop.spot))).ok_or_else(prop_is_gone)?;
        let (family, asset) = match &keep.asset {
            Some(name) => find_asset(name, own, layer, families)?,
            None => own.zip(built.map(|prop| prop.asset)).ok_or_else(prop_is_gone)?,
        };
        let usual_scale = || match built {
            // A field may have taken it outside its family's range.
            Some(prop) if layer.variation.scale_by.is_some() && keep.asset.is_none() => f64::from(prop.scale),
            _ => family.scale_near(asset, built.map_or(1.0, |prop| prop.scale)),
        };
        let (scale, rotation) = (family.edited_scale(keep).unwrap_or_else(usual_scale), family.edited_rotation(keep));
        if !family.allows_for(asset, scale) {
            return Err(Code::EditNotHeld.warning("the prop would be too large").help("lower its `scale`"));
        }
        let in_place = built.filter(|prop| {
            own.is_some_and(|own| own.name == family.name)
                && prop.asset == asset
                && plan(prop.spot).distance(at) < WRITTEN_TOLERANCE
        });
        let is_as_built = in_place.is_some_and(|prop| {
            let slack = if prop.pose == Pose::Attached { WRITTEN_TOLERANCE } else { SAME_STOREY };
            (f64::from(prop.scale) / scale - 1.0).abs() < WRITTEN_TOLERANCE
                && rotation.is_none_or(|rotation| rotation.abs_diff_eq(prop.turn(), WRITTEN_TOLERANCE))
                && keep.height.is_none_or(|height| (height - prop.spot.y).abs() < slack)
        });
        // Of two held props that leave each other no room, the earlier line wins.
        let rank = edit.edit.place.line as f32;
        let (height, group) = (keep.height.or(built.map(|prop| prop.spot.y)), in_place.and_then(|prop| prop.group));
        Ok(Self {
            family: family.name.clone(),
            from: original.map(|original| original.part),
            proposal: Proposal {
                id: edit.id,
                at,
                rank,
                height,
                group,
                yaw: original.and_then(|original| original.yaw),
                choice: None,
            },
            draw: Draw { asset, scale: scale as f32, stretch: 1.0, group: None },
            rotation: rotation.map(|rotation| rotation.as_quat()),
            as_built: original.filter(|_| is_as_built).map(|original| Seated { rank, ..original.seated }),
        })
    }

    /// Where the centre of its footprint will be.
    pub fn at(&self) -> DVec2 {
        self.as_built.map_or(self.proposal.at, |seated| plan(seated.prop.spot))
    }
}
