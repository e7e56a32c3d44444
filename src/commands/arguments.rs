//! Reads the values of flags.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use glam::DVec2;
use std::{path::PathBuf, str::FromStr, time::Duration};
use strew_geometry::Rect;
use strew_model::{Coordinates, Tile};
use strew_pipeline::Stage;

/// A folder stands for the `pipeline.toml` in it.
pub fn pipeline_in(path: PathBuf) -> PathBuf {
    if path.is_dir() { path.join("pipeline.toml") } else { path }
}

pub fn coordinates() -> impl TypedValueParser<Value = Coordinates> {
    let named = |name: String| {
        let found = Coordinates::NAMES.into_iter().find(|(own, _)| own.eq_ignore_ascii_case(&name));
        found.map(|(_, coordinates)| coordinates).ok_or("unknown coordinates")
    };
    PossibleValuesParser::new(Coordinates::NAMES.map(|(name, _)| name)).try_map(named)
}

pub fn stage() -> impl TypedValueParser<Value = Stage> {
    let named = |name: String| {
        Stage::ALL.into_iter().find(|stage| stage.name().eq_ignore_ascii_case(&name)).ok_or("unknown stage")
    };
    PossibleValuesParser::new(Stage::ALL.map(Stage::name)).try_map(named)
}

fn numbers<T: FromStr, const N: usize>(text: &str) -> Option<[T; N]> {
    text.split(',').map(|number| number.trim().parse().ok()).collect::<Option<Vec<T>>>()?.try_into().ok()
}

pub fn region(text: &str) -> Result<Rect, &'static str> {
    let corners = numbers::<f64, 4>(text).filter(|corners| corners.iter().all(|number| number.is_finite()));
    let [x0, z0, x1, z1] = corners.ok_or("give two opposite corners, such as -10,0,30,25")?;
    Ok(Rect::of([DVec2::new(x0, z0), DVec2::new(x1, z1)]))
}

pub fn tile(text: &str) -> Result<Tile, &'static str> {
    numbers(text).map(|[x, z]| Tile { x, z }).ok_or("give two whole numbers, such as -1,0")
}

/// A number that is not negative, times the unit that follows it.
fn quantity(text: &str, units: &[(&str, f64)]) -> Option<f64> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let (_, size) = units.iter().find(|(name, _)| name.eq_ignore_ascii_case(unit))?;
    number.trim().parse::<f64>().ok().filter(|number| *number >= 0.0).map(|number| number * size)
}

pub fn age(text: &str) -> Result<Duration, &'static str> {
    let seconds = quantity(text, &[("s", 1.0), ("m", 60.0), ("h", 3600.0), ("d", 86_400.0), ("w", 604_800.0)]);
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("give a number and one of s, m, h, d and w, such as 30d")
}

pub fn size(text: &str) -> Result<u64, &'static str> {
    let decimal = [("", 1.0), ("B", 1.0), ("kB", 1e3), ("MB", 1e6), ("GB", 1e9), ("TB", 1e12)];
    let binary = [("KiB", 1024.0), ("MiB", 1_048_576.0), ("GiB", 1_073_741_824.0)];
    let bytes = quantity(text, &decimal).or_else(|| quantity(text, &binary));
    bytes.map(|bytes| bytes as u64).ok_or("give a number and one of kB, MB, GB and TB, such as 2GB")
}
