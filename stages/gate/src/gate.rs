//! Tests points against the rules, storey by storey.

use crate::{
    Foothold, Rules, Storeys, candidates,
    column::{self, Obstruction},
    controls::{self, Control, GroundPoint},
    fields::Sampler,
};
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};
use strew_geometry::{Facet, Hit, Outline, Rect, lift, plan};
use strew_model::{
    Address, CandidateRequest, GatedSpots, Proposal, Purpose, Raster, Reason, Refusal, SizedTile, Spot, Surface,
    Terrain, picked,
};

/// Indoors, storeys draw from this many lists of candidates, so that no floor repeats the one above.
const STOREY_LISTS: usize = 4;
/// Ground that fills less of a tile than this is worth listing, so that candidates off it are never drawn.
const SPARSE_SHARE: f64 = 0.2;
const MILLIONTHS: f64 = 1e6;
/// One spot stands for no more than a thousand expected props, so that their sum cannot overflow.
const MOST_EXPECTED_MILLIONTHS: f64 = 1e9;

/// What the rules refer to, around one tile. The lists run parallel to those in `Controls`.
pub struct Surroundings<'a> {
    pub terrain: &'a Terrain,
    /// From [`crate::enclosed_near`]. A layer under open sky needs none.
    pub enclosed: &'a [Foothold],
    pub avoid: Option<&'a Outline>,
    pub structure: Option<&'a Outline>,
    pub against: Option<&'a Outline>,
    pub near: Vec<&'a Outline>,
    pub away: Vec<&'a Outline>,
    pub masks: Vec<&'a Raster>,
    /// One for each of `Rules::field_uses`.
    pub fields: Vec<Sampler>,
}

pub(crate) type Outcome = Result<Passed, Refusal>;

pub(crate) struct Gate<'a> {
    pub rules: &'a Rules,
    pub around: &'a Surroundings<'a>,
    pub is_ground: Vec<bool>,
    /// For each surface, the address of its node. Empty unless `Rules::per_node`.
    pub homes: Vec<u64>,
    controls: Vec<Control<'a>>,
    hits: Vec<Hit>,
    storeys: Vec<usize>,
    gated: GatedSpots,
}

/// A spot that no rule forbids, with the product of its weights and the reason of the control that gave the least.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Passed {
    pub spot: Spot,
    pub weight: f64,
    pub weakest: Reason,
}

impl<'a> Gate<'a> {
    fn new(rules: &'a Rules, around: &'a Surroundings<'a>) -> Self {
        let surfaces = &around.terrain.surfaces;
        Self {
            rules,
            around,
            is_ground: picked(&rules.site.on, surfaces),
            homes: surfaces.iter().filter(|_| rules.per_node).map(|surface| surface.home(&rules.site.on).1).collect(),
            controls: controls::active(rules, around),
            hits: Vec::new(),
            storeys: Vec::new(),
            gated: GatedSpots::default(),
        }
    }

    fn look_down(&mut self, at: DVec2) {
        self.around.terrain.ground.column(at, &mut self.hits);
        column::storeys(&self.hits, &self.is_ground, &mut self.storeys);
    }

    /// Where there is no ground at about `height`, but level ground on two sides, takes what is on one of those.
    #[inline]
    fn look_down_across_cracks(&mut self, at: DVec2, height: Option<f64>) {
        /// Halfway across the widest crack and a little more, in directions that no floor is laid in.
        const ACROSS: [DVec2; 3] = [DVec2::new(0.043, 0.013), DVec2::new(-0.013, 0.043), DVec2::new(0.024, 0.038)];
        /// In metres. The two sides of a crack differ by less.
        const SAME_FLOOR: f64 = 0.03;
        if !self.rules.bridges_cracks {
            return self.look_down(at);
        }
        let mut ground_at = |point: DVec2| {
            self.look_down(point);
            let y = self.hits[self.storeys[column::nearest_storey(&self.hits, &self.storeys, height)?]].y;
            Some(y).filter(|y| height.is_none_or(|height| (height - y).abs() < column::OWN_STOREY))
        };
        if ground_at(at).is_some() {
            return;
        }
        let mut spans = |across: DVec2| {
            ground_at(at - across).zip(ground_at(at + across)).is_some_and(|(a, b)| (a - b).abs() < SAME_FLOOR)
        };
        if !ACROSS.into_iter().any(&mut spans) {
            self.look_down(at);
        }
    }

    pub fn surface(&self, index: u32) -> &Surface {
        &self.around.terrain.surfaces[index as usize]
    }

    #[inline]
    pub fn weigh(&self, spot: Spot, point: &GroundPoint) -> Result<Passed, Refusal> {
        let (mut weight, mut least, mut weakest) = (1.0, f64::MAX, Reason::KeptAway);
        for control in &self.controls {
            let weighting = (control.weigh)(point);
            if weighting.weight <= 0.0 {
                return Err(Refusal { by: weighting.missed_by as f32, ..Refusal::of(&spot, control.reason) });
            }
            weight *= weighting.weight;
            if weighting.weight < least {
                (least, weakest) = (weighting.weight, control.reason);
            }
        }
        Ok(Passed { spot, weight, weakest })
    }

