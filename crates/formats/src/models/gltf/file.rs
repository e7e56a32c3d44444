//! An open glTF file: its JSON, and its buffers, each loaded when first needed.

use super::container::{Container, wrong_version};
use super::schema::{Extensions, Root, entry};
use super::uri::Uri;
use super::{draco, meshopt};
use crate::errors::{damaged, inside};
use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use strew_model::{Code, Diagnostic, Source};

pub struct File<'a> {
    pub root: Root,
    pub source: &'a Source,
    binary: Option<&'a [u8]>,
    buffers: Vec<OnceCell<Result<Cow<'a, [u8]>, Diagnostic>>>,
    /// The content of each compressed buffer view.
    unpacked: Vec<OnceCell<Result<Vec<u8>, Diagnostic>>>,
    pub unpacked_bytes: Cell<usize>,
}

impl<'a> File<'a> {
    pub fn open(source: &'a Source) -> Result<Self, Diagnostic> {
        let container = Container::open(&source.bytes)?;
        let root: Root = container.parse()?;
        match &root.asset {
            None if root.nodes.is_empty() => return Err(damaged("the file is JSON, but not glTF")),
            Some(asset) => {
                if let Some(version) = asset.version.as_str().filter(|version| !version.starts_with('2')) {
                    return Err(wrong_version(version));
                }
            }
            None => {}
        }
        let buffers = root.buffers.iter().map(|_| OnceCell::new()).collect();
        let unpacked = root.buffer_views.iter().map(|_| OnceCell::new()).collect();
        Ok(Self { root, source, binary: container.binary, buffers, unpacked, unpacked_bytes: Cell::new(0) })
    }

    /// Refuses geometry that cannot be read without one of its `extensions`. No other extension blocks a load.
    ///
    /// `has_plain_data` says whether the file also holds the data in core glTF's form.
    pub fn check_extensions(&self, extensions: &Extensions, has_plain_data: bool) -> Result<(), Diagnostic> {
        let needed = |name: &&String| {
            !name.contains("_materials_")
                && *name != draco::EXTENSION
                && (!has_plain_data || self.root.extensions_required.contains(name))
        };
        let Some(name) = extensions.keys().find(needed) else { return Ok(()) };
        Err(Code::UnsupportedFormat
            .error(format!("its geometry needs an extension ({name}), which strew does not read"))
            .help("export it again without that option"))
    }

    /// A buffer view's bytes and its stride, which is zero when elements are packed.
    pub fn view(&self, index: usize) -> Result<(&[u8], usize), Diagnostic> {
        let view = entry(&self.root.buffer_views, "buffer view", index)?;
        if let Some(compression) = meshopt::EXTENSIONS.iter().find_map(|name| view.extensions.get(*name)) {
            let here = |error| inside(format_args!("buffer view {index}"), error);
            let bytes = self.unpacked[index].get_or_init(|| meshopt::unpack(self, compression).map_err(here));
            return Ok((bytes.as_ref().map_err(Clone::clone)?, view.byte_stride.0));
        }
        let (buffer, number) = (entry(&self.root.buffers, "buffer", view.buffer.0)?, view.buffer.0);
        self.check_extensions(&view.extensions, buffer.uri.is_some() || number == 0)?;
        let bytes = self.buffer_range(number, view.byte_offset.0, view.byte_length.0)?;
        let overrun = || damaged(format!("buffer view {index} runs past the end of buffer {number}"));
        Ok((bytes.ok_or_else(overrun)?, view.byte_stride.0))
    }

    /// Part of a buffer, unless it runs past the end.
    pub fn buffer_range(&self, buffer: usize, offset: usize, length: usize) -> Result<Option<&[u8]>, Diagnostic> {
        let load = || self.load_buffer(buffer).map_err(|error| inside(format_args!("buffer {buffer}"), error));
        let bytes = entry(&self.buffers, "buffer", buffer)?.get_or_init(load).as_ref().map_err(Clone::clone)?;
        Ok(bytes.get(offset..).and_then(|rest| rest.get(..length)))
    }

    fn load_buffer(&self, index: usize) -> Result<Cow<'a, [u8]>, Diagnostic> {
        let buffer = &self.root.buffers[index];
        let (uri, length) = (buffer.uri.as_deref().map(Uri::parse), buffer.byte_length.0);
        let name = if let Some(Uri::Relative(path)) = &uri { format!("`{path}`") } else { "it".into() };
        let bytes = match (uri, self.binary) {
            (Some(uri), _) => uri.load(self.source)?,
            (None, Some(binary)) if index == 0 => Cow::Borrowed(binary),
            (None, _) => return Err(damaged("it has no data")),
        };
        if bytes.len() < length {
            return Err(damaged(format!("{name} is truncated: it has {} of {length} bytes", bytes.len())));
        }
        Ok(bytes)
    }
}
