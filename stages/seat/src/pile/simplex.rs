//! The simplex method, on a dense tableau with the six rows of one rigid body's balance.
//!
//! It starts from artificial variables (the big-M method), and enters the column that saves most (Dantzig's rule).

/// Three of force and three of moment.
const ROWS: usize = 6;
/// The cost of leaving a row unmet, far above that of any column.
const PENALTY: f64 = 1e5;
/// Dantzig's rule can cycle. Ten pivots for each row are far more than a solution takes.
const MOST_PIVOTS: usize = 60;
/// A saving or an unmet amount below this is rounding. The target is of about unit size.
const NEGLIGIBLE: f64 = 1e-6;
/// Dividing by a smaller entry than this would swamp the tableau with rounding.
const LEAST_PIVOT: f64 = 1e-9;

/// The cheapest amounts, none negative, in which `columns` add up to `target`: pairs of column and amount.
pub(super) fn cheapest(columns: &[[f64; ROWS]], costs: &[f64], target: [f64; ROWS]) -> Option<Vec<(usize, f64)>> {
    let signs = target.map(f64::signum);
    let mut tableau: Vec<[f64; ROWS]> =
        columns.iter().map(|column| std::array::from_fn(|row| column[row] * signs[row])).collect();
    let mut amounts = target.map(f64::abs);
    let mut basis: [Option<usize>; ROWS] = [None; ROWS];
    for _ in 0..MOST_PIVOTS {
        let prices = basis.map(|column| column.map_or(PENALTY, |column| costs[column]));
        let saving =
            |column: usize| (0..ROWS).map(|row| prices[row] * tableau[column][row]).sum::<f64>() - costs[column];
        let savings = (0..tableau.len()).map(|column| (column, saving(column))).filter(|found| found.1 > NEGLIGIBLE);
        let Some((entering, _)) = savings.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
        let pivot = tableau[entering];
        let rows = (0..ROWS).filter(|&row| pivot[row] > LEAST_PIVOT);
        let leaving = rows.min_by(|&a, &b| (amounts[a] / pivot[a]).total_cmp(&(amounts[b] / pivot[b])))?;
        for column in tableau.iter_mut().chain([&mut amounts]) {
            let factor = column[leaving] / pivot[leaving];
            *column =
                std::array::from_fn(|row| if row == leaving { factor } else { column[row] - factor * pivot[row] });
        }
        basis[leaving] = Some(entering);
    }
    let is_met = (0..ROWS).all(|row| basis[row].is_some() || amounts[row] < NEGLIGIBLE);
    is_met.then(|| (0..ROWS).filter_map(|row| Some((basis[row]?, amounts[row]))).collect())
}
