
// The twin of tokens/vertices.rs.
struct VertexSequence {
    draw: Draw,
    given: u32,
    part_start: u32,
    tokens: array<array<u32, 4>, 257>,
}

const LAST = 254u;
const MIDDLE = 127u;
const STOP = 0u;
const SAME_PART = 1u;
const HALF = 4u;
