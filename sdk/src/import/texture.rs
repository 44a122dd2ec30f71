//! Colour textures.

use crate::geometry::Colour;
use glam::{USizeVec2, Vec2};

pub struct Texture {
    size: USizeVec2,
    texels: Vec<Colour>,
}

impl Texture {
    /// Faces take one colour each, so a texture with more texels a side is kept smaller.
    #[cfg(feature = "import")]
    const LARGEST: u32 = 1024;

    /// A PNG or a JPEG.
    #[cfg(feature = "import")]
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let image = image::load_from_memory(bytes).ok()?.into_rgb8();
        let ((width, height), kept) = (image.dimensions(), |side: u32| side.min(Self::LARGEST));
        let spread = |at: u32, side: u32| (u64::from(at) * u64::from(side) / u64::from(kept(side))) as u32;
        let texel = |(x, y): (u32, u32)| image.get_pixel(spread(x, width), spread(y, height)).0;
        let texels: Vec<Colour> =
            (0..kept(height)).flat_map(|y| (0..kept(width)).map(move |x| (x, y))).map(texel).collect();
        (!texels.is_empty())
            .then_some(Self { size: USizeVec2::new(kept(width) as usize, kept(height) as usize), texels })
    }

    /// A prop file's palette.
    #[cfg(not(feature = "import"))]
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        crate::export::palette_png::read_palette_png(bytes)
            .map(|texels| Self { size: USizeVec2::new(texels.len(), 1), texels })
    }

    /// With v running down, and the texture repeating.
    pub fn at(&self, uv: Vec2) -> Colour {
        let at = (uv.fract_gl() * self.size.as_vec2()).as_usizevec2().min(self.size - 1);
        self.texels[at.y * self.size.x + at.x]
    }
}
