//! Blending, combining, varying and rebuilding.

use crate::document::{Document, Draft, Kind};
use crate::shelf::Shelf;
use bevy::prelude::*;
use bevy_egui::egui;
use bevy_propsmith::propsmith::lowpoly::Voxels;
use bevy_propsmith::propsmith::{self, Part, Prop, Request, SourceMesh};

#[derive(Resource)]
pub struct Tools {
    partner: Option<Prop>,
    /// Where the blend slider is while it is held.
    held: Option<f32>,
    cut: f32,
}

impl Default for Tools {
    fn default() -> Self {
        Self { partner: None, held: None, cut: 0.55 }
    }
}

pub fn heading(ui: &mut egui::Ui, text: &str) {
    ui.add_space(10.0);
    ui.strong(text);
    ui.separator();
}

/// Whether a key went down with just these modifiers, and not in a text field.
pub fn pressed(ui: &egui::Ui, modifiers: egui::Modifiers, key: egui::Key) -> bool {
    let is_press = |event: &egui::Event| match event {
        egui::Event::Key { key: own, pressed: true, modifiers: held, .. } => {
            *own == key && held.matches_exact(modifiers)
        }
        _ => false,
    };
    !ui.ctx().text_edit_focused() && ui.input(|input| input.events.iter().any(is_press))
}

impl Tools {
    pub fn pair_with(&mut self, prop: &Prop, document: &mut Document) {
        if prop.control_points().is_empty() {
            document.tell(Err("Low-poly props cannot be blended or combined.".into()));
        } else {
            self.partner = Some(prop.clone());
        }
    }

    pub fn panel(&mut self, ui: &mut egui::Ui, document: &mut Document, shelf: &mut Shelf) {
        let Some(prop) = document.step().map(|step| step.prop.clone()) else { return };
        if prop.control_points().is_empty() {
            return;
        }
        heading(ui, "Mix");
        match self.partner.clone() {
            Some(partner) => self.mix(ui, &prop, &partner, document),
            None => _ = ui.label("Right-click a prop in the grid to blend or combine it with this one."),
        }
        heading(ui, "Remake");
        ui.horizontal(|ui| {
            if ui.button("Show variations").clicked() {
                shelf.vary(prop.clone());
            }
            if ui.button("Rebuild as low-poly").clicked() {
                match rebuilt(&prop) {
                    Ok(request) => document.change(request, Kind::Edited),
                    Err(error) => document.tell(Err(error.to_string())),
                }
            }
        });
    }

    fn mix(&mut self, ui: &mut egui::Ui, prop: &Prop, partner: &Prop, document: &mut Document) {
        let (start, at) = match document.step().map(|step| &step.draft) {
            Some(Draft { kind: Kind::Blended(start, at), request, .. })
                if *request == Request::blend(start, partner, *at) =>
            {
                (start.clone(), *at)
            }
            _ => (prop.clone(), 0.0),
        };
        ui.label(format!("With {}", partner.name()));
        let mut value = self.held.unwrap_or(at);
        let slider = ui.add(egui::Slider::new(&mut value, 0.0..=1.0).fixed_decimals(2).text("Blend"));
        let request = Request::blend(&start, partner, value);
        if slider.is_pointer_button_down_on() || slider.dragged() {
            self.held = Some(value);
            document.preview(request);
        } else if slider.drag_stopped() || slider.changed() {
            self.held = Some(value);
            document.change(request, Kind::Blended(start, value));
        } else if document.settled().is_some() && self.held.take().is_some() {
            document.stop_previewing();
        }
        ui.add(egui::Slider::new(&mut self.cut, 0.1..=0.9).fixed_decimals(2).text("Height of the cut"));
        ui.horizontal(|ui| {
            let [below, above] = [(0.0, self.cut), (self.cut, 1.0)].map(|(from, to)| Part::Slab { axis: 1, from, to });
            for (name, own, other) in [("Take its top", &below, &above), ("Take its bottom", &above, &below)] {
                if ui.button(name).clicked() {
                    document.change(Request::combine([(prop, own.clone()), (partner, other.clone())]), Kind::Edited);
                }
            }
        });
    }
}

fn rebuilt(prop: &Prop) -> propsmith::Result<Request> {
    let (mesh, settings) = (prop.mesh(), prop.settings());
    let source = SourceMesh::new(&mesh.positions, &mesh.indices, &prop.model().surface(0).colours)?;
    let request = Request::lowpoly_from(&Voxels::of_mesh(&source).into()).class(&settings.class).seed(settings.seed);
    let [low, high] = prop.model().bounds.map(Vec3::from);
    Ok(request.size((high - low).max_element()).lods(settings.lods).collider(settings.collider))
}
