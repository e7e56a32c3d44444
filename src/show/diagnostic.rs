use super::printable;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use strew_model::{Diagnostic, Severity};

/// A diagnostic with the line that it is about, as a compiler shows one.
pub fn render(diagnostic: &Diagnostic, in_colour: bool) -> String {
    let level = if diagnostic.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let mut group = Group::with_title(level.primary_title(printable(&diagnostic.message)));
    if let Some(place) = &diagnostic.place {
        let span = place.text.get(place.span.clone()).map_or(0..place.text.len(), |_| place.span.clone());
        let snippet = Snippet::source(&place.text).line_start(place.line).path(&place.file);
        group = group.element(snippet.annotation(AnnotationKind::Primary.span(span)));
    }
    if let Some(help) = &diagnostic.help {
        group = group.element(Level::HELP.message(printable(help)));
    }
    if in_colour { Renderer::styled() } else { Renderer::plain() }.render(&[group])
}
