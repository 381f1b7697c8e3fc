//! The planetarium's world in a window or a browser. `app.rs` holds the frame loop.

mod app;
mod controls;
mod dial;
mod globe;
mod ground;
mod keys;
mod labels;
mod layout;
mod plots;
mod sky;
#[path = "../../planetarium/solar/mod.rs"]
mod solar;
#[cfg(test)]
mod tests;
#[cfg(target_family = "wasm")]
mod web;
mod zoom;

#[cfg(not(target_family = "wasm"))]
fn main() -> eframe::Result {
    let viewport = eframe::egui::ViewportBuilder::default()
        .with_inner_size([1280.0, 800.0])
        .with_min_inner_size([360.0, 400.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    eframe::run_native("tickwarp viewer", options, Box::new(app::create))
}

/// The page starts it, through `web::WebViewer`.
#[cfg(target_family = "wasm")]
fn main() {}
