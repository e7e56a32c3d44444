//! The paths that an asset had before it was moved. Its draw is addressed by the first of them.

use crate::Asset;
use std::collections::BTreeSet;
use strew_model::{Address, Code, Diagnostic, composed, settings::Move, split_asset};

/// The path that `path` had before one move, if that moved it.
fn before(path: &str, Move { from, to }: &Move) -> Option<String> {
    let (path, to) = (composed(path), composed(to));
    let rest = match &*to {
        "." if !path.starts_with("../") => format!("/{path}"),
        _ => path.strip_prefix(&*to)?.to_owned(),
    };
    let is_moved = rest.is_empty() || rest.starts_with('/') || split_asset(&path).0 == to;
    is_moved
        .then(|| if from == "." { rest.trim_start_matches('/').into() } else { composed(from).into_owned() + &rest })
}

/// The latest first, each with the number of the move that ended it.
fn undone(path: &str, moves: &[Move]) -> Vec<(usize, String)> {
    let mut paths: Vec<(usize, String)> = Vec::new();
    for (number, step) in moves.iter().enumerate().rev() {
        let earlier = before(paths.last().map_or(path, |last| &last.1), step);
        paths.extend(earlier.map(|path| (number, path)));
    }
    paths
}

/// The latest first. `moves` are in the order that they were made.
pub fn former_paths(path: &str, moves: &[Move]) -> Vec<String> {
    undone(path, moves).into_iter().map(|(_, path)| path).collect()
}

/// A warning for each move that brought none of `assets` to where it is, with that move's number.
pub fn idle_moves<'a>(moves: &[Move], assets: impl Iterator<Item = &'a Asset>) -> Vec<(usize, Diagnostic)> {
    let used = BTreeSet::from_iter(assets.flat_map(|asset| undone(&asset.path, moves)).map(|(number, _)| number));
    let warning = |Move { to, .. }: &Move| {
        Code::NoMatch
            .warning(format!("no asset in use is at `{to}`, so this move keeps no draw"))
            .help("write the folder or file as `assets` does, with no `*`, and list the earliest move first")
    };
    moves
        .iter()
        .enumerate()
        .filter(|(number, _)| !used.contains(number))
        .map(|(number, it)| (number, warning(it)))
        .collect()
}

/// What each asset's draw is addressed by. A new file at a path that a moved one has left needs an address of its own.
pub(crate) fn addresses(assets: &[Asset]) -> Vec<Address> {
    let left =
        BTreeSet::from_iter(assets.iter().filter_map(|asset| asset.former_paths.last()).map(|it| Address::of(it)));
    let address = |asset: &Asset| match Address::of(asset.first_path()) {
        taken if asset.former_paths.is_empty() && left.contains(&taken) => taken.named("again"),
        own => own,
    };
    assets.iter().map(address).collect()
}
