// Advances a loop's counter, so that the host never has to.

struct Params {
    length: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if invocation(id) < params.length {
        output[id.z * params.length + invocation(id)] += 1u;
    }
}
