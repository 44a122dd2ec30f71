// The features of the latest vertex, an invocation for each.

struct Params {
    length: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> output: array<f32>;
@group(0) @binding(2) var<storage> sequences: array<VertexSequence>;

fn feature(item: u32, index: u32) -> f32 {
    let last = sequences[item].draw.count - 1u;
    let vertex = last / 4u;
    let start = sequences[item].part_start;
    switch index {
        case 0u, 1u, 2u: { return f32(sequences[item].tokens[start][0] == index + 2u); }
        case 3u: { return f32(vertex < sequences[item].given); }
        case 4u: { return f32(vertex + 1u == sequences[item].given); }
        case 5u: { return f32(vertex - start) / 32.0; }
        case 6u: { return f32(vertex) / 64.0; }
        case 7u: { return f32(vertex == start); }
        default: {}
    }
    let place = index / 32u;
    if place == 0u {
        return f32(index - 8u == (vertex - start) % 24u);
    }
    if place > last % 4u {
        return 0.0;
    }
    let current = sequences[item].tokens[vertex][place];
    let previous = select(sequences[item].tokens[max(vertex, 1u) - 1u][place], select(MIDDLE, 0u, place == 1u), vertex == 0u);
    let within = index % 32u;
    if within < 2u * WAVES {
        return wave(f32(current) - f32(select(previous, MIDDLE, within < WAVES)), within % WAVES);
    }
    return f32(current == select(sequences[item].tokens[start][place], previous, within == 2u * WAVES));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if invocation(id) < params.length {
        var value = 0.0;
        if sequences[id.z].draw.count > 0u {
            value = feature(id.z, invocation(id));
        }
        output[id.z * params.length + invocation(id)] = value;
    }
}
