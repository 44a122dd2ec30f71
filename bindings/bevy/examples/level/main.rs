//! A furnished hall and its yard, generated from one seed.

#[path = "../common/mod.rs"]
mod common;
mod layout;

use bevy::light::CascadeShadowConfigBuilder;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};
use bevy_propsmith::{PropProgress, PropRequest};
use clap::Parser;
use std::path::PathBuf;

/// After the last prop, so that its mesh has reached the GPU and the progress bar has gone.
const SETTLING_FRAMES: u32 = 3;

#[derive(Parser, Resource)]
struct Options {
    /// Picks the layout and every prop
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Save the finished scene as a PNG file, and exit
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
}

fn main() -> AppExit {
    let options = Options::parse();
    let window = Window { title: "Propsmith level".into(), resolution: (1600, 900).into(), ..default() };
    let render = RenderPlugin { synchronous_pipeline_compilation: options.screenshot.is_some(), ..default() };
    App::new()
        .add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }).set(render))
        .add_plugins(common::plugin)
        .insert_resource(ClearColor(Color::srgb_u8(168, 206, 232)))
        .insert_resource(options)
        .add_systems(Startup, build)
        .add_systems(Last, take_screenshot)
        .add_systems(EguiPrimaryContextPass, progress_bar)
        .run()
}

fn build(
    options: Res<Options>,
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    commands.spawn(common::orbiting_camera(vec3(1.6, 0.0, -0.4), vec3(3.6, 13.0, 22.5)));
    let cascades = CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance: 55.0, ..default() };
    commands.spawn((common::sun(), cascades.build()));
    commands.insert_resource(bevy::light::DirectionalLightShadowMap { size: 4096 });
    for (low, high, [red, green, blue]) in layout::MASONRY {
        let base_color = Color::srgb_u8(red, green, blue);
        commands.spawn((
            Mesh3d(meshes.add(Cuboid::from_corners(low, high))),
            MeshMaterial3d(materials.add(StandardMaterial { base_color, perceptual_roughness: 1.0, ..default() })),
            Transform::from_translation(low.midpoint(high)),
        ));
    }
    let props = layout::props(options.seed).into_iter();
    commands.spawn_batch(props.map(|(request, place)| (PropRequest(request), place)));
}

fn progress_bar(mut contexts: EguiContexts, progress: Res<PropProgress>) -> Result {
    if progress.waiting > 0 {
        let text = format!("{} of {} props", progress.requested - progress.waiting, progress.requested);
        let area = egui::Area::new("progress".into()).anchor(egui::Align2::CENTER_BOTTOM, [0.0, -40.0]);
        let bar = egui::ProgressBar::new(progress.fraction()).desired_width(480.0).text(text);
        area.show(contexts.ctx_mut()?, |ui| ui.add(bar));
    }
    Ok(())
}

fn take_screenshot(
    options: Res<Options>,
    progress: Res<PropProgress>,
    mut settled: Local<u32>,
    mut commands: Commands,
) {
    *settled += u32::from(progress.waiting == 0);
    let Some(path) = options.screenshot.clone().filter(|_| *settled == SETTLING_FRAMES) else { return };
    let save = move |image: &Image| -> Result { Ok(image.clone().try_into_dynamic()?.to_rgb8().save(&path)?) };
    let finish = move |shot: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| {
        let saved = save(&shot.image).inspect_err(|cause| error!("cannot save the screenshot: {cause}"));
        exit.write(if saved.is_ok() { AppExit::Success } else { AppExit::error() });
    };
    commands.spawn(Screenshot::primary_window()).observe(finish);
}
