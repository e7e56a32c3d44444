//! Puts what a search of a grid finds in order.

/// Most searches go through no more boxes than this, and need no allocation.
const USUAL_LISTED: usize = 64;

/// Visits the wanted numbers in `runs`, once each and in rising order. `judge` gives an entry's number and whether it is wanted.
#[inline(always)]
pub(crate) fn visit_in_order<'a, T: 'a>(
    runs: impl Iterator<Item = &'a [T]> + Clone,
    judge: impl Fn(&T) -> (u32, bool),
    mut visit: impl FnMut(usize),
) {
    let (mut few, mut many, mut found) = ([0; USUAL_LISTED], Vec::new(), 0);
    let listed: usize = runs.clone().map(<[T]>::len).sum();
    let room = few.get_mut(..listed).unwrap_or_else(|| {
        many.resize(listed, 0);
        &mut many
    });
    // Every number is written and only the wanted ones are kept, which is quicker than a branch.
    for run in runs {
        for (number, is_wanted) in run.iter().map(&judge) {
            room[found] = number;
            found += usize::from(is_wanted);
        }
    }
    room[..found].sort_unstable();
    room[..found].chunk_by(u32::eq).for_each(|same| visit(same[0] as usize));
}
