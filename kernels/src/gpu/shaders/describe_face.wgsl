// The encodings of the four vertices in focus, then the features of the current face, an invocation for each value.

struct Params {
    length: u32,
    rows: u32,
    width: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> output: array<f32>;
@group(0) @binding(2) var<storage> sequences: array<FaceSequence>;
@group(0) @binding(3) var<storage> encoded: array<f32>;
@group(0) @binding(4) var<storage> palette: array<u32>;

fn feature(index: u32) -> f32 {
    if index < 9u {
        return f32(index == min(sequences[item].face_length, 8u));
    }
    let colour = neighbour_colour();
    switch index {
        case 9u: { return f32(starts_on_edge()); }
        case 10u: { return f32(sequences[item].closed); }
        case 11u: { return f32(colour != NO_COLOUR); }
        default: {}
    }
    if colour == NO_COLOUR {
        return 0.0;
    }
    return wave(f32(bytes(palette[colour])[(index - 12u) / WAVES]) - 127.0, (index - 12u) % WAVES);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    item = id.z;
    let index = invocation(id);
    if index < 4u * params.width {
        let focus = vec4u(sequences[item].first, previous_vertex(), sequences[item].current, corner_at(sequences[item].across).before);
        let row = item * params.rows + min(focus[index / params.width], params.rows - 1u);
        output[item * params.length + index] = encoded[row * params.width + index % params.width];
    } else if index < params.length {
        output[item * params.length + index] = feature(index - 4u * params.width);
    }
}
