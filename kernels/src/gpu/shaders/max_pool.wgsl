// The maximum over each run of rows.

struct Params {
    length: u32,
    columns: u32,
    group: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> output: array<f32>;
@group(0) @binding(2) var<storage> input: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let element = invocation(id);
    if element >= params.length {
        return;
    }
    let at = id.z * params.length + element;
    let start = at / params.columns * params.group * params.columns + at % params.columns;
    var peak = input[start];
    for (var row = 1u; row < params.group; row++) {
        peak = max(peak, input[start + row * params.columns]);
    }
    output[at] = peak;
}
