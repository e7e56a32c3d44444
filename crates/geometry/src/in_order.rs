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
    let wanted = &mut room[..found];
    if found > USUAL_LISTED {
        order_many(wanted);
    } else {
        wanted.sort_unstable();
    }
    wanted.chunk_by(u32::eq).for_each(|same| visit(same[0] as usize));
}

/// Numbers that lie close together are put in order through a bit for each. The last fills the places of any repeats.
#[inline(never)]
fn order_many(numbers: &mut [u32]) {
    let (least, most) = numbers.iter().fold((u32::MAX, 0), |(least, most), &it| (least.min(it), most.max(it)));
    let words = ((most - least) / u64::BITS) as usize + 1;
    if words > numbers.len() {
        return numbers.sort_unstable();
    }
    let (mut bits, mut filled) = (vec![0_u64; words], 0);
    numbers.iter().map(|number| number - least).for_each(|it| bits[(it / u64::BITS) as usize] |= 1 << (it % u64::BITS));
    for (place, mut word) in (0..).zip(bits) {
        while word != 0 {
            numbers[filled] = least + place * u64::BITS + word.trailing_zeros();
            (filled, word) = (filled + 1, word & (word - 1));
        }
    }
    numbers[filled..].fill(most);
}
