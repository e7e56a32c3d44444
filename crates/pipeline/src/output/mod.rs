//! Turns finished layers into files, making only those whose props or assets have changed.

mod folder;
mod sheet;

use crate::{CODE_VERSION, Result, context::Context, layer::Dressed};
use folder::{Folder, Published, Staged};
pub(crate) use sheet::Sheet;
use std::time::Instant;
use strew_export::{Kind, file_name, needs_appearance};
use strew_model::{
    Tile,
    settings::{AssetPath, Format},
};
use strew_runner::{Digest, Tally};

#[derive(Default)]
pub(crate) struct Outputs {
    /// Files that are made but not yet in their places. A check has none.
    waiting: Option<(Folder, Vec<Staged>)>,
    pub stale: Vec<String>,
    pub tally: Tally,
}

impl Outputs {
    /// Adds the report if it is wanted, last because it tells of the others, and puts every file in its place.
    pub fn publish(self, context: &Context, page: impl FnOnce() -> Result<Vec<u8>>) -> Result<Published> {
        let Some((folder, mut staged)) = self.waiting else { return Ok(Default::default()) };
        if context.settings.output.formats.contains(&Format::Report) {
            let html = page()?;
            staged.push(folder.stage(file_name(Format::Report, None), Digest::of(&html), |put| put(&html))?);
        }
        folder.publish(staged)
    }
}

/// One output file: a format, and the square of the world that it holds if it does not hold all.
struct Wanted {
    format: Format,
    square: Option<Tile>,
}

pub(crate) fn stage(context: &Context, layers: &[Dressed]) -> Result<Outputs> {
    let (output, started) = (&context.settings.output, Instant::now());
    let sheet = Sheet::new(context, layers, output.formats.iter().any(|&format| needs_appearance(format)))?;
    let (kinds, mut wanted, mut companions) = (sheet.kinds(), Vec::new(), Vec::new());
    for &format in Format::ALL.iter().filter(|&format| output.formats.contains(format) && *format != Format::Report) {
        strew_export::warnings(format, &kinds, &output.paths).into_iter().for_each(|warning| context.note(warning));
        companions.extend(strew_export::companions(format, &kinds));
        match output.split_size.filter(|_| strew_export::splits(format)) {
            Some(size) => {
                wanted.extend(sheet.squares(size)?.into_iter().map(|square| Wanted { format, square: Some(square) }))
            }
            None => wanted.push(Wanted { format, square: None }),
        }
    }
    let folder = Folder::open(context.options)?;
    let settings = Digest::of(CODE_VERSION.as_bytes()).and(&serde_json::to_vec(&output.paths)?);
    let stage = |file: &Wanted| {
        let (name, square) = (file_name(file.format, file.square), file.square.zip(output.split_size));
        let recipe = sheet.digest(settings.and(name.as_bytes()), square, needs_appearance(file.format));
        folder.stage(name, recipe, |put| make(&sheet, &kinds, file.format, square, &output.paths, put))
    };
    let mut staged: Vec<Staged> = context.each("export", &wanted, stage)?;
    for file in companions {
        staged.push(folder.stage(file.name, Digest::of(file.bytes), |put| put(file.bytes))?);
    }
    let ran = staged.iter().filter(|file| file.was_made).count() as u64;
    let cached = staged.len() as u64 - ran;
    let stale = if context.options.check { folder.check(&staged, &|fault| context.note(fault)) } else { Vec::new() };
    let tally = Tally { ran, cached, busy_ms: started.elapsed().as_secs_f64() * 1e3 };
    Ok(Outputs { waiting: (!context.options.check).then_some((folder, staged)), stale, tally })
}

/// Hands a file's bytes to `put`, in order. A square with no props has none.
fn make(
    sheet: &Sheet,
    kinds: &[Kind],
    format: Format,
    square: Option<(Tile, f64)>,
    paths: &[AssetPath],
    put: &mut dyn FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    if format == Format::Csv {
        put(&strew_export::csv_header(&[]))?;
        return sheet.stream(|items| strew_export::csv_rows(kinds, items, &[]), |rows| put(&rows));
    }
    let items = sheet.items(square)?;
    if items.is_empty() && square.is_some() {
        Ok(())
    } else {
        put(&strew_export::export(format, kinds, &items, &[], paths)?)
    }
}
