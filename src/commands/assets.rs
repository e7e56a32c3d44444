use super::Outcome;
use crate::show::{Console, Table, grouped};
use std::path::PathBuf;
use strew_model::{Code, Diagnostic};
use strew_pipeline::{AssetEntry, AssetSource, FamilyListing, list_assets};

#[derive(clap::Args)]
pub struct Assets {
    /// A pipeline, or model files and folders of them
    #[arg(default_value = "pipeline.toml", value_name = "PIPELINE|MODELS")]
    paths: Vec<PathBuf>,
    /// List only this family of the pipeline
    #[arg(long, value_name = "NAME")]
    family: Option<String>,
}

impl Assets {
    pub fn run(self, console: &Console) -> Outcome {
        let listing = list_assets(&self.source()?, console)?;
        console.result(&listing, || listing.families.iter().map(render).collect::<Vec<_>>().join("\n"));
        console.diagnostics(&listing.diagnostics);
        Ok(true)
    }

    fn source(self) -> Result<AssetSource, Diagnostic> {
        let is_pipeline = |path: &PathBuf| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml"));
        match &self.paths[..] {
            [path] if is_pipeline(path) => Ok(AssetSource::Pipeline(path.clone(), self.family)),
            [folder] if folder.join("pipeline.toml").is_file() => {
                Ok(AssetSource::Pipeline(folder.join("pipeline.toml"), self.family))
            }
            paths if paths.iter().any(is_pipeline) => Err(Code::BadArgument
                .error("a pipeline is listed alone")
                .help("name one pipeline, or only models and folders")),
            _ if self.family.is_some() => Err(Code::BadArgument
                .error("only a pipeline has families")
                .help("name a pipeline, or leave out --family")),
            _ => Ok(AssetSource::Pack(self.paths)),
        }
    }
}

/// The folder that holds every asset, with its last slash.
fn common_folder(assets: &[AssetEntry]) -> &str {
    let first = assets.first().map_or("", |asset| &asset.path);
    let mut folders = first.rmatch_indices('/').map(|(slash, _)| &first[..=slash]);
    folders.find(|folder| assets.iter().all(|asset| asset.path.starts_with(folder))).unwrap_or_default()
}

fn joined(items: impl IntoIterator<Item = impl ToString>, between: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(between)
}

fn render(family: &FamilyListing) -> String {
    let (folder, count) = (common_folder(&family.assets), family.assets.len());
    let title = if family.rest.is_some() { format!("Family {}", family.name) } else { "Pack".into() };
    let place =
        if folder.is_empty() { String::new() } else { format!(" in {}", folder.replace(char::is_control, "?")) };
    let title = format!("{title}: {} asset{}{place}", grouped(count as u64), if count == 1 { "" } else { "s" });
    format!("{title}\n{}\n{}", assets(family, folder), species(family))
}

fn assets(family: &FamilyListing, folder: &str) -> Table {
    let headings = ["asset", ">size m", ">pivot m", "lies", "stands", ">pieces", "species", "rank", "flags"];
    let mut table = Table::new(&headings);
    for asset in &family.assets {
        let digits = if asset.size.max_element() < 0.5 { 3 } else { 2 };
        let metres = |lengths: [f64; 3], between| joined(lengths.map(|length| format!("{length:.digits$}")), between);
        let is_at_base = asset.pivot.length() < 0.01 * asset.size.max_element();
        let pivot = asset.pivot.map(|length| if length.abs() < 5e-4 { 0.0 } else { length });
        let ranks = asset.ranks.values().map(|ranks| if ranks.is_empty() { "none".into() } else { joined(ranks, ",") });
        table.row([
            asset.path[folder.len()..].into(),
            metres(asset.size.to_array(), " x "),
            if is_at_base { "base".into() } else { metres(pivot.to_array(), ",") },
            asset.lies.into(),
            if asset.can_stand { "yes" } else { "no" }.into(),
            asset.pieces.to_string(),
            asset.species.clone(),
            joined(ranks, "; "),
            asset.flags.join(", "),
        ]);
    }
    table
}

fn species(family: &FamilyListing) -> Table {
    let layers: Vec<String> = family.ranks.iter().map(|ranks| format!("by rank in {}", ranks.layer)).collect();
    let mut table =
        Table::new(&Vec::from_iter(["species", ">assets"].into_iter().chain(layers.iter().map(String::as_str))));
    for (name, count) in &family.species {
        let ranks = family.ranks.iter().map(|ranks| joined(ranks.assets.get(name).into_iter().flatten(), " / "));
        table.row([name.clone(), count.to_string()].into_iter().chain(ranks));
    }
    table
}
