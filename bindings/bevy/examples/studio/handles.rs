//! Control points as handles over the picture. They lie inside the surface, so they are drawn and picked in 2D.

use crate::document::{Document, Kind};
use crate::tools::{heading, pressed};
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Key, Modifiers, PointerButton::Primary, Pos2};
use bevy_propsmith::propsmith::{Context, Edit, Prop, Regenerate, Request};
use std::collections::BTreeSet;

const SELECTED: Color32 = Color32::from_rgb(255, 0, 170);
const GRAB_SIDE: f32 = 16.0;
/// Points within this share of the size follow a drag part of the way. Otherwise a panel tears where the selection ends.
const FOLLOWING: f32 = 0.3;

#[derive(Clone, Copy)]
pub struct Lens<'a> {
    pub camera: &'a Camera,
    pub pose: &'a GlobalTransform,
}

#[derive(Resource, Default)]
pub struct Handles {
    selected: BTreeSet<usize>,
    /// The prop that the selection belongs to.
    owner: String,
    axis: Option<Vec3>,
    is_lopsided: bool,
    is_rigid: bool,
    regenerates: bool,
    is_hidden: bool,
    gesture: Option<Gesture>,
}

#[derive(Clone, Copy)]
enum Gesture {
    Box { from: Pos2 },
    Drag { point: usize, from: Pos2, by: Vec3 },
}

impl Lens<'_> {
    fn project(self, point: Vec3) -> Option<Pos2> {
        self.camera.world_to_viewport(self.pose, point).ok().map(|at| Pos2::new(at.x, at.y))
    }

    /// How far a point moves to follow the pointer: across the view, or along an axis.
    fn movement(self, point: Vec3, pointer: [Pos2; 2], axis: Option<Vec3>) -> Option<Vec3> {
        let facing = axis.map_or(*self.pose.forward(), |axis| self.pose.forward().reject_from(axis));
        let plane = InfinitePlane3d { normal: Dir3::new(facing).ok()? };
        let [from, to] = pointer.map(|at| {
            let ray = self.camera.viewport_to_world(self.pose, vec2(at.x, at.y)).ok()?;
            Some(ray.get_point(ray.intersect_plane(point, plane)?))
        });
        let by = to? - from?;
        Some(axis.map_or(by, |axis| by.project_onto(axis)))
    }
}

impl Handles {
    pub fn panel(&mut self, ui: &mut egui::Ui, document: &Document) {
        heading(ui, "Control points");
        if document.step().is_some_and(|step| step.prop.control_points().is_empty()) {
            ui.label("A low-poly prop has none.");
            return;
        }
        ui.horizontal(|ui| {
            ui.label("Move along");
            let axes = [
                (None, "View", Key::V),
                (Some(Vec3::X), "X", Key::X),
                (Some(Vec3::Y), "Y", Key::Y),
                (Some(Vec3::Z), "Z", Key::Z),
            ];
            for (axis, name, key) in axes {
                ui.selectable_value(&mut self.axis, axis, name).on_hover_text(format!("Key: {}", key.name()));
                if pressed(ui, Modifiers::NONE, key) {
                    self.axis = axis;
                }
            }
        });
        ui.checkbox(&mut self.is_lopsided, "Move one side only");
        ui.checkbox(&mut self.is_rigid, "Leave nearby points where they are");
        ui.checkbox(&mut self.regenerates, "Redraw the surface around moved points");
        ui.checkbox(&mut self.is_hidden, "Hide the points");
    }

