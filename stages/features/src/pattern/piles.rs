//! Piles: how large each is, where its site may be, and which site to try next. `seat` builds them.

use crate::{AssetPool, CentreSearch, Conditions, PartPlan, PropSize, draw::draw_one, shares::split_evenly};
use std::collections::VecDeque;
use strew_model::{
    AGAINST_REACH, Address, Code, Draw, LayerDiagnostic, Pick, Purpose, Spot,
    settings::{Band, PileKind, Piles, Range, Site},
};

/// How many sites a pile tries. A stack tries them first with a wall behind all of it, and then without.
const SITES_TRIED: usize = 24;
/// Once a pile has failed on all of those, the trouble is seldom the site, and each later one tries only this many.
const SITES_TRIED_AFTER_FAILURE: usize = 4;
/// The search finds this many more sites for each pile.
const SITES_EACH: usize = 4;
/// Sites that failed one pile are dropped only if this many others are left for the next.
const LEAST_SITES_LEFT: usize = SITES_TRIED / 2;

/// A heap's radius, in its members' widths over the root of their number.
const HEAP_RADIUS: f64 = 0.35;

/// The piles that a layer or one of its bands asks for.
#[derive(Clone, Debug, PartialEq)]
pub struct Piling {
    pub kind: PileKind,
    /// The most members in one pile.
    pub size: u64,
    pub band: Option<Band>,
}

impl Piling {
    pub fn in_band(band: &Band) -> Self {
        Self { kind: band.pile, size: band.pile_size, band: Some(band.clone()) }
    }

    pub fn anywhere(Piles { kind, size }: Piles) -> Self {
        Self { kind, size, band: None }
    }

    /// The walls that its piles are built at, if any, and the distance that sites keep from them.
    pub fn walls<'a>(&'a self, site: &'a Site) -> Option<(&'a [Pick], Range)> {
        let against = (!site.against.is_empty()).then_some((&*site.against, [0.0, AGAINST_REACH]));
        against.or(self.band.as_ref().map(|band| (&*band.around, band.distance)))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct PilePlan {
    /// The members of each pile, the largest first.
    pub sizes: Vec<u64>,
    /// In a band: how far from the structure a site may be, so that its whole pile is inside the band.
    pub site_distance: Option<Range>,
    /// Sites keep this far apart if there is room, so that piles do not run together.
    site_spacing: f64,
    kind: PileKind,
    address: Address,
}

impl PilePlan {
    /// A band shares `count` props evenly among its piles. Other piles are full, but for the last.
    pub fn new(part: &PartPlan, piling: &Piling, count: u64, props: &PropSize) -> Self {
        let (piles, kind, address) = (count.div_ceil(piling.size), piling.kind, part.address);
        let Some(band) = &piling.band else {
            let sizes = (0..piles).map(|pile| piling.size.min(count - pile * piling.size)).collect();
            let across = if kind == PileKind::Column { 1.0 } else { 2.0 * HEAP_RADIUS * (piling.size as f64).sqrt() };
            return Self { sizes, site_distance: None, site_spacing: props.width * (across + 1.0), kind, address };
        };
        let sizes: Vec<u64> = split_evenly(count, piles).collect();
        let site_distance = match kind {
            PileKind::Stacked => beside_the_wall(band.distance, props),
            PileKind::Heaped | PileKind::Loose => in_the_middle(band.distance, props, sizes.first().copied()),
            PileKind::Column => in_the_middle(band.distance, props, Some(1)),
        };
        Self { sizes, site_distance: Some(site_distance), site_spacing: 0.0, kind, address }
    }

    /// `for_sites` describes the ground at `site_distance`.
    pub fn site_search(&self, for_sites: &Conditions) -> CentreSearch {
        let count = (SITES_TRIED + SITES_EACH * self.sizes.len()) as u64;
        CentreSearch::new(self.address, count, self.site_spacing, for_sites)
    }

    /// Starts to give each pile one of `sites`, which are in the order of their ranks.
    pub fn search<T>(self, sites: Vec<Spot>) -> PileSearch<T> {
        let mut search = PileSearch {
            sizes: self.sizes.into(),
            kind: self.kind,
            sites,
            sites_tried: SITES_TRIED,
            attempts: VecDeque::new(),
            best: None,
            piles: Vec::new(),
        };
        search.list_attempts();
        search
    }
}

/// A stack goes as close to its wall as its members' length allows.
fn beside_the_wall([near, far]: Range, props: &PropSize) -> Range {
    /// In metres, between a member's end and the wall.
    const WALL_GAP: f64 = 0.08;
    /// In metres, so that a member at the nearest site is still inside the band.
    const MARGIN: f64 = 0.03;
    /// Sites lie in a strip this many metres deep: enough to find some, with the stack still by the wall.
    const STRIP_DEPTH: f64 = 0.35;
    let inset = (near.max(0.5 * props.width + WALL_GAP) - near + MARGIN).min(0.5 * (far - near));
    [near + inset, far.min(near + inset + STRIP_DEPTH)]
}

/// Other piles need room on both sides.
fn in_the_middle([near, far]: Range, props: &PropSize, largest: Option<u64>) -> Range {
    /// Of the band's depth, on each side, so that some of it is always left.
    const MOST_INSET: f64 = 0.4;
    let inset = (HEAP_RADIUS * props.width * (largest.unwrap_or(0) as f64).sqrt()).min(MOST_INSET * (far - near));
    [near + inset, far - inset]
}

/// One try at building a pile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attempt {
    pub site: Spot,
    pub size: u64,
    /// Whether it must have a wall behind all of it.
    pub hugs_wall: bool,
    /// The site's place among those still free.
    site_index: usize,
}

