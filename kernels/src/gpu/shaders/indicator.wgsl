// Shifts a solution to 0 on the surface, and scales it to a half at its first node.

struct Params {
    length: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> output: array<f32>;
@group(0) @binding(2) var<storage> solution: array<f32>;
@group(0) @binding(3) var<storage> levels: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let node = invocation(id);
    if node >= params.length {
        return;
    }
    let start = id.z * params.length;
    let level = levels[id.z];
    output[start + node] = (solution[start + node] - level) * 0.5 / max(abs(solution[start] - level), 1e-20);
}
