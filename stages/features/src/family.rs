//! A family once its assets are measured: which may be drawn, at what scales, and how far they reach.

use crate::{AssetChoice, AssetPool, PropSize, moves, pattern::run::LONGEST_FIT};
use glam::{DQuat, DVec3};
use std::{
    f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2, SQRT_2},
    sync::Arc,
};
use strew_geometry::{Rect, angle_between, plan};
use strew_model::{
    Address, Catalogue, Code, Diagnostic, Glob, Keep, Measure, composed, last_step,
    settings::{Family, Range, Rest, Sizing},
    split_asset,
};

/// No prop may reach farther than this many metres, since every tile must hold the ground under it.
const LONGEST_REACH: f64 = 2000.0;
/// What writing a scale or a rotation down may add to a reach, as a share of it.
const REACH_TOLERANCE: f64 = 1e-5;

/// One model file, or one node of it.
#[derive(Clone, Debug)]
pub struct Asset {
    pub path: String,
    /// Those that it had before it was moved, the latest first.
    pub former_paths: Vec<String>,
    pub species: String,
}

impl Asset {
    /// The path that it had when the world was made.
    pub fn first_path(&self) -> &str {
        self.former_paths.last().unwrap_or(&self.path)
    }
}

/// A family's settings, with what measuring its assets found.
#[derive(Clone, Debug)]
pub struct MeasuredFamily {
    pub name: String,
    pub settings: Family,
    /// Sorted by their first paths. `addresses` and `measures` run parallel.
    pub assets: Vec<Asset>,
    pub addresses: Vec<Address>,
    pub measures: Arc<Catalogue>,
    /// The assets that have a pose and a weight.
    pub pool: Arc<AssetPool>,
    pub size: PropSize,
    /// The assets that are left out because they cannot rest in the family's way. Indexes `assets`.
    without_pose: Vec<usize>,
}

/// Whether `pattern` names an asset, by its file name with or without the extension, by its path or by its node.
pub fn names_asset(pattern: &str, path: &str) -> bool {
    let (glob, file) = (Glob::new(pattern), last_step(path));
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    [path, file, stem].into_iter().chain(split_asset(path).1).any(|name| glob.matches(name))
}

/// The least and the greatest scale that the family gives an asset.
pub(crate) fn scales(family: &Family, asset: &Measure) -> Range {
    match family.sizing {
        Sizing::Scale(range) => range,
        Sizing::Size(range) => range.map(|size| size / asset.size().max_element()),
    }
}

/// One asset's size at scale 1.
fn size_of(family: &Family, asset: &Measure) -> PropSize {
    match family.rest {
        Rest::Fallen | Rest::Placed | Rest::Leaning => size_at_any_angle(asset),
        Rest::Planted => size_on_its_foot(family, asset),
        // Its spot is on its outside, so it may reach its whole length from there.
        Rest::Attached => {
            let length = asset.size().length();
            PropSize { radius: length, reach: length, ..size_at_any_angle(asset) }
        }
    }
}

/// Bounds for a prop that may rest any way up.
fn size_at_any_angle(asset: &Measure) -> PropSize {
    /// Settling may carry a prop this share of its radius, and this many metres more, from its spot.
    const SLIDE_SHARE: f64 = 0.25;
    const SLIDE_METRES: f64 = 0.05;
    // No corner of any outline is farther from the centre of its box than the diameter over root two.
    let (radius, width) = (asset.size().length() * FRAC_1_SQRT_2, asset.size().max_element());
    PropSize { radius, reach: (1.0 + SLIDE_SHARE) * radius + SLIDE_METRES, width, footprint: width }
}

/// Bounds for a prop that stands on its foot, tilted by no more than `lean` and `align` allow.
fn size_on_its_foot(family: &Family, asset: &Measure) -> PropSize {
    /// A foot is within this share of the prop's height, so a lean moves it by no more.
    const FOOT_HEIGHT_SHARE: f64 = 0.2;
    let centre = Rect::of(asset.foot.iter().copied().map(plan)).centre();
    let farthest = |points: &[DVec3]| points.iter().map(|&point| plan(point).distance(centre)).fold(0.0, f64::max);
    // A bound on the sine of its tilt.
    let tilt = (family.lean[1].to_radians() + family.align * FRAC_PI_2).min(1.0);
    let radius = (farthest(&asset.foot) + FOOT_HEIGHT_SHARE * tilt * asset.size().y) * SQRT_2;
    let reach = farthest(&asset.hull.vertices) + radius + tilt * asset.size().y;
    PropSize { radius, reach, width: plan(asset.size()).max_element(), footprint: asset.foot_size }
}

