//! Turns the lines drawn in a level into the plain shapes that layers are made of.

use crate::assemble::placement;
use glam::DVec2;
use std::cmp::Ordering;
use strew_geometry::{Shape, plan};
use strew_model::settings::{
    Aim, Amount, Course, Field, FieldSource, Front, Heading, Layer, LevelFile, LineRole, LineUse, Region, Run, Stations,
};
use strew_model::{Code, Diagnostic, Glob, Line, Scene, closest};

/// A line whose ends are nearer than this, in metres, is closed, since ends that were drawn to meet seldom do exactly.
const CLOSING_GAP: f64 = 1e-3;

/// The lines of a level's files in world space, in an order that does not depend on the files'.
pub fn level_lines(files: &[(&Scene, &LevelFile)]) -> Vec<Line> {
    let mut lines = Vec::new();
    for &(scene, file) in files {
        let transform = placement(file);
        for Line { path, points } in &scene.lines {
            let points = points.iter().map(|&point| transform.transform_point3(point) + 0.0).collect();
            lines.push(Line { path: path.clone(), points });
        }
    }
    lines.sort_by(|a, b| {
        let [first, second] = [a, b].map(|line| line.points.iter().map(|point| point.to_array()));
        a.path.cmp(&b.path).then_with(|| first.partial_cmp(second).unwrap_or(Ordering::Equal))
    });
    lines
}

/// Fills in what `layers` and `fields` take from `lines`, and returns an error for each use that cannot be met.
pub fn resolve_lines(layers: &mut [Layer], fields: &mut [Field], uses: &[LineUse], lines: &[Line]) -> Vec<Diagnostic> {
    let meet = |used: &LineUse| resolve(layers, fields, used, lines).err().map(|error| error.at(Some(&used.place)));
    uses.iter().filter_map(meet).collect()
}

fn resolve(
    layers: &mut [Layer],
    fields: &mut [Field],
    &LineUse { owner, ref glob, role, .. }: &LineUse,
    lines: &[Line],
) -> Result<(), Diagnostic> {
    let pattern = Glob::new(glob);
    let named = lines.iter().filter(|line| line.path.iter().any(|name| pattern.matches(name)));
    let mut picked: Vec<(&Line, Vec<DVec2>)> = named.filter_map(|line| Some((line, in_plan(line)?))).collect();
    if picked.is_empty() {
        let help = match closest(glob, lines.iter().flat_map(|line| &line.path).map(String::as_str)) {
            Some(meant) if !pattern.matches(meant) => format!("did you mean `{meant}`?"),
            _ => "draw it as edges with no faces, and export the level with its loose edges".into(),
        };
        return Err(Code::NoMatch.error(format!("`{glob}` names no line in the level")).help(help));
    }
    match role {
        LineRole::Distance { width } => {
            if let FieldSource::Distance { shapes, .. } = &mut fields[owner].source {
                picked
                    .into_iter()
                    .try_for_each(|(line, points)| shape(line, points, width).map(|it| shapes.push(it)))?;
            }
        }
        LineRole::Region { within, index, width, fade } => {
            let site = &mut layers[owner].site;
            let regions = if within { &mut site.within } else { &mut site.without };
            for (number, (line, points)) in picked.into_iter().enumerate() {
                // The first takes the entry's own position, so that later entries keep theirs.
                let at = if number == 0 { index.min(regions.len()) } else { regions.len() };
                regions.insert(at, Region { shape: shape(line, points, width)?, fade });
            }
        }
        LineRole::Stations => {
            if let Amount::Stations(Stations { along, .. }) | Amount::Run(Run { along, .. }) = &mut layers[owner].amount
                && let Course::Paths(paths) = along
            {
                paths.extend(picked.into_iter().map(|(_, points)| points));
            }
        }
        LineRole::Facing => {
            if let Some(Heading { aim: Some(Aim::Along(Course::Paths(paths))), .. }) = &mut layers[owner].facing {
                paths.extend(picked.into_iter().map(|(_, points)| points));
            }
        }
        LineRole::StandsFront if picked.len() > 1 => {
            return Err(Code::BadValue
                .error(format!("`{glob}` names {} lines, but stands have one front", picked.len()))
                .help("name one of them, or join them into one line with no branches"));
        }
        LineRole::StandsFront => {
            if let Some(Front::Path { points, .. }) = layers[owner].stands.as_mut().map(|stands| &mut stands.front) {
                *points = picked.remove(0).1;
            }
        }
    }
    Ok(())
}

/// A line seen from above, unless that is a point.
fn in_plan(line: &Line) -> Option<Vec<DVec2>> {
    let mut points: Vec<DVec2> = line.points.iter().map(|&point| plan(point)).collect();
    points.dedup();
    if let [first, _, _, .., last] = &mut points[..]
        && first.distance(*last) < CLOSING_GAP
    {
        *last = *first;
    }
    (points.len() > 1).then_some(points)
}

fn shape(line: &Line, mut points: Vec<DVec2>, width: Option<f64>) -> Result<Shape, Diagnostic> {
    if let Some(width) = width {
        return Ok(Shape::Path { points, width });
    }
    if points.len() < 4 || points.first() != points.last() {
        return Err(Code::BadValue
            .error(format!("the line `{}` is not closed, so it encloses no ground", line.path.join("/")))
            .help("add `width` for a strip along it, or close it and remove its branches"));
    }
    points.pop();
    Ok(Shape::Polygon { points })
}
