//! Decodes the files of text formats.

use std::borrow::Cow;
use strew_model::decode_lossy;

/// A text format should be plain UTF-8, but an editor may have saved it otherwise.
pub(crate) fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    let text = decode_lossy(bytes);
    // The old Mac OS ended lines with CR alone.
    if text.contains('\n') || !text.contains('\r') { text } else { text.replace('\r', "\n").into() }
}