impl MeasuredFamily {
    /// `has_pose` says whether an asset can rest in the family's way.
    pub fn new(
        name: &str,
        settings: &Family,
        assets: Vec<Asset>,
        measures: Arc<Catalogue>,
        has_pose: impl Fn(&Measure) -> bool,
    ) -> Self {
        let (mut choices, mut without_pose, mut size) = (Vec::new(), Vec::new(), PropSize::default());
        let addresses = moves::addresses(&assets);
        for (index, (asset, measure)) in assets.iter().zip(&measures.assets).enumerate() {
            let weighted = settings.weights.iter().rfind(|(pattern, _)| names_asset(pattern, &asset.path));
            let weight = weighted.map_or(1.0, |(_, weight)| *weight);
            if !has_pose(measure) {
                without_pose.push(index);
            } else if weight > 0.0 {
                let (scale @ [low, high], own) = (scales(settings, measure), size_of(settings, measure));
                size.radius = size.radius.max(own.radius * high);
                size.reach = size.reach.max(own.reach * high);
                size.width += own.width * (low + high) / 2.0;
                size.footprint += own.footprint * (low + high) / 2.0;
                let (address, species) = (addresses[index], Address::of(&asset.species));
                choices.push(AssetChoice {
                    asset: index as u16,
                    address,
                    weight,
                    scale,
                    height: measure.size().y,
                    species,
                });
            }
        }
        size.width /= choices.len().max(1) as f64;
        size.footprint /= choices.len().max(1) as f64;
        let pool = Arc::new(AssetPool { choices });
        Self { name: name.into(), settings: settings.clone(), assets, addresses, measures, pool, size, without_pose }
    }

    pub fn measure(&self, asset: u16) -> &Measure {
        &self.measures.assets[usize::from(asset)]
    }

    pub fn asset(&self, asset: u16) -> &Asset {
        &self.assets[usize::from(asset)]
    }

    /// Names the assets that cannot rest in the family's way.
    pub fn poseless_warning(&self) -> Option<Diagnostic> {
        let names: Vec<&str> = self.without_pose.iter().map(|&index| last_step(&self.assets[index].path)).collect();
        let (why, help) = match self.settings.rest {
            _ if names.is_empty() => return None,
            Rest::Placed => {
                ("would fall over as modelled", "check `up`, or put just these in a family with `rest = \"fallen\"`")
            }
            Rest::Fallen | Rest::Planted | Rest::Leaning | Rest::Attached if self.settings.keep_up => (
                "cannot lie with both its shortest axis and its modelled up upward",
                "use `rest = \"placed\"`, or add it to `exclude`",
            ),
            Rest::Fallen | Rest::Planted | Rest::Leaning | Rest::Attached => (
                "cannot lie with its shortest axis up",
                "use `rest = \"placed\"` or `settle = false`, or add it to `exclude`",
            ),
        };
        let message = format!("left out of family `{}`, because each {why}: {}", self.name, names.join(", "));
        Some(Code::NoStablePose.warning(message).help(help))
    }

    /// Fails if no layer could use this family.
    pub fn check_usable(&self) -> Result<(), Diagnostic> {
        let (name, reach) = (&self.name, self.size.reach);
        if self.pool.choices.is_empty() {
            let help = "`exclude` or `weights` removes them, or none has a stable pose; `strew assets` shows each";
            Err(Code::NoAssets.error(format!("family `{name}` has no asset left to place")).help(help))
        } else if reach > LONGEST_REACH {
            let message =
                format!("family `{name}` has a prop that reaches {reach:.0} m, and the most is {LONGEST_REACH} m");
            Err(Code::PastLimit.error(message).help("set its `unit`, or lower its `scale` or `size`"))
        } else {
            Ok(())
        }
    }

