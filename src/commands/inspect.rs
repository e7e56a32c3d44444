use super::{Outcome, Project, arguments};
use crate::show::{Console, artifact};
use strew_geometry::Rect;
use strew_model::Tile;
use strew_pipeline::{Inspection, Narrowing, Options, Session, Steps};

const MOST_ROWS: usize = 12;

#[derive(clap::Args)]
pub struct Inspect {
    /// A stage such as `gate`, or one of its steps such as `seat.contact`
    #[arg(value_name = "STAGE[.STEP]")]
    steps: Steps,
    #[command(flatten)]
    project: Project,
    /// Show only this layer; repeat it for several
    #[arg(long = "layer", value_name = "NAME")]
    layers: Vec<String>,
    /// Show only this tile, counted from the world's origin
    #[arg(long, value_name = "X,Z", allow_hyphen_values = true, value_parser = arguments::tile)]
    tile: Option<Tile>,
    /// Show only the tiles that meet this rectangle, in the pipeline's coordinates
    #[arg(long, value_name = "X0,Z0,X1,Z1", allow_hyphen_values = true, value_parser = arguments::region)]
    #[arg(conflicts_with = "tile")]
    region: Option<Rect>,
    /// Show every row of long tables
    #[arg(long)]
    all: bool,
}

impl Inspect {
    pub fn run(self, console: &Console) -> Outcome {
        let inspection = Inspection { steps: self.steps, tile: self.tile, region: self.region };
        let narrowing = Narrowing { until: Some(inspection.needs()), layers: self.layers, region: None };
        let most_rows = if self.all { usize::MAX } else { MOST_ROWS };
        Session::open(Options { narrowing, ..self.project.options() }).inspect(console, &inspection, &|inspected| {
            console.result(inspected, || artifact::render(inspected, most_rows));
            console.has_reader()
        })?;
        Ok(true)
    }
}
