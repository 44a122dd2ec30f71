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
@group(0) @binding(2) var<storage> right: array<vec4f>;
@group(0) @binding(3) var<storage> left: array<vec4f>;
@group(0) @binding(4) var<storage> indicator: array<f32>;
@group(0) @binding(5) var<storage> blocks: array<f32>;

const BLOCK_REACH = 3.4;
const LONGEST_REACH = 0.16;
const TRUST = vec2f(0.22, 0.32);
const INDICATOR_SCALE = 0.4;

// For each side: six bounds on distances, as bits; a bit for each patch in reach; and those patches in order.
var<workgroup> bounds: array<array<atomic<u32>, 6>, 2>;
var<workgroup> in_reach: array<array<atomic<u32>, 16>, 2>;
var<workgroup> candidates: array<array<u32, 512>, 2>;
var<workgroup> candidate_counts: array<u32, 2>;
var<workgroup> block_centre: f32;

fn candidate_count(side: u32) -> u32 {
    return candidate_counts[side];
}

fn candidate(side: u32, rank: u32) -> u32 {
    return candidates[side][rank];
}

// Lists the patches that can have weight anywhere in the block. Half of the lanes serve each side.
fn list_candidates(item: u32, lane: u32, centre: vec3f) {
    let side = lane / 32u;
    let part = lane % 32u;
    let point = centre * vec3f(1.0 - 2.0 * f32(side), 1.0, 1.0);
    atomicStore(&bounds[side][part % 6u], 0x7f000000u);
    atomicStore(&in_reach[side][part % 16u], 0u);
    workgroupBarrier();
    // The sixth nearest anchor is no farther than the farthest of the nearest of six groups.
    for (var index = part; index < params.patches; index += 32u) {
        let gap = distance(point, anchor(side, (item * params.patches + index) * 16u));
        atomicMin(&bounds[side][index % 6u], bitcast<u32>(gap));
    }
    workgroupBarrier();
    var bound = 0u;
    for (var group = 0u; group < 6u; group++) {
        bound = max(bound, atomicLoad(&bounds[side][group]));
    }
    let reach = 1.002 * (bitcast<f32>(bound) + sqrt(27.0) * params.spacing);
    for (var index = part; index < params.patches; index += 32u) {
        if distance(point, anchor(side, (item * params.patches + index) * 16u)) <= reach {
            atomicOr(&in_reach[side][index / 32u], 1u << part);
        }
    }
    workgroupBarrier();
    var count = 0u;
    for (var word = 0u; word * 32u < params.patches; word++) {
        let bits = atomicLoad(&in_reach[side][word]);
        if ((bits >> part) & 1u) != 0u {
            candidates[side][count + countOneBits(bits & ((1u << part) - 1u))] = word * 32u + part;
        }
        count += countOneBits(bits);
    }
    if part == 0u {
        candidate_counts[side] = count;
    }
    workgroupBarrier();
}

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
    if lane == 0u {
        block_centre = select(0.0, blocks[(group.z * block_count + block) * params.has_blocks], params.has_blocks != 0u);
    }
    let centre = workgroupUniformLoad(&block_centre);
    if abs(centre) > min(BLOCK_REACH * params.spacing, LONGEST_REACH) {
        output[at] = centre;
        return;
    }
    let origin = vec3f(params.origin_x, params.origin_y, params.origin_z);
    list_candidates(group.z, lane, origin + (vec3f(first) + 1.5) * params.spacing);
    output[at] = signed_distance(group.z, origin + vec3f(node) * params.spacing);
}
