// The signed distance on a grid, as in cpu/field.rs. A workgroup is one block of 4 x 4 x 4 nodes, so its invocations
// skip or evaluate together.

struct Params {
    patches: u32,
    has_blocks: u32,
    origin_x: f32,
    origin_y: f32,
    origin_z: f32,
    spacing: f32,
    width: u32,
    height: u32,
    depth: u32,
    cube_x: f32,
    cube_y: f32,
    cube_z: f32,
    cube_spacing: f32,
    cube_size: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> output: array<f32>;
@group(0) @binding(2) var<storage> right: array<f32>;
@group(0) @binding(3) var<storage> left: array<f32>;
@group(0) @binding(4) var<storage> indicator: array<f32>;
@group(0) @binding(5) var<storage> blocks: array<f32>;

const BLOCK_REACH = 3.4;
const TRUST = vec2f(0.22, 0.32);
const INDICATOR_SCALE = 0.4;

fn signed_distance(item: u32, point: vec3f) -> f32 {
    let surface = blend(item, point);
    var far = 0.0;
    for (var number = 0u; number < 8u; number++) {
        let corner = cube_corner(point, number);
        far += indicator[item * cube_nodes() + corner.node] * corner.weight;
    }
    let doubt = saturate((sqrt(surface.anchor_gap) - TRUST.x) / (TRUST.y - TRUST.x));
    return mix(surface.distance, far * INDICATOR_SCALE, doubt);
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let counts = vec3u(params.width, params.height, params.depth) / 4u;
    let block_count = counts.x * counts.y * counts.z;
    let block = workgroup_number(group);
    if block >= block_count {
        return;
    }
    let first = 4u * vec3u(block / (counts.y * counts.z), block / counts.z % counts.y, block % counts.z);
    let node = first + vec3u(lane / 16u, lane / 4u % 4u, lane % 4u);
    let at = ((group.z * params.width + node.x) * params.height + node.y) * params.depth + node.z;
    if params.has_blocks != 0u {
        let centre = blocks[group.z * block_count + block];
        if abs(centre) > BLOCK_REACH * params.spacing {
            output[at] = centre;
            return;
        }
    }
    let origin = vec3f(params.origin_x, params.origin_y, params.origin_z);
    output[at] = signed_distance(group.z, origin + vec3f(node) * params.spacing);
}
