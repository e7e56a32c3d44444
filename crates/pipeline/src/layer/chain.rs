//! The jobs that every part's props go through on a tile: gate, features, orient, seat, thin, select and bed.

use super::{
    ground::Stage,
    part::{Kept, Part, Tried, on_tiles},
    recipe::{Recipe, Target},
    stands,
};
use crate::{
    Result,
    context::Context,
    family::Stock,
    jobs::{Neighbours, features, gate, orient, seat, topup},
    shard::if_ready,
};
use std::{collections::BTreeMap, sync::Arc};
use strew_audit::Role;
use strew_gate::{Field, Rules};
use strew_geometry::Rect;
use strew_import::GroundTiles;
use strew_model::{Offers, Pick, Proposal, Seats, Tile, settings::Range};
use strew_runner::Artifact;
use strew_topup::{Account, Cut, Verdicts};

/// Where candidates may be: the gate's rules, with the tiles that they leave.
pub(super) struct Pitch<'a> {
    pub rules: Arc<Rules>,
    pub structure: &'a [Pick],
    pub coverage: GroundTiles,
}

impl<'a> Pitch<'a> {
    pub fn whole(stage: &Stage) -> Self {
        Self { rules: stage.rules.clone(), structure: &[], coverage: stage.coverage.clone() }
    }

    /// The layer's ground at `distance` from `structure`.
    pub fn band(stage: &Stage, subject: &str, structure: &'a [Pick], distance: Range) -> Result<Self> {
        let window = stage.bounds_of(structure).grown(distance[1]).intersection(stage.rules.window);
        let rules = Arc::new(Rules { window, band: Some(distance), ..Rules::clone(&stage.rules) });
        Ok(Self { rules, structure, coverage: stage.coverage_in(subject, window)? })
    }

    pub fn draw(&self, stage: &Stage, tile: Tile, field: &Field) -> Result<gate::Scatter> {
        let around = stage.around(tile, &self.rules, self.structure)?;
        Ok(gate::Scatter {
            square: stage.context.square(tile),
            field: field.clone(),
            rules: self.rules.clone(),
            around,
        })
    }

    pub fn scatter(&self, stage: &Stage, subject: &str, tile: Tile, field: &Field) -> Result<Artifact<Offers>> {
        stage.context.run(subject, Some(tile), &self.draw(stage, tile, field)?)
    }
}

/// One part while it is being placed.
pub(super) struct Plan<'a, 'b> {
    pub context: &'a Context<'a>,
    pub stage: &'b Stage<'a, 'b>,
    pub recipe: &'b Recipe<'a>,
    pub stock: &'a Stock,
    pub pitch: Pitch<'a>,
    pub seat_rules: Arc<strew_seat::Rules>,
    /// The layer's parts before this one.
    siblings: &'b [Part<'a>],
    /// Whether nothing is placed after it.
    pub is_last: bool,
}

