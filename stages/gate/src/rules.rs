//! The rules that a spot must pass, and the variants of them that groups and hand edits use.

use crate::reach;
use glam::DVec2;
use serde::{Deserialize, Serialize};
use strew_geometry::Rect;
use strew_model::{
    AGAINST_REACH, Address, Code, LayerDiagnostic, Pick, Reason,
    settings::{Amount, Controls, FieldUse, Grouping, Layer, Range, Region, Site},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    pub site: Site,
    pub controls: Controls,
    /// Addresses noise, which layers share.
    pub world: Address,
    /// No candidate lies outside this box.
    pub window: Rect,
    /// The distance to keep from `Surroundings::structure`.
    pub band: Option<Range>,
    /// Whether each spot notes the node that it is on.
    pub per_node: bool,
    pub storeys: Storeys,
    /// Whether a proposal over a crack counts as on the ground. One that has its own place cannot be made up for elsewhere.
    pub bridges_cracks: bool,
    pub blend: Option<Blend>,
}

/// How fields divide the spots among the entries of a mix, as one entry sees it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blend {
    /// Each entry's usual share, and its `where`.
    pub entries: Vec<(f64, Vec<FieldUse>)>,
    pub entry: usize,
    /// The entry's weight where it has a spot to itself.
    pub greatest_weight: f64,
    /// Whether every entry is offered the same places, as those of a grid, so that just one must take each.
    pub shares_places: bool,
}

impl Blend {
    /// For one entry of a layer whose mix has these `shares`, if fields decide among them.
    pub fn of(layer: &Layer, shares: &[f64], entry: usize) -> Option<Self> {
        let entries = shares.iter().zip(&layer.mix).map(|(&share, entry)| (share, entry.fields.clone())).collect();
        layer.is_blended().then_some(Self {
            entries,
            entry,
            greatest_weight: layer.tried_share(entry, shares[entry]).recip(),
            shares_places: layer.amount.is_arranged(),
        })
    }
}

/// Which of the storeys under a proposal it stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Storeys {
    /// The nearest to its height, or else the top one.
    Nearest,
    /// The same, but indoors only one that is about at its height. A child does not go downstairs.
    Own,
    /// All, unless it has a height. The first keeps the proposal's id.
    EachFromTop,
    EachFromBottom,
}

impl Rules {
    /// For a layer as a whole. `world` is the address of the pipeline's seed.
    pub fn of_layer(layer: &Layer, world: Address) -> Self {
        let regions = layer.site.within.iter().map(|region| region.shape.bounds());
        let window = regions.reduce(Rect::union).unwrap_or(Rect::EVERYWHERE);
        let storeys = match layer.amount {
            Amount::Slots(_) | Amount::Rows(_) => Storeys::Own,
            Amount::Stations(_) if !layer.site.open_sky => Storeys::EachFromTop,
            Amount::Grid(_) if !layer.site.open_sky || layer.site.any_face => Storeys::EachFromBottom,
            _ => Storeys::Nearest,
        };
        Self {
            site: layer.site.clone(),
            controls: layer.controls.clone(),
            world,
            window,
            band: None,
            per_node: false,
            storeys,
            bridges_cracks: layer.amount.is_arranged(),
            blend: None,
        }
    }

    /// The fields that the gate reads: those of `where`, then those of each entry of the blend.
    pub fn field_uses(&self) -> impl Iterator<Item = &FieldUse> {
        self.controls.fields.iter().chain(self.blend.iter().flat_map(|blend| &blend.entries).flat_map(|entry| &entry.1))
    }

    /// Only at `distance` from a structure that lies in `structure_bounds`.
    pub fn in_band(&self, structure_bounds: Rect, distance: Range) -> Self {
        let window = structure_bounds.grown(distance[1]).intersection(self.window);
        Self { window, band: Some(distance), ..self.clone() }
    }

    /// Only near what `against` names, which lies in `wall_bounds`.
    pub fn at_walls(self, wall_bounds: Rect) -> Self {
        if self.site.against.is_empty() {
            return self;
        }
        Self { window: wall_bounds.grown(AGAINST_REACH).intersection(self.window), ..self }
    }

    /// For a prop that has left its spot for a wall or a pile. It has found its wall, however far its centre is from it.
    pub fn for_moved_props(&self) -> Self {
        Self { site: Site { against: Vec::new(), ..self.site.clone() }, ..self.clone() }
    }

    /// Without the soft edges, which thin spots out but do not forbid them.
    pub fn hardened(&self) -> Self {
        let mut rules = Self { blend: None, ..self.clone() };
        let Self { site, controls, .. } = &mut rules;
        controls.masks.clear();
        controls.noise.clear();
        controls.fields.clear();
        controls.strokes.clear();
        let regions = site.within.iter_mut().chain(&mut site.without).map(|region| &mut region.fade);
        let ranges = controls.altitude.iter_mut().chain([&mut controls.slope]).map(|range| &mut range.fade);
        regions.chain(ranges).chain(controls.away.iter_mut().map(|away| &mut away.fade)).for_each(|fade| *fade = 0.0);
        rules
    }

    /// Whether some spots that it allows are likelier than others.
    pub fn has_weights(&self) -> bool {
        !self.controls.near.is_empty() || self.hardened() != *self
    }

