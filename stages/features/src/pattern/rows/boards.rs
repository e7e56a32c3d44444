//! Finds the boards of a shelf, and the side from which each is reached.
//!
//! A board is a connected set of level, upward triangles at one height, by union-find. Slats are one board.

use glam::{DQuat, DVec2, DVec3};
use strew_geometry::{Bounds, DisjointSets, Facet, PlanGrid, Rect, TriangleTree, lift, plan};
use strew_model::{Parent, Terrain, left_of, yaw_toward};

/// The cosine of 2 degrees.
const LEVEL: f64 = 0.9994;
/// Triangles are of one board if they are this near in height, and this near in plan.
const SAME_HEIGHT: f64 = 0.004;
const WIDEST_SLOT: f64 = 0.06;
/// A board under this many times as long as it is deep may be stocked along either side.
const NEARLY_SQUARE: f64 = 1.3;
/// A side is open where nothing is within this many metres of it, which is room to reach in.
pub(super) const ROOM: f64 = 0.4;
/// A board that is shut in, and no deeper than this, is the inside of a panel whose faces are flipped.
const THICKEST_PANEL: f64 = 0.1;
/// That is tested by so many rays, this far over the board so that they pass a lip.
const RAYS: u32 = 7;
const RAY_HEIGHT: f64 = 0.07;

/// A board in its own frame, which has X along it, Y up from its top, and Z toward its open side.
pub(super) struct Board {
    /// Names it among its parent's, to the centimetre.
    pub key: [i64; 3],
    /// From its frame to the world.
    pub rotation: DQuat,
    pub origin: DVec3,
    pub rect: Rect,
    /// Its own triangles.
    pub top: Vec<Facet>,
    /// Those that reach over it.
    pub obstacles: Vec<[DVec3; 3]>,
}

/// `is_own` says which surfaces are the parent's. Boards that could hold nothing of `least` are left out.
pub(super) fn find(
    parent: &Parent,
    terrain: &Terrain,
    is_own: impl Fn(u32) -> bool,
    least: DVec3,
    tallest: f64,
) -> Vec<Board> {
    let (to_frame, mut near) = (parent.rotation().conjugate(), Vec::new());
    terrain.ground.visit_facets(Rect::around(plan(parent.origin), parent.reach() + ROOM), |facet| {
        near.push(Facet { corners: facet.corners.map(|corner| to_frame * (corner - parent.origin)), ..facet });
    });
    let level = Vec::from_iter(near.iter().filter(|facet| is_own(facet.surface) && facet.normal().y > LEVEL).copied());
    let tree = TriangleTree::new(near.iter().map(|facet| facet.corners));
    let board = |members: Vec<usize>| {
        let bounds = Bounds::of(members.iter().flat_map(|&member| level[member].corners));
        let size = plan(bounds.size());
        if size.min_element() < least.z || size.max_element() < least.x {
            return None;
        }
        let (centre, outward) = (bounds.centre().with_y(bounds.high.y), open_side(bounds, &tree)?);
        let turn = DQuat::from_rotation_y(yaw_toward(outward));
        let in_frame =
            |facet: &Facet| Facet { corners: facet.corners.map(|it| turn.conjugate() * (it - centre)), ..*facet };
        let half = DVec2::new(size.dot(left_of(outward).abs()), size.dot(outward.abs())) / 2.0;
        let rect = Rect { min: -half, max: half };
        // What lies flush with the board and is not its own, such as a glass top, is as much in the way as a lip.
        let raised_if_flush = |facet: Facet| {
            let is_flush = !is_own(facet.surface) && facet.span().iter().all(|y| y.abs() < SAME_HEIGHT);
            Facet { corners: facet.corners.map(|it| if is_flush { it.with_y(least.y / 2.0) } else { it }), ..facet }
        };
        let is_over = |facet: &Facet| facet.span()[1] > SAME_HEIGHT && facet.span()[0] < tallest && facet.meets(rect);
        Some(Board {
            key: (centre * 100.0).round().to_array().map(|value| value as i64),
            rotation: parent.rotation() * turn,
            origin: parent.origin + parent.rotation() * centre,
            rect,
            top: members.iter().map(|&member| in_frame(&level[member])).collect(),
            obstacles: near
                .iter()
                .map(in_frame)
                .map(raised_if_flush)
                .filter(is_over)
                .map(|facet| facet.corners)
                .collect(),
        })
    };
    connected(&level).into_iter().filter_map(board).collect()
}

fn connected(level: &[Facet]) -> Vec<Vec<usize>> {
    let (mut sets, reach) =
        (DisjointSets::new(level.len()), |index: usize| level[index].bounds().grown(WIDEST_SLOT / 2.0));
    let grid = PlanGrid::new(level.len(), Rect::EVERYWHERE, reach);
    for (index, facet) in level.iter().enumerate() {
        let [low, high] = facet.span();
        grid.visit(reach(index), |other| {
            let span = level[other].span();
            if other < index
                && span[0] < high + SAME_HEIGHT
                && low < span[1] + SAME_HEIGHT
                && reach(other).overlaps(reach(index))
            {
                sets.join(index, other);
            }
        });
    }
    sets.groups()
}

/// The most open of a board's long sides, unless it is shut in. Its parent's front wins unless another is clearly more so.
fn open_side(board: Bounds, tree: &TriangleTree) -> Option<DVec2> {
    let (size, centre) = (plan(board.size()), plan(board.centre()));
    let open_rays = |outward: DVec2| {
        let is_open = |&ray: &u32| {
            let at = centre + outward.perp() * size * ((f64::from(ray) + 0.5) / f64::from(RAYS) - 0.5);
            !tree.is_blocked(
                lift(at, board.high.y + RAY_HEIGHT),
                lift(outward, 0.0),
                size.dot(outward.abs()) / 2.0 + ROOM,
            )
        };
        (0..RAYS).filter(is_open).count()
    };
    let is_long = |outward: &DVec2| NEARLY_SQUARE * size.dot(outward.perp().abs()) >= size.dot(outward.abs());
    let sides = [DVec2::Y, DVec2::NEG_Y, DVec2::X, DVec2::NEG_X]
        .into_iter()
        .filter(is_long)
        .map(|side| (open_rays(side), side));
    // Behind a cupboard's doors no side is open, but there is room to stand things.
    let is_roomy = size.min_element() > THICKEST_PANEL;
    sides
        .reduce(|best, side| if side.0 > best.0 + RAYS as usize / 2 { side } else { best })
        .filter(|best| best.0 > 0 || is_roomy)
        .map(|best| best.1)
}
