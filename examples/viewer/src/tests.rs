//! The viewer with no window, on frames of a given length. The tests read what it would draw.

use std::time::Duration;

use eframe::egui::epaint::ColorMode;
use eframe::egui::{Context, Event, Key, Modifiers, Pos2, RawInput, Rect, Shape, Ui, Vec2, vec2};

use crate::app::{RIGHT, SPACE, Viewer, WRONG};
use crate::controls::Order;
use crate::keys::Keys;
use crate::labels::{self, Spot};
use crate::layout::Tab;
use crate::solar::{Body, component};

const DESKTOP: Vec2 = vec2(1280.0, 800.0);
const PHONE: Vec2 = vec2(390.0, 720.0);

struct Screen {
    context: Context,
    viewer: Viewer,
    size: Vec2,
    shapes: Vec<Shape>,
    clips: Vec<Rect>,
}

impl Screen {
    fn new(size: Vec2) -> Self {
        let mut screen = Self {
            context: Context::default(),
            viewer: Viewer::new(),
            size,
            shapes: Vec::new(),
            clips: Vec::new(),
        };
        screen.play(&[], 20);
        screen
    }

    fn play(&mut self, orders: &[Order], frames: u32) {
        self.viewer.orders.extend(orders);
        for _ in 0..frames {
            self.paint(|ui, viewer| viewer.run_frame(ui, Duration::from_millis(21)));
        }
    }

    fn paint(&mut self, paint: impl Fn(&mut Ui, &mut Viewer)) {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, self.size));
        let input = RawInput { screen_rect, ..RawInput::default() };
        let mut output = self.context.run_ui(input, |ui| paint(ui, &mut self.viewer));
        output.textures_delta.clear();
        (self.shapes, self.clips) =
            output.shapes.into_iter().map(|clipped| (clipped.shape, clipped.clip_rect)).unzip();
    }

    fn texts(&self) -> Vec<(String, Rect)> {
        let text = |shape: &Shape| match shape {
            Shape::Text(text) => Some((text.galley.text().into(), text.visual_bounding_rect())),
            _ => None,
        };
        self.shapes.iter().filter_map(text).collect()
    }

    /// The tick under the dial, which must be that in the panel.
    fn tick(&self) -> f64 {
        let texts = self.texts();
        let in_the_panel = &texts[texts.iter().position(|text| text.0 == "tick").unwrap() + 1].0;
        let in_the_picture = texts.iter().find_map(|text| text.0.strip_prefix("tick ")).unwrap();
        assert_eq!(in_the_panel, in_the_picture);
        in_the_picture.parse().unwrap()
    }

    fn follow(&mut self, name: &str, zoom_out: f64) {
        let view = self.viewer.world.view();
        let mut bodies = view.resources().bodies.iter().copied();
        let body = bodies.find(|body| component::<Body>(view, *body).name == name).unwrap();
        self.play(&[Order::Follow(body)], 1);
        assert_eq!(self.viewer.sky.zoom.out, 1.0);
        self.viewer.sky.zoom.out = zoom_out;
        self.play(&[], 1);
    }
}

#[test]
fn all_of_a_frame_shows_one_instant_and_a_step_moves_it_by_one_tick() {
    let mut screen = Screen::new(DESKTOP);
    for order in [Order::Faster, Order::Faster, Order::Slower, Order::TogglePause] {
        let before = screen.tick();
        screen.play(&[order], 1);
        assert!(screen.tick() > before);
    }
    for _ in 0..3 {
        let before = screen.tick();
        screen.play(&[Order::Step], 1);
        assert!((screen.tick() - before - 1.0).abs() < 1e-6);
    }
}

#[test]
fn a_pause_holds_the_plots_and_the_caption_and_samples_keep_their_colours() {
    let mut screen = Screen::new(DESKTOP);
    screen.play(&[Order::ToggleTickTime], 30);
    screen.play(&[Order::TogglePause], 3);
    let held = screen.shapes.clone();
    screen.play(&[], 300);
    assert!(screen.shapes == held);

    let samples_in = |colour| {
        held.iter().find_map(|shape| match shape {
            Shape::Path(path) if path.stroke.color == ColorMode::Solid(colour) => {
                Some(path.points.len())
            }
            _ => None,
        })
    };
    assert!(samples_in(RIGHT) >= Some(20) && samples_in(WRONG) >= Some(30));
}

