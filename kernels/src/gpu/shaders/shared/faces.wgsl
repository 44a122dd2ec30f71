
// The twin of tokens/faces.rs. The shader binds `sequences`, and sets `item`.
struct FaceSequence {
    draw: Draw,
    closed: u32,
    point_count: u32,
    corner_count: u32,
    face_start: u32,
    face_length: u32,
    first: u32,
    current: u32,
    across: u32,
    patch_number: u32,
    patches: u32,
    patch_vertex: u32,
    points: array<array<u32, 2>, 256>,
    corners: array<array<u32, 2>, 1536>,
    tokens: array<u32, 768>,
    colour_bias: array<f32, 256>,
}

struct Corner {
    start: u32,
    end: u32,
    before: u32,
    colour: u32,
    patch_number: u32,
    state: u32,
}

const OPEN = 0u;
const PAIRED = 1u;
const BORDER = 2u;
const NO_COLOUR = 256u;

var<private> item: u32;

fn bytes(word: u32) -> vec4u {
    return (vec4u(word) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u);
}

fn corner_at(index: u32) -> Corner {
    let low = bytes(sequences[item].corners[index][0]);
    let high = sequences[item].corners[index][1];
    return Corner(low.x, low.y, low.z, low.w, high & 0xffffu, bytes(high).z);
}

fn previous_vertex() -> u32 {
    if sequences[item].face_length > 1u {
        return corner_at(sequences[item].corner_count - 1u).start;
    }
    return sequences[item].current;
}

fn starts_on_edge() -> bool {
    return sequences[item].face_length > 1u && corner_at(sequences[item].face_start).state == PAIRED;
}

fn neighbour_colour() -> u32 {
    let has_one = sequences[item].closed == 1u && sequences[item].face_start > 0u;
    return select(NO_COLOUR, corner_at(sequences[item].across).colour, has_one);
}
