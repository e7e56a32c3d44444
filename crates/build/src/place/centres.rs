//! Asks for the centres of patches, stands and piles.

use crate::{context::Context, failure::Result, jobs::topup, place::spawn_area::SpawnArea};
use std::sync::Arc;
use strew_features::{CentreSearch, Retry};
use strew_model::{CandidateRequest, GatedSpots, Spot};
use strew_runner::Artifact;
use strew_topup::CandidateCounts;

pub struct CentreJobs<'a> {
    pub context: &'a Context<'a>,
    pub area: &'a SpawnArea<'a>,
    /// What the jobs are labelled with.
    pub name: &'a str,
}

pub struct FoundCentres {
    /// In the order of their ranks.
    pub spots: Vec<Spot>,
    pub is_short: bool,
    /// What the gate refused.
    pub refused: CandidateCounts,
}

impl CentreJobs<'_> {
    fn scatter(&self, request: &CandidateRequest) -> Result<Vec<Artifact<GatedSpots>>> {
        let on_tile =
            |&tile: &_| self.context.run(self.name, Some(tile), &self.area.scatter_job(tile, request.clone())?);
        self.context.each(self.name, &self.area.ground.tiles, on_tile)
    }

    fn thin(&self, spots: &[Artifact<GatedSpots>], spacing: f64) -> Result<Arc<Vec<Spot>>> {
        self.context.get(self.name, None, &topup::Centres { spots: spots.to_vec(), spacing })
    }

    /// Every spot of `request` that keeps `spacing`.
    pub fn all(&self, request: &CandidateRequest, spacing: f64) -> Result<Vec<Spot>> {
        Ok(self.thin(&self.scatter(request)?, spacing)?.to_vec())
    }

    pub fn search(&self, mut search: CentreSearch) -> Result<FoundCentres> {
        let mut spots = self.scatter(&search.request())?;
        loop {
            let found = self.thin(&spots, search.spacing())?;
            let gated: Vec<_> = spots.iter().map(|&tile| self.context.load(tile)).collect::<Result<_>>()?;
            let refused = || CandidateCounts::of_refusals(gated.iter().flat_map(|tile| &tile.refused));
            if let Some(enough) = found.get(..search.count as usize) {
                return Ok(FoundCentres { spots: enough.to_vec(), is_short: false, refused: refused() });
            }
            let passed = gated.iter().map(|tile| tile.spots.len() as u64).sum();
            if search.doubts_the_ground(passed) && !self.area.may_pass_any(self.name, &self.area.ground.tiles)? {
                search.end_search();
            }
            match search.retry(passed) {
                Retry::MoreCandidates => spots = self.scatter(&search.request())?,
                Retry::LessSpacing => {}
                Retry::GiveUp => return Ok(FoundCentres { spots: found.to_vec(), is_short: true, refused: refused() }),
            }
        }
    }
}
