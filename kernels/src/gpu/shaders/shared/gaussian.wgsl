
// The same pcg4d hash and Box-Muller transform as noise.rs.
fn stir(words: vec4u) -> vec4u {
    var v = words;
    v.x += v.y * v.w;
    v.y += v.z * v.x;
    v.z += v.x * v.y;
    v.w += v.y * v.z;
    return v;
}

fn random_units(seed: vec2u, stream: u32, element: u32) -> vec2f {
    let first = stir(vec4u(seed, stream, element) * 1664525u + 1013904223u);
    let words = stir(first ^ (first >> vec4u(16u)));
    return (vec2f(words.xy >> vec2u(9u)) + 0.5) / 8388608.0;
}

fn gaussian(seed: vec2u, stream: u32, element: u32) -> f32 {
    let units = random_units(seed, stream, element);
    // A GPU's logarithm may come out just above zero near 1.
    return sqrt(max(-2.0 * log(units.x), 0.0)) * cos(6.283185307 * (units.y - 0.5));
}

// The last factor weights the noise.
fn mix_with_noise(factors: vec4f, terms: vec3f, seed: vec2u, stream: u32, element: u32) -> f32 {
    return dot(factors, vec4f(terms, gaussian(seed, stream, element)));
}
