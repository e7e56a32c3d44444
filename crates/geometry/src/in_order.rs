//! Puts what a search of a grid finds in order.

/// Visits the wanted numbers in `runs`, once each and in rising order. `judge` gives an entry's number and whether it is wanted.
///
/// Up to `USUAL` entries need no allocation. That much room is cleared for every search, so it should be small.
#[inline(always)]
pub(crate) fn visit_in_order<'a, const USUAL: usize, T: 'a>(
    runs: impl Iterator<Item = &'a [T]> + Clone,
    judge: impl Fn(&T) -> (u32, bool),
    mut visit: impl FnMut(usize),
) {
    let (mut few, mut many, mut found) = ([0; USUAL], Vec::new(), 0);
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
