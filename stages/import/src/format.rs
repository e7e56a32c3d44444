//! Telling what a file is. Its bytes decide, and its name only when they carry no signature.

use std::borrow::Cow;
use strew_model::{Diagnostic, decode_lossy};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Gltf,
    Fbx,
    Obj,
    Png,
    Jpeg,
    Webp,
    Ktx2,
    Exr,
    Tiff,
    Raw,
}

impl Format {
    pub fn of_bytes(bytes: &[u8]) -> Option<Self> {
        const SIGNATURES: [(&[u8], Format); 10] = [
            (b"glTF", Format::Gltf),
            (b"Kaydara FBX", Format::Fbx),
            (b"\x89PNG\r\n\x1a\n", Format::Png),
            (b"\xff\xd8\xff", Format::Jpeg),
            (b"\xabKTX 20\xbb\r\n\x1a\n", Format::Ktx2),
            (b"\x76\x2f\x31\x01", Format::Exr),
            (b"II*\0", Format::Tiff),
            (b"MM\0*", Format::Tiff),
            (b"II+\0", Format::Tiff),
            (b"MM\0+", Format::Tiff),
        ];
        if bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"WEBP") {
            return Some(Self::Webp);
        }
        SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature)).map(|&(_, format)| format)
    }

    pub fn of(name: &str, bytes: &[u8]) -> Option<Self> {
        let named = match extension(name).as_str() {
            "gltf" | "glb" => Some(Self::Gltf),
            "fbx" => Some(Self::Fbx),
            "obj" => Some(Self::Obj),
            "raw" | "r8" | "r16" | "r32" => Some(Self::Raw),
            _ => None,
        };
        // Bare heights may spell a short signature by chance.
        Self::of_bytes(bytes).filter(|&signed| named != Some(Self::Raw) || signed == Self::Png).or(named)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Gltf => "glTF",
            Self::Fbx => "FBX",
            Self::Obj => "OBJ",
            Self::Png => "PNG",
            Self::Jpeg => "JPEG",
            Self::Webp => "WebP",
            Self::Ktx2 => "KTX2",
            Self::Exr => "EXR",
            Self::Tiff => "TIFF",
            Self::Raw => "RAW",
        }
    }
}

/// The error for a file that cannot serve as a `role`, such as "model".
pub(crate) fn unreadable(format: Option<Format>, role: &str) -> Diagnostic {
    Diagnostic::error(match format {
        Some(format) => format!("{} is not a {role} format that strew reads", format.name()),
        None => format!("the file is not in a {role} format that strew reads"),
    })
}

/// Refuses what stands in for a file whose content never arrived. `what` begins the message.
pub(crate) fn check_present(what: &str, bytes: &[u8]) -> Result<(), Diagnostic> {
    if bytes.is_empty() {
        Err(Diagnostic::error(format!("{what} is empty")).help("export or copy it again"))
    } else if bytes.starts_with(b"version https://git-lfs") {
        Err(Diagnostic::error(format!("{what} is a Git LFS pointer")).help("run `git lfs pull` to fetch its content"))
    } else {
        Ok(())
    }
}

/// Puts the file, or a place inside it, before a message.
pub(crate) fn inside(place: impl std::fmt::Display, diagnostic: Diagnostic) -> Diagnostic {
    Diagnostic { message: format!("{place}: {}", diagnostic.message), ..diagnostic }
}

/// The error for a file that breaks its format's rules.
pub(crate) fn damaged(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(message).help("the file is damaged; export or copy it again")
}

/// In lower case, and empty when there is none.
pub(crate) fn extension(name: &str) -> String {
    name.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).unwrap_or_default()
}

/// A path with forward slashes and no empty steps, or `Err` with it if it is absolute or an address.
pub(crate) fn relative_path(text: &str) -> Result<String, String> {
    let path = text.replace('\\', "/");
    let steps: Vec<&str> = path.split('/').filter(|step| !matches!(*step, "" | ".")).collect();
    let is_absolute = path.starts_with('/') || steps.first().is_some_and(|first| first.contains(':'));
    if is_absolute { Err(path) } else { Ok(steps.join("/")) }
}

/// A text format should be plain UTF-8, but an editor may have saved it otherwise.
pub(crate) fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    let text = decode_lossy(bytes);
    // The old Mac OS ended lines with CR alone.
    if text.contains('\n') || !text.contains('\r') { text } else { text.replace('\r', "\n").into() }
}
