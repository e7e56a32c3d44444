//! A line that is measured along its length in plan.

use glam::{DVec2, DVec3};
use strew_geometry::{lift, plan, polygon};
use strew_model::left_of;

/// A curve is drawn as segments of about this many metres, and at most this many between two of its points.
const CURVE_STEP: f64 = 0.2;
const MOST_CURVE_STEPS: f64 = 256.0;
/// At a sharp corner, an offset line is at most this many offsets from the corner.
const LONGEST_MITRE: f64 = 4.0;

/// No two neighbouring points are the same in plan.
pub(super) struct Path {
    pub points: Vec<DVec3>,
    /// To each point.
    pub distances: Vec<f64>,
    pub is_closed: bool,
}

impl Path {
    /// It is closed if it ends where it starts.
    pub fn new(mut points: Vec<DVec3>) -> Option<Self> {
        points.dedup_by(|a, b| plan(*a) == plan(*b));
        let steps = points.windows(2).map(|ends| plan(ends[1] - ends[0]).length());
        let sums = steps.scan(0.0, |sum, step| {
            *sum += step;
            Some(*sum)
        });
        let distances = [0.0].into_iter().chain(sums).collect();
        let is_closed = points.len() > 3 && plan(points[0]) == plan(points[points.len() - 1]);
        (points.len() > 1).then_some(Self { points, distances, is_closed })
    }

    pub fn length(&self) -> f64 {
        self.distances[self.points.len() - 1]
    }

    /// The segment that holds `distance`, and the distance from its start. A closed path goes round, and an open one on.
    fn segment(&self, distance: f64) -> ([DVec3; 2], f64) {
        let distance = if self.is_closed { distance.rem_euclid(self.length()) } else { distance };
        let first = self.distances.partition_point(|&it| it <= distance).clamp(1, self.points.len() - 1) - 1;
        ([self.points[first], self.points[first + 1]], distance - self.distances[first])
    }

    pub fn at(&self, distance: f64) -> DVec3 {
        let ([from, to], along) = self.segment(distance);
        from + (to - from) * (along / plan(to - from).length())
    }

    /// The points before and after one. At the end of an open path, that is the point itself.
    pub fn neighbours(&self, index: usize) -> [DVec3; 2] {
        let last = self.points.len() - 1;
        let before = index.checked_sub(1).unwrap_or(if self.is_closed { last - 1 } else { 0 });
        let after = if index < last {
            index + 1
        } else if self.is_closed {
            1
        } else {
            last
        };
        [self.points[before], self.points[after]]
    }

    /// The unit directions in which it comes to a point and leaves it.
    pub fn directions(&self, index: usize) -> [DVec2; 2] {
        let ([before, after], point) = (self.neighbours(index), self.points[index]);
        let (coming, leaving) = (plan(point - before).normalize_or_zero(), plan(after - point).normalize_or_zero());
        [coming.normalize_or(leaving), leaving.normalize_or(coming)]
    }

    /// A cubic Hermite spline through its points. Tangents bisect each turn and scale with each span, so it makes no loops.
    pub fn smoothed(&self) -> Option<Self> {
        let tangent = |index: usize| self.directions(index).into_iter().sum::<DVec2>().normalize_or_zero();
        let span = |first: usize| {
            let (from, to, length) =
                (self.points[first], self.points[first + 1], self.distances[first + 1] - self.distances[first]);
            let handles = [plan(from) + tangent(first) * length / 3.0, plan(to) - tangent(first + 1) * length / 3.0];
            let steps = (length / CURVE_STEP).ceil().min(MOST_CURVE_STEPS);
            (0..steps as u32).map(move |step| {
                let share = f64::from(step) / steps;
                // De Casteljau's algorithm.
                let [a, b, c] = [
                    plan(from).lerp(handles[0], share),
                    handles[0].lerp(handles[1], share),
                    handles[1].lerp(plan(to), share),
                ];
                lift(a.lerp(b, share).lerp(b.lerp(c, share), share), from.lerp(to, share).y)
            })
        };
        let last = self.points.len() - 1;
        Self::new((0..last).flat_map(span).chain([self.points[last]]).collect())
    }

    /// The parallel line at `offset` to its left, with mitred corners.
    pub fn shifted(&self, offset: f64) -> Option<Self> {
        let shifted = |index: usize| {
            let [coming, leaving] = self.directions(index).map(left_of);
            let mitre = (coming + leaving) / (1.0 + coming.dot(leaving)).max(f64::EPSILON);
            self.points[index] + lift(mitre.clamp_length_max(LONGEST_MITRE) * offset, 0.0)
        };
        Self::new((0..self.points.len()).map(shifted).collect())
    }

    /// Without the points that are within `tolerance` of the line through the rest (Douglas-Peucker).
    pub fn simplified(&self, tolerance: f64) -> Option<Self> {
        let mut points = self.points.clone();
        if self.is_closed {
            // Both ends are kept, so they are put at a point that is sure to be a corner.
            points.pop();
            let extreme = (0..points.len())
                .min_by(|&a, &b| points[a].to_array().partial_cmp(&points[b].to_array()).unwrap_or(a.cmp(&b)));
            points.rotate_left(extreme?);
            points.push(points[0]);
        }
        let (mut is_kept, mut spans) = (vec![false; points.len()], vec![[0, points.len() - 1]]);
        while let Some([first, last]) = spans.pop() {
            (is_kept[first], is_kept[last]) = (true, true);
            let off = |index: usize| {
                let point = plan(points[index]);
                polygon::nearest_on_segment(point, plan(points[first]), plan(points[last])).distance(point)
            };
            let farthest =
                (first + 1..last).max_by(|&a, &b| off(a).total_cmp(&off(b))).filter(|&it| off(it) > tolerance);
            spans.extend(farthest.into_iter().flat_map(|middle| [[first, middle], [middle, last]]));
        }
        Self::new(points.into_iter().zip(is_kept).filter(|it| it.1).map(|it| it.0).collect())
    }
}
