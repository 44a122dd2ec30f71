// Divides each normal by the density of the nearby points that face its way.

struct Params {
    points: u32,
    radius: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> output: array<f32>;
@group(0) @binding(2) var<storage> points: array<f32>;

fn vector(at: u32) -> vec3f {
    return vec3f(points[at], points[at + 1u], points[at + 2u]);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = invocation(id);
    if index >= params.points {
        return;
    }
    let start = 6u * (id.z * params.points + index);
    let position = vector(start);
    let normal = vector(start + 3u);
    var density = 0.0;
    for (var other = 0u; other < params.points; other++) {
        let at = 6u * (id.z * params.points + other);
        let offset = (vector(at) - position) / params.radius;
        let nearness = max(1.0 - dot(offset, offset), 0.0);
        density += nearness * nearness * max(dot(normal, vector(at + 3u)), 0.0);
    }
    for (var axis = 0u; axis < 3u; axis++) {
        output[start + axis] = position[axis];
        output[start + 3u + axis] = normal[axis] / max(density, 1.0);
    }
}
