
// Channel `channel` of a head, turned by its token's position. `own` is its value, and `other` its pair's.
fn rotated(own: f32, other: f32, channel: u32, turn: u32) -> f32 {
    let pair = channel % 32u / 2u;
    if pair >= 8u {
        return own;
    }
    // Sines are only accurate near zero.
    let turns = ldexp(f32(turn), -i32(pair)) / 6.283185307;
    let angle = (turns - round(turns)) * 6.283185307;
    return own * cos(angle) + other * select(-sin(angle), sin(angle), channel % 2u == 1u);
}
