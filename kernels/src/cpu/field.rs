//! The signed distance on a grid, a block at a time.

use super::patches::{GROUP, Surface, SurfaceSample};
use super::{Cpu, poisson};
use crate::op::Grid;

const BLOCK: usize = Grid::BLOCK;
/// A block whose centre is farther from the surface than this many spacings holds none of it.
const BLOCK_REACH: f32 = 3.4;
/// The indicator levels off not far above this distance, so with a longer reach a coarse grid would skip nothing.
const LONGEST_REACH: f32 = 0.16;
/// Patches count fully up to the first distance from an anchor, and the indicator from the second.
const TRUST: [f32; 2] = [0.22, 0.32];
/// Turns the indicator's range into a plausible distance.
const INDICATOR_SCALE: f32 = 0.4;

/// `output` is whole slabs of blocks, from offset `first` on.
pub fn field(
    cpu: Cpu,
    surface: Surface,
    (indicator, indicator_grid): (&[f32], Grid),
    grid: Grid,
    blocks: Option<&[f32]>,
    first: usize,
    output: &mut [f32],
) {
    let [_, height, depth] = grid.size;
    let slab = BLOCK * height * depth;
    cpu.divide(output, slab, 1000 * output.len(), |start, output| {
        let mut samples = [SurfaceSample::default(); GROUP];
        for (x, output) in ((first + start) / slab..).zip(output.chunks_exact_mut(slab)) {
            for (y, z) in (0..height / BLOCK).flat_map(|y| (0..depth / BLOCK).map(move |z| (y, z))) {
                let index = |[i, j, k]: [usize; 3]| (i * height + y * BLOCK + j) * depth + z * BLOCK + k;
                let centre = blocks.map(|blocks| blocks[(x * (height / BLOCK) + y) * (depth / BLOCK) + z]);
                if let Some(far) =
                    centre.filter(|centre| centre.abs() > (BLOCK_REACH * grid.spacing).min(LONGEST_REACH))
                {
                    for line in 0..BLOCK * BLOCK {
                        output[index([line / BLOCK, line % BLOCK, 0])..][..BLOCK].fill(far);
                    }
                    continue;
                }
                let points = NODES.map(|[i, j, k]| grid.position([x * BLOCK + i, y * BLOCK + j, z * BLOCK + k]));
                surface.sample_with::<false>(&points, &mut samples);
                for ((node, point), sample) in NODES.into_iter().zip(points).zip(&samples) {
                    let mut distance = sample.distance;
                    if sample.anchor_gap > TRUST[0] * TRUST[0] {
                        let doubt = ((sample.anchor_gap.sqrt() - TRUST[0]) / (TRUST[1] - TRUST[0])).min(1.0);
                        distance +=
                            doubt * (poisson::sample(indicator, indicator_grid, point) * INDICATOR_SCALE - distance);
                    }
                    output[index(node)] = distance;
                }
            }
        }
    });
}

/// A block's nodes in Morton order, so that the lanes of a vector are close together and share their patches.
const NODES: [[usize; 3]; GROUP] = {
    let mut nodes = [[0; 3]; GROUP];
    let mut at = 0;
    while at < GROUP {
        nodes[at] = [(at >> 2 & 1) | (at >> 4 & 2), (at >> 1 & 1) | (at >> 3 & 2), (at & 1) | (at >> 2 & 2)];
        at += 1;
    }
    nodes
};
