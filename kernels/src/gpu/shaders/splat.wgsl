// Adds up the divergence of the normals. WGSL has only integer atomics, and they make the order irrelevant.

struct Params {
    points: u32,
    cube_x: f32,
    cube_y: f32,
    cube_z: f32,
    cube_spacing: f32,
    cube_size: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> output: array<atomic<i32>>;
@group(0) @binding(2) var<storage> points: array<f32>;

const SPLAT_UNIT = 65536.0;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = invocation(id);
    if index >= params.points {
        return;
    }
    let start = 6u * (id.z * params.points + index);
    let point = vec3f(points[start], points[start + 1u], points[start + 2u]);
    for (var axis = 0u; axis < 3u; axis++) {
        var half = vec3f();
        half[axis] = params.cube_spacing / 2.0;
        let stride = vec3u(params.cube_size * params.cube_size, params.cube_size, 1u)[axis];
        let along = (params.cube_size - 1u) * stride;
        for (var number = 0u; number < 8u; number++) {
            let corner = cube_corner(point - half, number);
            let amount = i32(points[start + 3u + axis] * corner.weight * SPLAT_UNIT);
            let next = (corner.node & ~along) | ((corner.node + stride) & along);
            atomicAdd(&output[id.z * cube_nodes() + corner.node], amount);
            atomicSub(&output[id.z * cube_nodes() + next], amount);
        }
    }
}
