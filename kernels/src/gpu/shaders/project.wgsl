// Moves each point onto the patches' surface by one Newton step, and gives it the normal there.

struct Params {
    points: u32,
    patches: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> output: array<f32>;
@group(0) @binding(2) var<storage> right: array<vec4f>;
@group(0) @binding(3) var<storage> left: array<vec4f>;
@group(0) @binding(4) var<storage> points: array<f32>;

fn candidate_count(side: u32) -> u32 {
    return params.patches;
}

fn candidate(side: u32, rank: u32) -> u32 {
    return rank;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = invocation(id);
    if index >= params.points {
        return;
    }
    let row = id.z * params.points + index;
    let point = vec3f(points[3u * row], points[3u * row + 1u], points[3u * row + 2u]);
    let surface = blend(id.z, point);
    let normal = surface.normal / max(length(surface.normal), 1e-6);
    for (var axis = 0u; axis < 3u; axis++) {
        output[6u * row + axis] = point[axis] - surface.distance * normal[axis];
        output[6u * row + 3u + axis] = normal[axis];
    }
}
