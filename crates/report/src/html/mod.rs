//! One HTML page that needs nothing else: the verdict, the worst findings, and each layer's map and plots.

/// Appends formatted text to a `String`.
macro_rules! put {
    ($out:expr, $($text:tt)*) => {{
        let _ = std::fmt::Write::write_fmt($out, format_args!($($text)*));
    }};
}

mod density;
mod findings;
mod layer;
mod map;
mod plots;
mod words;

pub use density::Density;
pub use findings::{CLOSE_UP_SIZE, MOST_CLOSE_UPS};

use glam::DVec3;
use std::collections::BTreeMap;
use strew_export::SIGNATURE;
use strew_geometry::Rect;
use strew_model::{Coordinates, Diagnostic, Finding, MOST_ITEMISED, Reading, ReadingCounts, Reason, Severity, grouped};
use words::{Png, Text, counted};

/// How much each layer may put on the page, so that its size does not grow with the world.
#[derive(Clone, Copy)]
pub struct Budget {
    /// Props that are drawn one by one.
    pub dots: u64,
    /// The side of a backdrop in pixels.
    pub backdrop: u32,
    cells: u64,
}

impl Budget {
    pub fn among(layers: usize) -> Self {
        let layers = layers.max(1) as u64;
        Self {
            dots: (15_000 / layers).min(MOST_ITEMISED),
            backdrop: (4_000_000 / layers).isqrt().min(720) as u32,
            cells: (120_000 / layers).clamp(1, 20_000),
        }
    }

    /// How many cells to have along each side of a [`Density`] of so many spots.
    pub fn side(self, spots: u64) -> u32 {
        if spots <= self.cells { map::SIDE } else { self.cells.isqrt() as u32 }
    }
}

pub struct Page<'a> {
    /// The file that was built or audited.
    pub title: &'a str,
    pub ok: bool,
    pub coordinates: Coordinates,
    /// Worst first, and a PNG for each of the first few.
    pub findings: &'a [Finding],
    pub close_ups: Vec<Vec<u8>>,
    pub diagnostics: &'a [Diagnostic],
    /// A square of the world, and a PNG of the level there.
    pub backdrops: Vec<(Rect, Vec<u8>)>,
    pub layers: Vec<Layer<'a>>,
    pub stages: Vec<Stage<'a>>,
    pub limits: Limits,
}

/// The audit's thresholds, which the plots mark. A check that is off has none.
#[derive(Clone, Copy, Default)]
pub struct Limits {
    /// In metres.
    pub floating: Option<f64>,
    /// In degrees.
    pub propped: Option<f64>,
}

#[derive(Default)]
pub struct Layer<'a> {
    pub name: &'a str,
    /// Indexes the page's backdrops.
    pub backdrop: usize,
    /// Where its props may be. The map of a wide layer is cropped to this.
    pub bounds: Rect,
    pub families: Vec<Family<'a>>,
    /// Absent for props that strew did not place.
    pub funnel: Option<Funnel>,
    /// Each prop, or if there are too many, how many of each family are where.
    pub dots: Vec<Dot<'a>>,
    pub crowd: Density<usize>,
    pub refused: Density<Reason>,
    /// Where its findings are.
    pub faults: Vec<DVec3>,
    pub reading_counts: ReadingCounts,
    pub curves: Vec<Curve>,
}

impl Layer<'_> {
    fn placed(&self) -> u64 {
        self.families.iter().map(|family| family.placed).sum()
    }
}

pub struct Family<'a> {
    pub name: &'a str,
    pub placed: u64,
    /// The median distance to the nearest of its props, and the same in a uniform draw.
    pub nearest: Option<(f64, f64)>,
}

pub struct Funnel {
    pub requested: u64,
    /// Whether a target was missed. A density is only an expectation.
    pub fell_short: bool,
    pub refused: BTreeMap<Reason, u64>,
    /// Props that seated but were not needed.
    pub spare: u64,
}

pub struct Dot<'a> {
    pub id: String,
    /// Indexes the layer's families.
    pub family: usize,
    pub asset: &'a str,
    pub at: DVec3,
    pub scale: f32,
    pub reading: Option<Reading>,
}

/// What was still lacking as a top-up went on.
pub struct Curve {
    pub name: String,
    /// The number of the pass that the first value follows.
    pub first_pass: usize,
    pub values: Vec<f64>,
    /// Follows a value, as in "12 short".
    pub unit: &'static str,
}

pub struct Stage<'a> {
    pub name: &'a str,
    pub ran: u64,
    pub cached: u64,
    pub busy_ms: f64,
}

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
    findings::findings(out, page);
    contents(out, page);
    for (index, layer) in page.layers.iter().enumerate() {
        layer::section(out, index, layer, page);
    }
    stages(out, &page.stages);
    out.push_str("</main><svg class=store><defs>");
    for (index, (_, png)) in page.backdrops.iter().enumerate() {
        put!(out, "<image id=backdrop-{index} width={0} height={0} href='{1}'/>", map::SIDE, Png(png));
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
    put!(out, "<header class={class}><div><p>strew report · {}</p><h1>{word}</h1></div><ul>", Text(page.title));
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
        let class = if layer::is_sound(layer) { "clean" } else { "error" };
        let placed = counted(layer.placed(), "prop");
        put!(out, "<a class={class} href=#layer-{index}><b>{}</b> {placed}</a>", Text(layer.name));
    }
    out.push_str("</nav>\n");
}

fn stages(out: &mut String, stages: &[Stage]) {
    out.push_str("<section id=stages><h2>Stages</h2><div class=bars>");
    let longest = stages.iter().map(|stage| stage.busy_ms).fold(1.0, f64::max);
    for Stage { name, ran, cached, busy_ms } in stages {
        let figure = format!("{} ran, {} cached · {busy_ms:.1} ms", grouped(*ran), grouped(*cached));
        plots::bar(out, name, busy_ms / longest, "var(--accent)", &figure);
    }
    out.push_str("</div></section>\n");
}
