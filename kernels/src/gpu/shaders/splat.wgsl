// Adds each normal to its eight nodes. WGSL has only integer atomics, and they make the order irrelevant.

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
    for (var number = 0u; number < 8u; number++) {
        let corner = cube_corner(vec3f(points[start], points[start + 1u], points[start + 2u]), number);
        for (var axis = 0u; axis < 3u; axis++) {
            let amount = i32(points[start + 3u + axis] * corner.weight * SPLAT_UNIT);
            atomicAdd(&output[(3u * id.z + axis) * cube_nodes() + corner.node], amount);
        }
    }
}
