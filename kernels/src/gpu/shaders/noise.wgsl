// Standard normal noise, keyed by seed, stream and element.

struct Params {
    length: u32,
    stream: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> output: array<f32>;
@group(0) @binding(2) var<storage> seeds: array<vec2u>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if invocation(id) < params.length {
        output[id.z * params.length + invocation(id)] = gaussian(seeds[id.z], params.stream, invocation(id));
    }
}
