//! What `reseat` has moved, with pictures of before and after.

use super::{
    content::{Mend, Page},
    findings::{CLOSE_UP_SIZE, MOST_LISTED},
    words::{Png, Text, counted},
};

pub(super) fn mends(out: &mut String, page: &Page) {
    if page.mends.is_empty() {
        return;
    }
    let (count, [width, height]) = (counted(page.mends.len() as u64, "prop"), CLOSE_UP_SIZE);
    put!(out, "<section id=mends><h2>Mends <small>{count}, before and after</small></h2><div class=pairs>");
    for Mend { id, text, at, pictures } in page.mends.iter().take(MOST_LISTED) {
        out.push_str("<article class=clean>");
        for (when, png) in ["before", "after"].into_iter().zip(pictures.iter().flatten()) {
            put!(out, "<img width={width} height={height} alt='{} {when}' src='{}'> ", Text(id), Png(png));
        }
        put!(
            out,
            "<h3>{}</h3><p>{}</p><small>at {}</small></article>",
            Text(id),
            Text(text),
            page.coordinates.show(*at)
        );
    }
    out.push_str("</div>");
    if page.mends.len() > MOST_LISTED {
        put!(out, "<p>These are the first {MOST_LISTED}. <code>--json</code> prints them all.</p>");
    }
    out.push_str("</section>\n");
}
