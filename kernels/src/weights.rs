//! The weights of a linear layer.

use half::f16;

/// Output columns in one panel.
pub(crate) const PANEL: usize = 16;

/// One row of a panel. It stays at half precision, because a sampler's every step streams all weights through the cache.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(crate) struct Line(pub [f16; PANEL]);

/// A matrix at half precision with a bias.
#[derive(Debug)]
pub struct Weights {
    pub(crate) inputs: usize,
    pub(crate) outputs: usize,
    /// For each [`PANEL`] outputs, a line of biases and then a line for each input.
    pub(crate) panels: Vec<Line>,
}

impl Weights {
    /// Takes one row of `matrix` for each value of `bias`, as in PyTorch.
    ///
    /// # Panics
    /// If the matrix is empty or is not a whole number of rows.
    pub fn new(matrix: &[f16], bias: &[f16]) -> Self {
        assert!(!matrix.is_empty() && matrix.len().is_multiple_of(bias.len()));
        let (inputs, outputs) = (matrix.len() / bias.len(), bias.len());
        let mut panels = vec![Line([f16::ZERO; PANEL]); outputs.div_ceil(PANEL) * (inputs + 1)];
        for (output, (row, &bias)) in matrix.chunks(inputs).zip(bias).enumerate() {
            let (panel, lane) = (&mut panels[output / PANEL * (inputs + 1)..], output % PANEL);
            panel[0].0[lane] = bias;
            panel[1..].iter_mut().zip(row).for_each(|(line, &weight)| line.0[lane] = weight);
        }
        Self { inputs, outputs, panels }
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
}
