use super::{Outcome, arguments};
use crate::show::{Console, Table, grouped};
use std::path::PathBuf;
use strew_geometry::Rect;
use strew_model::Coordinates;
use strew_pipeline::{Difference, Differences, Tallies, diff};

const MOST_PLACES: usize = 10;
const MOST_PROPS: usize = 20;

#[derive(clap::Args)]
pub struct Diff {
    /// An output folder, or its placements.csv
    before: PathBuf,
    /// The same for the other build
    after: PathBuf,
    /// A prop that moved no farther than this is in the same place
    #[arg(long, value_name = "METRES", default_value = "0.0001", value_parser = |text: &str| at_least(text, 0.0))]
    tolerance: f64,
    /// The side of the squares that differences are counted in
    #[arg(long, value_name = "METRES", default_value = "16", value_parser = |text: &str| at_least(text, 0.1))]
    square: f64,
    /// Print places as this editor shows them
    #[arg(long, value_name = "NAME", default_value = "gltf", ignore_case = true, value_parser = arguments::coordinates())]
    coordinates: Coordinates,
}

fn at_least(text: &str, least: f64) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number| (least..=1e9).contains(number));
    number.ok_or_else(|| format!("write a number of metres from {least} to a billion"))
}

impl Diff {
    pub fn run(self, console: &Console) -> Outcome {
        let found = diff(&self.before, &self.after, self.tolerance, self.square)?;
        console.result(&found, || render(&found, self.coordinates));
        Ok(found.same)
    }
}

fn render(found: &Differences, coordinates: Coordinates) -> String {
    let ([added, removed, moved, changed], same) = (found.total.counts().map(grouped), grouped(found.unchanged));
    if found.same {
        return format!("The same: {same} props.\n");
    }
    let layers = tallies("layer", found.layers.iter().map(|(name, tallies)| (name.clone(), *tallies)));
    let places = found
        .places
        .iter()
        .take(MOST_PLACES)
        .map(|place| (coordinates.show_rect(Rect { min: place.min, max: place.max }), place.tallies));
    let places = tallies("place", places).to_string() + &more(found.places.len(), MOST_PLACES);
    let props = props(&found.props, coordinates).to_string() + &more(found.props.len(), MOST_PROPS);
    let verdict = format!("{added} added, {removed} removed, {moved} moved, {changed} changed and {same} the same.");
    format!("{layers}\n{places}\n{props}\n{verdict}\n")
}

fn more(count: usize, shown: usize) -> String {
    if count > shown {
        format!("… and {} more; --json lists them all.\n", grouped((count - shown) as u64))
    } else {
        String::new()
    }
}

fn tallies(kind: &str, rows: impl Iterator<Item = (String, Tallies)>) -> Table {
    let mut table = Table::new(&[kind, ">added", ">removed", ">moved", ">changed"]);
    rows.for_each(|(name, tallies)| table.row([name].into_iter().chain(tallies.counts().map(grouped))));
    table
}

fn props(props: &[Difference], coordinates: Coordinates) -> Table {
    let mut table = Table::new(&["prop", "change", "at", "differs in"]);
    for prop in props.iter().take(MOST_PROPS) {
        let at = prop.to.or(prop.from).unwrap_or_default();
        let change = match prop.from.zip(prop.to).filter(|_| prop.change == "moved") {
            Some((from, to)) => format!("moved {:.4} m", from.distance(to)),
            None => prop.change.into(),
        };
        table.row([prop.id.clone(), change, coordinates.show(at), prop.fields.join(", ")]);
    }
    table
}
