//! The grid of props to pick from. They stand on a layer of their own, which one camera draws into a texture.

use crate::document::{Document, Draft};
use crate::tools::{Tools, heading};
use bevy::camera::visibility::RenderLayers;
use bevy::camera::{RenderTarget, ScalingMode};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy_egui::{EguiTextureHandle, EguiUserTextures, egui};
use bevy_propsmith::propsmith::{Context, Prop, Request};
use bevy_propsmith::{GeneratedProp, PropFailed, PropReady, PropRequest};

const COLUMNS: usize = 3;
const ROWS: usize = 6;
const CELLS: usize = COLUMNS * ROWS;
const CELL_PIXELS: u32 = 128;
const CELL_SIDE: f32 = 88.0;

#[derive(Component)]
struct Cell(usize);

#[derive(Resource)]
pub struct Shelf {
    class: String,
    is_lowpoly: bool,
    /// Shown varied, instead of the class.
    original: Option<Prop>,
    strength: f32,
    first_seed: u64,
    props: [Option<Result<Prop, String>>; CELLS],
    texture: egui::TextureId,
}

impl Default for Shelf {
    fn default() -> Self {
        let (props, texture) = default();
        Self { class: "chair".into(), is_lowpoly: false, original: None, strength: 0.5, first_seed: 0, props, texture }
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Shelf>().add_systems(Startup, set_up).add_systems(Update, restock);
}

fn set_up(
    mut commands: Commands,
    mut images: ResMut<Assets<Image>>,
    mut textures: ResMut<EguiUserTextures>,
    mut shelf: ResMut<Shelf>,
) {
    let [width, height] = [COLUMNS, ROWS].map(|cells| cells as u32 * CELL_PIXELS);
    let image = images.add(Image::new_target_texture(width, height, TextureFormat::Rgba8UnormSrgb, None));
    shelf.texture = textures.add_image(EguiTextureHandle::Strong(image.clone()));
    let (layer, scaling_mode) = (RenderLayers::layer(1), ScalingMode::FixedVertical { viewport_height: ROWS as f32 });
    commands.spawn((
        Camera3d::default(),
        Camera { order: -1, clear_color: Color::srgb_u8(150, 155, 163).into(), ..default() },
        Projection::Orthographic(OrthographicProjection { scaling_mode, ..OrthographicProjection::default_3d() }),
        RenderTarget::Image(image.into()),
        Tonemapping::None,
        Transform::from_xyz(COLUMNS as f32 / 2.0, ROWS as f32 / -2.0, 5.0),
        layer.clone(),
    ));
    let light = Transform::from_xyz(-0.4, 0.7, 1.0).looking_at(Vec3::ZERO, Vec3::Y);
    commands.spawn((DirectionalLight { illuminance: 2600.0, ..default() }, light, layer.clone()));
    for index in 0..CELLS {
        commands.spawn((Cell(index), layer.clone(), Visibility::Hidden)).observe(on_ready).observe(on_failure);
    }
}

fn restock(mut shelf: ResMut<Shelf>, cells: Query<(Entity, &Cell, Option<&PropRequest>)>, mut commands: Commands) {
    for (entity, &Cell(index), current) in &cells {
        let request = shelf.request(index);
        if current.is_none_or(|current| current.0 != request) {
            shelf.props[index] = None;
            commands.entity(entity).insert((PropRequest(request), Visibility::Hidden));
        }
    }
}

fn on_ready(
    event: On<PropReady>,
    mut cells: Query<(&Cell, &GeneratedProp, &mut Transform, &mut Visibility)>,
    mut shelf: ResMut<Shelf>,
) -> Result {
    let (&Cell(index), shown, mut transform, mut visibility) = cells.get_mut(event.entity)?;
    let [low, high] = shown.prop.model().bounds.map(Vec3::from);
    let (scale, turn) = (0.94 / low.distance(high), Quat::from_euler(EulerRot::XYZ, 0.4, -0.6, 0.0));
    let middle = vec3((index % COLUMNS) as f32 + 0.5, -0.5 - (index / COLUMNS) as f32, 0.0);
    *transform = Transform {
        translation: middle - turn * low.midpoint(high) * scale,
        rotation: turn,
        scale: Vec3::splat(scale),
    };
    *visibility = Visibility::Inherited;
    shelf.props[index] = Some(Ok(shown.prop.clone()));
    Ok(())
}

fn on_failure(event: On<PropFailed>, cells: Query<&Cell>, mut shelf: ResMut<Shelf>) -> Result {
    shelf.props[cells.get(event.entity)?.0] = Some(Err(event.error.to_string()));
    Ok(())
}

impl Shelf {
    pub fn request(&self, index: usize) -> Request {
        let request = match &self.original {
            Some(original) => Request::vary(original, self.strength),
            None if self.is_lowpoly => Request::lowpoly(&self.class),
            None => Request::new(&self.class),
        };
        request.seed(self.first_seed + index as u64)
    }

