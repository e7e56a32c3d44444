//! `strew diff`: two builds' placements, compared by id.

use glam::{DVec2, DVec3};
use serde::Serialize;
use std::{collections::BTreeMap, path::Path};
use strew_build::Failure;
use strew_formats::{Placement, read_placements};
use strew_geometry::plan;
use strew_model::{Code, Diagnostic, Tile, settings::Format};

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Tallies {
    pub added: u64,
    pub removed: u64,
    pub moved: u64,
    pub changed: u64,
}

impl Tallies {
    pub fn counts(self) -> [u64; 4] {
        [self.added, self.removed, self.moved, self.changed]
    }

    fn count(&mut self, prop: &Difference) {
        *match prop.change {
            "added" => &mut self.added,
            "removed" => &mut self.removed,
            "moved" => &mut self.moved,
            _ => &mut self.changed,
        } += 1;
    }
}

/// One prop that is not the same in both.
#[derive(Clone, Debug, Serialize)]
pub struct Difference {
    pub id: String,
    pub layer: String,
    /// `added`, `removed`, `moved` or `changed`. A prop that has moved may have changed too.
    pub change: &'static str,
    pub from: Option<DVec3>,
    pub to: Option<DVec3>,
    /// What differs besides its position.
    pub fields: Vec<&'static str>,
}

/// A square of the world with differences in it.
#[derive(Clone, Debug, Serialize)]
pub struct Locality {
    pub min: DVec2,
    pub max: DVec2,
    #[serde(flatten)]
    pub tallies: Tallies,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Differences {
    pub same: bool,
    pub unchanged: u64,
    #[serde(flatten)]
    pub total: Tallies,
    pub layers: BTreeMap<String, Tallies>,
    /// Those with the most differences first.
    pub places: Vec<Locality>,
    pub props: Vec<Difference>,
}

/// Compares two output folders or placement tables. `tolerance` is in metres, and `square` is the side of a place.
pub fn diff(before: &Path, after: &Path, tolerance: f64, square: f64) -> Result<Differences, Failure> {
    let (before, mut after) = match rayon::join(|| read(before), || read(after)) {
        (Ok(before), Ok(after)) => (before, after),
        (before, after) => return Err(Failure(before.err().into_iter().chain(after.err()).collect())),
    };
    let mut found = Differences::default();
    for (id, old) in before {
        let new = after.remove(&id);
        match compare(id, Some(&old), new.as_ref(), tolerance) {
            Some(difference) => found.props.push(difference),
            None => found.unchanged += 1,
        }
    }
    found.props.extend(after.into_iter().filter_map(|(id, new)| compare(id, None, Some(&new), tolerance)));
    found.props.sort_by(|a, b| a.id.cmp(&b.id));
    let mut places: BTreeMap<Tile, Tallies> = BTreeMap::new();
    for prop in &found.props {
        found.total.count(prop);
        found.layers.entry(prop.layer.clone()).or_default().count(prop);
        places.entry(Tile::of(plan(prop.to.or(prop.from).unwrap_or_default()), square)).or_default().count(prop);
    }
    let place =
        |(tile, tallies): (Tile, _)| Locality { min: tile.rect(square).min, max: tile.rect(square).max, tallies };
    found.places = places.into_iter().map(place).collect();
    found.places.sort_by_key(|place| std::cmp::Reverse(place.tallies.counts().iter().sum::<u64>()));
    found.same = found.props.is_empty();
    Ok(found)
}

fn read(path: &Path) -> Result<BTreeMap<String, Placement>, Diagnostic> {
    let table = strew_export::file_name(Format::Csv, None);
    let file = if path.is_dir() {
        strew_files::in_any_case(path, &table).unwrap_or(path.join(table))
    } else {
        path.to_owned()
    };
    let bytes = std::fs::read(&file).map_err(|error| {
        Code::of_failed_read(&error)
            .error(format!("cannot read {}: {error}", file.display()))
            .help("name a placements.csv, or the output folder of a build with `--format csv`")
    })?;
    read_placements(&file.to_string_lossy(), &bytes)
}

fn compare(id: String, old: Option<&Placement>, new: Option<&Placement>, tolerance: f64) -> Option<Difference> {
    let fields = old.zip(new).map(|(old, new)| changed_columns(old, new, tolerance)).unwrap_or_default();
    let change = match (old, new) {
        (None, _) => "added",
        (_, None) => "removed",
        (Some(old), Some(new)) if old.position.distance(new.position) > tolerance => "moved",
        _ if fields.is_empty() => return None,
        _ => "changed",
    };
    let [from, to] = [old, new].map(|prop| prop.map(|prop| prop.position));
    Some(Difference { id, layer: new.or(old)?.layer.to_string(), change, from, to, fields })
}

/// A turn or a scaling counts if it would carry a point one metre from the pivot farther than `tolerance`.
fn changed_columns(old: &Placement, new: &Placement, tolerance: f64) -> Vec<&'static str> {
    let turned =
        old.rotation.zip(new.rotation).is_some_and(|(a, b)| 2.0 * (a - b).length().min((a + b).length()) > tolerance);
    let scaled = old.scale.zip(new.scale).is_some_and(|(a, b)| (a - b).abs().cmpgt(a.abs() * tolerance).any());
    let labels = old.labels.iter().zip(&new.labels).map(|(a, b)| a.is_some() && b.is_some() && a != b);
    let all = [("layer", old.layer != new.layer), ("rotation", turned), ("scale", scaled)].into_iter();
    all.chain(Placement::LABELS.into_iter().zip(labels))
        .filter_map(|(column, differs)| differs.then_some(column))
        .collect()
}
