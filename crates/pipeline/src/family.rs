//! A family's assets: found, measured, named by species and made into a menu.

use crate::{
    Result,
    context::{Context, blame, gather},
    glob::Match,
    jobs::{audit, import},
    kit,
};
use std::sync::Arc;
use strew_audit::AssetShape;
use strew_features::{Choice, Menu};
use strew_geometry::{Rect, plan};
use strew_model::{
    Address, Catalogue, Diagnostic, Glob, Measure, Mesh, asset_as_file, composed, last_step,
    settings::{Family, Range, Rest, Sizing},
    split_asset,
};
use strew_runner::Artifact;

const MOST_ASSETS: usize = u16::MAX as usize;
/// No prop may be larger than this many metres, since every tile must hold the ground under it.
const LARGEST: f64 = 2000.0;
/// What writing a scale or a rotation down may add to a reach, as a share of it.
const ROUNDING: f64 = 1e-5;

pub(crate) struct Asset {
    pub path: String,
    pub species: String,
    pub mesh: Artifact<Mesh>,
}

/// A family, ready to place.
pub(crate) struct Stock {
    pub name: String,
    pub family: Family,
    pub assets: Vec<Asset>,
    pub catalogue: Artifact<Catalogue>,
    pub specimens: Artifact<Vec<AssetShape>>,
    pub menu: Arc<Menu>,
    pub orient: strew_orient::Rules,
    /// No footprint reaches farther than this from its centre, and no part of a prop farther than `reach`.
    pub radius: f64,
    pub reach: f64,
    /// The typical width of a prop and of its footprint.
    pub width: f64,
    pub footprint: f64,
}

/// Whether `pattern` names this asset, by its file name with or without the extension, by its path or by its node.
fn names(pattern: &str, path: &str) -> bool {
    let (glob, file) = (Glob::new(pattern), last_step(path));
    [path, file, file.rsplit_once('.').map_or(file, |(stem, _)| stem)]
        .into_iter()
        .chain(split_asset(path).1)
        .any(|name| glob.matches(name))
}

fn find(context: &Context, key: &str, family: &Family) -> Result<Vec<Match>> {
    let matches = |(index, pattern): (usize, &String)| {
        let (files, nodes) = split_asset(pattern);
        let found = match (context.files.matching(files), nodes) {
            (found, _) if found.is_empty() => {
                Err(Diagnostic { message: format!("no model file matches `{files}`"), ..context.files.missing(files) }
                    .into())
            }
            (found, Some(nodes)) => kit::props(context, &found, nodes),
            (found, None) => Ok(found),
        };
        found.map_err(|error| blame(error, context.place(&format!("{key}.assets.{index}"))))
    };
    let mut found = gather(family.assets.iter().enumerate().map(matches))?.concat();
    found.sort_by_cached_key(|asset| (composed(&asset.path).into_owned(), asset.clone()));
    found.dedup_by(|a, b| a.path == b.path);
    let excludes = family.exclude.iter().enumerate().map(|(index, pattern)| (format!("exclude.{index}"), pattern));
    for (field, pattern) in
        excludes.chain(family.weights.iter().map(|(pattern, _)| (format!("weights.{pattern}"), pattern)))
    {
        if !found.iter().any(|asset| names(pattern, &asset.path)) {
            let idle = Diagnostic::warning(format!("`{pattern}` matches none of the family's assets"));
            context.note(idle.help("`strew assets` lists them").at(context.place(&format!("{key}.{field}"))));
        }
    }
    found.retain(|asset| !family.exclude.iter().any(|pattern| names(pattern, &asset.path)));
    if found.len() > MOST_ASSETS {
        let message = format!("the family has {} assets, and the most is {MOST_ASSETS}", found.len());
        return Err(Diagnostic::error(message).help("split it into several families").at(context.place(key)).into());
    }
    Ok(found)
}

