//! The files that a low-poly prop may be made from.

use super::files::{collect, extension, parse_file};
use super::{ply, vox, without_bom, xyz};
use crate::input::{check_count, invalid};
use crate::lowpoly::{Guide, Picture, Voxels};
use crate::{Result, SourceMesh, Up};
use glam::DVec3;
use image::{DynamicImage, ImageDecoder, ImageReader};
use std::path::Path;

impl Picture {
    /// Reads a PNG or JPEG file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        parse_file(path.as_ref(), Self::from_bytes)
    }

    /// Reads a PNG or JPEG file from memory. A photograph is turned upright as its camera noted.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let unreadable = |cause: image::ImageError| invalid(format!("it is no readable PNG or JPEG: {cause}"));
        let mut reader = ImageReader::new(std::io::Cursor::new(bytes)).with_guessed_format().map_err(invalid)?;
        reader.no_limits();
        let mut decoder = reader.into_decoder().map_err(unreadable)?;
        let (width, height) = decoder.dimensions();
        check_count((width as usize).saturating_mul(height as usize), Self::MAX_PIXELS, "pixels")?;
        let orientation = decoder.orientation().map_err(unreadable)?;
        let mut image = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
        image.apply_orientation(orientation);
        Self::new(image.width() as usize, image.height() as usize, &image.into_rgba8())
    }
}

impl Voxels {
    /// Reads a MagicaVoxel `.vox` file, or any mesh file, whose vertical axis is `up`.
    pub fn read(path: impl AsRef<Path>, up: Up) -> Result<Self> {
        match extension(path.as_ref()).as_str() {
            "vox" => parse_file(path.as_ref(), Self::from_vox),
            _ => SourceMesh::read(path).map(|mesh| Self::of_mesh(&mesh.up(up))),
        }
    }

    /// Reads a MagicaVoxel file from memory. Its visible models are taken together, as its scene places them.
    pub fn from_vox(bytes: &[u8]) -> Result<Self> {
        vox::read(bytes)
    }
}

impl Guide {
    /// The vertices of a mesh file or an XYZ file, or a JSON array of `[x, y, z]`. Faces are ignored.
    pub fn read_vertices(path: impl AsRef<Path>, up: Up) -> Result<Self> {
        let path = path.as_ref();
        parse_file(path, |bytes| {
            let bytes = without_bom(bytes);
            let positions = match extension(path).as_str() {
                "json" => serde_json::from_slice::<Vec<DVec3>>(bytes).map_err(invalid)?,
                "ply" => ply::read(bytes, true)?.positions,
                "xyz" | "xyzn" | "pts" | "csv" | "txt" => xyz::read(bytes)?.positions,
                _ => collect(path, bytes, &mut super::files::beside(path))?.positions,
            };
            Self::of_points(&positions, up)
        })
    }
}
