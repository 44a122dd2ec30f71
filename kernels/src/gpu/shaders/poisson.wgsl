// Solves the Poisson equation in frequency space, behind a Gaussian filter (Peng et al. 2021).

struct Params {
    size: u32,
    sigma: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> output: array<vec2f>;
@group(0) @binding(2) var<storage> spectrum: array<vec2f>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = params.size;
    let nodes = size * size * size;
    let node = invocation(id);
    if node >= nodes {
        return;
    }
    let index = vec3u(node / (size * size), node / size % size, node % size);
    let frequency = vec3f(min(index, size - index)) / f32(size);
    let sines = sin(radians(180.0) * frequency);
    let lowest = sin(radians(180.0) / f32(size));
    let smoothing = exp(-2.0 * params.sigma * params.sigma * dot(frequency, frequency));
    output[id.z * nodes + node] = spectrum[id.z * nodes + node] * -smoothing / max(dot(sines, sines), lowest * lowest);
}
