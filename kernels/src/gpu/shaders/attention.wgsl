// Self-attention in heads of 32 channels, with a running softmax over tiles of 32 keys. A workgroup serves eight
// queries of one head. Each has eight lanes, which take four keys of a tile each and then four channels.

struct Params {
    rows: u32,
    width: u32,
    falloff: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> output: array<vec4f>;
@group(0) @binding(2) var<storage> qkv: array<vec4f>;
@group(0) @binding(3) var<storage> positions: array<f32>;

const QUERIES = 8u;
const KEYS = 32u;
const QUADS = 8u;

// The spare quad puts neighbouring keys in different banks. It holds the key's position.
var<workgroup> keys: array<array<vec4f, QUADS + 1u>, KEYS>;
var<workgroup> values: array<array<vec4f, QUADS>, KEYS>;
var<workgroup> logits: array<array<vec4f, QUADS + 1u>, QUERIES>;

fn position(row: u32) -> vec4f {
    if params.falloff == 0.0 {
        return vec4f();
    }
    return vec4f(positions[3u * row], positions[3u * row + 1u], positions[3u * row + 2u], 0.0);
}

@compute @workgroup_size(QUERIES * QUADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let part = params.width / 4u;
    let heads = part / QUADS;
    let head = workgroup_number(group) % heads;
    let first_query = workgroup_number(group) / heads * QUERIES;
    if first_query >= params.rows {
        return;
    }
    let slot = lane / QUADS;
    let own = lane % QUADS;
    let first_row = group.z * params.rows;
    let last_row = first_row + params.rows - 1u;
    let row = min(first_row + first_query + slot, last_row);
    var query: array<vec4f, QUADS>;
    for (var quad = 0u; quad < QUADS; quad++) {
        query[quad] = qkv[row * 3u * part + head * QUADS + quad];
    }
    let centre = position(row);
    let falloff = ldexp(params.falloff, -2 * i32(head));
    var sum = vec4f();
    var totals = vec4f();
    var peak = -1e30;
    for (var first_key = first_row; first_key <= last_row; first_key += KEYS) {
        for (var step = 0u; step < 4u; step++) {
            let key = step * QUERIES + slot;
            let at = (min(first_key + key, last_row) * 3u + 1u) * part + head * QUADS + own;
            keys[key][own] = qkv[at];
            values[key][own] = qkv[at + part];
        }
        if lane < KEYS {
            keys[lane][QUADS] = position(min(first_key + lane, last_row));
        }
        workgroupBarrier();

        var found: vec4f;
        for (var step = 0u; step < 4u; step++) {
            let key = step * QUADS + own;
            var products = vec4f();
            for (var quad = 0u; quad < QUADS; quad++) {
                products = fma(query[quad], keys[key][quad], products);
            }
            let offset = centre - keys[key][QUADS];
            let logit = dot(products, vec4f(inverseSqrt(32.0))) - falloff * dot(offset, offset);
            found[step] = select(-1e30, logit, first_key + key <= last_row);
        }
        logits[slot][own] = found;
        workgroupBarrier();

        var peaks = vec4f(peak);
        for (var other = 0u; other < QUADS; other++) {
            peaks = max(peaks, logits[slot][other]);
        }
        let next_peak = max(max(peaks.x, peaks.y), max(peaks.z, peaks.w));
        let kept = exp(max(peak - next_peak, -30.0));
        sum *= kept;
        totals *= kept;
        peak = next_peak;
        for (var other = 0u; other < QUADS; other++) {
            let shares = exp(max(logits[slot][other] - peak, vec4f(-30.0)));
            totals += shares;
            for (var step = 0u; step < 4u; step++) {
                sum = fma(values[step * QUADS + other][own], vec4f(shares[step]), sum);
            }
        }
        workgroupBarrier();
    }
    if first_query + slot < params.rows {
        output[row * part + head * QUADS + own] = sum / dot(totals, vec4f(1.0));
    }
}
