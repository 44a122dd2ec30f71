//! Straight walks over the net. A strip of quads stays in one plane of the grid, so it runs along or around the prop.

use super::PASS;
use super::net::NO_NEIGHBOUR;
use propsmith_kernels::cpu::Cpu;

/// For strides of 1, 2 and 4 quads, where each side of each quad leads. Sides are numbered `4 * quad + side`, and
/// [`NO_NEIGHBOUR`] lies beyond the mirror plane.
pub type Strides = [Vec<u32>; 3];

pub fn strides(cpu: Cpu, neighbours: &[[u32; 4]]) -> Strides {
    let ahead = |quad: usize| {
        neighbours[quad].map(|other| {
            let entered_by =
                neighbours.get(other as usize).and_then(|back| back.iter().position(|&back| back as usize == quad));
            entered_by.map_or(NO_NEIGHBOUR, |side| 4 * other + (side as u32 + 2) % 4)
        })
    };
    let doubled = |leads: &[u32]| leads.iter().map(|&side| *leads.get(side as usize).unwrap_or(&side)).collect();
    let ones = cpu.map(neighbours.len(), PASS, ahead).into_flattened();
    let twos: Vec<u32> = doubled(&ones);
    let fours = doubled(&twos);
    [ones, twos, fours]
}
