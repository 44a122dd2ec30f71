//! A prop editor for level designers.

#[path = "../common/mod.rs"]
mod common;
mod document;
mod files;
mod handles;
mod shelf;
mod stage;
mod tools;

use bevy::prelude::*;
use bevy::winit::{UpdateMode, WinitSettings};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};
use bevy_panorbit_camera::PanOrbitCamera;
use clap::Parser;
use document::Document;
use std::path::PathBuf;
use std::time::Duration;

const PANEL_WIDTH: f32 = 290.0;

#[derive(Parser)]
struct Options {
    /// A prop file to open, or a mesh to make variations of
    file: Option<PathBuf>,
}

fn main() -> AppExit {
    let Options { file } = Options::parse();
    let (mut document, mut files) = (Document::default(), files::Files::default());
    document.commit(document::Draft::fresh(shelf::Shelf::default().request(0)));
    let window = Window { resolution: (1360, 820).into(), ..default() };
    let (mut app, resting) = (App::new(), UpdateMode::reactive_low_power(Duration::from_millis(500)));
    app.add_plugins(DefaultPlugins.set(WindowPlugin {
        primary_window: Some(window),
        close_when_requested: false,
        ..default()
    }));
    file.into_iter().for_each(|file| files.load(file));
    app.add_plugins((common::plugin, stage::plugin, shelf::plugin))
        // An idle editor should not keep a laptop's fans going.
        .insert_resource(WinitSettings { focused_mode: resting, unfocused_mode: resting })
        .insert_resource(document)
        .insert_resource(files)
        .init_resource::<handles::Handles>()
        .init_resource::<tools::Tools>()
        .add_systems(Update, (files::attend, show_activity))
        .add_systems(EguiPrimaryContextPass, interface)
        .run()
}

/// Sets the title, and keeps frames coming while anything is under way.
fn show_activity(
    (document, files, progress): (Res<Document>, Res<files::Files>, Res<bevy_propsmith::PropProgress>),
    mut window: Single<&mut Window>,
    orbit: Single<&PanOrbitCamera>,
    mut redraw: MessageWriter<bevy::window::RequestRedraw>,
    mut quiet_frames: Local<u32>,
) {
    let is_working = progress.waiting > 0 || files.is_busy() || document.settled().is_none();
    let angles =
        [(orbit.yaw, orbit.target_yaw), (orbit.pitch, orbit.target_pitch), (orbit.radius, orbit.target_radius)];
    let is_gliding = angles.iter().any(|&(now, target)| now != Some(target));
    let is_gliding = is_gliding || orbit.focus.distance(orbit.target_focus) > 1e-3 * orbit.target_radius;
    *quiet_frames = if is_working || is_gliding { 0 } else { quiet_frames.saturating_add(1) };
    // The renderer lags a frame or two behind.
    if *quiet_frames < 4 {
        redraw.write(bevy::window::RequestRedraw);
    }
    let title = format!("{} - Propsmith Studio{}", document.name(), if is_working { " (working)" } else { "" });
    if window.title != title {
        window.title = title;
    }
}

fn interface(
    mut contexts: EguiContexts,
    mut document: ResMut<Document>,
    (mut files, mut shelf, mut tools): (ResMut<files::Files>, ResMut<shelf::Shelf>, ResMut<tools::Tools>),
    (mut handles, mut view): (ResMut<handles::Handles>, ResMut<stage::View>),
    camera: Single<(&Camera, &GlobalTransform, &mut PanOrbitCamera)>,
    context: Res<bevy_propsmith::PropContext>,
) -> Result {
    let (ctx, (lens, pose, mut orbit)) = (contexts.ctx_mut()?, camera.into_inner());
    let background = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(ctx.viewport_rect());
    let ui = &mut egui::Ui::new(ctx.clone(), "window".into(), background);
    egui::Panel::top("files").show(ui, |ui| ui.horizontal(|ui| files.toolbar(ui, &mut document)));
    egui::Panel::bottom("status").show(ui, |ui| document.status(ui));
    // The panels are equally wide, so that the prop is in the middle of the window and of the space between them.
    let side = |panel: egui::Panel| panel.exact_size(PANEL_WIDTH).resizable(false);
    side(egui::Panel::left("shelf")).show(ui, |ui| {
        egui::ScrollArea::vertical().show(ui, |ui| shelf.panel(ui, &context, &mut document, &mut tools));
    });
    side(egui::Panel::right("tools")).show(ui, |ui| {
        egui::ScrollArea::vertical().show(ui, |ui| {
            handles.panel(ui, &document);
            tools.panel(ui, &mut document, &mut shelf);
            view.panel(ui, &mut document);
        });
    });
    let viewport = ui.allocate_rect(ui.available_rect_before_wrap(), egui::Sense::click_and_drag());
    orbit.enabled = viewport.contains_pointer() || viewport.dragged();
    handles.viewport(ui, &viewport, handles::Lens { camera: lens, pose }, &context, &mut document);
    files.dialogs(ctx, &mut document);
    Ok(())
}
