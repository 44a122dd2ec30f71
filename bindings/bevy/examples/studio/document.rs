//! The prop being edited and its history. A step enters the history only once its prop exists.

use bevy::prelude::*;
use bevy_egui::egui;
use bevy_propsmith::propsmith::{Collider, Prop, Quality, Request};
use std::path::{Path, PathBuf};

/// A step whose prop is not made yet.
#[derive(Clone)]
pub struct Draft {
    pub request: Request,
    /// The file that Save writes. A prop that does not descend from that file's has none, so it cannot replace it.
    pub path: Option<PathBuf>,
    pub kind: Kind,
}

#[derive(Clone)]
pub enum Kind {
    /// A seed, which can be picked again.
    Picked,
    Opened,
    /// The likeness of a user's mesh.
    Imported,
    Edited,
    /// The slider starts from this prop again when it is next moved.
    Blended(Prop, f32),
}

pub struct Step {
    pub draft: Draft,
    pub prop: Prop,
    is_saved: bool,
}

impl Draft {
    pub fn fresh(request: Request) -> Self {
        Self { request, path: None, kind: Kind::Picked }
    }

    fn is_edit(&self) -> bool {
        matches!(self.kind, Kind::Edited | Kind::Blended(..))
    }
}

impl Step {
    fn is_unsaved(&self) -> bool {
        self.draft.is_edit() && !self.is_saved
    }
}

#[derive(Resource, Default)]
pub struct Document {
    /// The last is the current one.
    done: Vec<Step>,
    undone: Vec<Step>,
    pending: Option<Draft>,
    preview: Option<Request>,
    notice: Option<Result<String, String>>,
}

impl Document {
    pub fn step(&self) -> Option<&Step> {
        self.done.last()
    }

    /// The current prop, unless another is about to replace it.
    pub fn settled(&self) -> Option<&Step> {
        self.step().filter(|_| self.pending.is_none())
    }

    /// What the stage should show, and whether it is only a preview.
    pub fn wanted(&self) -> Option<(&Request, bool)> {
        let lasting = self.pending.as_ref().or(self.step().map(|step| &step.draft));
        self.preview.as_ref().map(|request| (request, true)).or(lasting.map(|draft| (&draft.request, false)))
    }

    pub fn preview(&mut self, request: Request) {
        self.preview = Some(request.quality(Quality::Draft).lods(1).collider(Collider::None));
    }

    pub fn stop_previewing(&mut self) {
        self.preview = None;
    }

    pub fn commit(&mut self, draft: Draft) {
        (self.pending, self.preview, self.notice) = (Some(draft), None, None);
    }

    /// Commits a change to the current prop.
    pub fn change(&mut self, request: Request, kind: Kind) {
        let path = self.step().and_then(|step| step.draft.path.clone());
        self.commit(Draft { request, path, kind });
    }

    /// Takes the stage's answer to a request. Returns the step if that was a new one.
    pub fn answer(&mut self, request: &Request, outcome: Result<Prop, String>) -> Option<&Step> {
        let mut draft = self.pending.take_if(|draft| draft.request == *request)?;
        let prop = outcome.inspect_err(|cause| self.tell(Err(cause.clone()))).ok()?;
        if prop.reencoded() {
            draft.path = None;
            self.tell(Ok("This file was made with another pack, so this is its closest likeness.".into()));
        } else if let (Kind::Imported, Some(score)) = (&draft.kind, prop.fit_score()) {
            self.tell(Ok(format!("This likeness captures {:.0}% of your mesh.", 100.0 * score)));
        }
        self.undone.clear();
        self.done.push(Step { is_saved: matches!(draft.kind, Kind::Opened), draft, prop });
        self.step()
    }

    pub fn can_undo(&self) -> bool {
        self.done.len() + usize::from(self.pending.is_some()) > 1
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty() && self.pending.is_none()
    }

    pub fn undo(&mut self) {
        if self.can_undo() && self.pending.take().is_none() {
            self.undone.extend(self.done.pop());
        }
        self.notice = None;
    }

    pub fn redo(&mut self) {
        if self.can_redo() {
            self.done.extend(self.undone.pop());
        }
    }

    /// The file of the prop that is shown, or is about to be.
    pub fn path(&self) -> Option<&Path> {
        self.pending.as_ref().or(self.step().map(|step| &step.draft))?.path.as_deref()
    }

    /// For the window's title.
    pub fn name(&self) -> String {
        let file = self.path().and_then(Path::file_name).map(|name| name.to_string_lossy().into_owned());
        file.or(self.step().map(|step| step.prop.name())).unwrap_or_default() + if self.is_unsaved() { "*" } else { "" }
    }

    pub fn is_unsaved(&self) -> bool {
        self.pending.as_ref().map_or_else(|| self.step().is_some_and(Step::is_unsaved), Draft::is_edit)
    }

    /// Whether closing would lose an edit: of this prop, or of an earlier one that Undo still leads back to.
    pub fn has_unsaved_edits(&self) -> bool {
        let lineages = self.done.chunk_by(|_, next| next.draft.is_edit());
        let mut ends = lineages.filter_map(<[Step]>::last);
        self.is_unsaved() || ends.any(Step::is_unsaved)
    }

    /// Returns whether it worked.
    pub fn save(&mut self, path: &Path) -> bool {
        let Some(step) = self.done.last() else { return false };
        if let Err(error) = step.prop.save(path) {
            self.tell(Err(error.to_string()));
            return false;
        }
        // The file no longer holds whichever step was saved to it before.
        for step in self.done.iter_mut().chain(&mut self.undone) {
            step.is_saved &= step.draft.path.take_if(|own| own == path).is_none();
        }
        let earlier = self.done.chunk_by_mut(|_, next| next.draft.is_edit()).last().into_iter().flatten();
        let later = self.undone.iter_mut().rev().take_while(|step| step.draft.is_edit());
        earlier.chain(later).for_each(|step| step.draft.path = Some(path.into()));
        self.done.last_mut().into_iter().for_each(|step| step.is_saved = true);
        self.tell(Ok(format!("Saved {}", path.display())));
        true
    }

    pub fn tell(&mut self, notice: Result<String, String>) {
        self.notice = Some(notice);
    }

    pub fn status(&self, ui: &mut egui::Ui) {
        match &self.notice {
            Some(Ok(news)) => ui.label(news),
            Some(Err(cause)) => ui.colored_label(ui.visuals().error_fg_color, cause),
            None => ui.label("Left: select and drag points.   Right: orbit.   Middle: pan.   Wheel: zoom.   F: frame."),
        };
    }
}