    pub fn vary(&mut self, original: Prop) {
        (self.original, self.first_seed) = (Some(original), 0);
    }

    pub fn panel(&mut self, ui: &mut egui::Ui, context: &Context, document: &mut Document, tools: &mut Tools) {
        heading(ui, "Class");
        egui::Grid::new("classes").min_col_width(60.0).show(ui, |ui| {
            for row in context.pack().classes().chunks(4) {
                for class in row {
                    if ui.selectable_label(self.original.is_none() && self.class == class.name, &class.name).clicked() {
                        (self.class, self.original, self.first_seed) = (class.name.clone(), None, 0);
                    }
                }
                ui.end_row();
            }
        });
        ui.add_space(4.0);
        if self.original.is_some() {
            ui.add(egui::Slider::new(&mut self.strength, 0.1..=1.0).step_by(0.1).text("Variation"));
        } else {
            ui.checkbox(&mut self.is_lowpoly, "Low-poly");
        }
        ui.horizontal(|ui| {
            if ui.add_enabled(self.first_seed > 0, egui::Button::new("Previous")).clicked() {
                self.first_seed = self.first_seed.saturating_sub(CELLS as u64);
            }
            if ui.button("Next").clicked() {
                self.first_seed += CELLS as u64;
            }
            ui.label("From seed");
            ui.add(egui::DragValue::new(&mut self.first_seed).range(0..=u32::MAX));
        });
        ui.add_space(4.0);
        egui::Grid::new("seeds").spacing([4.0, 4.0]).show(ui, |ui| {
            for index in 0..CELLS {
                self.cell(ui, index, document, tools);
                if (index + 1) % COLUMNS == 0 {
                    ui.end_row();
                }
            }
        });
    }

    fn cell(&self, ui: &mut egui::Ui, index: usize, document: &mut Document, tools: &mut Tools) {
        let size = egui::vec2(1.0 / COLUMNS as f32, 1.0 / ROWS as f32);
        let corner = egui::pos2((index % COLUMNS) as f32 * size.x, (index / COLUMNS) as f32 * size.y);
        let image =
            egui::Image::new((self.texture, egui::Vec2::splat(CELL_SIDE))).uv(egui::Rect::from_min_size(corner, size));
        let (cell, request) = (ui.add(image.corner_radius(4.0).sense(egui::Sense::click())), self.request(index));
        let label = |text: String, anchor: egui::Align2| {
            let place = anchor.pos_in_rect(&cell.rect.shrink(3.0));
            ui.painter().text(place, anchor, text, egui::FontId::proportional(12.0), egui::Color32::BLACK);
        };
        label(request.settings().seed.to_string(), egui::Align2::LEFT_TOP);
        let is_shown = document.step().is_some_and(|step| step.draft.request == request);
        if is_shown || cell.hovered() {
            ui.painter().rect_stroke(cell.rect, 4.0, (2.0, egui::Color32::WHITE), egui::StrokeKind::Inside);
        }
        match &self.props[index] {
            None => label("…".into(), egui::Align2::CENTER_CENTER),
            Some(Err(cause)) => {
                label("failed".into(), egui::Align2::CENTER_CENTER);
                cell.clone().on_hover_text(cause);
            }
            Some(Ok(prop)) if cell.secondary_clicked() => tools.pair_with(prop, document),
            Some(Ok(_)) => {}
        }
        if cell.clicked() && !is_shown {
            document.commit(Draft::fresh(request));
        }
    }
}
