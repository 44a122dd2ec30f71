// The end of a sampler's turn, one workgroup an item: guidance, the estimate of the clean values, the next noisy
// values, and the count. It changes the loop's state in place.

struct Params {
    length: u32,
    table_rows: u32,
    estimate_stream: u32,
    update_stream: u32,
    is_paired: u32,
    first_factor: f32,
    second_factor: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> noisy: array<f32>;
@group(0) @binding(2) var<storage> velocity: array<f32>;
@group(0) @binding(3) var<storage, read_write> previous: array<f32>;
@group(0) @binding(4) var<storage> estimates: array<vec4f>;
@group(0) @binding(5) var<storage> updates: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> turns: array<u32>;
@group(0) @binding(7) var<storage> seeds: array<vec2u>;

const LANES = 256u;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let item = group.z;
    let turn = turns[item];
    let row = item * params.table_rows + min(turn, params.table_rows - 1u);
    // Both items of a pair take the same step, from both of their velocities.
    let sides = vec2u(item & ~params.is_paired, item | params.is_paired) * params.length;
    for (var element = lane; element < params.length; element += LANES) {
        let at = item * params.length + element;
        var terms = vec3f(noisy[at], 0.0, previous[at]);
        terms.y = params.first_factor * velocity[sides.x + element] + params.second_factor * velocity[sides.y + element];
        terms.y = mix_with_noise(estimates[row], terms, seeds[item], params.estimate_stream + turn, element);
        previous[at] = terms.y;
        noisy[at] = mix_with_noise(updates[row], terms, seeds[item], params.update_stream + turn, element);
    }
    storageBarrier();
    if lane == 0u {
        turns[item] = turn + 1u;
    }
}
