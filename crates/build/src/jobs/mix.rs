//! A layer's families, as an input of the jobs that lay out a whole mix at once.

use crate::{failure::Result, job::explanation::Wording::Says};
use std::sync::Arc;
use strew_features::{
    AssetPool,
    pattern::stock::{Stock, StockFamily},
};
use strew_model::{Catalogue, settings::Rest};
use strew_runner::{Artifact, Inputs};

job_struct! {
    /// One entry of a mix.
    MixFamily {
        share: f64 => Says("the shares of the mix changed"),
        assets: Artifact<Catalogue>,
        pool: Arc<AssetPool>,
        rest: Rest,
        keep_up: bool,
    }
}

pub fn catalogues(inputs: &Inputs, mix: &[MixFamily]) -> Result<Vec<Arc<Catalogue>>> {
    inputs.all(&Vec::from_iter(mix.iter().map(|entry| entry.assets)))
}

/// Loads `mix` and hands it to `work`.
pub fn with_stock<T>(inputs: &Inputs, mix: &[MixFamily], work: impl FnOnce(&Stock) -> T) -> Result<T> {
    let catalogues = catalogues(inputs, mix)?;
    let families = mix.iter().zip(&catalogues);
    Ok(work(&Stock::new(
        families
            .map(|(it, catalogue)| StockFamily { share: it.share, pool: &it.pool, catalogue, rest: it.rest })
            .collect(),
    )))
}
