//! Where the panels go. A small screen folds them away, so that the picture keeps most of it.

use eframe::egui::scroll_area::ScrollSource;
use eframe::egui::{Button, Color32, Frame, Panel, RichText, ScrollArea, Ui};

use crate::app::Viewer;
use crate::{controls, ground};

const PANEL: Color32 = Color32::from_rgb(18, 22, 33);
/// What the controls need, with their margins.
const NARROWEST_PANEL: f32 = 280.0;
const NARROWEST_PICTURE: f32 = 200.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tab {
    Controls,
    Plots,
    Ground,
}

/// Leaves the room for the sky in `ui`.
pub fn show_panels(ui: &mut Ui, viewer: &mut Viewer) {
    let size = ui.available_size();
    if size.x >= 1100.0 && size.y >= 680.0 { spread(ui, viewer) } else { folded(ui, viewer) }
}

fn spread(ui: &mut Ui, viewer: &mut Viewer) {
    let frame = Frame::new().fill(PANEL).inner_margin(14);
    Panel::left("controls").frame(frame).resizable(false).exact_size(290.0).show(ui, |ui| {
        ui.label(RichText::new("tickwarp").size(24.0).color(Color32::WHITE));
        ui.horizontal_wrapped(|ui| controls::transport(ui, viewer, true));
        scrolling(ui, viewer, Tab::Controls);
    });
    Panel::bottom("plots")
        .frame(frame)
        .resizable(false)
        .exact_size(220.0)
        .show(ui, |ui| show(ui, viewer, Tab::Plots));
    Panel::right("ground")
        .frame(frame)
        .resizable(false)
        .exact_size(280.0)
        .show(ui, |ui| scrolling(ui, viewer, Tab::Ground));
}

fn folded(ui: &mut Ui, viewer: &mut Viewer) {
    let (frame, size) = (Frame::new().fill(PANEL).inner_margin(8), ui.available_size());
    Panel::bottom("bar").frame(frame).resizable(false).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            controls::transport(ui, viewer, false);
            if size.x < 600.0 {
                ui.end_row();
            }
            for tab in [Tab::Controls, Tab::Plots, Tab::Ground] {
                if ui
                    .add(Button::new(format!("{tab:?}")).selected(viewer.tab == Some(tab)))
                    .clicked()
                {
                    viewer.tab = Some(tab).filter(|_| viewer.tab != Some(tab));
                }
            }
            ui.label(format!("at {}", viewer.clock.time_scale()));
        });
    });
    let Some(tab) = viewer.tab else { return };
    let panel = if size.x > size.y && size.x >= NARROWEST_PANEL + NARROWEST_PICTURE {
        Panel::right("beside").exact_size((0.4 * size.x).clamp(NARROWEST_PANEL, 320.0))
    } else {
        Panel::bottom("below").exact_size(0.36 * size.y)
    };
    panel.frame(frame).resizable(false).show(ui, |ui| scrolling(ui, viewer, tab));
}

fn scrolling(ui: &mut Ui, viewer: &mut Viewer, tab: Tab) {
    // By default egui allows dragging only once it has seen a touch, and so misses the first swipe.
    let area = ScrollArea::vertical().id_salt(tab as u8).scroll_source(ScrollSource::ALL);
    area.auto_shrink(false).show(ui, |ui| show(ui, viewer, tab));
}

fn show(ui: &mut Ui, viewer: &mut Viewer, tab: Tab) {
    match tab {
        Tab::Controls => controls::show(ui, viewer),
        Tab::Plots => viewer.history.show(ui),
        Tab::Ground => ground::show(ui, &viewer.terrain, viewer.world.resources().engine),
    }
}
