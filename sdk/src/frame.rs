//! Each engine's axes, handedness, winding and units.

use crate::geometry::Bounds;
use crate::{Lod, Model, Up};
use glam::{Mat3, Vec3, Vec4};

/// A convention for raw arrays. Files are always in glTF's, which engines convert themselves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Frame {
    /// Metres, right-handed, +Y up, front +Z, counter-clockwise.
    #[default]
    Gltf,
    /// Metres, left-handed, +Y up, front +Z, clockwise, with V running up.
    Unity,
    /// Centimetres, left-handed, +Z up, front +X, counter-clockwise.
    Unreal,
    /// As glTF, but clockwise.
    Godot,
    /// As glTF, but turned so that the front is -Z.
    Bevy,
}

impl Model {
    /// The same prop in an engine's convention. It is never mirrored: its left side stays its left side.
    pub fn in_frame(&self, frame: Frame) -> Self {
        let (images, units, reverse) = match frame {
            Frame::Gltf => ([Vec3::X, Vec3::Y, Vec3::Z], 1.0, false),
            Frame::Unity => ([Vec3::NEG_X, Vec3::Y, Vec3::Z], 1.0, true),
            Frame::Unreal => ([Vec3::NEG_Y, Vec3::Z, Vec3::X], 100.0, false),
            Frame::Godot => ([Vec3::X, Vec3::Y, Vec3::Z], 1.0, true),
            Frame::Bevy => ([Vec3::NEG_X, Vec3::Y, Vec3::NEG_Z], 1.0, false),
        };
        let mut model = self.clone().transformed(Mat3::from_cols(images[0], images[1], images[2]), units, reverse);
        for Lod { mesh, .. } in model.lods.iter_mut().filter(|_| frame == Frame::Unity) {
            mesh.uvs.iter_mut().chain(&mut mesh.lightmap_uvs).for_each(|[_, v]| *v = 1.0 - *v);
        }
        model
    }

    pub(crate) fn with_up(self, up: Up) -> Self {
        if up == Up::Y { self } else { self.transformed(up.axes(), 1.0, false) }
    }

    fn transformed(self, axes: Mat3, units: f32, reverse: bool) -> Self {
        let place = |point: &mut [f32; 3]| *point = (axes * Vec3::from(*point) * units).into();
        let wind = |indices: &mut [u32]| indices.chunks_exact_mut(3).filter(|_| reverse).for_each(|t| t.swap(1, 2));

        let mut model = self;
        for lod in &mut model.lods {
            let mesh = &mut lod.mesh;
            lod.error *= units;
            mesh.positions.iter_mut().for_each(place);
            mesh.normals.iter_mut().for_each(|normal| *normal = (axes * Vec3::from(*normal)).into());
            // A change of handedness reverses cross products, and the sign keeps the bitangent where it was.
            for tangent in &mut mesh.tangents {
                *tangent = (axes * Vec4::from(*tangent).truncate()).extend(tangent[3] * axes.determinant()).into();
            }
            wind(&mut mesh.indices);
            if reverse {
                mesh.polygon_sizes.reverse();
                mesh.polygon_corners.reverse();
            }
        }
        for hull in &mut model.hulls {
            hull.positions.iter_mut().for_each(place);
            wind(&mut hull.indices);
        }
        model.bounds.iter_mut().chain([&mut model.centre_of_mass]).for_each(place);
        let Bounds { min, max } = Bounds::of(model.bounds.map(Vec3::from));
        Self { bounds: [min.into(), max.into()], volume: model.volume * units * units * units, ..model }
    }
}
