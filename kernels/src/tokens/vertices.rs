//! A vertex is four tokens: its kind, then y, z and x. Within a part, vertices ascend in that order.

use super::{Draw, LAST, MAX_VERTICES, MIDDLE, WAVES, waves};
use bytemuck::{Pod, Zeroable};

/// What a part's vertices stand for. Each is the kind of the part's first vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mirror {
    /// Themselves.
    None = 2,
    /// The part, and its mirror image as another part.
    Twin = 3,
    /// The half of the part from the mirror plane up.
    Half = 4,
}

/// The vertices of a mesh, part by part.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct VertexSequence {
    /// How it is sampled.
    pub draw: Draw,
    /// How many of the first vertices are a caller's own, and so may be out of order with the rest.
    pub given: u32,
    /// The first vertex of the latest part.
    part_start: u32,
    /// The tokens of each vertex, and then of the stop.
    pub tokens: [[u32; 4]; MAX_VERTICES + 1],
}

impl VertexSequence {
    /// The kind that ends the sequence.
    pub const STOP: u32 = 0;
    /// The kind of a vertex that is not the first of its part.
    pub const SAME_PART: u32 = 1;
    /// How many kinds there are.
    pub const KINDS: usize = 5;
    /// The width of a key or a query for copying a coordinate from an earlier vertex.
    pub const KEY: usize = 32;
    /// A coordinate may be copied as it is, mirrored, or from the other level axis.
    pub const COPIES: usize = 3;
    /// What a network says about a coordinate: a logit for each value, one for each difference from the previous
    /// vertex modulo 256, and a query for each way to copy.
    pub const SCORES: usize = 512 + Self::COPIES * Self::KEY;
    /// The length of [`VertexSequence::features`].
    pub const FEATURES: usize = 8 + Self::PLACES + 3 * Self::AXIS_FEATURES;
    const PLACES: usize = 24;
    const AXIS_FEATURES: usize = 2 * WAVES + 2;

    /// A sequence that starts with the `script`.
    ///
    /// # Panics
    /// If the script is longer than [`MAX_VERTICES`] and a stop.
    pub fn new(draw: Draw, script: &[u32], given: usize) -> Self {
        let draw = Draw { scripted: script.len() as u32, ..draw };
        let mut sequence = Self { draw, given: given as u32, ..Self::zeroed() };
        sequence.tokens.as_flattened_mut()[..script.len()].copy_from_slice(script);
        sequence
    }

    /// The vertex that the next token belongs to, and its place there.
    pub fn cursor(&self) -> (usize, usize) {
        (self.draw.count as usize / 4, self.draw.count as usize % 4)
    }

    /// Whether a token may come next.
    pub fn allows(&self) -> impl Fn(u32) -> bool + use<> {
        let (vertex, place) = self.cursor();
        let (current, previous) = (self.tokens[vertex], self.tokens[vertex.saturating_sub(1)]);
        let is_half = self.tokens[self.part_start as usize][0] == Mirror::Half as u32;
        let may_end = vertex >= self.part_start as usize + if is_half { 2 } else { 3 };
        let has_room = vertex < MAX_VERTICES;
        // The previous vertex bounds this coordinate while the earlier ones are equal.
        let is_tied = current[0] == Self::SAME_PART && (1..place).all(|at| current[at] == previous[at]);
        let must_rise = previous[place + 1..].iter().all(|&value| value == LAST);
        let lowest = if is_tied { previous[place] + u32::from(must_rise) } else { 0 };
        let lowest = lowest.max(if is_half && place == 3 { MIDDLE } else { 0 });
        move |token| match (place, token) {
            (1.., _) => (lowest..=LAST).contains(&token),
            (_, Self::STOP) => may_end,
            (_, Self::SAME_PART) => has_room && vertex > 0 && !must_rise,
            _ => has_room && (vertex == 0 || may_end),
        }
    }

    /// The value that each way of copying takes from an earlier vertex, for the token at `place`.
    pub fn copies(&self, vertex: usize, place: usize) -> [u32; Self::COPIES] {
        let tokens = self.tokens[vertex];
        [tokens[place], LAST - tokens[place], tokens[[0, 1, 3, 2][place]]]
    }

    /// Appends a token.
    pub fn push(&mut self, token: u32) {
        let (vertex, place) = self.cursor();
        self.tokens[vertex][place] = token;
        self.draw.count += 1;
        match (place, token) {
            (0, Self::STOP) => self.draw.status = Draw::STOPPED,
            (0, 2..) => self.part_start = vertex as u32,
            _ => {}
        }
    }

    /// Describes as much of the latest vertex as is known. Before the first, all are zero.
    pub fn features(&self, output: &mut [f32]) {
        output.fill(0.0);
        let Some(last) = (self.draw.count as usize).checked_sub(1) else { return };
        let (vertex, start) = (last / 4, self.part_start as usize);
        let (current, first) = (self.tokens[vertex], self.tokens[start]);
        let previous = if vertex == 0 { [0, 0, MIDDLE, MIDDLE] } else { self.tokens[vertex - 1] };
        output[first[0] as usize - 2] = 1.0;
        output[3] = f32::from(vertex < self.given as usize);
        output[4] = f32::from(vertex + 1 == self.given as usize);
        output[5] = (vertex - start) as f32 / 32.0;
        output[6] = vertex as f32 / 64.0;
        output[7] = f32::from(vertex == start);
        output[8 + (vertex - start) % Self::PLACES] = 1.0;
        let axes = output[8 + Self::PLACES..].chunks_exact_mut(Self::AXIS_FEATURES);
        for (place, output) in (1..=last % 4).zip(axes) {
            output[..WAVES].copy_from_slice(&waves(current[place] as f32 - MIDDLE as f32));
            output[WAVES..2 * WAVES].copy_from_slice(&waves(current[place] as f32 - previous[place] as f32));
            output[2 * WAVES] = f32::from(current[place] == previous[place]);
            output[2 * WAVES + 1] = f32::from(current[place] == first[place]);
        }
    }
}
