// Solves the Poisson equation in frequency space, behind a Gaussian filter (Peng et al. 2021). The spectrum is of
// pairs of nodes; `cpu/poisson.rs` explains the formula.

struct Params {
    size: u32,
    sigma: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> output: array<vec2f>;
@group(0) @binding(2) var<storage> spectrum: array<vec2f>;

fn response(index: vec3u) -> f32 {
    let frequency = vec3f(min(index, params.size - index)) / f32(params.size);
    let sines = sin(radians(180.0) * frequency);
    let lowest = sin(radians(180.0) / f32(params.size));
    return -exp(-2.0 * params.sigma * params.sigma * dot(frequency, frequency)) / max(dot(sines, sines), lowest * lowest);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let sides = vec3u(params.size, params.size, params.size / 2u);
    let count = sides.x * sides.y * sides.z;
    let at = invocation(id);
    if at >= count {
        return;
    }
    let index = vec3u(at / (sides.y * sides.z), at / sides.z % sides.y, at % sides.z);
    let back = (sides - index) % sides;
    let opposite = spectrum[id.z * count + (back.x * sides.y + back.y) * sides.z + back.z];
    let low = response(index);
    let high = response(index + vec3u(0u, 0u, sides.z));
    let angle = radians(180.0) * f32(index.z) / f32(sides.z);
    let own = spectrum[id.z * count + at] * (low + high - (low - high) * sin(angle));
    output[id.z * count + at] = own + opposite.yx * (low - high) * cos(angle);
}
