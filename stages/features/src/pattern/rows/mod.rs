//! Stocks boards from end to end, in runs of one asset.
//!
//! Props are laid greedily from one end, each as its box. Where an upright or a divider stops them, those laid since the
//! last one are centred in their bay.

mod boards;

use super::{
    disorder::loosened,
    stock::{Drawn, Stock},
};
use boards::Board;
use glam::{DQuat, DVec2, DVec3};
use strew_geometry::{Bounds, plan, polygon};
use strew_model::{
    Address, Choice, Parent, Pick, Proposal, Terrain, picked,
    settings::{Disorder, Rows},
    yaw_toward,
};

/// Props keep this many metres from a board's edges, and from whatever is over it.
const MARGIN: f64 = 0.008;
/// Even with no `gap`, neighbours are this far apart, so that rounding does not make them cross.
const LEAST_GAP: f64 = 0.001;
/// The row is tried this far from the front edge, and the nearest that holds the most is taken, so that it clears a lip.
const SETBACKS: [f64; 3] = [0.015, 0.035, 0.07];
/// So many assets are drawn for a place before it is passed over.
const TRIES: u64 = 6;
/// Where a prop would stand over a hole, the next place is this much farther on.
const STEP: f64 = 0.01;

/// A prop in a board's frame.
#[derive(Clone, Copy)]
struct Laid<'a> {
    drawn: Drawn<'a>,
    /// The corner of its box that is nearest to the start of the row, and to its front.
    corner: DVec2,
}

/// What keeps a box from a place: the stretch of the row that it takes up.
type Blockage = [f64; 2];

/// How far from its origin the rows of a parent look, if it reaches so far itself.
pub fn reach(parent_reach: f64) -> f64 {
    parent_reach + boards::ROOM
}

/// The places of one `entry` of the mix on the boards of some parents.
pub fn proposals(
    rows: &Rows,
    parents: &[Parent],
    (terrain, on): (&Terrain, &[Pick]),
    stock: &Stock,
    address: Address,
    entry: usize,
) -> Vec<Proposal> {
    let surfaces = terrain.surfaces.iter().zip(picked(on, &terrain.surfaces));
    let homes = Vec::from_iter(surfaces.map(|(surface, is_on)| is_on.then(|| surface.home(on).1)));
    let (least, tallest) =
        (stock.sizes().fold(DVec3::MAX, DVec3::min), stock.sizes().map(|size| size.y).fold(0.0, f64::max));
    let mut found = Vec::new();
    for parent in parents {
        let (group, is_own) = (parent.group(address), |surface: u32| homes[surface as usize] == Some(parent.home));
        for board in boards::find(parent, terrain, is_own, least, tallest + MARGIN) {
            let address = Address(group).cell(board.key[0], board.key[2]).with(board.key[1] as u64);
            let stocker = Stocker { rows, board: &board, stock, address };
            let row = SETBACKS.map(|setback| stocker.front_row(setback)).into_iter();
            let row = row.reduce(|best, other| if other.len() > best.len() { other } else { best }).unwrap_or_default();
            for (number, front) in (0..).zip(row).filter(|(_, laid)| laid.drawn.entry == entry) {
                let places = (0..).zip(stocker.file_behind(front)).map(|(rank, laid)| Proposal {
                    id: address.with(number).with(rank).0,
                    group: Some(group),
                    ..stocker.in_world(&laid)
                });
                found.extend(places.filter_map(|place| loosened(place, Disorder { jitter: 0.0, chance: rows.chance })));
            }
        }
    }
    found
}

struct Stocker<'a> {
    rows: &'a Rows,
    board: &'a Board,
    stock: &'a Stock<'a>,
    address: Address,
}

impl<'a> Stocker<'a> {
    fn gap(&self) -> f64 {
        self.rows.gap.max(LEAST_GAP)
    }

