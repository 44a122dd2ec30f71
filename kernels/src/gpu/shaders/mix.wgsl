// One step of a sampler: three terms and fresh noise, weighted by the step's row of a table.

struct Params {
    length: u32,
    table_rows: u32,
    stream: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> output: array<f32>;
@group(0) @binding(2) var<storage> first: array<f32>;
@group(0) @binding(3) var<storage> second: array<f32>;
@group(0) @binding(4) var<storage> third: array<f32>;
@group(0) @binding(5) var<storage> table: array<vec4f>;
@group(0) @binding(6) var<storage> steps: array<u32>;
@group(0) @binding(7) var<storage> seeds: array<vec2u>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let element = invocation(id);
    if element >= params.length {
        return;
    }
    let at = id.z * params.length + element;
    let factors = table[id.z * params.table_rows + min(steps[id.z], params.table_rows - 1u)];
    let terms = vec3f(first[at], second[at], third[at]);
    output[at] = mix_with_noise(factors, terms, seeds[id.z], params.stream + steps[id.z], element);
}
