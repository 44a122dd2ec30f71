
// The twin of tokens/mod.rs.
struct Draw {
    status: u32,
    count: u32,
    scripted: u32,
    hits: u32,
    seed_low: u32,
    seed_high: u32,
    temperature: f32,
    nucleus: f32,
    bits: f32,
}

const RUNNING = 0u;
const STOPPED = 1u;
const STUCK = 2u;
const MAX_VERTICES = 256u;
const WAVES = 15u;

// One value of `waves`.
fn wave(steps: f32, index: u32) -> f32 {
    if index == 0u {
        return steps / 64.0;
    }
    let turns = ldexp(steps, i32((index - 1u) / 2u) - 8);
    let angle = (turns - round(turns)) * 6.283185307;
    return select(cos(angle), sin(angle), index % 2u == 1u);
}
