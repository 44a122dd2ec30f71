// Farthest point sampling, one workgroup an item. Starts at point 0; ties go to the lower index.

struct Params {
    points: u32,
    count: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;
@group(0) @binding(2) var<storage> points: array<f32>;

var<workgroup> widest_gaps: array<f32, 64>;
var<workgroup> widest_points: array<u32, 64>;

fn point(item: u32, index: u32) -> vec3f {
    let at = 3u * (item * params.points + index);
    return vec3f(points[at], points[at + 1u], points[at + 2u]);
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    // A lane keeps the gaps of every 64th point.
    var gaps: array<f32, 64>;
    var latest = 0u;
    for (var slot = 0u; slot < params.count; slot++) {
        if lane == 0u {
            output[group.z * params.count + slot] = latest;
        }
        let centre = point(group.z, latest);
        var widest = -1.0;
        for (var index = lane; index < params.points; index += 64u) {
            let offset = point(group.z, index) - centre;
            let gap = select(min(gaps[index / 64u], dot(offset, offset)), dot(offset, offset), slot == 0u);
            gaps[index / 64u] = gap;
            if gap > widest {
                widest = gap;
                latest = index;
            }
        }
        widest_gaps[lane] = widest;
        widest_points[lane] = latest;
        workgroupBarrier();
        for (var other = 0u; other < 64u; other++) {
            if widest_gaps[other] > widest || (widest_gaps[other] == widest && widest_points[other] < latest) {
                widest = widest_gaps[other];
                latest = widest_points[other];
            }
        }
        workgroupBarrier();
    }
}