    fn front_row(&self, setback: f64) -> Vec<Laid<'a>> {
        let (rect, [least, most]) = (self.board.rect, self.rows.run);
        let (mut row, mut bay, mut runs) = (Vec::<Laid>::new(), 0, 0);
        let mut corner = DVec2::new(rect.min.x + MARGIN, rect.max.y - setback);
        while corner.x < rect.max.x {
            let run = self.address.named("run").with(runs);
            let mut tries = (0..TRIES).filter_map(|tried| self.stock.draw(run.with(tried).0));
            let mut nearest = [rect.max.x; 2];
            let mut note = |blockage: Blockage| nearest = [0, 1].map(|end| nearest[end].min(blockage[end]));
            let fitting = tries.find(|&drawn| self.check(&Laid { drawn, corner }).map_err(&mut note).is_ok());
            let Some(drawn) = fitting else {
                self.centre(&mut row[bay..], nearest[0]);
                (bay, corner.x) = (row.len(), nearest[1].max(corner.x) + MARGIN + LEAST_GAP);
                continue;
            };
            for _ in 0..least + run.stream().below((most - least + 1) as usize) as u64 {
                if self.check(&Laid { drawn, corner }).is_ok() {
                    row.push(Laid { drawn, corner });
                    corner.x += drawn.size().x + self.gap();
                }
            }
            runs += 1;
        }
        self.centre(&mut row[bay..], rect.max.x);
        row
    }

    /// Shares the room between the last of a bay's props and `end` between both its sides, if all still fit.
    fn centre(&self, bay: &mut [Laid], end: f64) {
        let Some(last) = bay.last() else { return };
        let shift = DVec2::X * (end - MARGIN - last.corner.x - last.drawn.size().x).max(0.0) / 2.0;
        if bay.iter().all(|laid| self.check(&Laid { corner: laid.corner + shift, ..*laid }).is_ok()) {
            bay.iter_mut().for_each(|laid| laid.corner += shift);
        }
    }

    /// A prop, and as many more behind it as fit.
    fn file_behind(&self, front: Laid<'a>) -> impl Iterator<Item = Laid<'a>> {
        let step = DVec2::NEG_Y * (front.drawn.size().z + self.gap());
        let file = (0..self.rows.depth).map(move |rank| Laid { corner: front.corner + step * rank as f64, ..front });
        file.take_while(|laid| self.check(laid).is_ok())
    }

    fn check(&self, &Laid { drawn, corner }: &Laid) -> Result<(), Blockage> {
        let (size, rect) = (drawn.size(), self.board.rect);
        let low = DVec3::new(corner.x - MARGIN, MARGIN, corner.y - size.z - MARGIN);
        let high = DVec3::new(corner.x + size.x + MARGIN, size.y + MARGIN, corner.y + MARGIN);
        if low.z < rect.min.y || high.x > rect.max.x {
            return Err([rect.max.x; 2]);
        }
        let (mut blockage, mut part) = (None::<Blockage>, Vec::new());
        for &corners in &self.board.obstacles {
            let bounds = Bounds::of(corners);
            if bounds.low.cmplt(high).all() && low.cmplt(bounds.high).all() {
                part.clear();
                part.extend(corners);
                for axis in [1, 2] {
                    polygon::clip(&mut part, |point| point[axis] - low[axis]);
                    polygon::clip(&mut part, |point| high[axis] - point[axis]);
                }
                let Bounds { low: from, high: to } = Bounds::of(part.iter().copied());
                if from.x < high.x && to.x > low.x {
                    blockage = Some(blockage.map_or([from.x, to.x], |[start, end]| [start.min(from.x), end.max(to.x)]));
                }
            }
        }
        let has_board = self.board.top.iter().any(|facet| facet.height_at(plan(low.midpoint(high))).is_some());
        blockage.or((!has_board).then_some([corner.x, corner.x + STEP - MARGIN])).map_or(Ok(()), Err)
    }

    fn in_world(&self, &Laid { drawn, corner }: &Laid) -> Proposal {
        let (Board { rotation, origin, .. }, size) = (self.board, drawn.size());
        let foot = origin + rotation.mul_vec3(DVec3::new(corner.x + size.x / 2.0, 0.0, corner.y - size.z / 2.0));
        let (yaw, middle) =
            (yaw_toward(plan(rotation * DVec3::Z)), drawn.asset.bounds().centre().with_y(drawn.asset.low.y));
        let turn = DQuat::from_rotation_arc(DVec3::Y, rotation * DVec3::Y) * DQuat::from_rotation_y(yaw);
        Proposal {
            at: plan(foot) + drawn.way_to_spot(middle, turn),
            height: Some(foot.y),
            yaw: Some(yaw as f32),
            choice: Some(Choice { draw: drawn.draw, rotation: None }),
            ..Proposal::default()
        }
    }
}