    /// For a prop that is held by hand. It needs sound ground and headroom, but no region or control refuses it.
    pub fn for_held_props(&self) -> Self {
        let site =
            Site { within: Vec::new(), without: Vec::new(), avoid: Vec::new(), height: None, ..self.site.clone() };
        Self {
            site,
            controls: Controls::default(),
            window: Rect::EVERYWHERE,
            storeys: Storeys::Nearest,
            bridges_cracks: true,
            blend: None,
            ..self.clone()
        }
    }

    /// For the even scatter that grouping is measured against. Being drawn to something is a grouping too.
    pub fn without_attraction(&self) -> Self {
        Self { controls: Controls { near: Vec::new(), ..self.controls.clone() }, ..self.clone() }
    }

    /// The most that the controls can multiply the density by.
    pub fn greatest_weight(&self) -> f64 {
        let strengths = self.controls.near.iter().map(|near| near.strength.max(1.0));
        let thickest = self.controls.strokes.iter().map(|stroke| stroke.times).fold(1.0, f64::max);
        strengths.chain(self.blend.as_ref().map(|blend| blend.greatest_weight)).product::<f64>() * thickest
    }

    /// Whether a point is inside `within` and outside `without`.
    pub fn is_in_regions(&self, point: DVec2) -> bool {
        let contains = |region: &Region| region.shape.depth(point) >= 0.0;
        (self.site.within.is_empty() || self.site.within.iter().any(contains))
            && !self.site.without.iter().any(contains)
    }

    /// How much of `rect` is inside `within`, by the midpoint rule. It is never none, since a thin region can be missed.
    pub fn share_within(&self, rect: Rect) -> f64 {
        /// The share only goes into an estimate of area, so a coarse grid will do.
        const SAMPLES_ACROSS: u32 = 48;
        let within = &self.site.within;
        if within.is_empty() || rect.is_empty() {
            return 1.0;
        }
        let point = |index: u32| {
            let cell = DVec2::new(f64::from(index % SAMPLES_ACROSS), f64::from(index / SAMPLES_ACROSS));
            rect.min + rect.size() * (cell + 0.5) / f64::from(SAMPLES_ACROSS)
        };
        let is_inside = |&index: &u32| within.iter().any(|region| region.shape.depth(point(index)) >= 0.0);
        let samples = SAMPLES_ACROSS * SAMPLES_ACROSS;
        (0..samples).filter(is_inside).count().max(1) as f64 / f64::from(samples)
    }

    /// The keys that were set so as to refuse some spots, each with the reason that it gives.
    fn refusing_keys(&self) -> impl Iterator<Item = (&'static str, Reason)> {
        let Self { site, controls, .. } = self;
        let keys = [
            (!site.avoid.is_empty()).then_some(("avoid", Reason::Avoided)),
            (!site.without.is_empty()).then_some(("without", Reason::Excluded)),
            controls.altitude.map(|_| ("altitude", Reason::Altitude)),
            (!controls.masks.is_empty()).then_some(("mask", Reason::Mask)),
            (!controls.noise.is_empty()).then_some(("noise", Reason::Noise)),
            (!controls.fields.is_empty()).then_some(("where", Reason::Field)),
            (!controls.away.is_empty()).then_some(("away", Reason::KeptAway)),
        ];
        keys.into_iter().flatten()
    }

    /// Warns of each key that refused no spot, and of a `near` that reaches none of `ground`, the box that holds its
    /// `candidates`.
    pub fn without_effect(
        &self,
        layer: &Layer,
        has_refused: impl Fn(Reason) -> bool,
        (ground, candidates): (Rect, u64),
        bounds_of: impl Fn(&[Pick]) -> Rect,
    ) -> Vec<LayerDiagnostic> {
        /// Chance alone may keep every candidate out of a region where fewer than this would be expected.
        const FEWEST_TELLING: f64 = 20.0;
        // A pile is gated by its middle, and middles that are refused are not counted.
        let has_piles = layer.mix.iter().any(|entry| match &entry.grouping {
            Grouping::Bands(bands) => bands.iter().any(|band| band.pile_share > 0.0),
            other => matches!(other, Grouping::Piles(_)),
        });
        let area = |rect: Rect| rect.size().element_product();
        let may_be_missed = |region: Rect| {
            let is_small = candidates as f64 * area(region.intersection(ground)) < FEWEST_TELLING * area(ground);
            region.overlaps(ground) && (has_piles || is_small)
        };
        let may_have_refused = |reason| match reason {
            Reason::Excluded => self.site.without.iter().any(|region| may_be_missed(region.shape.bounds())),
            _ => has_piles,
        };
        let is_idle = |&(_, reason): &(&str, Reason)| !has_refused(reason) && !may_have_refused(reason);
        let ineffective = self.refusing_keys().filter(is_idle).map(|(key, _)| key);
        let mut attractions = self.controls.near.iter().zip(reach::of_near(&self.controls));
        let is_any_far = attractions.any(|(near, reach)| !bounds_of(&near.to).grown(reach).overlaps(ground));
        let warn = |key| {
            let warning = Code::NoEffect.warning(format!("`{key}` had no effect on `{}`", layer.name));
            warning.help("check that it lies on the layer's ground, or remove it").about(key)
        };
        ineffective.chain(is_any_far.then_some("near")).map(warn).collect()
    }
}
