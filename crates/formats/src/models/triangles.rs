//! Triangles as every model reader hands them on.

use strew_model::Mesh;

/// Past this, sorting the corners is cheaper than a table of every vertex. Many primitives may share one long accessor,
/// and must not each pay for the whole of it.
const MOST_VERTICES_PER_CORNER: usize = 8;

/// A primitive's triangles, with only the vertices that they use.
pub struct Triangles {
    pub mesh: Mesh,
    /// For each of the mesh's vertices, where the file keeps its attributes.
    pub elements: Vec<u32>,
}

/// Numbers the vertices in use from zero, keeping their order, and returns their old numbers.
pub fn renumber(corners: &mut [u32], last: u32) -> Vec<u32> {
    if last as usize > MOST_VERTICES_PER_CORNER * corners.len() {
        let mut used = corners.to_vec();
        used.sort_unstable();
        used.dedup();
        corners.iter_mut().for_each(|corner| *corner = used.partition_point(|old| old < corner) as u32);
        return used;
    }
    let mut numbers = vec![0; last as usize + 1];
    corners.iter().for_each(|&corner| numbers[corner as usize] = 1);
    let used: Vec<u32> = (0..=last).filter(|&old| numbers[old as usize] == 1).collect();
    if used.len() < numbers.len() {
        used.iter().zip(0..).for_each(|(&old, new)| numbers[old as usize] = new);
        corners.iter_mut().for_each(|corner| *corner = numbers[*corner as usize]);
    }
    used
}
