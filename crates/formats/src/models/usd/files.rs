//! A model's files as openusd sees them. It never touches the disk, and a package is a folder to it.

use super::{binary, names, references::scan};
use crate::errors::{check_present, damaged, inside};
use crate::paths::{beside, extension, relative_path};
use crate::text::decode_text;
use openusd::ar::{Asset, ResolvedPath, Resolver};
use openusd::usda::parser::Parser;
use openusd::usdc::MAGIC;
use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};
use std::rc::Rc;
use std::time::SystemTime;
use strew_model::{Code, Diagnostic, Source, last_step};

/// openusd's parser calls itself for each bracket. Real layers nest a few dozen deep.
const MOST_NESTING: usize = 200;
const MOST_UNPACKED_BYTES: u64 = 4 << 30;
const MOST_NESTED_PACKAGES: usize = 8;
/// Ends every layer's resolved path. It has openusd tell text from binary by content, whatever the file is called.
const ANY_LAYER: &str = ".usd";

pub fn is_layer(path: &str) -> bool {
    super::EXTENSIONS.contains(&extension(path).as_str())
}

pub fn is_package(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

/// An authored path, with `pack.usdz[inner.usd]` as `pack.usdz/inner.usd`. `Err` if it is absolute or an address.
pub fn normalised(asset: &str) -> Result<String, String> {
    let is_packed = asset.contains(".usdz[");
    relative_path(&if is_packed { asset.trim_end_matches(']').replace(".usdz[", ".usdz/") } else { asset.into() })
}

#[derive(Default)]
struct Contents {
    /// By their paths from the model's folder. Text is in UTF-8.
    files: BTreeMap<String, Result<Vec<u8>, Diagnostic>>,
    /// The path of each package's first layer.
    first_layers: BTreeMap<String, String>,
    unpacked_bytes: u64,
}

#[derive(Clone)]
pub struct Files(Rc<Contents>);

impl Contents {
    fn add(&mut self, path: &str, bytes: &[u8], is_layer: bool, packages_around: usize) {
        let content = check_present("the file", bytes).and_then(|()| match () {
            () if bytes.starts_with(MAGIC) => binary::check(bytes).map(|()| bytes.into()),
            () if !is_layer => Ok(bytes.into()),
            () if is_package(bytes) => self.unpack(path, bytes, packages_around + 1).map(|()| Vec::new()),
            () => text_layer(bytes),
        });
        self.files.insert(path.into(), content);
    }

    fn unpack(&mut self, path: &str, bytes: &[u8], depth: usize) -> Result<(), Diagnostic> {
        let broken = |error: &dyn std::fmt::Display| damaged(format!("the package cannot be unpacked: {error}"));
        let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|error| broken(&error))?;
        let mut first_layer = None;
        for index in 0..archive.len() {
            let mut entry = archive.by_index(index).map_err(|error| broken(&error))?;
            let (inner, size, mut content) = (format!("{path}/{}", entry.name()), entry.size(), Vec::new());
            self.unpacked_bytes = self.unpacked_bytes.saturating_add(size);
            if self.unpacked_bytes > MOST_UNPACKED_BYTES || depth > MOST_NESTED_PACKAGES {
                let message = format!("it unpacks to over 4 GiB, or nests over {MOST_NESTED_PACKAGES} packages");
                return Err(past_limit(&message).help("unpack it, and name its first layer"));
            }
            entry.by_ref().take(size).read_to_end(&mut content).map_err(|error| broken(&error))?;
            self.add(&inner, &content, is_layer(&inner), depth);
            first_layer = first_layer.or(Some(inner).filter(|inner| is_layer(inner)));
        }
        self.first_layers.insert(path.into(), first_layer.ok_or_else(|| damaged("the package holds no layer"))?);
        Ok(())
    }
}

fn past_limit(excess: &str) -> Diagnostic {
    Code::PastLimit.error(format!("{excess}, which is past strew's limit"))
}

