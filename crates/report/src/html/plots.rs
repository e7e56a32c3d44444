//! Bars, histograms and curves.

use super::{
    content::Curve,
    map::family_colour,
    words::{Text, counted, round_step},
};
use std::collections::BTreeMap;
use strew_model::grouped;

/// A plot's area, in its own units. The axis labels lie below it.
const LEFT: f64 = 14.0;
const WIDTH: f64 = 272.0;
const TOP: f64 = 18.0;
const BASE: f64 = 96.0;
/// Between bars, and also the least width of one.
const BAR_GAP: f64 = 0.8;
/// Leaves room for the labels of the first and last pass.
const CURVE_INSET: f64 = 16.0;
/// A bin with a single prop must still show.
const LEAST_BAR_HEIGHT: f64 = 1.5;
/// About this many bins and ticks fit across the plot of gaps.
const GAP_BINS: f64 = 45.0;
const GAP_TICKS: f64 = 5.0;
/// More labels than these would run into each other.
const MOST_PASSES_WITH_FIGURES: usize = 8;
const MOST_KEYS: usize = 6;
const MOST_PASS_LABELS: usize = 6;
/// The plot of gaps reaches at least and at most this many millimetres either way.
const GAP_REACH: [i64; 2] = [10, 1000];

/// Keeps a plot of nothing but zeros from dividing by zero.
pub(super) const LEAST_FULL_SCALE: f64 = 1e-9;

/// One row of a `.bars` grid. `share` is of the longest that a bar can be.
pub(super) fn bar(out: &mut String, label: &str, share: f64, colour: &str, figure: &str) {
    put!(out, "<span>{}</span><i style='width:{:.1}%;background:{colour}'></i>", Text(label), share * 100.0);
    put!(out, "<span class=figure>{}</span>", Text(figure));
}

fn open(out: &mut String, title: &str, note: &str) {
    put!(
        out,
        "<figure><h3>{title} <small>{note}</small></h3><svg class=plot viewBox='0 0 300 114' role=img aria-label='{title}'>"
    );
}

fn close(out: &mut String) {
    put!(out, "<path class=axis d='M{LEFT} {BASE}h{WIDTH}'/></svg></figure>");
}

struct Histogram<'a> {
    counts: &'a BTreeMap<i64, u64>,
    /// Values beyond the ends are counted at them.
    range: [i64; 2],
    bin: i64,
    tick: i64,
    /// The values that fail the check named `fault`. Empty when none does.
    forbidden: [i64; 2],
    fault: &'a str,
    label: fn(i64) -> String,
}

impl Histogram<'_> {
    fn draw(&self, out: &mut String) {
        let Self { range: [low, high], forbidden: [from, to], fault, .. } = *self;
        let x = |value: i64| LEFT + WIDTH * (value - low) as f64 / (high - low) as f64;
        if from < to {
            put!(out, "<path class=band d='M{:.1} {BASE}V2H{:.1}V{BASE}'/>", x(from), x(to));
            put!(out, "<text class=fault x={:.1} y=13>{fault}</text>", (x(from) + x(to)) / 2.0);
        }
        let mut bins: BTreeMap<i64, u64> = BTreeMap::new();
        for (value, count) in self.counts {
            *bins.entry((*value).clamp(low, high - 1).div_euclid(self.bin) * self.bin).or_default() += count;
        }
        let tallest = bins.values().copied().max().unwrap_or(1);
        for (&start, &count) in &bins {
            let (end, height) =
                (start + self.bin, ((BASE - TOP) * count as f64 / tallest as f64).max(LEAST_BAR_HEIGHT));
            let class = if (from..to).contains(&start) { "fault" } else { "count" };
            put!(out, "<rect class={class} x={:.1} y={:.1} ", x(start), BASE - height);
            put!(out, "width={:.1} height={height:.1}>", (x(end) - x(start) - BAR_GAP).max(BAR_GAP));
            put!(
                out,
                "<title>{} to {}: {}</title></rect>",
                (self.label)(start),
                (self.label)(end),
                counted(count, "prop")
            );
        }
        for tick in (low.div_euclid(self.tick)..=high / self.tick).map(|n| n * self.tick).filter(|&tick| tick >= low) {
            put!(
                out,
                "<path class=axis d='M{0:.1} {BASE}v3'/><text x={0:.1} y=110>{1}</text>",
                x(tick),
                (self.label)(tick)
            );
        }
    }
}

