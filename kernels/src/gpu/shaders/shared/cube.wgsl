
// The periodic grid of a Poisson reconstruction, from the `cube_` members of `Params`.
struct Corner {
    node: u32,
    weight: f32,
}

fn cube_nodes() -> u32 {
    return params.cube_size * params.cube_size * params.cube_size;
}

// One of the eight nodes around a point, with its trilinear weight.
fn cube_corner(point: vec3f, corner: u32) -> Corner {
    let along = (point - vec3f(params.cube_x, params.cube_y, params.cube_z)) / params.cube_spacing;
    let upper = (vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u);
    let node = (bitcast<vec3u>(vec3i(floor(along))) + upper) & vec3u(params.cube_size - 1u);
    let weights = select(1.0 - fract(along), fract(along), upper == vec3u(1u));
    return Corner((node.x * params.cube_size + node.y) * params.cube_size + node.z, weights.x * weights.y * weights.z);
}
