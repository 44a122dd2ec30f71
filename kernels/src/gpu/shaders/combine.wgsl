// A weighted sum. Each row of the second term serves a run of rows of the first.

struct Params {
    length: u32,
    columns: u32,
    run: u32,
    first_factor: f32,
    second_factor: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> output: array<f32>;
@group(0) @binding(2) var<storage> first: array<f32>;
@group(0) @binding(3) var<storage> second: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let element = invocation(id);
    if element >= params.length {
        return;
    }
    let at = id.z * params.length + element;
    let shared_at = at / params.columns / params.run * params.columns + at % params.columns;
    output[at] = params.first_factor * first[at] + params.second_factor * second[shared_at];
}
