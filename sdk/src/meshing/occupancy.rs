//! Which nodes of a grid are inside, one bit a node.
//!
//! Nodes are filled until the set is well-composed (Latecki 1997): no two of them, inside or outside, touch only across
//! a diagonal. The boundary of such a set is a manifold, so extraction needs no table of special cases.

use propsmith_kernels::Grid;

pub struct Occupancy {
    pub grid: Grid,
    /// Whether the grid holds only x > 0 of a symmetric shape.
    pub half: bool,
    /// The nodes along z, for each x and y.
    lines: Vec<u128>,
}

impl Occupancy {
    /// The grid's outermost nodes count as outside, so that the surface is closed.
    pub fn new(field: &[f32], grid: Grid, half: bool) -> Self {
        let [width, height, depth] = grid.size;
        assert!(depth <= u128::BITS as usize && depth.is_multiple_of(16));
        let interior = (u128::MAX >> (129 - depth)) & !1;
        let line = |(index, values): (usize, &[f32])| {
            let (x, y) = (index / height, index % height);
            if (x == 0 && !half) || x == width - 1 || y == 0 || y == height - 1 {
                return 0;
            }
            let signs = |values: &[f32; 16]| (0..16).fold(0_u32, |bits, z| bits | u32::from(values[z] < 0.0) << z);
            values.as_chunks().0.iter().rev().fold(0, |bits, values| bits << 16 | u128::from(signs(values))) & interior
        };
        let mut occupancy = Self { grid, half, lines: field.chunks_exact(depth).enumerate().map(line).collect() };
        while occupancy.fill_diagonal_contacts() {}
        occupancy
    }

    pub fn line(&self, x: usize, y: usize) -> u128 {
        self.lines[x * self.grid.size[1] + y]
    }

    /// Returns whether anything changed. A filled node lies between inside ones, so the border stays outside.
    fn fill_diagonal_contacts(&mut self) -> bool {
        let [width, height, _] = self.grid.size;
        let mut changed = false;
        for first in (0..width - 1).flat_map(|x| x * height..(x + 1) * height - 1) {
            let columns = [first, first + 1, first + height, first + height + 1];
            let lines = columns.map(|column| self.lines[column]);
            if lines == [0; 4] {
                continue;
            }
            // Corner `c` of every cell along z: its x, y and z are bits 2, 1 and 0.
            let corners: [u128; 8] = std::array::from_fn(|corner| lines[corner >> 1] >> (corner & 1));
            let mut fills = [0; 8];
            for [a, b, c, d] in [[0, 1, 2, 3], [0, 1, 4, 5], [0, 2, 4, 6]] {
                fills[b] |= corners[a] & corners[d] & !corners[b] & !corners[c];
                fills[a] |= corners[b] & corners[c] & !corners[a] & !corners[d];
            }
            for corner in 0..4 {
                let (ends, others) =
                    ([corners[corner], corners[7 - corner]], (0..8).filter(|&c| c != corner && c != 7 - corner));
                let (any, all) = others.fold((0, u128::MAX), |(any, all), c| (any | corners[c], all & corners[c]));
                fills[corner ^ 1] |= ends[0] & ends[1] & !any;
                fills[corner] |= !ends[0] & !ends[1] & all;
            }
            for (corner, fill) in fills.into_iter().enumerate() {
                self.lines[columns[corner >> 1]] |= fill << (corner & 1);
                changed |= fill != 0;
            }
        }
        changed
    }
}