    /// The asset that has this path or once had it, or else the only one that has this name or once had it.
    pub fn asset_named(&self, name: &str) -> Option<u16> {
        let name = composed(name);
        let only = |fits: &dyn Fn(&Asset) -> bool| {
            let mut found = (0..self.assets.len()).filter(|&index| fits(&self.assets[index]));
            found.next().filter(|_| found.next().is_none()).map(|index| index as u16)
        };
        // This finds nearly every edit's asset at once, unless moves have changed the order.
        let exact = self.assets.binary_search_by(|asset| composed(&asset.path).cmp(&name)).ok();
        exact
            .map(|index| index as u16)
            .or_else(|| only(&|asset| composed(&asset.path) == name))
            .or_else(|| only(&|asset| asset.former_paths.iter().any(|path| *path == name)))
            .or_else(|| only(&|asset| names_asset(&name, &asset.path)))
            .or_else(|| only(&|asset| asset.former_paths.iter().any(|path| names_asset(&name, path))))
    }

    /// The nearest to `scale` that the family gives this asset.
    pub fn scale_near(&self, asset: u16, scale: f32) -> f64 {
        let [low, high] = scales(&self.settings, self.measure(asset));
        f64::from(scale).clamp(low, high)
    }

    /// An edit's scale is that of placements.csv, which includes the family's `unit`.
    pub(crate) fn edited_scale(&self, keep: &Keep) -> Option<f64> {
        keep.scale.map(|scale| scale / self.settings.axes.unit)
    }

    /// An edit's rotation likewise includes the family's `up`.
    pub(crate) fn edited_rotation(&self, keep: &Keep) -> Option<DQuat> {
        keep.rotation.map(|rotation| rotation * self.settings.axes.rotation().conjugate())
    }

    /// Whether `size` allows for an asset at this scale.
    pub(crate) fn allows_for(&self, asset: u16, scale: f64) -> bool {
        // Twice what `widen_for` lets pass, so that rounding cannot refuse a prop that it let pass.
        size_of(&self.settings, self.measure(asset)).reach * scale <= self.size.reach * (1.0 + 2.0 * REACH_TOLERANCE)
    }

    /// Widens `size` to allow for the pieces of a run, which are stretched and tilted to fit.
    pub fn widen_for_runs(&mut self) {
        let tilted = Family { lean: [0.0, 90.0], ..self.settings.clone() };
        for choice in &self.pool.choices {
            let (own, scale) =
                (size_of(&tilted, &self.measures.assets[usize::from(choice.asset)]), LONGEST_FIT * choice.scale[1]);
            self.size.radius = self.size.radius.max(own.radius * scale);
            self.size.reach = self.size.reach.max(own.reach * scale);
        }
    }

    /// Widens `size` to allow for props that `scale_by` makes up to `factor` times as large.
    pub fn widen_by(&mut self, factor: f64) {
        self.size.radius *= factor.max(1.0);
        self.size.reach *= factor.max(1.0);
    }

    /// Widens `size`, which bounds what every job looks at, to allow for a prop that is sized or tilted by hand.
    ///
    /// `is_in_its_layer` says whether the edited prop's layer uses this family.
    pub fn widen_for(&mut self, keep: &Keep, is_in_its_layer: bool) {
        let assets: Vec<u16> = match &keep.asset {
            Some(name) => self.asset_named(name).into_iter().collect(),
            None => self.pool.choices.iter().filter(|_| is_in_its_layer).map(|choice| choice.asset).collect(),
        };
        let tilt = self.edited_rotation(keep).map_or(0.0, |turn| angle_between(turn * DVec3::Y, DVec3::Y).to_degrees());
        for asset in assets {
            let lean = [0.0, self.settings.lean[1].max(tilt - 90.0 * self.settings.align)];
            let own = size_of(&Family { lean, ..self.settings.clone() }, self.measure(asset));
            let scale = self.edited_scale(keep).unwrap_or(scales(&self.settings, self.measure(asset))[1]);
            let (radius, reach) = (own.radius * scale, own.reach * scale);
            let is_beyond = (radius / self.size.radius).max(reach / self.size.reach) > 1.0 + REACH_TOLERANCE;
            if is_beyond && reach <= LONGEST_REACH {
                self.size.radius = self.size.radius.max(radius);
                self.size.reach = self.size.reach.max(reach);
            }
        }
    }
}
