//! The palette texture. It is a few dozen bytes, so it is stored uncompressed and needs no image library.

use crate::geometry::Colour;

/// Each colour is a square of this many pixels, which keeps it whole under block compression and filtering.
const SWATCH: usize = 4;

pub fn palette_png(palette: &[Colour]) -> Vec<u8> {
    let unfiltered = [0].into_iter();
    let row: Vec<u8> = unfiltered.chain(palette.iter().flat_map(|colour| colour.repeat(SWATCH))).collect();
    let rows = row.repeat(SWATCH);
    let (length, checksum) = (rows.len() as u16, adler2::adler32_slice(&rows));
    // A zlib header and one final, stored block.
    let zlib =
        [&[0x78, 0x01, 0x01], &length.to_le_bytes()[..], &(!length).to_le_bytes(), &rows, &checksum.to_be_bytes()];
    let [width, height] = [palette.len() * SWATCH, SWATCH].map(|pixels| (pixels as u32).to_be_bytes());
    let eight_bit_rgb = [8, 2, 0, 0, 0];

    let mut png = b"\x89PNG\r\n\x1a\n".to_vec();
    for (kind, data) in
        [(b"IHDR", [&width[..], &height, &eight_bit_rgb].concat()), (b"IDAT", zlib.concat()), (b"IEND", vec![])]
    {
        let body = [&kind[..], &data].concat();
        png.extend((data.len() as u32).to_be_bytes());
        png.extend(&body);
        png.extend(crc32fast::hash(&body).to_be_bytes());
    }
    png
}

/// The colours of a file that [`palette_png`] wrote.
#[cfg(not(feature = "import"))]
pub fn read_palette_png(png: &[u8]) -> Option<Vec<Colour>> {
    const FIRST_PIXEL: usize = 49;
    let pixels = png.get(FIRST_PIXEL..)?.as_chunks().0.iter().step_by(SWATCH);
    let palette: Vec<Colour> = pixels.take(crate::finishing::PALETTE_SIZE).copied().collect();
    (palette_png(&palette) == png).then_some(palette)
}
