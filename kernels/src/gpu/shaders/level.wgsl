// The mean of a solution at the points, each weighted by the length of its normal. One workgroup an item.

struct Params {
    points: u32,
    cube_x: f32,
    cube_y: f32,
    cube_z: f32,
    cube_spacing: f32,
    cube_size: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> output: array<f32>;
@group(0) @binding(2) var<storage> solution: array<f32>;
@group(0) @binding(3) var<storage> points: array<f32>;

var<workgroup> partial_sums: array<vec2f, 64>;

fn vector(at: u32) -> vec3f {
    return vec3f(points[at], points[at + 1u], points[at + 2u]);
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    var sums = vec2f();
    for (var index = lane; index < params.points; index += 64u) {
        let start = 6u * (group.z * params.points + index);
        var value = 0.0;
        for (var number = 0u; number < 8u; number++) {
            let corner = cube_corner(vector(start), number);
            value += solution[group.z * cube_nodes() + corner.node] * corner.weight;
        }
        sums += vec2f(value, 1.0) * length(vector(start + 3u));
    }
    partial_sums[lane] = sums;
    workgroupBarrier();
    if lane == 0u {
        for (var other = 1u; other < 64u; other++) {
            sums += partial_sums[other];
        }
        output[group.z] = sums.x / max(sums.y, 1e-20);
    }
}
