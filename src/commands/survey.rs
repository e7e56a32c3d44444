use super::{Outcome, arguments::pipeline_in};
use crate::show::{Console, survey};
use glam::{DVec2, DVec3};
use std::path::PathBuf;
use strew_model::{Code, Diagnostic, Pick, settings::View};
use strew_pipeline::{Options, Pattern, Session, SurveyRequest};

const FIRST_STEP: f64 = 1.6;

#[derive(clap::Args)]
pub struct Survey {
    /// The pipeline whose level and `hide` layers to use
    #[arg(default_value = "pipeline.toml")]
    pipeline: PathBuf,
    /// Survey this level file instead
    #[arg(long, value_name = "FILE", conflicts_with = "pipeline", requires = "hide")]
    level: Option<PathBuf>,
    /// Meshes that should not show [default: those of each `hide` layer]
    #[arg(long, value_name = "GLOB")]
    hide: Vec<String>,
    /// What they should be under [default: everything else]
    #[arg(long, value_name = "GLOB")]
    on: Vec<String>,
    /// Nodes to leave out
    #[arg(long, value_name = "GLOB")]
    ignore: Vec<String>,
    /// Look from this point instead of from above; repeat it for several
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = numbers::<3>)]
    eye: Vec<[f64; 3]>,
    /// Look from afar at these angles, in degrees; repeat it for several
    #[arg(long, value_name = "AZIMUTH,ELEVATION", allow_hyphen_values = true, value_parser = angles)]
    view: Vec<[f64; 2]>,
    #[arg(long, value_enum, default_value = "exact")]
    method: Method,
    /// A scan's first step, which is halved until the result settles [default: 1.6]
    #[arg(long, value_name = "METRES", value_parser = step)]
    step: Option<f64>,
    /// Where a polar scan's rays start [default: the middle of the meshes]
    #[arg(long, value_name = "X,Z", allow_hyphen_values = true, value_parser = numbers::<2>)]
    centre: Option<[f64; 2]>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Method {
    /// Intersect the meshes, which cannot miss anything
    Exact,
    /// Look down at the points of a grid
    Grid,
    /// Look down along rays from a centre
    Polar,
}

fn numbers<const COUNT: usize>(text: &str) -> Result<[f64; COUNT], String> {
    let number = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.abs() <= 1e9);
    let all: Option<Vec<f64>> = text.split(',').map(number).collect();
    all.and_then(|all| all.try_into().ok()).ok_or(format!("write {COUNT} numbers with commas between"))
}

fn angles(text: &str) -> Result<[f64; 2], String> {
    Some(numbers(text)?).filter(|[_, up]| (0.0..=90.0).contains(up)).ok_or("the elevation must be from 0 to 90".into())
}

fn step(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|step| (0.001..=1000.0).contains(step)).ok_or("write a length from 0.001 to 1000")
}

impl Survey {
    pub fn run(self, console: &Console) -> Outcome {
        let request = self.request()?;
        let pipeline = pipeline_in(self.level.unwrap_or(self.pipeline));
        let report = Session::without_cache(Options { pipeline, ..Options::default() }).survey(console, &request)?;
        console.diagnostics(&report.diagnostics);
        console.result(&report, || {
            report.surveys.iter().map(|found| survey(found, report.coordinates)).collect::<Vec<_>>().join("\n")
        });
        Ok(true)
    }

    fn request(&self) -> Result<SurveyRequest, Diagnostic> {
        if self.centre.is_some() && self.method != Method::Polar {
            return Err(Code::BadArgument.error("--centre is only for a polar scan").help("add `--method polar`"));
        }
        if self.step.is_some() && self.method == Method::Exact {
            return Err(Code::BadArgument
                .error("--step is only for a scan")
                .help("add `--method grid` or `--method polar`"));
        }
        let pattern = match self.method {
            Method::Exact => None,
            Method::Grid => Some(Pattern::Grid),
            Method::Polar => Some(Pattern::Polar(self.centre.map(DVec2::from))),
        };
        let [hide, on, ignore] =
            [&self.hide, &self.on, &self.ignore].map(|globs| globs.iter().map(|glob| Pick::parse(glob)).collect());
        let eyes = self.eye.iter().map(|&eye| View::Eye(DVec3::from(eye)));
        let views =
            eyes.chain(self.view.iter().map(|&[azimuth, elevation]| View::at_angles(azimuth, elevation))).collect();
        Ok(SurveyRequest {
            hide,
            on,
            ignore,
            views,
            scan: pattern.map(|pattern| (pattern, self.step.unwrap_or(FIRST_STEP))),
        })
    }
}
