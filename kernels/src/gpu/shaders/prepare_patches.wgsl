// Gives each patch's normals their dead zone, its sharpnesses their range, and the patch its anchor.

struct Params {
    rows: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> output: array<f32>;
@group(0) @binding(2) var<storage> anchors: array<f32>;
@group(0) @binding(3) var<storage> patches: array<f32>;

const DEAD_ZONE = 0.05;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let element = invocation(id);
    if element >= params.rows * 64u {
        return;
    }
    let row = id.z * params.rows + element / 64u;
    let channel = element % 64u;
    if channel >= 61u {
        output[row * 64u + channel] = anchors[row * 3u + channel - 61u];
        return;
    }
    var value = patches[row * 61u + channel];
    if channel < 36u {
        value -= clamp(value, -DEAD_ZONE, DEAD_ZONE);
    } else if channel >= 48u && channel < 51u {
        value = exp(clamp(value, -1.0, 5.0));
    }
    output[row * 64u + channel] = value;
}
