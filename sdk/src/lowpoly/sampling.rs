//! Runs the two models.

use super::{Layout, Style};
use crate::network::{Condition, Recipe};
use bytemuck::{Pod, bytes_of, cast_slice};
use propsmith_kernels::tokens::{FaceSequence, VertexSequence};

/// The face model's programs are made for multiples of this many vertices.
const ROWS: usize = 32;

/// What both models are told about a mesh.
#[derive(Clone, Copy)]
pub struct Label {
    /// Its index in the pack.
    pub class: Option<usize>,
    pub style: Style,
}

impl Label {
    fn words(self) -> [u32; 2] {
        [self.class.map_or(0, |class| class as u32 + 1), self.style as u32]
    }

    /// The program that continues a sequence of vertices, and its inputs.
    pub fn vertices(self, context: Option<(Condition, &[f32])>, sequence: &VertexSequence) -> (Recipe, Vec<u32>) {
        let (condition, tokens) = context.unzip();
        (
            Recipe::Vertices(condition),
            [cast_slice(tokens.unwrap_or_default()), &self.words()[..], cast_slice(bytes_of(sequence))].concat(),
        )
    }

    /// The program that continues a sequence of faces, and its inputs.
    pub fn faces(self, layout: &Layout, sequence: &FaceSequence) -> (Recipe, Vec<u32>) {
        let rows = layout.points.len().next_multiple_of(ROWS);
        let (positions, features) = layout.encoder_inputs(rows);
        (
            Recipe::Faces { rows },
            [cast_slice(&positions), cast_slice(&features), &self.words()[..], cast_slice(bytes_of(sequence))].concat(),
        )
    }
}

/// The sequence in a program's first output.
pub fn sequence<T: Pod>(output: &[f32]) -> Box<T> {
    Box::new(cast_slice(output)[0])
}
