use super::{Outcome, Project, arguments};
use crate::show::{Console, grouped};
use serde_json::json;
use std::{path::PathBuf, time::Duration};
use strew_model::Code;
use strew_pipeline::{CacheUse, cache_use, prune};

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Cache {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    limits: Limits,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Remove what has not been used lately
    Prune(Limits),
}

#[derive(clap::Args)]
struct Limits {
    /// The pipeline file
    #[arg(default_value = "pipeline.toml")]
    pipeline: PathBuf,
    /// The cache folder [default: .strew beside the pipeline]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Remove what no build has used for this long, such as 30d or 12h
    #[arg(long, value_name = "AGE", value_parser = arguments::age)]
    older_than: Option<Duration>,
    /// Remove what was used longest ago until the cache fits in this, such as 2GB
    #[arg(long, value_name = "SIZE", value_parser = arguments::size)]
    max_size: Option<u64>,
}

fn amount(CacheUse { files, bytes }: CacheUse) -> String {
    let (unit, size) =
        [("GB", 1e9), ("MB", 1e6)].into_iter().find(|unit| bytes as f64 >= unit.1).unwrap_or(("kB", 1e3));
    format!("{:.1} {unit} in {} file{}", bytes as f64 / size, grouped(files), if files == 1 { "" } else { "s" })
}

impl Cache {
    pub fn run(self, console: &Console) -> Outcome {
        let must_prune = self.action.is_some();
        let Limits { pipeline, cache, older_than, max_size } =
            self.action.map_or(self.limits, |Action::Prune(limits)| limits);
        let has_limit = older_than.is_some() || max_size.is_some();
        if must_prune && !has_limit {
            let help = "add --older-than 30d, --max-size 2GB, or both";
            return Err(Code::BadArgument.error("nothing says what to prune").help(help).into());
        }
        let options = Project { pipeline, cache, overrides: Vec::new() }.options();
        if options.cache.is_none() && !options.pipeline.exists() {
            let message = format!("cannot find `{}`", options.pipeline.display());
            return Err(Code::MissingFile
                .error(message)
                .help("name a pipeline, or the cache's folder with --cache")
                .into());
        }
        let folder = options.cache();
        let removed = has_limit.then(|| prune(&folder, older_than, max_size)).transpose().map_err(|error| {
            Code::Cache.error(format!("cannot prune {}: {error}", folder.display())).help("check that it is writable")
        })?;
        let (left, name) = (cache_use(&folder), folder.to_string_lossy());
        let json = json!({ "ok": true, "folder": name, "files": left.files, "bytes": left.bytes, "removed": removed });
        console.result(&json, || {
            let removed = removed.map(|removed| format!("Removed {}.\n", amount(removed)));
            format!("{}{name} holds {}.\n", removed.unwrap_or_default(), amount(left))
        });
        Ok(true)
    }
}