impl Attempt {
    /// The id and the asset of each member.
    pub fn members<'a>(&self, pool: &'a AssetPool) -> impl Iterator<Item = (u64, Draw)> + use<'a> {
        let address = Address(self.site.id).purpose(Purpose::PileMember);
        (0..self.size).map(move |number| address.with(number).0).filter_map(|id| Some((id, draw_one(id, pool)?)))
    }
}

#[derive(Clone, Debug)]
pub struct BuiltPile<T> {
    /// Whatever the caller knows the pile by.
    pub handle: T,
    pub members: u64,
    site_index: usize,
}

/// A greedy search: each pile takes the first site that holds all of it, or else the one that holds most.
///
/// Build `attempt` among `piles`, and `record` the result, until there is no attempt left.
#[derive(Clone, Debug)]
pub struct PileSearch<T> {
    /// The first is the pile being tried.
    sizes: VecDeque<u64>,
    kind: PileKind,
    sites: Vec<Spot>,
    sites_tried: usize,
    attempts: VecDeque<Attempt>,
    best: Option<BuiltPile<T>>,
    piles: Vec<BuiltPile<T>>,
}

impl<T> PileSearch<T> {
    pub fn attempt(&self) -> Option<Attempt> {
        self.attempts.front().copied()
    }

    /// The first attempt of each pile that is left, if none before it fails. They can be built ahead, side by side.
    pub fn likely_attempts(&self) -> Vec<Attempt> {
        let hugs_wall = self.kind == PileKind::Stacked;
        let likely = self.sizes.iter().zip(&self.sites);
        likely.map(|(&size, &site)| Attempt { site, size, hugs_wall, site_index: 0 }).collect()
    }

    /// The piles that have their sites.
    pub fn piles(&self) -> &[BuiltPile<T>] {
        &self.piles
    }

    /// Takes the result of `attempt`: a pile with so many of its members in place.
    pub fn record(&mut self, handle: T, members: u64) {
        let Some(Attempt { size, site_index, .. }) = self.attempts.pop_front() else { return };
        if members > self.best.as_ref().map_or(0, |best| best.members) {
            self.best = Some(BuiltPile { handle, members, site_index });
        }
        if members < size && !self.attempts.is_empty() {
            return;
        }
        // If no site took one member of this pile, none will take the next.
        let Some(best) = self.best.take() else { return };
        // The sites before it have failed a pile of this size already, so they go if enough are left.
        let can_spare_them = best.members == size && self.sites.len() > best.site_index + LEAST_SITES_LEFT;
        self.sites.drain(if can_spare_them { 0 } else { best.site_index }..=best.site_index);
        self.sites_tried = if best.members == size { SITES_TRIED } else { SITES_TRIED_AFTER_FAILURE };
        self.piles.push(best);
        self.sizes.pop_front();
        self.list_attempts();
    }

    fn list_attempts(&mut self) {
        self.attempts.clear();
        let Some(&size) = self.sizes.front() else { return };
        let wall_demands: &[bool] = if self.kind == PileKind::Stacked { &[true, false] } else { &[false] };
        for &hugs_wall in wall_demands {
            let sites = self.sites.iter().take(self.sites_tried).enumerate();
            self.attempts.extend(sites.map(|(site_index, &site)| Attempt { site, size, hugs_wall, site_index }));
        }
    }

    /// Warns of a band's pile that has a single member.
    pub fn warning(&self, part: &PartPlan, piling: &Piling) -> Option<LayerDiagnostic> {
        (piling.band.is_some() && self.piles.iter().any(|pile| pile.members == 1)).then(|| {
            let message = format!("a pile of `{}` has one member, so it is not a pile", part.name);
            let help = "raise `pile_share`, or the family's share of the layer";
            Code::NoEffect.warning(message).help(help).about(format!("mix.{}.bands", part.entry))
        })
    }
}
