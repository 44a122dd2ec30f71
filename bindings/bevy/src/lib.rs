//! Generates [Propsmith](propsmith) props in the background of a Bevy app.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_propsmith::{PropRequest, PropsmithPlugin, propsmith::Request};
//!
//! fn furnish(mut commands: Commands) {
//!     commands.spawn((PropRequest(Request::new("chair").seed(7).lods(3)), Transform::from_xyz(1.0, 0.0, 0.0)));
//! }
//!
//! App::new().add_plugins((DefaultPlugins, PropsmithPlugin::default())).add_systems(Startup, furnish).run();
//! ```

#![forbid(unsafe_code)]

mod levels;
mod orders;

pub use levels::{PropLevel, PropMaterial};
pub use orders::PropProgress;
pub use propsmith;

use bevy::camera::visibility::VisibilitySystems::{CheckVisibility, VisibilityPropagate};
use bevy::prelude::*;
use propsmith::{Context, Error, Prop, Request};
use std::sync::Arc;

/// Fills in every entity that has a [`PropRequest`].
pub struct PropsmithPlugin {
    context: Arc<Context>,
}

impl PropsmithPlugin {
    /// Uses a context of your own, for another pack, backend or number of threads, or for a disk cache.
    pub fn new(context: Context) -> Self {
        Self { context: context.into() }
    }
}

#[cfg(feature = "builtin-slide")]
impl Default for PropsmithPlugin {
    /// The built-in packs, on all cores but one. Like Bevy's own task pools, it panics if threads cannot start.
    fn default() -> Self {
        let threads = bevy::tasks::available_parallelism().saturating_sub(1).clamp(1, 64);
        let options = propsmith::Options::default().threads(threads);
        let context = propsmith::Pack::builtin().and_then(|pack| Context::with_pack(pack, options));
        Self::new(context.unwrap_or_else(|error| panic!("{error}")))
    }
}

impl Plugin for PropsmithPlugin {
    fn build(&self, app: &mut App) {
        let deliver = (orders::notice, orders::fulfil).chain().in_set(PropsmithSystems);
        let follow_scale = levels::follow_scale.after(TransformSystems::Propagate);
        app.insert_resource(PropContext(self.context.clone()))
            .init_resource::<orders::Orders>()
            .init_resource::<PropProgress>()
            .add_observer(orders::withdraw)
            .add_systems(PostUpdate, deliver.before(TransformSystems::Propagate).before(VisibilityPropagate))
            .add_systems(PostUpdate, follow_scale.before(CheckVisibility));
    }

    fn finish(&self, app: &mut App) {
        app.init_resource::<PropMaterial>();
    }
}

/// The systems, in `PostUpdate`, that start props and deliver them.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct PropsmithSystems;

/// The plugin's context, for the names of its classes or for calls of your own.
#[derive(Resource, Clone, Deref)]
pub struct PropContext(Arc<Context>);

/// Asks for a prop. Changing it asks again, and the old prop stays until the new one is there. Removing it, or
/// despawning the entity, cancels the work and frees the meshes unless another entity has an equal request.
#[derive(Component, Clone, Debug, Deref, DerefMut, PartialEq)]
#[require(Transform, Visibility)]
pub struct PropRequest(pub Request);

/// Higher priorities are made first. It is read when the request is made or changed, and the default is 0.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct PropPriority(pub i32);

/// The prop that an entity shows. Each level of detail is drawn by a child with a [`PropLevel`].
#[derive(Component, Clone, Debug)]
#[non_exhaustive]
pub struct GeneratedProp {
    /// Its arrays, control points and mass properties. It can be saved, or start another request.
    pub prop: Prop,
    /// A mesh for each level of detail, finest first.
    pub meshes: Vec<Handle<Mesh>>,
}

impl GeneratedProp {
    /// The corners of each convex hull of the requested collider, in the entity's space.
    pub fn hulls(&self) -> impl Iterator<Item = Vec<Vec3>> {
        self.prop.model().hulls.iter().map(|hull| hull.positions.iter().copied().map(Vec3::from).collect())
    }
}

/// The entity's [`GeneratedProp`] now answers its request.
#[derive(EntityEvent, Clone, Debug)]
pub struct PropReady {
    /// The entity with the request.
    pub entity: Entity,
}

/// The entity's request failed. It keeps any prop that it had.
#[derive(EntityEvent, Clone, Debug)]
pub struct PropFailed {
    /// The entity with the request.
    pub entity: Entity,
    /// Why.
    pub error: Error,
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
