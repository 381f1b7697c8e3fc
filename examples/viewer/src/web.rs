//! The viewer on a canvas. Nothing about the clock changes here.

use eframe::web_sys::HtmlCanvasElement;
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

use crate::app::{self, Viewer};

#[wasm_bindgen]
pub struct WebViewer(eframe::WebRunner);

/// The clock's figures, for the page's scripts.
#[wasm_bindgen]
pub struct Status {
    pub tick: u64,
    pub paused: bool,
    pub scale: f64,
    pub zoom_out: f64,
}

#[wasm_bindgen]
impl WebViewer {
    pub async fn start(canvas: HtmlCanvasElement) -> Result<Self, JsValue> {
        let runner = eframe::WebRunner::new();
        runner.start(canvas, Default::default(), Box::new(app::create)).await?;
        Ok(Self(runner))
    }

    pub fn status(&self) -> Option<Status> {
        let viewer = self.0.app_mut::<Viewer>()?;
        let status = viewer.clock.status();
        Some(Status {
            tick: status.tick.get(),
            paused: status.paused,
            scale: status.time_scale.as_f64(),
            zoom_out: viewer.sky.zoom.out,
        })
    }
}