impl<'a, 'b> Plan<'a, 'b> {
    pub fn new(
        stage: &'b Stage<'a, 'b>,
        recipe: &'b Recipe<'a>,
        siblings: &'b [Part<'a>],
        is_last: bool,
    ) -> Result<Self> {
        let mut pitch = match recipe.band {
            Some(band) => Pitch::band(stage, &recipe.name, &band.around, band.distance)?,
            None => Pitch::whole(stage),
        };
        if matches!(recipe.target, Target::Each(_)) {
            Arc::make_mut(&mut pitch.rules).per_node = true;
        }
        let family = &recipe.stock.family;
        let seat_rules = strew_seat::Rules {
            rest: family.rest,
            settle: family.settle,
            sink: family.sink,
            site: stage.layer.site.clone(),
        };
        Ok(Self {
            context: stage.context,
            stage,
            recipe,
            stock: recipe.stock,
            pitch,
            seat_rules: Arc::new(seat_rules),
            siblings,
            is_last,
        })
    }

    /// Its place among the layer's parts.
    pub fn number(&self) -> usize {
        self.siblings.len()
    }

    pub fn run<J: strew_runner::Job>(&self, tile: Tile, job: &J) -> Result<Artifact<J::Output>> {
        self.context.run(&self.recipe.name, Some(tile), job)
    }

    pub fn admit(&self, tile: Tile, proposals: Artifact<Vec<Proposal>>) -> Result<Artifact<Offers>> {
        let around = self.stage.around(tile, &self.pitch.rules, self.pitch.structure)?;
        self.run(tile, &gate::Admit { proposals, rules: self.pitch.rules.clone(), around })
    }

    /// Draws, orients and seats a prop on each spot.
    pub fn try_spots(&self, tile: Tile, spots: Artifact<Offers>) -> Result<Tried> {
        let (stock, assets) = (self.stock, self.stock.catalogue);
        let (stands, front) = (self.recipe.woodland, stands::front(self.stage, tile)?);
        let draws = self.run(tile, &features::Draw { spots, assets: stock.menu.clone(), stands, front })?;
        let attitudes = self.run(tile, &orient::Orient { spots, draws, assets, rules: stock.orient })?;
        let (ground, avoid) = (self.stage.ground(tile, stock.reach)?, self.stage.avoided(tile, stock.reach)?);
        let seats = self.run(
            tile,
            &seat::Seat { spots, draws, attitudes, assets, rules: self.seat_rules.clone(), ground, avoid },
        )?;
        let refusals = self.run(tile, &topup::Refusals { spots, seats })?;
        let inner = self.context.square(tile).rect().grown(-self.thinning_reach() - 1e-3);
        let border = if inner.is_empty() { seats } else { self.run(tile, &topup::Border { seats, inner })? };
        let runner = self.context.runner;
        runner.release(spots);
        runner.release(draws);
        runner.release(attitudes);
        Ok(Tried { offers: spots, draws, attitudes, seats, border, refusals })
    }

    /// The props already in place that could matter to one of this part's in `rect`.
    pub fn neighbours(&self, rect: Rect) -> Vec<Neighbours> {
        let earlier = self.stage.obstacles().map(|(_, part)| (part, 0.0));
        let own = self.siblings.iter().chain(self.stage.hand.before(self));
        let all = earlier.chain(own.map(|part| (part, self.stage.layer.spacing)));
        let (rect, tile_size) = (rect.intersection(self.pitch.coverage.bounds), self.context.settings.tile_size);
        all.filter_map(|(part, spacing)| part.neighbours(rect, self.stock.radius, spacing, tile_size)).collect()
    }

    pub fn thinning_reach(&self) -> f64 {
        strew_topup::thinning_reach(self.stage.layer.spacing, self.stock.radius)
    }

    /// `tried` must hold every tile of the part within `thinning_reach`.
    pub fn thin(&self, tile: Tile, tried: &BTreeMap<Tile, Tried>) -> Result<Artifact<Verdicts>> {
        let square = self.context.square(tile);
        let window = square.rect().grown(self.thinning_reach());
        let around = on_tiles(tried, window, square.size).filter(|(other, _)| **other != tile);
        let job = topup::Thin {
            square,
            seats: tried[&tile].seats,
            around: around.map(|(_, tried)| tried.border).collect(),
            assets: self.stock.catalogue,
            rest: self.stock.family.rest,
            spacing: self.stage.layer.spacing,
            radius: self.stock.radius,
            earlier: self.neighbours(window),
            deleted: self.stage.hand.deleted(self.number(), tile),
        };
        self.stage.hand.make_room(self, tile, job.seats, self.run(tile, &job)?)
    }

    /// Takes a tile's share of the seated props and beds them in.
    pub fn keep(
        &self,
        tile: Tile,
        seats: Artifact<Seats>,
        verdicts: Option<Artifact<Verdicts>>,
        cut: Option<Cut>,
    ) -> Result<(Kept, Account)> {
        let selection = self.run(tile, &topup::Select { seats, verdicts, cut })?;
        let footprints =
            (!self.is_last).then(|| self.run(tile, &topup::Footprints { seats, selection })).transpose()?;
        let placed = self.run(tile, &seat::Bed { seats, selection, bed_in: self.stock.family.bed_in })?;
        self.context.runner.release(seats);
        // A tile that another shard has yet to do counts as holding props, so that jobs near it wait for it.
        let unknown = Account { kept: 1, ..Account::default() };
        let account = if_ready(self.context.load(selection))?.map_or(unknown, |selection| selection.account.clone());
        Ok((Kept { count: account.kept, seats, verdicts, selection, footprints, placed }, account))
    }

    /// The finished part. Its `requested` is left for the pattern to say.
    pub fn part(
        &self,
        role: Role,
        tried: BTreeMap<Tile, Tried>,
        kept: impl IntoIterator<Item = (Tile, (Kept, Account))>,
    ) -> Result<Part<'a>> {
        let mut account = Account::default();
        for tile in tried.values().filter(|tile| !tile.refusals.is_put_off()) {
            account.absorb(&*self.context.load(tile.refusals)?);
        }
        let kept = kept.into_iter().map(|(tile, (kept, own))| {
            account.absorb(&own);
            (tile, kept)
        });
        let (kept, name) = (kept.collect(), self.recipe.name.clone());
        Ok(Part {
            name,
            stock: self.stock,
            role,
            bounds: self.pitch.coverage.bounds,
            tried,
            kept,
            requested: 0,
            lacking: Vec::new(),
            passes: Vec::new(),
            covered: None,
            account,
        })
    }
}