    #[inline]
    fn examine(&self, id: u64, at: DVec2, rank: f32, storey: usize) -> Result<Passed, Refusal> {
        let hit = self.hits[self.storeys[storey]];
        let point = GroundPoint { at, y: hit.y, up: hit.up() };
        let home = self.homes.get(hit.surface as usize).copied();
        let spot = Spot { id, at: lift(at, hit.y), normal: point.up.as_vec3(), rank, group: None, home, yaw: None };
        let passed = self.weigh(spot, &point)?;
        match column::obstruction(self.around, &self.rules.site, at, &self.hits, self.storeys[storey]) {
            Some(Obstruction { reason, by, surface }) => Err(Refusal {
                by: by as f32,
                node: Some(self.surface(surface).name().into()),
                ..Refusal::of(&spot, reason)
            }),
            None => Ok(passed),
        }
    }

    /// Examines the storey that a proposal asks for.
    fn examine_proposal(&mut self, proposal @ &Proposal { id, at, rank, height, .. }: &Proposal) -> Outcome {
        if self.rules.site.any_face {
            return self.examine_faces(proposal).swap_remove(0);
        }
        self.look_down_across_cracks(at, height);
        let keeps_storey = self.rules.storeys == Storeys::Own && !self.rules.site.open_sky;
        let is_near =
            |&storey: &usize| height.is_none_or(|y| (self.hits[self.storeys[storey]].y - y).abs() < column::OWN_STOREY);
        match column::nearest_storey(&self.hits, &self.storeys, height)
            .filter(|storey| !keeps_storey || is_near(storey))
        {
            Some(storey) => self.examine(id, at, rank, storey),
            None => {
                let top = self.hits.first();
                let node = top.map(|hit| self.surface(hit.surface).name().into());
                let at = lift(at, top.map(|hit| hit.y).or(height).unwrap_or_default());
                Err(Refusal { id, at, rank, reason: Reason::WrongGround, by: 0.0, node })
            }
        }
    }

    /// Examines each storey under a proposal. Paving and the floor that it lies on are one.
    fn examine_storeys(&mut self, proposal @ &Proposal { id, at, rank, .. }: &Proposal) -> Vec<Outcome> {
        self.look_down_across_cracks(at, None);
        let mut storeys = Vec::from_iter(0..self.storeys.len());
        storeys.dedup_by(|lower, upper| {
            self.hits[self.storeys[*upper]].y - self.hits[self.storeys[*lower]].y < column::THICKEST_PAVING
        });
        if storeys.is_empty() {
            return vec![self.examine_proposal(proposal)];
        }
        if self.rules.storeys == Storeys::EachFromBottom {
            storeys.reverse();
        }
        let id = |number: u64| if number == 0 { id } else { Address(id).with(number).0 };
        (0..).zip(storeys).map(|(number, storey)| self.examine(id(number), at, rank, storey)).collect()
    }

    /// Records what became of one of the gate's own candidates. A weight divides a rank, which multiplies the density.
    #[inline]
    pub fn offer(&mut self, request: &CandidateRequest, unweighted_rank: f64, outcome: Outcome) {
        match outcome {
            Ok(Passed { spot, weight, .. }) if unweighted_rank <= request.density * weight => {
                let tried = request.rate.tried(request.density * weight).min(request.tries);
                self.gated.expected_millionths +=
                    (MILLIONTHS * request.density * weight / tried).min(MOST_EXPECTED_MILLIONTHS) as u64;
                self.gated.spots.push(Spot { rank: (unweighted_rank / weight) as f32, ..spot });
            }
            // Past the unweighted density, a candidate was only tried in case `near` raised its weight.
            _ if unweighted_rank > request.density => {}
            Ok(Passed { spot, weakest, .. }) => self.gated.refused.push(Refusal::of(&spot, weakest)),
            Err(refusal) => self.gated.refused.push(refusal),
        }
    }

    /// Records what became of a proposal. A weight is the chance that it passes.
    #[inline]
    fn admit(&mut self, &Proposal { group, yaw, choice, .. }: &Proposal, outcome: Outcome) {
        match outcome {
            Ok(Passed { spot, weight, .. })
                if Address(spot.id).purpose(Purpose::Admission).stream().unit() < weight =>
            {
                self.gated.spots.push(Spot { group, yaw, ..spot });
                self.gated.choices.extend(choice);
            }
            Ok(Passed { spot, weakest, .. }) => self.gated.refused.push(Refusal::of(&spot, weakest)),
            Err(refusal) => self.gated.refused.push(refusal),
        }
    }

