//! What the windowed examples share.

use bevy::prelude::*;
use bevy_panorbit_camera::PanOrbitCamera;

/// Orbits with the right button and pans with the middle one, which leaves the left for selecting.
pub fn orbiting_camera(focus: Vec3, eye: Vec3) -> impl Bundle {
    let (button_orbit, button_pan) = (MouseButton::Right, MouseButton::Middle);
    (
        Camera3d::default(),
        // Flat colours should show as they were generated.
        bevy::core_pipeline::tonemapping::Tonemapping::None,
        Transform::from_translation(eye),
        PanOrbitCamera { focus, button_orbit, button_pan, ..default() },
        bevy_egui::PrimaryEguiContext,
    )
}

pub fn sun() -> impl Bundle {
    (
        DirectionalLight { illuminance: 2900.0, shadow_maps_enabled: true, ..default() },
        Transform::from_xyz(0.35, 1.0, 0.8).looking_at(Vec3::ZERO, Vec3::Y),
    )
}

/// Everything but the window, which `DefaultPlugins` must have opened.
pub fn plugin(app: &mut App) {
    app.add_plugins((bevy_egui::EguiPlugin::default(), bevy_panorbit_camera::PanOrbitCameraPlugin))
        .add_plugins(bevy_propsmith::PropsmithPlugin::default())
        .insert_resource(GlobalAmbientLight { brightness: 480.0, ..default() });
    app.world_mut().resource_mut::<bevy_egui::EguiGlobalSettings>().auto_create_primary_context = false;
}