fn text_layer(bytes: &[u8]) -> Result<Vec<u8>, Diagnostic> {
    // openusd cannot parse this list as an edit, which is how USD writes it.
    let edits = ["append inactiveIds", "prepend inactiveIds", "add inactiveIds"];
    let text =
        edits.iter().fold(decode_text(bytes).replace("\r\n", "\n"), |text, edit| text.replace(edit, "inactiveIds"));
    let found = scan(&text);
    found.names.into_iter().try_for_each(names::check)?;
    if found.depth > MOST_NESTING {
        return Err(past_limit(&format!("its brackets nest over {MOST_NESTING} deep")).help("flatten the hierarchy"));
    }
    // Nor does it allow spaces after `#usda 1.0`.
    let (header, rest) = text.split_once('\n').unwrap_or((&text, ""));
    Ok(format!("{}\n{rest}", header.trim_end()).into_bytes())
}

impl Files {
    pub fn of(source: &Source) -> Self {
        let mut contents = Contents::default();
        source.companions.iter().for_each(|(path, bytes)| contents.add(path, bytes, is_layer(path), 0));
        contents.add(last_step(&source.name), &source.bytes, true, 0);
        Self(Rc::new(contents))
    }

    /// The file at a path that `resolve` gave.
    pub fn get(&self, resolved: &str) -> Option<&Result<Vec<u8>, Diagnostic>> {
        self.0.files.get(resolved.strip_suffix(ANY_LAYER).unwrap_or(resolved))
    }

    fn layer_at<'a>(&'a self, mut path: &'a str) -> &'a str {
        while let Some(first) = self.0.first_layers.get(path) {
            path = first;
        }
        path
    }

    /// Why the layer with this identifier cannot be read. openusd's own `reason` never gives a line.
    pub fn fault_in(&self, identifier: &str, reason: &str) -> Diagnostic {
        let path = self.layer_at(identifier);
        let fault = match self.0.files.get(path) {
            Some(Err(fault)) => fault.clone(),
            Some(Ok(bytes)) => syntax_error(bytes).unwrap_or_else(|| damaged(reason)),
            None => damaged(reason),
        };
        if path == identifier { fault } else { inside(format_args!("layer `{}`", last_step(path)), fault) }
    }

    /// The identifier of what the layer with the identifier `holder` names as `asset`.
    pub fn named_by(&self, holder: &str, asset: &str) -> String {
        self.create_identifier(asset, Some(&ResolvedPath::new(self.layer_at(holder))))
    }
}

fn syntax_error(bytes: &[u8]) -> Option<Diagnostic> {
    let mut parser = Parser::new(str::from_utf8(bytes).ok().filter(|_| !bytes.starts_with(MAGIC))?);
    let error = parser.parse().err()?;
    let line = parser.last_error_highlight().map_or(1, |place| place.line);
    let help = "mend that line; or if `usdcat` reads the file, save it as .usdc";
    Some(Code::DamagedFile.error(format!("line {line}: {}", error.root_cause())).help(help))
}

impl Resolver for Files {
    /// A path that is absolute stays so, and then names none of the files.
    fn create_identifier(&self, asset: &str, anchor: Option<&ResolvedPath>) -> String {
        match (normalised(asset), anchor) {
            (Ok(path), Some(anchor)) if !path.is_empty() => beside(&anchor.to_string(), &path),
            (Ok(path) | Err(path), _) => path,
        }
    }

    fn resolve(&self, identifier: &str) -> Option<ResolvedPath> {
        let path = self.layer_at(identifier);
        self.0.files.contains_key(path).then(|| ResolvedPath::new(format!("{path}{ANY_LAYER}")))
    }

    fn resolve_for_new_asset(&self, _asset: &str) -> Option<ResolvedPath> {
        None
    }

    fn open_asset(&self, resolved: &ResolvedPath) -> io::Result<Box<dyn Asset>> {
        let bytes = self.get(&resolved.to_string()).and_then(|file| file.as_ref().ok());
        Ok(Box::new(Cursor::new(bytes.ok_or(io::ErrorKind::InvalidData)?.clone())))
    }

    fn get_modification_timestamp(&self, _asset: &str, _resolved: &ResolvedPath) -> Option<SystemTime> {
        None
    }
}
