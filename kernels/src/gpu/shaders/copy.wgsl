// Carries a loop's state into its next turn.

struct Params {
    length: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;
@group(0) @binding(2) var<storage> input: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if invocation(id) < params.length {
        let at = id.z * params.length + invocation(id);
        output[at] = input[at];
    }
}