    /// The ground's triangles, when they fill so little of `window` that it pays to skip the rest.
    fn sparse_ground(&self, window: Rect) -> Option<Vec<Facet>> {
        let ground = &self.around.terrain.ground;
        let mut facets: Vec<Facet> = Vec::new();
        for height_field in
            ground.height_fields().iter().filter(|height_field| self.is_ground[height_field.surface as usize])
        {
            let [a, b, c, d] = height_field.bounds().corners().map(|corner| lift(corner, 0.0));
            facets.extend([[a, b, c], [a, c, d]].map(|corners| Facet { corners, surface: height_field.surface }));
        }
        let all = || facets.iter().copied().chain(ground.facets_of(|surface| self.is_ground[surface as usize]));
        let mut room = SPARSE_SHARE * window.size().element_product();
        let is_sparse = all().all(|facet| {
            room -= facet.cross().y.abs() / 2.0;
            room > 0.0
        });
        is_sparse.then(|| all().collect())
    }
}

/// Passes or refuses the requested candidates on one tile.
pub fn scatter(square: SizedTile, request: &CandidateRequest, rules: &Rules, around: &Surroundings) -> GatedSpots {
    let mut gate = Gate::new(rules, around);
    let window = square.rect().intersection(rules.window);
    if window.is_empty() {
        return gate.gated;
    }
    if rules.site.any_face {
        gate.scatter_on_faces(square, window, request);
        return gate.gated;
    }
    let ground = gate.sparse_ground(window);
    let lists = if rules.site.open_sky { 1 } else { STOREY_LISTS };
    for list in 0..lists {
        candidates::visit(
            request.address.with(list as u64),
            window,
            request.tries,
            ground.as_deref(),
            &mut |candidate| {
                if !square.owns(candidate.at) {
                    return;
                }
                gate.look_down(candidate.at);
                let unweighted_rank = request.rate.delivered(candidate.time);
                for number in (list..gate.storeys.len()).step_by(lists) {
                    // Indoors they count from the bottom, so that adding a storey leaves those below alone.
                    let storey = if rules.site.open_sky { number } else { gate.storeys.len() - 1 - number };
                    let id = candidate.id.with(number as u64).0;
                    gate.offer(
                        request,
                        unweighted_rank,
                        gate.examine(id, candidate.at, unweighted_rank as f32, storey),
                    );
                }
            },
        );
    }
    gate.gated
}

/// Passes or refuses points that were chosen elsewhere, such as the members of a patch.
pub fn admit(proposals: &[Proposal], rules: &Rules, around: &Surroundings) -> GatedSpots {
    let mut gate = Gate::new(rules, around);
    let takes_each = matches!(rules.storeys, Storeys::EachFromTop | Storeys::EachFromBottom);
    for proposal in proposals {
        if rules.site.any_face {
            gate.examine_faces(proposal).into_iter().for_each(|outcome| gate.admit(proposal, outcome));
        } else if takes_each && proposal.height.is_none() {
            gate.examine_storeys(proposal).into_iter().for_each(|outcome| gate.admit(proposal, outcome));
        } else {
            let outcome = gate.examine_proposal(proposal);
            gate.admit(proposal, outcome);
        }
    }
    gate.gated
}

/// What the rules make of one point, with nothing left to chance. If several refuse it, `first` goes before the others.
pub fn weigh(
    proposal: &Proposal,
    rules: &Rules,
    around: &Surroundings,
    first: Option<Reason>,
) -> Result<Passed, Refusal> {
    let mut gate = Gate::new(rules, around);
    gate.examine_proposal(proposal).map_err(|usual| {
        gate.controls.retain(|control| Some(control.reason) == first);
        gate.examine_proposal(proposal).err().filter(|refusal| Some(refusal.reason) == first).unwrap_or(usual)
    })
}

/// Tests the ground nearest to any point. A rule refuses it only where it would allow no prop at all.
pub fn ground_tester<'a>(
    rules: &'a Rules,
    around: &'a Surroundings,
) -> impl FnMut(DVec3) -> Result<Spot, Refusal> + 'a {
    let mut gate = Gate::new(rules, around);
    move |near| {
        let proposal = Proposal { at: plan(near), height: Some(near.y), ..Proposal::default() };
        Ok(gate.examine_proposal(&proposal)?.spot)
    }
}

/// The same for a point inside a container, whose sides are no slope and whose lid is no cover.
pub fn point_tester<'a>(rules: &'a Rules, around: &'a Surroundings) -> impl FnMut(DVec3) -> Result<Spot, Refusal> + 'a {
    let gate = Gate::new(rules, around);
    move |at| {
        let spot = Spot { id: 0, at, normal: glam::Vec3::Y, rank: 0.0, group: None, home: None, yaw: None };
        Ok(gate.weigh(spot, &GroundPoint { at: plan(at), y: at.y, up: DVec3::Y })?.spot)
    }
}
