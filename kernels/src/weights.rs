//! The weights of a linear layer, in the order that its kernel reads them.

use half::f16;
use half::slice::HalfFloatSliceExt;

/// Output columns in one panel.
pub(crate) const PANEL: usize = 16;
/// Panels of integers that are stored side by side.
pub(crate) const SHEAF: usize = 4;
/// The most inputs of a layer of integers.
pub(crate) const MOST_INTEGERS: usize = 512;
/// The Euclidean lengths that a row of inputs and a row of weights are scaled to, at most. Their product bounds every
/// sum (Cauchy-Schwarz), and leaves room below 2^31 for the rounding.
pub(crate) const INTEGER_LENGTHS: [f32; 2] = [32_000.0, 65_000.0];

/// One row of a panel. It stays at half precision, because a sampler's every step streams all weights through the cache.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(crate) struct Line(pub [f16; PANEL]);

/// Two rows of a panel, with each output's two weights together.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct PairLine(pub [[i16; 2]; PANEL]);

#[derive(Debug)]
pub(crate) struct Integers {
    /// For each [`SHEAF`] of panels, their lines for each pair of inputs.
    pub sheaves: Vec<[PairLine; SHEAF]>,
    /// For each output, the power of two that its integers count in.
    pub units: Vec<f32>,
    pub biases: Vec<f32>,
}

#[derive(Debug)]
pub(crate) enum Panels {
    /// For each [`PANEL`] outputs, a line of biases and then a line for each input.
    Halves(Vec<Line>),
    Integers(Integers),
}

/// A matrix at half precision with a bias.
#[derive(Debug)]
pub struct Weights {
    pub(crate) inputs: usize,
    pub(crate) outputs: usize,
    pub(crate) panels: Panels,
}

/// The nearest integer, which must fit. Adding 1.5 × 2^23 leaves it in the low bits, on every instruction set.
#[inline(always)]
pub(crate) fn rounded(value: f32) -> i16 {
    (value + 12_582_912.0).to_bits() as i16
}

impl Weights {
    /// Takes one row of `matrix` for each value of `bias`, as in PyTorch.
    ///
    /// # Panics
    /// If the matrix is empty or is not a whole number of rows.
    pub fn new(matrix: &[f16], bias: &[f16]) -> Self {
        let (inputs, outputs) = sides(matrix, bias);
        let mut panels = vec![Line([f16::ZERO; PANEL]); outputs.div_ceil(PANEL) * (inputs + 1)];
        for (output, (row, &bias)) in matrix.chunks(inputs).zip(bias).enumerate() {
            let (panel, lane) = (&mut panels[output / PANEL * (inputs + 1)..], output % PANEL);
            panel[0].0[lane] = bias;
            panel[1..].iter_mut().zip(row).for_each(|(line, &weight)| line.0[lane] = weight);
        }
        Self { inputs, outputs, panels: Panels::Halves(panels) }
    }

    /// As [`Weights::new`], but if there are at most 512 inputs and a multiple of 16, the CPU multiplies 16-bit
    /// integers. That is about twice as fast, and adds an error of about 0.0002 of the outputs' size.
    pub fn integer(matrix: &[f16], bias: &[f16]) -> Self {
        let (inputs, outputs) = sides(matrix, bias);
        if inputs > MOST_INTEGERS || !inputs.is_multiple_of(16) {
            return Self::new(matrix, bias);
        }
        let (pairs, padded) = (inputs / 2, outputs.next_multiple_of(SHEAF * PANEL));
        let mut sheaves = vec![[PairLine([[0; 2]; PANEL]); SHEAF]; padded / (SHEAF * PANEL) * pairs];
        let (mut units, mut biases) = (vec![0.0; padded], vec![0.0; padded]);
        bias.convert_to_f32_slice(&mut biases[..outputs]);
        let (mut row, mut integers) = (vec![0.0; inputs], vec![0; inputs]);
        for (output, halves) in matrix.chunks(inputs).enumerate() {
            halves.convert_to_f32_slice(&mut row);
            units[output] = unit(&row);
            let scale = 1.0 / units[output];
            integers.iter_mut().zip(&row).for_each(|(integer, weight)| *integer = rounded(weight * scale));
            for (sheaf, &pair) in sheaves[output / (SHEAF * PANEL) * pairs..].iter_mut().zip(integers.as_chunks().0) {
                sheaf[output / PANEL % SHEAF].0[output % PANEL] = pair;
            }
        }
        Self { inputs, outputs, panels: Panels::Integers(Integers { sheaves, units, biases }) }
    }

    /// Multiplies each column by a factor that half precision holds exactly.
    pub fn diagonal(factors: &[f32]) -> Self {
        let size = factors.len();
        let entry = |at: usize| f16::from_f32(if at / size == at % size { factors[at / size] } else { 0.0 });
        Self::new(&Vec::from_iter((0..size * size).map(entry)), &vec![f16::ZERO; size])
    }

    /// Outputs, then inputs.
    pub fn shape(&self) -> [usize; 2] {
        [self.outputs, self.inputs]
    }

    /// An output's bias on line 0, and its weight for each input after that. A half that is rounded to a power of two
    /// is still a half, so this loses nothing.
    #[cfg(feature = "gpu")]
    pub(crate) fn entry(&self, line: usize, output: usize) -> f16 {
        match &self.panels {
            Panels::Halves(lines) => lines[output / PANEL * (self.inputs + 1) + line].0[output % PANEL],
            Panels::Integers(Integers { sheaves, units, biases }) => f16::from_f32(match line.checked_sub(1) {
                None => biases[output],
                Some(input) => {
                    let sheaf = &sheaves[output / (SHEAF * PANEL) * (self.inputs / 2) + input / 2];
                    f32::from(sheaf[output / PANEL % SHEAF].0[output % PANEL][input % 2]) * units[output]
                }
            }),
        }
    }
}

fn sides(matrix: &[f16], bias: &[f16]) -> (usize, usize) {
    assert!(!matrix.is_empty() && matrix.len().is_multiple_of(bias.len()));
    (matrix.len() / bias.len(), bias.len())
}

/// The smallest power of two in which a row is short enough, and each weight fits in 16 bits.
fn unit(row: &[f32]) -> f32 {
    let (mut sums, mut peaks) = ([0.0; 16], [0.0; 16]);
    for values in row.as_chunks::<16>().0 {
        for lane in 0..16 {
            let square = values[lane] * values[lane];
            sums[lane] += square;
            peaks[lane] = if square > peaks[lane] { square } else { peaks[lane] };
        }
    }
    let [length, peak] = [sums.iter().sum(), peaks.into_iter().fold(0.0, f32::max)].map(f32::sqrt);
    let least = (length / INTEGER_LENGTHS[1]).max(peak / 32_700.0).max(f16::MIN_POSITIVE_SUBNORMAL.into());
    f32::from_bits(least.to_bits().next_multiple_of(1 << 23))
}
