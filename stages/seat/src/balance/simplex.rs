//! The simplex method, on a dense tableau with six rows for each rigid body's balance.
//!
//! It starts from artificial variables (the big-M method), and enters the column that saves most (Dantzig's rule).

/// The cost of leaving a row unmet, far above that of any column.
const PENALTY: f64 = 1e5;
/// Dantzig's rule can cycle. This many pivots for each row are far more than a solution takes.
const MOST_PIVOTS_EACH: usize = 10;
/// A saving or an unmet amount below this is rounding. The target is of about unit size.
const NEGLIGIBLE: f64 = 1e-6;
/// Dividing by a smaller entry than this would swamp the tableau with rounding.
const LEAST_PIVOT: f64 = 1e-8;

/// The cheapest amounts, none negative, in which the columns add up to `target`: pairs of column and amount.
///
/// `tableau` holds the columns one after another, each as long as `target`.
pub(super) fn cheapest(mut tableau: Vec<f64>, costs: &[f64], target: &[f64]) -> Option<Vec<(usize, f64)>> {
    let rows = target.len();
    let mut savings = Vec::with_capacity(costs.len());
    for (column, cost) in tableau.chunks_exact_mut(rows).zip(costs) {
        column.iter_mut().zip(target).for_each(|(entry, wanted)| *entry *= wanted.signum());
        savings.push(PENALTY * column.iter().sum::<f64>() - cost);
    }
    let mut amounts: Vec<f64> = target.iter().map(|wanted| wanted.abs()).collect();
    let (mut basis, mut pivot) = (vec![None; rows], vec![0.0; rows]);
    for _ in 0..MOST_PIVOTS_EACH * rows {
        let best = savings.iter().copied().enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
        let Some((entering, saving)) = best.filter(|best| best.1 > NEGLIGIBLE) else { break };
        pivot.copy_from_slice(&tableau[entering * rows..][..rows]);
        let limiting = (0..rows).filter(|&row| pivot[row] > LEAST_PIVOT);
        let leaving = limiting.min_by(|&a, &b| (amounts[a] / pivot[a]).total_cmp(&(amounts[b] / pivot[b])))?;
        let eliminate = |column: &mut [f64]| {
            let factor = column[leaving] / pivot[leaving];
            if factor != 0.0 {
                column.iter_mut().zip(&pivot).for_each(|(entry, by)| *entry -= factor * by);
                column[leaving] = factor;
            }
            factor
        };
        tableau.chunks_exact_mut(rows).zip(&mut savings).for_each(|(column, own)| *own -= saving * eliminate(column));
        eliminate(&mut amounts);
        basis[leaving] = Some(entering);
    }
    let is_met = (0..rows).all(|row| amounts[row] > -NEGLIGIBLE && (basis[row].is_some() || amounts[row] < NEGLIGIBLE));
    is_met.then(|| (0..rows).filter_map(|row| Some((basis[row]?, amounts[row]))).collect())
}
