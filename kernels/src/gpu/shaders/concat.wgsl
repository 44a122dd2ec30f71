// The rows of the first tensor, then those of the second.

struct Params {
    length: u32,
    first_length: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;
@group(0) @binding(2) var<storage> first: array<u32>;
@group(0) @binding(3) var<storage> second: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let element = invocation(id);
    if element >= params.length {
        return;
    }
    let at = id.z * params.length + element;
    if element < params.first_length {
        output[at] = first[id.z * params.first_length + element];
    } else {
        output[at] = second[at - (id.z + 1u) * params.first_length];
    }
}
