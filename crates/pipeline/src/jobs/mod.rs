//! Each stage function as a job. A job's fields are exactly what the function reads, named as the user knows them,
//! since they are its cache key and the words of `--explain`.

/// Declares a job: its name, its fields, its output, and the call that makes it.
macro_rules! job {
    ($(#[$doc:meta])* $name:literal: $job:ident { $($field:ident: $kind:ty),* $(,)? } -> $output:ty, |$inputs:ident| $body:expr) => {
        $(#[$doc])*
        #[derive(serde::Serialize, serde::Deserialize)]
        pub(crate) struct $job {
            $(pub $field: $kind),*
        }

        impl strew_runner::Job for $job {
            const NAME: &'static str = $name;
            type Output = $output;

            fn run(&self, $inputs: &strew_runner::Inputs) -> crate::Result<$output> {
                let Self { $($field),* } = self;
                Ok($body)
            }

            fn describe(change: &strew_runner::Change) -> String {
                crate::wording::describe(change)
            }
        }
    };
}

pub(crate) mod audit;
pub(crate) mod cover;
pub(crate) mod features;
pub(crate) mod gate;
pub(crate) mod import;
pub(crate) mod kinds;
pub(crate) mod orient;
pub(crate) mod page;
pub(crate) mod seat;
pub(crate) mod summary;
pub(crate) mod topup;
pub(crate) mod view;

use crate::Result;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use strew_model::{Catalogue, Occupants, Seated, settings::Rest};
use strew_runner::{Artifact, Inputs};

/// The values behind some shared pointers.
fn borrowed<T>(values: &[Arc<T>]) -> Vec<&T> {
    values.iter().map(Arc::as_ref).collect()
}

/// Props that are already in place on some tiles, before bed-in.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Neighbours {
    pub footprints: Vec<Artifact<Vec<Seated>>>,
    pub catalogue: Artifact<Catalogue>,
    pub rest: Rest,
    pub spacing: f64,
}

/// Loads `neighbours` and hands them to `work`.
fn with_occupants<T>(inputs: &Inputs, neighbours: &[Neighbours], work: impl FnOnce(&[Occupants]) -> T) -> Result<T> {
    let load = |group: &Neighbours| Ok((inputs.all(&group.footprints)?, inputs.get(group.catalogue)?));
    let loaded: Vec<_> = neighbours.iter().map(load).collect::<Result<_>>()?;
    let occupants = neighbours.iter().zip(&loaded).flat_map(|(group, (tiles, catalogue))| {
        tiles.iter().map(move |seated| Occupants { seated, catalogue, rest: group.rest, spacing: group.spacing })
    });
    Ok(work(&occupants.collect::<Vec<_>>()))
}
