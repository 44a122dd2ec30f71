
// The surface of cpu/patches.rs, from the bindings `right` and `left` with `params.patches` patches an item.
const ZOOM = 8.0;
const SEAM = 0.04;
// Where each part of a prepared patch starts. Plane normals come first, 12 values an axis.
const OFFSETS = 36u;
const SHARPNESS = 48u;
const ANCHOR = 61u;

struct Blend {
    distance: f32,
    anchor_gap: f32,
    normal: vec3f,
}

fn patch_value(on_left: bool, at: u32) -> f32 {
    if on_left {
        return left[at];
    }
    return right[at];
}

fn patch_vector(on_left: bool, at: u32, stride: u32) -> vec3f {
    return vec3f(patch_value(on_left, at), patch_value(on_left, at + stride), patch_value(on_left, at + 2u * stride));
}

// The normal and the distance of one smooth convex solid.
fn solid(on_left: bool, start: u32, index: u32, local: vec3f) -> vec4f {
    var planes: array<vec4f, 6>;
    var peak = -1e30;
    for (var plane = 0u; plane < 6u; plane++) {
        let at = start + 6u * index + plane;
        let normal = patch_vector(on_left, at, 12u);
        planes[plane] = vec4f(normal, dot(normal, local) + patch_value(on_left, at + OFFSETS));
        peak = max(peak, planes[plane].w);
    }
    let sharpness = patch_value(on_left, start + SHARPNESS + index);
    var sums = vec4f();
    for (var plane = 0u; plane < 6u; plane++) {
        sums += vec4f(planes[plane].xyz, 1.0) * exp(max((planes[plane].w - peak) * sharpness, -30.0));
    }
    return vec4f(sums.xyz / sums.w, peak + log(sums.w) / sharpness);
}

// The normal and the distance of the smooth union of a patch's two solids.
fn solid_union(on_left: bool, start: u32, offset: vec3f) -> vec4f {
    let first = solid(on_left, start, 0u, offset * ZOOM);
    let second = solid(on_left, start, 1u, offset * ZOOM);
    let sharpness = patch_value(on_left, start + SHARPNESS + 2u);
    let power = exp(max(-abs(first.w - second.w) * sharpness, -30.0));
    let normal = mix(first.xyz, second.xyz, select(power, 1.0, first.w > second.w) / (1.0 + power));
    return vec4f(normal, (min(first.w, second.w) - log(1.0 + power) / sharpness) / ZOOM);
}

fn blend_side(on_left: bool, item: u32, point: vec3f) -> Blend {
    // The six nearest anchors, in order. The sixth only sets the radius, but for a sliver of weight.
    var gaps = array(1e30, 1e30, 1e30, 1e30, 1e30, 1e30);
    var starts: array<u32, 6>;
    for (var index = 0u; index < params.patches; index++) {
        let start = (item * params.patches + index) * 64u;
        let offset = point - patch_vector(on_left, start + ANCHOR, 1u);
        let gap = dot(offset, offset);
        if gap < gaps[5] {
            var slot = 5u;
            for (; slot > 0u && gap < gaps[slot - 1u]; slot--) {
                gaps[slot] = gaps[slot - 1u];
                starts[slot] = starts[slot - 1u];
            }
            gaps[slot] = gap;
            starts[slot] = start;
        }
    }
    var sum = vec4f();
    var total = 0.0;
    for (var slot = 0u; slot < 6u; slot++) {
        let margin = gaps[5] * 1.001 + 1e-9 - gaps[slot];
        let offset = point - patch_vector(on_left, starts[slot] + ANCHOR, 1u);
        sum += margin * margin * solid_union(on_left, starts[slot], offset);
        total += margin * margin;
    }
    return Blend(sum.w / total, gaps[0], sum.xyz / total);
}

fn blend(item: u32, point: vec3f) -> Blend {
    var result = Blend();
    for (var side = 0u; side < 2u; side++) {
        let mirror = vec3f(1.0 - 2.0 * f32(side), 1.0, 1.0);
        let share = saturate(0.5 + point.x * mirror.x * 0.5 / SEAM);
        if share > 0.0 {
            let part = blend_side(side == 1u, item, point * mirror);
            result.distance += share * part.distance;
            result.anchor_gap += share * part.anchor_gap;
            result.normal += share * part.normal * mirror;
        }
    }
    return result;
}
