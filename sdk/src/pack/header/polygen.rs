//! The networks of a PolyGen pack.

use super::Module;
use crate::geometry::Colour;
use serde::Deserialize;

#[derive(Debug, Deserialize)]
pub struct Polygen {
    pub vertex_model: VertexModel,
    pub face_model: FaceModel,
    pub palette: Vec<Colour>,
}

#[derive(Debug, Deserialize)]
pub struct VertexModel {
    pub width: usize,
    pub blocks: Vec<Block>,
    pub axis_hidden: usize,
    pub context_width: usize,
    /// The encoder of a picture, and that of voxels.
    pub context: Vec<Module>,
    #[serde(flatten)]
    pub sampling: TokenSampling,
}

#[derive(Debug, Deserialize)]
pub struct FaceModel {
    pub width: usize,
    pub encoder: Vec<Module>,
    pub blocks: Vec<Block>,
    #[serde(flatten)]
    pub sampling: TokenSampling,
}

#[derive(Debug, Deserialize)]
pub struct Block {
    pub heads: usize,
    pub hidden: usize,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct TokenSampling {
    pub temperature: f32,
    pub nucleus: f32,
}
