//! The part of glTF 2.0's JSON that shape and base colour depend on.

use serde::Deserialize;
use serde_json::Value;

macro_rules! objects {
    ($(struct $name:ident { $($(#[$attribute:meta])* $field:ident: $kind:ty),* $(,)? })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name { $($(#[$attribute])* pub $field: $kind),* }
    )*};
}

objects! {
    struct Document {
        extensions_required: Vec<String>,
        extras: Value,
        scene: usize,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        images: Vec<Image>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<View>,
        buffers: Vec<Buffer>,
    }
    struct Scene { nodes: Vec<usize> }
    struct Node {
        mesh: Option<usize>,
        children: Vec<usize>,
        matrix: Option<[f64; 16]>,
        translation: [f64; 3],
        rotation: Option<[f64; 4]>,
        scale: Option<[f64; 3]>,
        extensions: NodeExtensions,
    }
    struct NodeExtensions { #[serde(rename = "EXT_mesh_gpu_instancing")] instancing: Option<Primitive> }
    struct Mesh { primitives: Vec<Primitive> }
    struct Primitive {
        attributes: std::collections::BTreeMap<String, usize>,
        indices: Option<usize>,
        material: Option<usize>,
        mode: Option<u32>,
    }
    struct Material { #[serde(rename = "pbrMetallicRoughness")] pbr: Pbr }
    struct Pbr { base_color_factor: Option<[f32; 4]>, base_color_texture: Option<TextureUse> }
    struct TextureUse { index: usize, tex_coord: usize, extensions: TextureUseExtensions }
    struct TextureUseExtensions { #[serde(rename = "KHR_texture_transform")] transform: UvTransform }
    struct UvTransform { offset: [f32; 2], rotation: f32, scale: Option<[f32; 2]> }
    struct Texture { source: Option<usize> }
    struct Image { uri: Option<String>, buffer_view: Option<usize> }
    struct Accessor {
        #[serde(flatten)] place: Place,
        count: usize,
        normalized: bool,
        #[serde(rename = "type")] shape: String,
        sparse: Option<Sparse>,
    }
    struct Place { buffer_view: Option<usize>, byte_offset: usize, component_type: u32 }
    struct Sparse { count: usize, indices: Place, values: Place }
    struct View {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: Option<usize>,
        extensions: ViewExtensions,
        // These three belong to a view inside the meshopt extension.
        count: usize,
        mode: String,
        filter: String,
    }
    struct ViewExtensions {
        #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")] meshopt: Option<Box<View>>,
    }
    struct Buffer { uri: Option<String> }
}
