//! One layer's section of the page.

use super::{
    content::{Funnel, Layer, NearestNeighbour, Page},
    map::{family_colour, map, reason_colour},
    plots::{self, LEAST_FULL_SCALE, bar},
    words::{Prose, Text, counted},
};
use strew_model::{Reason, ReasonText, grouped};

/// The steps of the funnel, each with the first of the reasons that only later steps give.
const STEPS: [(&str, Option<Reason>); 3] =
    [("on allowed ground", Some(Reason::NoAsset)), ("seated", Some(Reason::Occupied)), ("clear of others", None)];

pub(super) fn is_clean(layer: &Layer) -> bool {
    layer.faults.is_empty() && layer.funnel.as_ref().is_none_or(|funnel| !funnel.fell_short)
}

pub(super) fn section(out: &mut String, index: usize, layer: &Layer, page: &Page) {
    let (frame, limits) = (page.backdrops[layer.backdrop].frame, page.limits);
    put!(
        out,
        "<section class=layer id=layer-{index}><h2>{} <small>{}",
        Text(layer.name),
        counted(layer.placed(), "prop")
    );
    if let Some(funnel) = layer.funnel.as_ref().filter(|funnel| funnel.requested != layer.placed()) {
        let (tag, word) = if funnel.fell_short { ("em", "wanted") } else { ("span", "expected") };
        put!(out, ", <{tag}>of {} {word}</{tag}>", grouped(funnel.requested));
    }
    if !layer.faults.is_empty() {
        put!(out, " · <em>{}, ringed</em>", counted(layer.faults.len() as u64, "finding"));
    }
    out.push_str("</small></h2>");
    map(out, layer, frame, page.coordinates);
    out.push_str("<div class=plots>");
    if let Some(figures) = &layer.funnel {
        funnel(out, figures, layer.placed());
        reasons(out, figures);
    }
    shares(out, layer);
    nearest(out, layer);
    plots::gaps(out, &layer.reading_counts.gaps, limits.floating);
    plots::tilts(out, &layer.reading_counts.tilts, limits.propped);
    plots::convergence(out, &layer.curves);
    out.push_str("</div></section>\n");
}

fn funnel(out: &mut String, funnel: &Funnel, placed: u64) {
    let still_in = |from: Option<Reason>| {
        let later = funnel.refused.iter().filter(|(reason, _)| from.is_some_and(|from| **reason >= from));
        placed + funnel.spare + later.map(|(_, count)| count).sum::<u64>()
    };
    let candidates = placed + funnel.spare + funnel.refused.values().sum::<u64>();
    let steps = STEPS.map(|(name, from)| (name, still_in(from)));
    out.push_str("<figure class=wide><h3>Funnel</h3><div class=bars>");
    for (name, count) in [("candidates", candidates)].into_iter().chain(steps).chain([("placed", placed)]) {
        let colour = if name == "placed" { "var(--accent)" } else { "var(--faint)" };
        bar(out, name, count as f64 / candidates.max(1) as f64, colour, &grouped(count));
    }
    out.push_str("</div></figure>");
}

fn reasons(out: &mut String, funnel: &Funnel) {
    if funnel.refused.is_empty() {
        return;
    }
    out.push_str("<figure class=wide><h3>Refused spots <label><input type=checkbox name=refused checked> on the map</label></h3>");
    out.push_str("<div class=reasons>");
    let mut refused: Vec<(&Reason, &u64)> = funnel.refused.iter().collect();
    refused.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
    for (&reason, &count) in refused {
        let (ReasonText { name, meaning, mend }, colour) = (reason.words(), reason_colour(reason));
        put!(out, "<span><i style='background:{colour}'></i>{name}</span><span class=figure>{}</span>", grouped(count));
        put!(out, "<small title='To let more through, {}'>{}</small>", Text(mend), Prose(meaning));
    }
    out.push_str("</div></figure>");
}

fn shares(out: &mut String, layer: &Layer) {
    out.push_str("<figure><h3>Shares <label><input type=checkbox name=props checked> on the map</label></h3>");
    out.push_str("<div class=bars>");
    for (index, family) in layer.families.iter().enumerate() {
        let share = family.placed as f64 / layer.placed().max(1) as f64;
        bar(
            out,
            family.name,
            share,
            family_colour(index),
            &format!("{} · {:.0}%", grouped(family.placed), share * 100.0),
        );
    }
    out.push_str("</div></figure>");
}

fn nearest(out: &mut String, layer: &Layer) {
    let measured =
        || layer.families.iter().enumerate().filter_map(|(index, family)| Some((index, family.name, family.nearest?)));
    let Some(longest) =
        measured().map(|(_, _, it)| it.median.max(it.if_uniform).max(LEAST_FULL_SCALE)).reduce(f64::max)
    else {
        return;
    };
    out.push_str("<figure><h3>Nearest neighbour <small>median</small></h3><div class=bars>");
    for (index, name, NearestNeighbour { median: own, if_uniform: uniform }) in measured() {
        bar(out, name, own / longest, family_colour(index), &format!("{own:.2} m"));
        bar(out, "↳ if uniform", uniform / longest, "var(--faint)", &format!("{uniform:.2} m"));
    }
    out.push_str("</div></figure>");
}
