// Attention of one query over a cache, a workgroup for each head. Lanes first share the keys, and then the channels.

struct Params {
    width: u32,
    cache_rows: u32,
    first_row: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> output: array<f32>;
@group(0) @binding(2) var<storage> qkv: array<f32>;
@group(0) @binding(3) var<storage> cache: array<f32>;
@group(0) @binding(4) var<storage> turns: array<u32>;

var<workgroup> query: array<f32, 32>;
var<workgroup> peaks: array<f32, 32>;
var<workgroup> logits: array<f32, 1024>;

@compute @workgroup_size(32)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let head = 32u * group.x;
    let own = 3u * group.z * params.width + head;
    query[lane] = rotated(qkv[own + lane], qkv[own + (lane ^ 1u)], lane, turns[group.z]) * inverseSqrt(32.0);
    workgroupBarrier();
    let known = params.first_row + turns[group.z] + 1u;
    let stride = 2u * params.width;
    let start = group.z * params.cache_rows * stride + head;
    var peak = -1e30;
    for (var row = lane; row < known; row += 32u) {
        var logit = 0.0;
        for (var channel = 0u; channel < 32u; channel++) {
            logit += query[channel] * cache[start + row * stride + channel];
        }
        logits[row] = logit;
        peak = max(peak, logit);
    }
    peaks[lane] = peak;
    workgroupBarrier();
    for (var other = 0u; other < 32u; other++) {
        peak = max(peak, peaks[other]);
    }
    var sum = 0.0;
    var total = 0.0;
    for (var row = 0u; row < known; row++) {
        let share = exp(max(logits[row] - peak, -30.0));
        sum += share * cache[start + row * stride + params.width + lane];
        total += share;
    }
    output[group.z * params.width + head + lane] = sum / total;
}
