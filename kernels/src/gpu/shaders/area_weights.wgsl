// Divides each normal by the density of the nearby points that face its way. A workgroup serves four points, and each
// of its lanes takes every 64th of the others.

struct Params {
    points: u32,
    radius: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> output: array<f32>;
@group(0) @binding(2) var<storage> points: array<vec2f>;

var<workgroup> partial_sums: array<vec4f, 64>;

// The position and the normal.
fn oriented(item: u32, index: u32) -> mat2x3f {
    let at = 3u * (item * params.points + min(index, params.points - 1u));
    return mat2x3f(vec3f(points[at], points[at + 1u].x), vec3f(points[at + 1u].y, points[at + 2u]));
}

fn weight(own: mat2x3f, other: mat2x3f) -> f32 {
    let offset = (other[0] - own[0]) * (1.0 / params.radius);
    let nearness = max(1.0 - dot(offset, offset), 0.0);
    return nearness * nearness * max(dot(own[1], other[1]), 0.0);
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let first = 4u * workgroup_number(group);
    let a = oriented(group.z, first);
    let b = oriented(group.z, first + 1u);
    let c = oriented(group.z, first + 2u);
    let d = oriented(group.z, first + 3u);
    var sums = vec4f();
    for (var index = lane; index < params.points; index += 64u) {
        let other = oriented(group.z, index);
        sums += vec4f(weight(a, other), weight(b, other), weight(c, other), weight(d, other));
    }
    partial_sums[lane] = sums;
    workgroupBarrier();
    if lane >= 4u || first + lane >= params.points {
        return;
    }
    var density = 0.0;
    for (var other = 0u; other < 64u; other++) {
        density += partial_sums[other][lane];
    }
    let own = oriented(group.z, first + lane);
    let start = 6u * (group.z * params.points + first + lane);
    for (var axis = 0u; axis < 3u; axis++) {
        output[start + axis] = own[0][axis];
        output[start + 3u + axis] = own[1][axis] / max(density, 1.0);
    }
}
