//! Decodes text files, normalises names and formats whole numbers.

use encoding_rs::{Encoding, UTF_8};
use std::borrow::Cow;
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// `text` with each accented letter as one character (NFC). macOS often writes the letter and its accent apart.
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { Cow::Borrowed(text) } else { Cow::Owned(text.nfc().collect()) }
}

/// What names are compared by, where neither letter case nor the form of an accent counts.
pub fn folded(name: &str) -> String {
    let lower = name.to_lowercase();
    if lower.is_ascii() { lower } else { lower.nfc().collect() }
}

/// The text of a file in UTF-8, or in the marked UTF-16 that Windows tools often save, without its byte order mark.
///
/// If some bytes cannot be decoded, the error is the text with U+FFFD in their place.
pub fn decode_strict(bytes: &[u8]) -> Result<Cow<'_, str>, Cow<'_, str>> {
    let (text, _, has_errors) = UTF_8.decode(bytes);
    if has_errors { Err(text) } else { Ok(text) }
}

/// As [`decode_strict`], for a reader that can do without the bytes that cannot be decoded.
pub fn decode_lossy(bytes: &[u8]) -> Cow<'_, str> {
    // A tool that takes UTF-16 for ASCII ends the file with a one-byte newline, which is half a character.
    let stray_bytes = if is_utf16(bytes) { bytes.len() % 2 } else { 0 };
    UTF_8.decode(&bytes[..bytes.len() - stray_bytes]).0
}

/// A UTF-16 file as UTF-8, and any other as it is, for code that must keep or judge each byte itself.
pub fn as_utf8(bytes: &[u8]) -> Cow<'_, [u8]> {
    if is_utf16(bytes) { decode_lossy(bytes).into_owned().into_bytes().into() } else { bytes.into() }
}

/// The UTF-8 byte order mark if the file starts with one, so that it can be written back; otherwise empty.
pub fn utf8_mark(bytes: &[u8]) -> &'static str {
    if Encoding::for_bom(bytes).is_some_and(|(encoding, _)| encoding == UTF_8) { "\u{feff}" } else { "" }
}

fn is_utf16(bytes: &[u8]) -> bool {
    Encoding::for_bom(bytes).is_some_and(|(encoding, _)| encoding != UTF_8)
}

/// A whole number with its thousands set off.
pub fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}
