//! Opening, saving and closing.

use crate::document::{Document, Draft, Kind};
use crate::tools::pressed;
use bevy::prelude::*;
use bevy::tasks::{IoTaskPool, Task, futures::check_ready};
use bevy::window::WindowCloseRequested;
use bevy_egui::egui::{self, Key, Modifiers};
use bevy_propsmith::propsmith::{self, Request, SourceMesh};
use egui_file_dialog::{DialogMode, DialogState, FileDialog};
use std::path::PathBuf;

#[derive(Clone, Copy, Default, PartialEq)]
enum Closing {
    #[default]
    No,
    Asked,
    AfterSaving,
    Now,
}

#[derive(Resource)]
pub struct Files {
    dialog: FileDialog,
    /// A large mesh takes a while to read.
    loading: Option<Task<propsmith::Result<Draft>>>,
    /// Written once the prop that is being made is there.
    saving: Option<PathBuf>,
    closing: Closing,
}

impl Default for Files {
    fn default() -> Self {
        let dialog = FileDialog::new()
            .anchor(egui::Align2::CENTER_CENTER, [0.0, 0.0])
            .add_file_filter_extensions("Meshes", vec!["glb", "gltf", "obj", "ply", "stl"])
            .default_file_filter("Meshes")
            .add_save_extension("GLB", "glb")
            .default_save_extension("GLB");
        Self { dialog, loading: None, saving: None, closing: Closing::No }
    }
}

/// A prop file opens for editing. Any other mesh is encoded, and Save never writes over it.
fn read(path: PathBuf) -> propsmith::Result<Draft> {
    match std::fs::read(&path).ok().and_then(|bytes| Request::open(&bytes).ok()) {
        Some(request) => Ok(Draft { request, path: Some(path), kind: Kind::Opened }),
        None => Ok(Draft { request: Request::encode(&SourceMesh::read(path)?), path: None, kind: Kind::Imported }),
    }
}

impl Files {
    pub fn load(&mut self, path: PathBuf) {
        self.loading = Some(IoTaskPool::get().spawn(async { read(path) }));
    }

    pub fn is_busy(&self) -> bool {
        self.loading.is_some() || self.saving.is_some() || self.closing == Closing::Now
    }

    fn is_choosing(&self) -> bool {
        *self.dialog.state() == DialogState::Open
    }

    fn save(&mut self, document: &Document, asks: bool) {
        let Some(step) = document.step() else { return };
        self.saving = document.path().filter(|_| !asks).map(PathBuf::from);
        if self.saving.is_none() {
            self.dialog.config_mut().default_file_name = format!("{}.glb", step.prop.name());
            self.dialog.save_file();
        }
    }

    fn close(&mut self, document: &Document) {
        self.closing = if document.has_unsaved_edits() { Closing::Asked } else { Closing::Now };
    }

    pub fn toolbar(&mut self, ui: &mut egui::Ui, document: &mut Document) {
        let is_free = !self.is_choosing() && self.closing == Closing::No && ui.ctx().dragged_id().is_none();
        let (command, shifted) = (Modifiers::COMMAND, Modifiers::COMMAND | Modifiers::SHIFT);
        let redoes = is_free && pressed(ui, command, Key::Y);
        let mut chosen = |name: &str, is_possible: bool, modifiers: Modifiers, key: Key| {
            let shortcut = ui.ctx().format_shortcut(&egui::KeyboardShortcut::new(modifiers, key));
            let button = ui.add_enabled(is_possible, egui::Button::new(name)).on_hover_text(shortcut);
            is_possible && (button.clicked() || (is_free && pressed(ui, modifiers, key)))
        };
        if chosen("Open a prop or mesh…", true, command, Key::O) {
            self.dialog.pick_file();
        }
        if chosen("Save", true, command, Key::S) {
            self.save(document, false);
        }
        if chosen("Save as…", true, shifted, Key::S) {
            self.save(document, true);
        }
        if chosen("Undo", document.can_undo(), command, Key::Z) {
            document.undo();
        }
        if chosen("Redo", document.can_redo(), shifted, Key::Z) || redoes {
            document.redo();
        }
        if chosen("Quit", true, command, Key::Q) {
            self.close(document);
        }
    }

    pub fn dialogs(&mut self, ctx: &egui::Context, document: &mut Document) {
        self.dialog.update(ctx);
        match self.dialog.take_picked() {
            Some(path) if self.dialog.mode() == DialogMode::SaveFile => self.saving = Some(path),
            Some(path) => self.load(path),
            None if self.closing == Closing::AfterSaving && self.saving.is_none() && !self.is_choosing() => {
                self.closing = Closing::No;
            }
            None => {}
        }
        if self.closing == Closing::Asked
            && egui::Modal::new("closing".into()).show(ctx, |ui| self.ask(ui, document)).should_close()
        {
            self.closing = Closing::No;
        }
    }

    fn ask(&mut self, ui: &mut egui::Ui, document: &mut Document) {
        let is_earlier = !document.is_unsaved();
        ui.heading(if is_earlier { "An earlier prop has unsaved edits" } else { "Save your edits?" });
        ui.add_space(8.0);
        ui.horizontal(|ui| {
            if is_earlier && ui.button("Go back to it").clicked() {
                while !document.is_unsaved() && document.can_undo() {
                    document.undo();
                }
            } else if !is_earlier && ui.button("Save").clicked() {
                self.closing = Closing::AfterSaving;
                self.save(document, false);
            }
            if ui.button("Discard and quit").clicked() {
                self.closing = Closing::Now;
            }
            if ui.button("Cancel").clicked() {
                self.closing = Closing::No;
            }
        });
    }
}

pub fn attend(
    mut files: ResMut<Files>,
    mut document: ResMut<Document>,
    mut drops: MessageReader<FileDragAndDrop>,
    mut close_requests: MessageReader<WindowCloseRequested>,
    mut exit: MessageWriter<AppExit>,
) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            files.load(path_buf.clone());
        }
    }
    if let Some(outcome) = files.loading.as_mut().and_then(check_ready) {
        files.loading = None;
        match outcome {
            Ok(draft) => document.commit(draft),
            Err(error) => document.tell(Err(error.to_string())),
        }
    }
    let path = files.saving.take_if(|_| document.settled().is_some());
    let is_saved = path.is_some_and(|path| document.save(&path));
    if close_requests.read().count() > 0 || (is_saved && files.closing == Closing::AfterSaving) {
        files.close(&document);
    }
    if files.closing == Closing::Now {
        exit.write(AppExit::Success);
    }
}
