use std::time::Duration;

pub use bevy_app::prelude::*;
pub use bevy_camera::visibility::Visibility;
pub use bevy_ecs::prelude::*;
pub use bevy_input::prelude::*;
pub use bevy_state::prelude::*;
pub use bevy_tickwarp::prelude::*;
pub use bevy_time::{Fixed, Real, Time, TimePlugin, TimeUpdateStrategy, Virtual};
pub use bevy_transform::prelude::*;

#[derive(Resource, Default)]
pub struct Count(pub u64);

pub fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

/// An app that counts its steps.
pub fn stock(hz: f64) -> App {
    let mut app = App::new();
    app.add_plugins(TimePlugin)
        .insert_resource(Time::<Fixed>::from_hz(hz))
        .init_resource::<Count>()
        .add_systems(FixedUpdate, |mut count: ResMut<Count>| count.0 += 1);
    app
}

/// With Bevy's first frame, which has no length, behind it.
pub fn started(mut app: App) -> App {
    frame(&mut app, Duration::ZERO);
    app
}

pub fn with(plugin: TickwarpPlugin, hz: f64) -> App {
    let mut app = stock(hz);
    app.add_plugins(plugin);
    started(app)
}

pub fn app(hz: f64) -> App {
    with(TickwarpPlugin::default(), hz)
}

pub fn frame(app: &mut App, delta: Duration) {
    app.insert_resource(TimeUpdateStrategy::ManualDuration(delta)).update();
}

pub fn frames(app: &mut App, count: u32, delta: Duration) {
    (0..count).for_each(|_| frame(app, delta));
}

pub fn count(app: &App) -> u64 {
    app.world().resource::<Count>().0
}

pub fn clock(app: &mut App) -> Mut<'_, Clock> {
    app.world_mut().resource_mut()
}

pub fn time<T: Default + Send + Sync + 'static>(app: &mut App) -> Mut<'_, Time<T>> {
    app.world_mut().resource_mut()
}

/// A cue that names its tick.
#[derive(Message, Clone, Debug, PartialEq)]
pub struct Beat(pub u64);

pub fn beat(step: FixedStep, mut beats: CueWriter<Beat>) {
    beats.raise(Beat(step.tick().get()));
}

pub fn heard(app: &mut App) -> Vec<u64> {
    app.world_mut().resource_mut::<Messages<Beat>>().drain().map(|beat| beat.0).collect()
}

pub fn call<Out: 'static, M>(app: &mut App, system: impl IntoSystem<(), Out, M>) -> Out {
    bevy_ecs::system::RunSystemOnce::run_system_once(app.world_mut(), system).unwrap()
}

pub fn logged_errors() -> Vec<String> {
    let errors = std::cell::RefCell::new(Vec::new());
    testing_logger::validate(|logs| {
        let logs = logs.iter().filter(|log| log.level == log::Level::Error);
        errors.borrow_mut().extend(logs.map(|log| log.body.clone()));
    });
    errors.into_inner()
}
