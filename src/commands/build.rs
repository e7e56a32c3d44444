use super::{Building, Outcome, arguments, checking::Baselines, ci::Ci};
use crate::show::Console;
use std::path::PathBuf;
use strew_geometry::Rect;
use strew_model::Code;
use strew_pipeline::{Narrowing, Options, Session, Shard, Stage, check_setting};

#[derive(clap::Args)]
pub struct Build {
    #[command(flatten)]
    building: Building,
    /// Do part I of N into the cache and write no outputs; a plain build with that cache then gathers the parts
    #[arg(long, value_name = "I/N", conflicts_with_all = ["until", "layers", "region", "check", "bundle", "write_baseline", "junit", "github"])]
    shard: Option<Shard>,
    /// Stop after this stage
    #[arg(long, value_name = "STAGE", conflicts_with = "write_baseline", ignore_case = true, value_parser = arguments::stage())]
    until: Option<Stage>,
    /// Build only this layer and what it needs; repeat it for several. Files are written only with --out
    #[arg(long = "layer", value_name = "NAME", conflicts_with = "write_baseline")]
    layers: Vec<String>,
    /// Build only the props in this rectangle, in the pipeline's coordinates. Files are written only with --out
    #[arg(long, value_name = "X0,Z0,X1,Z1", conflicts_with = "write_baseline", allow_hyphen_values = true, value_parser = arguments::region)]
    region: Option<Rect>,
    /// Leave the outputs as they are, and exit 1 if any is stale, missing or extra
    #[arg(long, conflicts_with_all = ["until", "layers", "region"], help_heading = "In CI")]
    check: bool,
    /// Save the jobs at fault, or with --until that stage's jobs, for `strew stage` to replay
    #[arg(long, value_name = "DIR", help_heading = "In CI")]
    bundle: Option<PathBuf>,
    #[command(flatten)]
    baselines: Baselines,
    #[command(flatten)]
    ci: Ci,
}

impl Build {
    pub fn run(self, console: &Console) -> Outcome {
        self.ci.check()?;
        let narrowing = Narrowing { until: self.until, layers: self.layers, region: self.region };
        let options = Options {
            narrowing,
            check: self.check,
            bundle: self.bundle,
            baseline: self.baselines.files(),
            ..self.building.options()
        };
        if let Some(setting) = options.pipeline.to_str().filter(|typed| options.check && check_setting(typed).is_ok()) {
            let help = format!("write `--audit {setting}` to change one of the audit's checks");
            return Err(Code::BadArgument
                .error("here `--check` takes no value, and compares the outputs")
                .help(help)
                .into());
        }
        let (out, folder, mut session) = (options.out(), options.folder().to_owned(), Session::open(options));
        if let Some(shard) = self.shard {
            console.shard(shard, &session.build_shard(shard, console)?);
            return Ok(true);
        }
        let result = session.build(console);
        let published = self.ci.publish(console, &folder, result.as_ref());
        let report = result?;
        published?;
        console.report(&report, &out);
        // The process is about to end, so freeing every artifact one by one would only take time.
        std::mem::forget(session);
        Ok(report.ok)
    }
}
