
// The surface of cpu/patches.rs, from the bindings `right` and `left` with `params.patches` patches an item.
// The shader that includes this says which are worth trying, through `candidate_count` and `candidate`.
const ZOOM = 8.0;
const SEAM = 0.04;
// A prepared patch is 16 vectors. These start its parts: 3 for each axis of the normals, then 3 of offsets.
const OFFSETS = 9u;
const SHARPNESS = 12u;
const ANCHOR = 15u;

struct Blend {
    distance: f32,
    anchor_gap: f32,
    normal: vec3f,
}

fn patch_vector(side: u32, at: u32) -> vec4f {
    if side == 1u {
        return left[at];
    }
    return right[at];
}

fn anchor(side: u32, start: u32) -> vec3f {
    return patch_vector(side, start + ANCHOR).yzw;
}

// Columns hold the x, y and z of four planes' normals, and their heights at a point.
fn four_planes(side: u32, at: u32, local: vec3f) -> mat4x4f {
    let normals = mat3x4f(patch_vector(side, at), patch_vector(side, at + 3u), patch_vector(side, at + 6u));
    return mat4x4f(normals[0], normals[1], normals[2], normals * local + patch_vector(side, at + OFFSETS));
}

// The normal and the distance of a smooth convex solid: four planes, and the two of `mixed` that `owned` marks.
fn solid(whole: mat4x4f, mixed: mat4x4f, owned: vec4<bool>, sharpness: f32) -> vec4f {
    let heights = select(whole[3], mixed[3], owned);
    let peaks = max(whole[3], heights);
    let peak = max(max(peaks.x, peaks.y), max(peaks.z, peaks.w));
    let powers = exp(max((whole[3] - peak) * sharpness, vec4f(-30.0)));
    let more = select(vec4f(), exp(max((heights - peak) * sharpness, vec4f(-30.0))), owned);
    let total = dot(powers + more, vec4f(1.0));
    return vec4f((powers * whole + more * mixed).xyz / total, peak + log(total) / sharpness);
}

// The normal and the distance of the smooth union of a patch's two solids.
fn solid_union(side: u32, start: u32, offset: vec3f) -> vec4f {
    let local = offset * ZOOM;
    let sharpness = patch_vector(side, start + SHARPNESS);
    let mixed = four_planes(side, start + 1u, local);
    let first = solid(four_planes(side, start, local), mixed, vec4(true, true, false, false), sharpness.x);
    let second = solid(four_planes(side, start + 2u, local), mixed, vec4(false, false, true, true), sharpness.y);
    let power = exp(max(-abs(first.w - second.w) * sharpness.z, -30.0));
    let normal = mix(first.xyz, second.xyz, select(power, 1.0, first.w > second.w) / (1.0 + power));
    return vec4f(normal, (min(first.w, second.w) - log(1.0 + power) / sharpness.z) / ZOOM);
}

// The six nearest anchors in order: `a` holds the first three and `b` the rest. Vectors keep them in registers.
struct Nearest {
    gaps_a: vec3f,
    gaps_b: vec3f,
    starts_a: vec3u,
    starts_b: vec3u,
}

fn nearest_anchors(side: u32, item: u32, point: vec3f) -> Nearest {
    var n = Nearest(vec3f(1e30), vec3f(1e30), vec3u(), vec3u());
    for (var rank = 0u; rank < candidate_count(side); rank++) {
        let start = (item * params.patches + candidate(side, rank)) * 16u;
        let offset = point - anchor(side, start);
        let gap = dot(offset, offset);
        // A slot that the anchor beats takes the anchor, or its predecessor if the anchor beats that too.
        let before_a = vec3f(-1.0, n.gaps_a.xy);
        let before_b = vec3f(n.gaps_a.z, n.gaps_b.xy);
        let incoming_a = select(vec3u(start), vec3u(start, n.starts_a.xy), vec3f(gap) < before_a);
        let incoming_b = select(vec3u(start), vec3u(n.starts_a.z, n.starts_b.xy), vec3f(gap) < before_b);
        n.starts_a = select(n.starts_a, incoming_a, vec3f(gap) < n.gaps_a);
        n.starts_b = select(n.starts_b, incoming_b, vec3f(gap) < n.gaps_b);
        n.gaps_a = min(n.gaps_a, max(before_a, vec3f(gap)));
        n.gaps_b = min(n.gaps_b, max(before_b, vec3f(gap)));
    }
    return n;
}

fn blend_side(side: u32, item: u32, point: vec3f) -> Blend {
    let nearest = nearest_anchors(side, item, point);
    var sum = vec4f();
    var total = 0.0;
    // The sixth anchor only sets the radius, but for a sliver of weight.
    for (var slot = 0u; slot < 6u; slot++) {
        let start = select(nearest.starts_b, nearest.starts_a, slot < 3u)[slot % 3u];
        let margin = nearest.gaps_b.z * 1.001 + 1e-9 - select(nearest.gaps_b, nearest.gaps_a, slot < 3u)[slot % 3u];
        sum += margin * margin * solid_union(side, start, point - anchor(side, start));
        total += margin * margin;
    }
    return Blend(sum.w / total, nearest.gaps_a.x, sum.xyz / total);
}

fn blend(item: u32, point: vec3f) -> Blend {
    var result = Blend();
    // Only the sides that have a share at this point.
    for (var side = u32(point.x <= -SEAM); side <= u32(point.x < SEAM); side++) {
        let mirror = vec3f(1.0 - 2.0 * f32(side), 1.0, 1.0);
        let share = saturate(0.5 + point.x * mirror.x * 0.5 / SEAM);
        let part = blend_side(side, item, point * mirror);
        result.distance += share * part.distance;
        result.anchor_gap += share * part.anchor_gap;
        result.normal += share * part.normal * mirror;
    }
    return result;
}
