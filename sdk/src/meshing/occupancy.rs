//! Which nodes of a grid are inside, one bit a node.
//!
//! Nodes are filled until the set is well-composed (Latecki 1997): no two of them, inside or outside, touch only across
//! a diagonal. The boundary of such a set is a manifold, so extraction needs no table of special cases.

use propsmith_kernels::Grid;

pub const WORD: usize = u128::BITS as usize;

pub struct Occupancy {
    pub grid: Grid,
    /// Whether the grid holds only x > 0 of a symmetric shape.
    pub half: bool,
    /// The nodes along z, for each x and y, in `words` words.
    lines: Vec<u128>,
    pub words: usize,
}

impl Occupancy {
    /// The grid's outermost nodes count as outside, so that the surface is closed.
    pub fn new(field: &[f32], grid: Grid, half: bool) -> Self {
        let [width, height, depth] = grid.size;
        assert!(depth.is_multiple_of(16));
        let words = depth.div_ceil(WORD);
        let mut lines = vec![0; width * height * words];
        for (x, y) in (usize::from(!half)..width - 1).flat_map(|x| (1..height - 1).map(move |y| (x, y))) {
            let (values, line) =
                (&field[(x * height + y) * depth..][..depth], &mut lines[(x * height + y) * words..][..words]);
            let signs = |values: &[f32; 16]| (0..16).fold(0_u32, |bits, z| bits | u32::from(values[z] < 0.0) << z);
            for (word, values) in line.iter_mut().zip(values.chunks(WORD)) {
                *word =
                    values.as_chunks().0.iter().rev().fold(0, |bits, values| bits << 16 | u128::from(signs(values)));
            }
            line[0] &= !1;
            line[words - 1] &= !(1 << ((depth - 1) % WORD));
        }
        let mut occupancy = Self { grid, half, lines, words };
        while occupancy.fill_diagonal_contacts() {}
        occupancy
    }

    /// One word of a line, and the same nodes' neighbours along +z. A line ends outside, and so does the next start.
    pub fn line(&self, x: usize, y: usize, word: usize) -> [u128; 2] {
        self.with_next((x * self.grid.size[1] + y) * self.words + word)
    }

    fn with_next(&self, at: usize) -> [u128; 2] {
        [self.lines[at], self.lines[at] >> 1 | self.lines.get(at + 1).map_or(0, |next| next << (WORD - 1))]
    }

    /// Returns whether anything changed. A filled node lies between inside ones, so the border stays outside.
    fn fill_diagonal_contacts(&mut self) -> bool {
        let [width, height, _] = self.grid.size;
        let mut changed = false;
        let (words, slab) = (self.words, self.words * height);
        for first in (0..width - 1).flat_map(|x| x * slab..(x + 1) * slab - words) {
            let columns = [first, first + words, first + slab, first + slab + words];
            let lines = columns.map(|column| self.with_next(column));
            if lines == [[0; 2]; 4] {
                continue;
            }
            // Corner `c` of every cell along z: its x, y and z are bits 2, 1 and 0.
            let corners: [u128; 8] = std::array::from_fn(|corner| lines[corner >> 1][corner & 1]);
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
            for (corner, fill) in fills.into_iter().enumerate().filter(|&(_, fill)| fill != 0) {
                self.lines[columns[corner >> 1]] |= fill << (corner & 1);
                if corner & 1 == 1 && fill >> (WORD - 1) == 1 {
                    self.lines[columns[corner >> 1] + 1] |= 1;
                }
                changed = true;
            }
        }
        changed
    }
}
