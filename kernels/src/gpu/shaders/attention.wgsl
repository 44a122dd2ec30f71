// Self-attention in heads of 32 channels, an invocation for each query and head, with a running softmax.

struct Params {
    rows: u32,
    width: u32,
    falloff: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> output: array<vec4f>;
@group(0) @binding(2) var<storage> qkv: array<vec4f>;
@group(0) @binding(3) var<storage> positions: array<f32>;

const QUADS = 8u;

fn position(row: u32) -> vec3f {
    return vec3f(positions[3u * row], positions[3u * row + 1u], positions[3u * row + 2u]);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let part = params.width / 4u;
    let head = invocation(id) / params.rows;
    if head * QUADS >= part {
        return;
    }
    let first_row = id.z * params.rows;
    let row = first_row + invocation(id) % params.rows;
    var query: array<vec4f, QUADS>;
    for (var quad = 0u; quad < QUADS; quad++) {
        query[quad] = qkv[row * 3u * part + head * QUADS + quad] * inverseSqrt(32.0);
    }
    let falloff = ldexp(params.falloff, -2 * i32(head));
    var sums: array<vec4f, QUADS>;
    var peak = -1e30;
    var total = 0.0;
    for (var other = first_row; other < first_row + params.rows; other++) {
        let key = (other * 3u + 1u) * part + head * QUADS;
        var logit = 0.0;
        for (var quad = 0u; quad < QUADS; quad++) {
            logit += dot(query[quad], qkv[key + quad]);
        }
        if params.falloff != 0.0 {
            let offset = position(row) - position(other);
            logit -= falloff * dot(offset, offset);
        }
        let next_peak = max(peak, logit);
        let kept = exp(max(peak - next_peak, -30.0));
        let share = exp(max(logit - next_peak, -30.0));
        for (var quad = 0u; quad < QUADS; quad++) {
            sums[quad] = sums[quad] * kept + qkv[key + part + quad] * share;
        }
        total = total * kept + share;
        peak = next_peak;
    }
    for (var quad = 0u; quad < QUADS; quad++) {
        output[row * part + head * QUADS + quad] = sums[quad] / total;
    }
}