pub(super) fn gaps(out: &mut String, counts: &BTreeMap<i64, u64>, limit: Option<f64>) {
    let Some((least, most)) = counts.keys().next().zip(counts.keys().next_back()) else { return };
    let [near, far] = GAP_REACH;
    let limit = limit.map(|metres| (metres * 1e3).round() as i64).filter(|&limit| limit <= far);
    let edge = limit.unwrap_or(0).max(near);
    let (least, most) = ((*least).clamp(-far, -near), (*most).clamp(edge, far));
    let bin = round_step((most - least) as f64 / GAP_BINS) as i64;
    // The band needs room for its name.
    let range = [least - 1, most.max(edge + (edge - least) / 4)].map(|end| end.div_euclid(bin) * bin);
    let (range, tick) = ([range[0], range[1] + bin], round_step((range[1] - range[0]) as f64 / GAP_TICKS) as i64);
    let label = |millimetres: i64| format!("{} cm", millimetres as f64 / 10.0);
    open(out, "Gap", "ground to lowest point");
    Histogram { counts, range, bin, tick, forbidden: [limit.unwrap_or(range[1]), range[1]], fault: "floating", label }
        .draw(out);
    close(out);
}

pub(super) fn tilts(out: &mut String, counts: &BTreeMap<i64, u64>, limit: Option<f64>) {
    if !counts.is_empty() {
        let label = |degrees: i64| format!("{degrees}°");
        let limit = limit.map_or(45, |degrees| degrees.min(45.0).round() as i64);
        // No bar may lie half in the band.
        let (bin, forbidden) = (2 - limit % 2, [limit, 90 - limit]);
        open(out, "Resting angle", "0° lies, 90° stands");
        Histogram { counts, range: [0, 90], bin, tick: 10, forbidden, fault: "propped", label }.draw(out);
        close(out);
    }
}

/// Each curve is drawn against its own greatest value.
pub(super) fn convergence(out: &mut String, curves: &[Curve]) {
    let Some(passes) = curves.iter().map(|curve| curve.first_pass + curve.values.len().max(1) - 1).max() else {
        return;
    };
    let x = |pass: usize| LEFT + CURVE_INSET + (WIDTH - 2.0 * CURVE_INSET) * pass as f64 / passes.max(1) as f64;
    open(out, "Top-up", "what each pass left");
    for (index, curve) in curves.iter().enumerate() {
        let (most, colour) = (curve.values.iter().copied().fold(LEAST_FULL_SCALE, f64::max), family_colour(index));
        let points = || {
            (curve.first_pass..)
                .zip(&curve.values)
                .map(|(pass, &value)| (x(pass), BASE - (BASE - TOP) * value / most, value))
        };
        put!(out, "<polyline stroke='{colour}' points='");
        points().for_each(|(x, y, _)| put!(out, "{x:.1},{y:.1} "));
        out.push_str("'/>");
        for (x, y, value) in points() {
            let figure = if value.fract() == 0.0 { grouped(value as u64) } else { format!("{value:.2}") };
            put!(out, "<circle cx={x:.1} cy={y:.1} r=3 fill='{colour}'>");
            put!(out, "<title>{}: {figure} {}</title></circle>", Text(&curve.name), curve.unit);
            if curves.len() == 1 && passes <= MOST_PASSES_WITH_FIGURES {
                put!(out, "<text x={x:.1} y={:.1}>{figure}</text>", y - 7.0);
            }
        }
        if index < MOST_KEYS {
            let (name, y) = (if curves.len() == 1 { curve.unit } else { &curve.name }, 11 + 12 * index);
            put!(out, "<text class=key x={} y={y} style='fill:{colour}'>{}</text>", LEFT + WIDTH, Text(name));
        }
    }
    for pass in (0..=passes).step_by(passes.div_ceil(MOST_PASS_LABELS).max(1)) {
        let label = if pass == 0 { "start".into() } else { format!("pass {pass}") };
        put!(out, "<text x={:.1} y=110>{label}</text>", x(pass));
    }
    close(out);
}
