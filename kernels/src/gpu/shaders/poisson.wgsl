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
    let frequency = vec3f(index) - select(vec3f(f32(size)), vec3f(), index < vec3u(size / 2u));
    let scaled = params.sigma * frequency / f32(size);
    let factor = exp(-2.0 * dot(scaled, scaled)) / max(dot(frequency, frequency), 1.0);
    var divergence = vec2f();
    for (var axis = 0u; axis < 3u; axis++) {
        divergence += frequency[axis] * spectrum[(3u * id.z + axis) * nodes + node];
    }
    output[id.z * nodes + node] = vec2f(divergence.y, -divergence.x) * factor;
}
