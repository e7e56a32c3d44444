//! What is wrong, and how to mend it.

use super::{
    content::Page,
    words::{Png, Prose, Text, counted},
};
use strew_model::{Diagnostic, Finding, Severity, grouped};

/// Each close-up is ray traced and embedded, so only the worst findings get one.
pub const MOST_CLOSE_UPS: usize = 8;
/// In pixels.
pub(crate) const CLOSE_UP_SIZE: [u32; 2] = [420, 280];
/// Lists stop here, so that the page does not grow with the world.
const MOST_LISTED: usize = 200;

fn class(severity: Severity) -> &'static str {
    if severity == Severity::Error { "error" } else { "warning" }
}

pub(super) fn diagnostics(out: &mut String, diagnostics: &[Diagnostic]) {
    for Diagnostic { severity, message, place, help, .. } in diagnostics.iter().take(MOST_LISTED) {
        put!(out, "<p class='note {0}'><b>{0}</b> {1}", class(*severity), Prose(message));
        if let Some(place) = place {
            put!(out, " <small>{}:{}</small>", Text(&place.file), place.line);
        }
        if let Some(help) = help {
            put!(out, "<br><small>{}</small>", Prose(help));
        }
        out.push_str("</p>\n");
    }
}

pub(super) fn findings(out: &mut String, page: &Page) {
    if page.findings.is_empty() {
        return;
    }
    let count = counted(page.findings.len() as u64, "finding");
    put!(out, "<section id=findings><h2>Findings <small>{count}, worst first</small></h2><div class=cards>");
    let [width, height] = CLOSE_UP_SIZE;
    for (Finding { id, check, severity, at, message, mend, .. }, png) in page.findings.iter().zip(&page.close_ups) {
        put!(out, "<article class={}>", class(*severity));
        put!(out, "<img width={width} height={height} alt='Close-up of {}' src='{}'>", Text(id), Png(png));
        put!(out, "<h3><b>{}</b> {}</h3><p>{}</p>", check.name(), Text(id), Prose(message));
        put!(out, "<p class=mend>{}</p><small>at {}</small></article>", Prose(mend), page.coordinates.show(*at));
    }
    out.push_str("</div>");
    let rest = page.findings.get(page.close_ups.len()..).unwrap_or_default();
    if !rest.is_empty() {
        put!(out, "<details><summary>{} more</summary><table>", grouped(rest.len() as u64));
        for Finding { id, check, severity, message, mend, .. } in rest.iter().take(MOST_LISTED) {
            put!(out, "<tr class={}><td><b>{}</b><td>{}", class(*severity), check.name(), Text(id));
            put!(out, "<td>{}<td>{}", Prose(message), Prose(mend));
        }
        out.push_str("</table>");
        if rest.len() > MOST_LISTED {
            put!(out, "<p>These are the first {MOST_LISTED}. <code>--json</code> prints them all.</p>");
        }
        out.push_str("</details>");
    }
    out.push_str("</section>\n");
}