pub(crate) fn scales(family: &Family, asset: &Measure) -> Range {
    match family.sizing {
        Sizing::Scale(range) => range,
        Sizing::Size(range) => range.map(|size| size / asset.size().max_element()),
    }
}

/// At scale 1, the most that the footprint and the whole prop can reach from the footprint's centre.
fn extents(family: &Family, asset: &Measure) -> (f64, f64) {
    if family.rest != Rest::Planted {
        // No corner of any outline is farther from the centre of its box than the diameter over root two.
        let radius = asset.size().length() * std::f64::consts::FRAC_1_SQRT_2;
        return (radius, 1.25 * radius + 0.05);
    }
    let foot = Rect::of(asset.foot.iter().copied().map(plan));
    let farthest =
        |points: &[glam::DVec3]| points.iter().map(|&point| plan(point).distance(foot.centre())).fold(0.0, f64::max);
    let tilt = (family.lean[1].to_radians() + family.align * std::f64::consts::FRAC_PI_2).min(1.0);
    let radius = (farthest(&asset.foot) + 0.2 * tilt * asset.size().y) * std::f64::consts::SQRT_2;
    (radius, farthest(&asset.hull.vertices) + radius + tilt * asset.size().y)
}

impl Stock {
    pub fn load(context: &Context, name: &str) -> Result<Self> {
        let (family, key) = (&context.settings.families[name], format!("family.{name}"));
        let found = find(context, &key, family)?;
        let measured = context.each(name, &found, |asset| {
            let mesh = kit::mesh(context, &asset.path, family.axes)?;
            let measure = context.run(&asset.path, None, &import::MeasureProp { mesh })?;
            Ok((mesh, measure, context.run(&asset.path, None, &audit::Examine { mesh })?))
        });
        let measured = measured.map_err(|error| blame(error, context.place(&format!("{key}.assets"))))?;
        let catalogue = context.run(
            name,
            None,
            &import::Collect { assets: measured.iter().map(|m| m.1).collect(), keep_up: family.keep_up },
        )?;
        let specimens = context.run(name, None, &audit::Collect { assets: measured.iter().map(|m| m.2).collect() })?;
        let species = |asset: &Match| {
            strew_features::species(
                &composed(&asset.path),
                &asset_as_file(&composed(&asset.path[asset.open_from..])),
                family.species.as_deref(),
            )
        };
        let asset = |(found, measured): (&Match, &(_, _, _))| Asset {
            path: found.path.clone(),
            species: species(found),
            mesh: measured.0,
        };
        let &Family { rest, upright_share, settle, lean, align, .. } = family;
        let mut stock = Self {
            name: name.into(),
            family: family.clone(),
            assets: found.iter().zip(&measured).map(asset).collect(),
            catalogue,
            specimens,
            menu: Arc::default(),
            orient: strew_orient::Rules { rest, upright_share, settle, lean, align },
            radius: 0.0,
            reach: 0.0,
            width: 0.0,
            footprint: 0.0,
        };
        stock.write_menu(context, &key, &*context.load(catalogue)?);
        Ok(stock)
    }