#[test]
fn no_name_is_lost_or_lies_on_other_text() {
    for (size, body) in [DESKTOP, PHONE]
        .into_iter()
        .flat_map(|size| ["Sun", "Mars", "Jupiter"].map(|body| (size, body)))
    {
        let mut screen = Screen::new(size);
        for zoom_out in [20.0, 50.0, 100.0, 1e3, 1e9] {
            screen.follow(body, zoom_out);
            let texts = screen.texts();
            let sky =
                &texts[texts.iter().position(|text| text.0.starts_with("Camera at")).unwrap()..];
            assert!(sky.iter().any(|text| text.0.starts_with(body)), "{body} {zoom_out}: {sky:?}");
            for (index, text) in sky.iter().enumerate() {
                assert!(sky[..index].iter().all(|other| !other.1.intersects(text.1)), "{sky:?}");
            }
        }
    }
}

#[test]
fn no_control_lies_under_the_picture_or_off_the_window() {
    let mut screen = Screen::new(DESKTOP);
    let widths = [320.0, 390.0, 479.0, 480.0, 500.0, 568.0, 600.0, 720.0, 1100.0];
    let sizes = widths.into_iter().flat_map(|x| [320.0, 400.0, 500.0, 720.0].map(|y| vec2(x, y)));
    for size in sizes {
        for tab in [None, Some(Tab::Controls), Some(Tab::Plots), Some(Tab::Ground)] {
            (screen.size, screen.viewer.tab) = (size, tab);
            screen.play(&[], 2);
            let is_the_sky =
                |shape: &Shape| matches!(shape, Shape::Rect(rect) if rect.fill == SPACE);
            let first = screen.shapes.iter().rposition(|shape| {
                is_the_sky(shape) && shape.visual_bounding_rect().height() > 90.0
            });
            let first =
                first.unwrap_or_else(|| panic!("there is no picture at {size} with {tab:?}"));
            let sky = screen.shapes[first].visual_bounding_rect().shrink(1.0);
            for (shape, clip) in screen.shapes[..first].iter().zip(&screen.clips) {
                let (Shape::Text(text), rect) = (shape, shape.visual_bounding_rect()) else {
                    continue;
                };
                let is_whole = rect.left() >= clip.left() - 1.0
                    && rect.right() <= clip.right().min(size.x) + 1.0;
                let is_clear =
                    !clip.intersects(rect) || is_whole && !sky.intersects(rect.intersect(*clip));
                assert!(is_clear, "{:?} at {size} with {tab:?}", text.galley.text());
            }
        }
    }
}

#[test]
fn the_whole_system_shows_jupiter_on_a_phone() {
    for (tab, body) in [None, Some(Tab::Controls)]
        .into_iter()
        .flat_map(|tab| ["Sun", "Mars"].map(|body| (tab, body)))
    {
        let mut screen = Screen::new(PHONE);
        screen.viewer.tab = tab;
        screen.follow(body, 1e12);
        let day = screen.viewer.clock.rate().ticks_in(Duration::from_secs(86_400));
        for _ in 0..44 {
            screen.viewer.clock.run_ticks(day * 100, &mut screen.viewer.world);
            screen.play(&[], 1);
            let texts = screen.texts();
            let sky = texts.iter().skip_while(|text| !text.0.starts_with("Camera at"));
            assert!(
                sky.clone().any(|text| text.0.contains("Jupiter")),
                "{body}, {tab:?}: {:?}",
                Vec::from_iter(sky)
            );
        }
    }
}

#[test]
fn a_key_works_again_after_a_shortcut_that_never_came_up() {
    let (mut keys, mut orders) = (Keys::default(), Vec::new());
    for modifiers in [Modifiers::COMMAND, Modifiers::NONE] {
        let press =
            Event::Key { key: Key::S, physical_key: None, pressed: true, repeat: false, modifiers };
        keys.take_from(&mut RawInput { events: vec![press], ..RawInput::default() }, &mut orders);
    }
    assert!(orders == [Order::Step]);
}

#[test]
fn a_name_is_nearest_to_its_own_body() {
    let (mut screen, mut rng) = (Screen::new(DESKTOP), fastrand::Rng::with_seed(1));
    for _ in 0..200 {
        let spots = ["Mars", "Phobos", "Deimos", "Ship"].map(|name| {
            let centre = Pos2::new(300.0 + 60.0 * rng.f32(), 300.0 + 60.0 * rng.f32());
            Spot { name, centre, radius: 1.0, needs_a_name: true }
        });
        screen.paint(|ui, _| labels::draw(ui.painter(), &spots, &[]));
        assert!(
            spots.iter().all(|spot| screen.texts().iter().any(|text| text.0.contains(spot.name)))
        );
        for (names, rect) in screen.texts() {
            let nearest =
                spots.iter().min_by_key(|spot| rect.distance_sq_to_pos(spot.centre) as u32);
            assert!(names.contains(nearest.unwrap().name), "{names}");
        }
    }
}
