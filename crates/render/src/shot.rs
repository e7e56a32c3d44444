//! What a picture is to show, and from what kind of place.

use glam::DVec2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    /// Straight down, with +X to the right and -Z at the top.
    Plan,
    Eye,
    Overview,
    CloseUp,
}

/// A place. With no height it is on the level's highest surface there.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub plan: DVec2,
    pub height: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
pub enum Subject {
    /// All the props, or the level if there are none.
    Everything,
    Point(Point),
    /// Indexes the scene's props.
    Prop(usize),
}

#[derive(Clone, Copy, Debug)]
pub struct Shot {
    pub view: View,
    pub subject: Subject,
    /// Where the camera stands, whatever the view.
    pub from: Option<Point>,
    /// From the subject to the camera. For a plan, the length of its shorter side.
    pub distance: Option<f64>,
}
