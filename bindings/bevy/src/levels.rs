//! A prop's meshes, and the children that draw them.

use crate::GeneratedProp;
use bevy::asset::RenderAssetUsages;
use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::{RenderLayers, VisibilityRange};
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use propsmith::Prop;

/// The material of props whose entity has no `MeshMaterial3d<StandardMaterial>`. Vertex colours multiply its own.
#[derive(Resource, Clone, Debug)]
pub struct PropMaterial(pub Handle<StandardMaterial>);

impl FromWorld for PropMaterial {
    fn from_world(world: &mut World) -> Self {
        Self(world.add_asset(StandardMaterial { perceptual_roughness: 0.8, reflectance: 0.3, ..default() }))
    }
}

/// A child that draws one level of detail.
#[derive(Component, Clone, Debug)]
pub struct PropLevel {
    /// 0 is the finest.
    pub index: usize,
    /// Where it starts and stops being shown, at scale 1.
    distances: [f32; 2],
}

pub fn meshes(prop: &Prop, assets: &mut Assets<Mesh>) -> Vec<Handle<Mesh>> {
    prop.model().lods.iter().map(|level| assets.add(converted(&level.mesh))).collect()
}

/// Bevy's frame is glTF's, so the arrays need no turning.
fn converted(source: &propsmith::Mesh) -> Mesh {
    let colours: Vec<[f32; 4]> = source.colours.iter().map(|&[red, green, blue]| [red, green, blue, 1.0]).collect();
    let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, source.positions.clone())
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, source.normals.clone())
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, source.uvs.clone())
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
        .with_inserted_indices(Indices::U32(source.indices.clone()));
    if !source.tangents.is_empty() {
        mesh.insert_attribute(Mesh::ATTRIBUTE_TANGENT, source.tangents.clone());
    }
    if !source.lightmap_uvs.is_empty() {
        mesh.insert_attribute(Mesh::ATTRIBUTE_UV_1, source.lightmap_uvs.clone());
    }
    mesh
}

/// Removes an entity's prop, and leaves its other children alone.
pub fn clear(entity: &mut EntityWorldMut) {
    let children = entity.get::<Children>().into_iter().flatten().copied();
    let levels: Vec<Entity> = children.filter(|&child| entity.world().get::<PropLevel>(child).is_some()).collect();
    entity.remove::<GeneratedProp>().world_scope(|world| levels.into_iter().for_each(|level| _ = world.despawn(level)));
}

pub fn show(entity: &mut EntityWorldMut, generated: GeneratedProp) {
    if entity.get::<GeneratedProp>().is_some_and(|shown| shown.meshes == generated.meshes) {
        return;
    }
    clear(entity);
    let usual = || MeshMaterial3d(entity.resource::<PropMaterial>().0.clone());
    let material = entity.get::<MeshMaterial3d<StandardMaterial>>().cloned().unwrap_or_else(usual);
    let layers = entity.get::<RenderLayers>().cloned().unwrap_or_default();
    let model = generated.prop.model();
    let [low, high] = model.bounds.map(Vec3::from);
    // How far away the prop is one screen high, with Bevy's default field of view.
    let filling = (high - low).max_element() / (2.0 * (PerspectiveProjection::default().fov / 2.0).tan());
    let (parent, mut start) = (entity.id(), 0.0);
    entity.world_scope(|world| {
        for (index, (mesh, height)) in generated.meshes.iter().zip(model.screen_heights()).enumerate() {
            let level = PropLevel { index, distances: [start, filling / height] };
            start = level.distances[1];
            let range = (generated.meshes.len() > 1).then(|| level.range(1.0));
            let look = (Mesh3d(mesh.clone()), material.clone(), layers.clone(), Aabb::from_min_max(low, high));
            let mut child = world.spawn((ChildOf(parent), level, look));
            range.into_iter().for_each(|range| _ = child.insert(range));
        }
    });
    entity.insert(generated);
}

impl PropLevel {
    fn range(&self, scale: f32) -> VisibilityRange {
        // Bevy keeps a table of every distinct range, so props share a few: four to each doubling of the distance.
        let [start, end] = self.distances.map(|distance| ((4.0 * (distance * scale).log2()).ceil() / 4.0).exp2());
        VisibilityRange { use_aabb: true, ..VisibilityRange::abrupt(start, end.min(f32::MAX)) }
    }
}

pub fn follow_scale(mut levels: Query<(&PropLevel, &GlobalTransform, &mut VisibilityRange), Changed<GlobalTransform>>) {
    for (level, transform, mut range) in &mut levels {
        range.set_if_neq(level.range(transform.scale().abs().max_element()));
    }
}