    pub fn viewport(
        &mut self,
        ui: &egui::Ui,
        viewport: &egui::Response,
        lens: Lens,
        context: &Context,
        document: &mut Document,
    ) {
        let Some(prop) = document.step().map(|step| step.prop.clone()).filter(|_| !self.is_hidden) else { return };
        if self.owner != prop.name() {
            (self.owner, self.selected, self.gesture) = (prop.name(), BTreeSet::new(), None);
        }
        let is_symmetric =
            context.pack().classes().iter().any(|class| class.name == prop.settings().class && class.symmetric);
        let moves = self.moves(&prop, is_symmetric);
        let mut points: Vec<(usize, Vec3)> =
            prop.control_points().iter().copied().map(Vec3::from).enumerate().collect();
        moves.iter().for_each(|&(point, by)| points[point].1 += by);
        // Far ones first, so that near ones cover them and get the click.
        let depth = |position: Vec3| position.distance(lens.pose.translation());
        points.sort_by(|a, b| depth(b.1).total_cmp(&depth(a.1)));
        let places: Vec<(usize, Pos2)> =
            points.iter().filter_map(|&(point, at)| Some((point, lens.project(at)?))).collect();

        let (adds, pressed_at, pointer) =
            ui.input(|input| (input.modifiers.shift, input.pointer.press_origin(), input.pointer.latest_pos()));
        let painter = ui.painter_at(viewport.rect);
        for (order, &(point, place)) in places.iter().enumerate() {
            let area = egui::Rect::from_center_size(place, egui::Vec2::splat(GRAB_SIDE)).intersect(viewport.rect);
            let handle = ui.interact(area, viewport.id.with(point), egui::Sense::click_and_drag());
            if handle.clicked() && adds && self.selected.contains(&point) {
                self.selected.remove(&point);
            } else if handle.clicked() || (handle.drag_started_by(Primary) && !self.selected.contains(&point)) {
                self.select([point], adds);
            }
            if handle.drag_started_by(Primary) && document.settled().is_some() {
                self.gesture = pressed_at.map(|from| Gesture::Drag { point, from, by: Vec3::ZERO });
            }
            let nearness = order as f32 / places.len() as f32;
            let plain = Color32::WHITE.gamma_multiply(0.45 + 0.55 * nearness);
            let fill = if self.selected.contains(&point) { SELECTED } else { plain };
            let radius = if handle.hovered() { 7.0 } else { 3.5 + 1.5 * nearness };
            painter.circle(place, radius, fill, (1.0, Color32::from_black_alpha(190)));
        }
        if viewport.clicked() {
            self.select([], adds);
        } else if viewport.drag_started_by(Primary) {
            self.gesture = pressed_at.map(|from| Gesture::Box { from });
        }
        if self.gesture.is_some() && pressed(ui, Modifiers::NONE, Key::Escape) {
            self.gesture = None;
            document.stop_previewing();
        }

        let (Some(gesture), Some(pointer)) = (self.gesture, pointer) else { return };
        let is_over = !ui.input(|input| input.pointer.primary_down());
        match gesture {
            Gesture::Box { from } => {
                let area = egui::Rect::from_two_pos(from, pointer);
                painter.rect(area, 0.0, Color32::from_white_alpha(20), (1.0, Color32::WHITE), egui::StrokeKind::Middle);
                if is_over {
                    self.select(
                        places.iter().filter(|(_, place)| area.contains(*place)).map(|&(point, _)| point),
                        adds,
                    );
                }
            }
            Gesture::Drag { point, from, by } => {
                let [low, high] = prop.model().bounds.map(Vec3::from);
                let by = lens.movement(prop.control_points()[point].into(), [from, pointer], self.axis).unwrap_or(by);
                self.gesture =
                    Some(Gesture::Drag { point, from, by: by.clamp_length_max(0.99 * (high - low).max_element()) });
                let request = self.request(&prop, is_symmetric);
                if is_over { document.change(request, Kind::Edited) } else { document.preview(request) }
            }
        }
        self.gesture.take_if(|_| is_over);
    }

    fn select(&mut self, points: impl IntoIterator<Item = usize>, adds: bool) {
        self.selected.retain(|_| adds);
        self.selected.extend(points);
    }

    /// Each point that the drag moves, mirror images included.
    fn moves(&self, prop: &Prop, is_symmetric: bool) -> Vec<(usize, Vec3)> {
        let Some(Gesture::Drag { point: grabbed, by, .. }) = self.gesture else { return Vec::new() };
        let points: Vec<Vec3> = prop.control_points().iter().copied().map(Vec3::from).collect();
        let (half, is_mirrored) = (points.len() / 2, is_symmetric && !self.is_lopsided);
        let twin = |point: usize| if is_mirrored { (point + half) % points.len() } else { point };
        let held: Vec<usize> = self.selected.iter().flat_map(|&point| [point, twin(point)]).collect();
        let [low, high] = prop.model().bounds.map(Vec3::from);
        let reach = if self.is_rigid { f32::MIN_POSITIVE } else { FOLLOWING * (high - low).max_element() };
        let shift = |point: usize| {
            let gap = held.iter().map(|&other| points[other].distance(points[point])).fold(f32::MAX, f32::min);
            let by = if is_mirrored && point / half != grabbed / half { by.with_x(-by.x) } else { by };
            (gap < reach).then(|| (point, by * (1.0 - gap / reach)))
        };
        (0..points.len()).filter_map(shift).collect()
    }

    fn request(&self, prop: &Prop, is_symmetric: bool) -> Request {
        let regenerate = if self.regenerates { Regenerate::Moved } else { Regenerate::None };
        let edit = Edit::default().mirror(!self.is_lopsided).regenerate(regenerate);
        Request::edit(
            prop,
            self.moves(prop, is_symmetric).into_iter().fold(edit, |edit, (point, by)| edit.shift(point, by.into())),
        )
    }
}
