//! Parses and loads the `uri` of a buffer or image.

use super::container::Container;
use crate::errors::{check_present, damaged};
use crate::models::Companions;
use crate::paths::relative_path;
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use std::borrow::Cow;
use strew_model::{Code, Diagnostic, Source};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

pub enum Uri<'a> {
    /// What follows `data:`.
    Data(&'a str),
    /// Decoded, with forward slashes.
    Relative(String),
    /// An absolute path or an address. strew never follows one, since it means nothing on another machine.
    Absolute(String),
}

impl<'a> Uri<'a> {
    pub fn parse(text: &'a str) -> Self {
        if let Some((scheme, rest)) = text.split_at_checked(5)
            && scheme.eq_ignore_ascii_case("data:")
        {
            return Self::Data(rest);
        }
        let decoded = percent_decode_str(text).decode_utf8().unwrap_or(Cow::Borrowed(text));
        relative_path(&decoded).map_or_else(Self::Absolute, Self::Relative)
    }

    pub fn load(self, source: &Source) -> Result<Cow<'_, [u8]>, Diagnostic> {
        match self {
            Self::Data(rest) => match rest.split_once(',') {
                Some((kind, data)) if kind.ends_with(";base64") => {
                    BASE64.decode(data).map(Cow::Owned).map_err(|_| damaged("its data URI is not valid base64"))
                }
                Some((_, data)) => Ok(Cow::Owned(percent_decode_str(data).collect())),
                None => Err(damaged("its data URI holds no data")),
            },
            Self::Relative(path) => {
                let bytes = source.companions.get(&path).ok_or_else(|| {
                    Code::MissingFile.error(format!("`{path}` is missing, unreadable or outside the project")).help(
                        "put it in the project, at that path from the model's folder, or export the model as one .glb",
                    )
                })?;
                check_present(&format!("`{path}`"), bytes)?;
                Ok(Cow::Borrowed(bytes))
            }
            Self::Absolute(path) => Err(Code::UnsupportedFormat
                .error(format!("`{path}` is not a relative path"))
                .help("export the model with relative paths, or as one .glb")),
        }
    }
}

/// The paths of the buffers, then of the images if they are wanted.
///
/// Parses only the URIs, and copies none that holds data.
pub fn relative_paths(bytes: &[u8], wanted: Companions) -> Option<Vec<String>> {
    #[derive(Deserialize)]
    struct Lists<'a> {
        #[serde(default, borrow)]
        buffers: Vec<Entry<'a>>,
        #[serde(default, borrow)]
        images: Vec<Entry<'a>>,
    }
    #[derive(Deserialize)]
    struct Entry<'a> {
        #[serde(borrow)]
        uri: Option<Text<'a>>,
    }
    #[derive(Deserialize)]
    struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

    let paths = |entries: &[Entry]| {
        let relative = entries.iter().filter_map(|entry| match Uri::parse(&entry.uri.as_ref()?.0) {
            Uri::Relative(path) if !path.is_empty() => Some(path),
            _ => None,
        });
        let mut paths: Vec<String> = relative.collect();
        paths.sort_unstable();
        paths.dedup();
        paths
    };
    let container = Container::open(bytes).ok()?;
    let lists: Lists = container.parse().ok()?;
    let images = if wanted == Companions::All { paths(&lists.images) } else { Vec::new() };
    Some([paths(&lists.buffers), images].concat())
}
