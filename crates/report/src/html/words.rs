//! Values as they are written on the page.

use base64::{display::Base64Display, engine::general_purpose::STANDARD};
use std::fmt::{Display, Formatter, Result};
use strew_model::grouped;

/// Stops short of where an f64 overflows.
const MOST_DECADES: usize = 300;

/// Anyone's text, safe between tags and inside a quoted attribute.
pub(super) struct Text<'a>(pub &'a str);

impl Display for Text<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        let mut written = 0;
        for (at, entity) in self.0.bytes().enumerate().filter_map(|(at, byte)| Some((at, entity(byte)?))) {
            write!(out, "{}{entity}", &self.0[written..at])?;
            written = at + 1;
        }
        out.write_str(&self.0[written..])
    }
}

fn entity(byte: u8) -> Option<&'static str> {
    match byte {
        b'&' => Some("&amp;"),
        b'<' => Some("&lt;"),
        b'>' => Some("&gt;"),
        b'"' => Some("&quot;"),
        b'\'' => Some("&#39;"),
        _ => None,
    }
}

/// A message, with what is between backticks set as code.
pub(super) struct Prose<'a>(pub &'a str);

impl Display for Prose<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        self.0.split('`').enumerate().try_for_each(|(index, run)| {
            if index % 2 == 1 { write!(out, "<code>{}</code>", Text(run)) } else { Text(run).fmt(out) }
        })
    }
}

/// A PNG as a URI.
pub(super) struct Png<'a>(pub &'a [u8]);

impl Display for Png<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        write!(out, "data:image/png;base64,{}", Base64Display::new(self.0, &STANDARD))
    }
}

pub(super) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// The least of 1, 2, 5, 10, 20 and so on that is no less than `value`.
pub(super) fn round_step(value: f64) -> f64 {
    let decades = std::iter::successors(Some(1.0), |decade| Some(decade * 10.0)).take(MOST_DECADES);
    decades.flat_map(|decade| [decade, 2.0 * decade, 5.0 * decade]).find(|&step| step >= value).unwrap_or(1.0)
}
