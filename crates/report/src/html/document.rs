//! The page as a whole: its head, its verdict, and its sections in order.

use super::{
    content::{Layer, MAP_SIDE, Page, StageTiming},
    findings, layer, mends, plots,
    words::{Png, Text, counted},
};
use rayon::prelude::*;
use strew_export::SIGNATURE;
use strew_model::{Severity, grouped};

pub fn html(page: &Page) -> Vec<u8> {
    let out = &mut String::new();
    put!(
        out,
        "<!doctype html><!-- {SIGNATURE} --><html lang=en><meta charset=utf-8>\
         <meta name=viewport content='width=device-width,initial-scale=1'>\
         <meta http-equiv=Content-Security-Policy \
         content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\
         <link rel=icon href=data:,><title>{} · strew report</title><style>{}</style>\n",
        Text(page.title),
        include_str!("page.css")
    );
    verdict(out, page);
    out.push_str("<main>");
    findings::diagnostics(out, page.diagnostics);
    mends::mends(out, page);
    findings::findings(out, page);
    contents(out, page);
    let section = |(index, layer)| {
        let mut text = String::new();
        layer::section(&mut text, index, layer, page);
        text
    };
    out.extend(page.layers.par_iter().enumerate().map(section).collect::<Vec<_>>());
    stages(out, &page.stages);
    out.push_str("</main><svg class=store><defs>");
    for (index, backdrop) in page.backdrops.iter().enumerate() {
        put!(out, "<image id=backdrop-{index} width={0} height={0} href='{1}'/>", MAP_SIDE, Png(&backdrop.png));
    }
    put!(out, "</defs></svg><script type=module>{}</script></html>\n", include_str!("page.js"));
    std::mem::take(out).into_bytes()
}

fn verdict(out: &mut String, page: &Page) {
    let severities = || page.findings.iter().map(|f| f.severity).chain(page.diagnostics.iter().map(|d| d.severity));
    let [errors, warnings] =
        [Severity::Error, Severity::Warning].map(|wanted| severities().filter(|&found| found == wanted).count() as u64);
    let (class, word) = match (page.ok, warnings) {
        (true, 0) => ("clean", "Clean"),
        (true, _) => ("warning", "Passed, with warnings"),
        (false, _) => ("error", "Faulty"),
    };
    let seed = page.seed.map(|seed| format!(" · seed {seed}")).unwrap_or_default();
    let date = httpdate::fmt_http_date(std::time::SystemTime::now());
    put!(out, "<header class={class}><div><p>strew report · {}{seed} · <time>{date}</time></p>", Text(page.title));
    put!(out, "<h1>{word}</h1></div><ul>");
    let placed = page.layers.iter().map(Layer::placed).sum();
    for (count, noun) in
        [(placed, "prop"), (page.layers.len() as u64, "layer"), (errors, "fault"), (warnings, "warning")]
    {
        put!(out, "<li><b>{}</b> {noun}{}</li>", grouped(count), if count == 1 { "" } else { "s" });
    }
    out.push_str("</ul></header>\n");
}

fn contents(out: &mut String, page: &Page) {
    if page.layers.len() < 2 {
        return;
    }
    out.push_str("<nav aria-label=Layers>");
    for (index, layer) in page.layers.iter().enumerate() {
        let class = if layer::is_clean(layer) { "clean" } else { "error" };
        let placed = counted(layer.placed(), "prop");
        put!(out, "<a class={class} href=#layer-{index}><b>{}</b> {placed}</a>", Text(layer.name));
    }
    out.push_str("</nav>\n");
}

fn stages(out: &mut String, stages: &[StageTiming]) {
    out.push_str("<section id=stages><h2>Stages</h2><div class=bars>");
    let longest = stages.iter().map(|stage| stage.busy_ms).fold(1.0, f64::max);
    for StageTiming { name, ran, cached, busy_ms } in stages {
        let figure = format!("{} ran, {} cached · {busy_ms:.1} ms", grouped(*ran), grouped(*cached));
        plots::bar(out, name, busy_ms / longest, "var(--accent)", &figure);
    }
    out.push_str("</div></section>\n");
}
