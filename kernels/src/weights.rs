//! The weights of a linear layer.

use half::f16;
use half::slice::HalfFloatSliceExt;
use std::sync::OnceLock;

/// Output columns in one panel of the CPU's packed form.
pub(crate) const PANEL: usize = 16;

/// A matrix at half precision with a bias, packed for each backend on first use.
#[derive(Debug)]
pub struct Weights {
    pub(crate) inputs: usize,
    pub(crate) outputs: usize,
    /// One row for each output, as in PyTorch.
    pub(crate) matrix: Vec<f16>,
    pub(crate) bias: Vec<f16>,
    panels: OnceLock<Vec<Line>>,
}

/// One row of a panel, on a cache line of its own.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct Line(pub [f32; PANEL]);

impl Weights {
    /// Takes one row of `matrix` for each value of `bias`.
    ///
    /// # Panics
    /// If the matrix is empty or is not a whole number of rows.
    pub fn new(matrix: Vec<f16>, bias: Vec<f16>) -> Self {
        assert!(!matrix.is_empty() && matrix.len().is_multiple_of(bias.len()));
        Self { inputs: matrix.len() / bias.len(), outputs: bias.len(), matrix, bias, panels: OnceLock::new() }
    }

    /// Multiplies each column by a factor that half precision holds exactly.
    pub fn diagonal(factors: &[f32]) -> Self {
        let size = factors.len();
        let entry = |at: usize| f16::from_f32(if at / size == at % size { factors[at / size] } else { 0.0 });
        Self::new((0..size * size).map(entry).collect(), vec![f16::ZERO; size])
    }

    /// Outputs, then inputs.
    pub fn shape(&self) -> [usize; 2] {
        [self.outputs, self.inputs]
    }

    /// For each [`PANEL`] outputs, a line of biases and then a line for each input.
    pub(crate) fn panels(&self) -> &[Line] {
        self.panels.get_or_init(|| {
            let mut lines = Vec::with_capacity(self.outputs.div_ceil(PANEL) * (self.inputs + 1));
            let mut rows = vec![0.0; PANEL * self.inputs];
            for (halves, bias) in self.matrix.chunks(PANEL * self.inputs).zip(self.bias.chunks(PANEL)) {
                let (used, padding) = rows.split_at_mut(halves.len());
                halves.convert_to_f32_slice(used);
                padding.fill(0.0);
                lines.push(Line(std::array::from_fn(|output| bias.get(output).map_or(0.0, |bias| bias.to_f32()))));
                let line = |input: usize| Line(std::array::from_fn(|output| rows[output * self.inputs + input]));
                lines.extend((0..self.inputs).map(line));
            }
            lines
        })
    }
}
