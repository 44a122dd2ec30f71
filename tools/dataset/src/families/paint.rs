//! The colours of the families' materials.

use propsmith::geometry::Colour;
use propsmith_kernels::noise::Random;

pub const WOOD: &[u32] = &[0xc8955c, 0xa9703f, 0x8a5632, 0x6b4028, 0xdcb684, 0xb5653a];
pub const CARD: &[u32] = &[0xc8a06c, 0xb88a58, 0xd8b888];
pub const PAINTED: &[u32] = &[0xe8e2d4, 0x4f7f9c, 0x5c8a66, 0xb8483c, 0x40464f, 0xe0b04c];
pub const FABRIC: &[u32] = &[0xb8423c, 0x3f6a9e, 0x4f8c64, 0xd9a441, 0xd8ccb4, 0x7c8490, 0x8a4f38, 0x3d8f94, 0x7d5690];
pub const METAL: &[u32] = &[0x363a42, 0x565c66, 0xa4abb5, 0xb8924a];
pub const SHADE: &[u32] = &[0xf5e8c4, 0xf7d98a, 0xf2efe6, 0xe8a060, 0xc9584a, 0x6fa389];
pub const GLOW: &[u32] = &[0xffe699, 0xfff3c9];
pub const BODYWORK: &[u32] = &[0xd23c32, 0x3570c4, 0xf0c032, 0xe9ebee, 0x3f9c5c, 0xec8030, 0x98a2ae, 0x38a8b4];
pub const FUSELAGE: &[u32] = &[0xe9ebee, 0xe9ebee, 0xc4cad2, 0x8b95a1, 0xd23c32, 0xf0c032, 0x66784e];
pub const GLASS: &[u32] = &[0x28384a, 0x344c64];
pub const CERAMIC: &[u32] = &[0xc26a40, 0xd9915e, 0xe9e4d8, 0x3f68a8, 0x4a9a94, 0xa8403a, 0x4a4a54, 0xd8b050];
pub const STONE: &[u32] = &[0x8c8f94, 0x73777f, 0xa5a29a, 0x9c8a72, 0x5f636b, 0xb08e68];
pub const LEAVES: &[u32] = &[0x4c9640, 0x377a40, 0x74ac40, 0x2c6648, 0x5ca050, 0x88b048];
pub const BLOSSOM: &[u32] = &[0xd9892e, 0xc4552e, 0xd8b83c, 0xe8a8bc];
pub const BARK: &[u32] = &[0x74502f, 0x5c3e28, 0x8a623c];

/// One of a material's colours, a little lighter or darker.
pub fn paint(random: &mut Random, material: &[u32]) -> Colour {
    let [_, red, green, blue] = random.pick(material).to_be_bytes();
    shaded([red, green, blue], random.range(0.92, 1.08))
}

/// Mostly wood, sometimes painted.
pub fn timber(random: &mut Random) -> Colour {
    let material = if random.chance(0.75) { WOOD } else { PAINTED };
    paint(random, material)
}

pub fn shaded(colour: Colour, brightness: f32) -> Colour {
    colour.map(|channel| (f32::from(channel) * brightness) as u8)
}

/// A clearly darker shade of a light colour, or a clearly lighter one of a dark colour.
pub fn contrasting(colour: Colour) -> Colour {
    let is_light = colour.map(u32::from).iter().sum::<u32>() > 350;
    if is_light { shaded(colour, 0.6) } else { colour.map(|channel| channel.saturating_add(70)) }
}