    fn write_menu(&mut self, context: &Context, key: &str, catalogue: &Catalogue) {
        let (mut choices, mut poseless) = (Vec::new(), Vec::new());
        for (index, (asset, measure)) in self.assets.iter().zip(&catalogue.assets).enumerate() {
            let weight = self
                .family
                .weights
                .iter()
                .rfind(|(pattern, _)| names(pattern, &asset.path))
                .map_or(1.0, |entry| entry.1);
            if !self.orient.suits(measure) {
                poseless.push(last_step(&asset.path));
            } else if weight > 0.0 {
                let (scale, (radius, reach)) = (scales(&self.family, measure), extents(&self.family, measure));
                (self.radius, self.reach) = (self.radius.max(radius * scale[1]), self.reach.max(reach * scale[1]));
                let is_planted = self.family.rest == Rest::Planted;
                let width = if is_planted { plan(measure.size()).max_element() } else { measure.size().max_element() };
                self.width += width * (scale[0] + scale[1]) / 2.0;
                self.footprint += if is_planted { measure.foot_size } else { width } * (scale[0] + scale[1]) / 2.0;
                let (address, species) = (Address::of(&asset.path), Address::of(&asset.species));
                choices.push(Choice { asset: index as u16, address, weight, scale, height: measure.size().y, species });
            }
        }
        if !poseless.is_empty() {
            let (why, help) = match self.family.rest {
                Rest::Placed => ("would fall over as modelled", "check `up`, or use `rest = \"fallen\"`"),
                _ if self.family.keep_up => (
                    "cannot lie with both its shortest axis and its modelled up upward",
                    "use `rest = \"placed\"`, or add it to `exclude`",
                ),
                _ => (
                    "cannot lie with its shortest axis up",
                    "use `rest = \"placed\"` or `settle = false`, or add it to `exclude`",
                ),
            };
            let message = format!("left out of family `{}`, because each {why}: {}", self.name, poseless.join(", "));
            context.note(Diagnostic::warning(message).help(help).at(context.place(&format!("{key}.rest"))));
        }
        let count = choices.len().max(1) as f64;
        (self.width, self.footprint, self.menu) =
            (self.width / count, self.footprint / count, Arc::new(Menu { choices }));
    }

    /// The asset with this path, or else the only one that has this name.
    pub fn asset_named(&self, name: &str) -> Option<u16> {
        let mut named = (0..self.assets.len()).filter(|&index| names(name, &self.assets[index].path));
        let exact = self.assets.binary_search_by(|asset| composed(&asset.path).cmp(&composed(name))).ok();
        exact.or_else(|| named.next().filter(|_| named.next().is_none())).map(|index| index as u16)
    }

    /// The nearest to `scale` that the family gives this asset.
    pub fn scale_near(&self, catalogue: &Catalogue, asset: u16, scale: f32) -> f64 {
        let [low, high] = scales(&self.family, &catalogue.assets[usize::from(asset)]);
        f64::from(scale).clamp(low, high)
    }

    /// Whether `reach` allows for an asset at this scale.
    pub fn takes_in(&self, asset: &Measure, scale: f64) -> bool {
        extents(&self.family, asset).1 * scale <= self.reach * (1.0 + 2.0 * ROUNDING)
    }

    /// Allows for a prop that was sized by hand, or tilted by so many degrees.
    pub fn widen(&mut self, asset: &Measure, scale: Option<f64>, tilt: f64) {
        let lean = [0.0, self.family.lean[1].max(tilt - 90.0 * self.family.align)];
        let (radius, reach) = extents(&Family { lean, ..self.family.clone() }, asset);
        let scale = scale.unwrap_or(scales(&self.family, asset)[1]);
        let is_beyond = (radius * scale / self.radius).max(reach * scale / self.reach) > 1.0 + ROUNDING;
        if is_beyond && reach * scale <= LARGEST {
            (self.radius, self.reach) = (self.radius.max(radius * scale), self.reach.max(reach * scale));
        }
    }

    /// Fails if no layer could use this family.
    pub fn check(&self, context: &Context) -> Result<()> {
        let mistake = if self.menu.choices.is_empty() {
            Diagnostic::error(format!("family `{}` has no asset left to place", self.name))
                .help("`exclude` or `weights` removes them, or none has a stable pose; `strew assets` shows each")
        } else if self.reach > LARGEST {
            Diagnostic::error(format!(
                "family `{}` has a prop that reaches {:.0} m, and the most is {LARGEST} m",
                self.name, self.reach
            ))
            .help("set its `unit`, or lower its `scale` or `size`")
        } else {
            return Ok(());
        };
        Err(mistake.at(context.place(&format!("family.{}", self.name))).into())
    }
}
