//! The game's own events, from frames to ticks.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_ecs::system::{RegisteredSystemError, SystemId, SystemParam};
use tickwarp::gameplay::ChangeRate;
use tickwarp::{Input, InputQueue, QueueFull, Scheduler, SimTime, Step, Tick, Ticks};

use super::{AnyInput, Recorded, Wanted};
use crate::now::Now;
use crate::parts::{Change, Memento, Part, Parts};
use crate::tick;

/// Sends the game's own events, such as a stick, an aim or a command, each to exactly one tick.
///
/// Register `E` with [`add_tick_input`](crate::TickwarpAppExt::add_tick_input). Fixed systems read
/// the events as a [`TickInput`]. A [handler](crate::TickwarpAppExt::add_input_handler) gets them
/// in a pause too.
///
/// ```
/// use {bevy_app::prelude::*, bevy_ecs::prelude::*, bevy_input::prelude::*};
/// use bevy_input::mouse::MouseMotion;
/// use bevy_tickwarp::prelude::*;
///
/// #[derive(Clone)]
/// enum Order { Steer(f32), Turn(f32) }
///
/// fn send(pads: Query<&Gamepad, Changed<Gamepad>>, mut mouse: MessageReader<MouseMotion>, mut orders: InputWriter<Order>) -> Result {
///     for pad in &pads {
///         orders.push(Order::Steer(pad.left_stick().x))?; // a stick says where it now is
///     }
///     if !mouse.is_empty() {
///         orders.push(Order::Turn(mouse.read().map(|motion| motion.delta.x).sum()))?; // a mouse adds up
///     }
///     Ok(())
/// }
///
/// #[derive(Resource, Default)]
/// struct Helm { rudder: f32, heading: f32 }
///
/// fn obey(orders: TickInput<Order>, mut helm: ResMut<Helm>) {
///     for order in orders.iter() {
///         match *order.event() {
///             Order::Steer(rudder) => helm.rudder = rudder,
///             Order::Turn(by) => helm.heading += by,
///         }
///     }
/// }
///
/// let mut app = App::new();
/// app.add_plugins((bevy_time::TimePlugin, bevy_input::InputPlugin, TickwarpPlugin::default()))
///     .init_resource::<Helm>()
///     .add_tick_input::<Order>()
///     .add_systems(RunFixedMainLoop, send.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop))
///     .add_systems(FixedUpdate, obey);
///
/// app.world_mut().write_message(MouseMotion { delta: [3.0, 0.0].into() });
/// app.world_mut().resource_mut::<Clock>().request_ticks(Ticks::new(5));
/// app.update();
/// assert_eq!(app.world().resource::<Helm>().heading, 3.0);
/// ```
///
/// # Panics
/// If it is used in a fixed system, where a replay would send its events a second time.
#[derive(SystemParam)]
pub struct InputWriter<'w, E: Send + Sync + 'static> {
    now: Res<'w, Now>,
    #[system_param(validation_message = "this event is not registered: call `app.add_tick_input`")]
    waiting: ResMut<'w, Waiting<E>>,
}

impl<E: Send + Sync + 'static> InputWriter<'_, E> {
    /// Adds an event for the next tick that runs.
    ///
    /// # Errors
    /// Hands the event back if 4,096 wait, as they may in a long pause.
    #[track_caller]
    pub fn push(&mut self, event: E) -> Result<(), QueueFull<E>> {
        self.waiting().next.push(event)
    }

    /// Adds an event for `tick`, or for the next one if that has passed, as a test's script does. It
    /// waits for that tick to run, also in a pause.
    #[track_caller]
    pub fn push_for(&mut self, tick: Tick, event: E) {
        self.waiting().scripted.schedule_at(tick, event);
    }

    /// Drops the events that wait, as when a menu closes.
    #[track_caller]
    pub fn clear(&mut self) {
        self.waiting().clear();
    }

    #[track_caller]
    fn waiting(&mut self) -> &mut Waiting<E> {
        assert!(
            !self.now.is_in_a_tick(),
            "`InputWriter` was used in a fixed schedule, where a replay would send its events a \
             second time. Move the system to `BeforeFixedMainLoop` or `Update`"
        );
        &mut self.waiting
    }
}

/// The events of this tick, in a fixed system. An [`InputWriter`] sends them, and has an example.
#[derive(SystemParam)]
pub struct TickInput<'w, E: Send + Sync + 'static> {
    now: Res<'w, Now>,
    #[system_param(validation_message = "this event is not registered: call `app.add_tick_input`")]
    taken: Res<'w, Taken<E>>,
}

impl<E: Send + Sync + 'static> TickInput<'_, E> {
    /// The events in the order in which they were sent, those for a given tick first.
    ///
    /// # Panics
    /// Outside the fixed schedules.
    #[track_caller]
    pub fn iter(&self) -> impl Iterator<Item = &Input<E>> {
        self.now.step("TickInput");
        self.taken.0.iter()
    }
}

impl<E: Send + Sync + 'static> fmt::Debug for InputWriter<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("InputWriter").finish_non_exhaustive()
    }
}

impl<E: Send + Sync + 'static> fmt::Debug for TickInput<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TickInput").finish_non_exhaustive()
    }
}

#[derive(Resource)]
struct Waiting<E: Send + Sync + 'static> {
    next: InputQueue<E>,
    scripted: Scheduler<E>,
}

impl<E: Send + Sync + 'static> Waiting<E> {
    fn clear(&mut self) {
        self.next.clear();
        self.scripted.clear();
    }
}

#[derive(Resource)]
struct Taken<E: Send + Sync + 'static>(Vec<Input<E>>);

#[derive(Resource)]
struct Handlers<E: 'static>(Vec<SystemId<In<E>>>);

pub(crate) struct Event<E>(pub E);

impl<E: Clone + Send + Sync + 'static> AnyInput for Event<E> {
    fn deliver(&self, world: &mut World, step: &mut Step) {
        world.resource_mut::<Taken<E>>().0.push(Input::new(step.tick(), self.0.clone()));
        let Some(handlers) = world.get_resource::<Handlers<E>>().map(|handlers| handlers.0.clone())
        else {
            return;
        };
        tick::handle(world, step, |world| {
            for handler in &handlers {
                match world.run_system_with(*handler, self.0.clone()) {
                    Ok(()) | Err(RegisteredSystemError::Skipped(_)) => {}
                    Err(error) => {
                        panic!("a handler of `{}` failed: {error}", std::any::type_name::<E>())
                    }
                }
            }
        });
    }
}

pub(crate) struct Events<E>(PhantomData<E>);

impl<E: Clone + Send + Sync + 'static> Events<E> {
    pub fn register(world: &mut World) {
        if !Self::is_registered(world) {
            world.insert_resource(Waiting::<E> {
                next: InputQueue::new(),
                scripted: Scheduler::new(),
            });
            world.insert_resource(Taken::<E>(Vec::new()));
            Parts::add(world, Self(PhantomData));
            Parts::uses(world).input = true;
        }
    }

    pub fn is_registered(world: &World) -> bool {
        world.contains_resource::<Taken<E>>()
    }

    pub fn add_handler(world: &mut World, handler: SystemId<In<E>>) {
        Self::register(world);
        world.get_resource_or_insert_with(|| Handlers(Vec::new())).0.push(handler);
    }
}

impl<E: Clone + Send + Sync + 'static> Part for Events<E> {
    fn hand_out_input(
        &mut self,
        world: &mut World,
        now: SimTime,
        wanted: Wanted,
        inputs: &mut Vec<Recorded>,
    ) {
        if wanted == Wanted::ThoseWithAHandler && !world.contains_resource::<Handlers<E>>() {
            return;
        }
        let Waiting { next, scripted } = &mut *world.resource_mut::<Waiting<E>>();
        let mut pop = || {
            let scripted = (wanted == Wanted::All)
                .then(|| scripted.pop_due(now.tick()))
                .flatten()
                .map(|(_, event)| event);
            scripted.or_else(|| next.pop_due(now.tick()).map(Input::into_event))
        };
        while let Some(event) = pop() {
            inputs.push(Arc::new(Event(event)));
        }
    }

    #[cfg(feature = "serde")]
    fn drop_waiting_input(&mut self, world: &mut World) {
        world.resource_mut::<Waiting<E>>().clear();
    }

    fn memento(&mut self, world: &mut World) -> Option<Memento> {
        let taken = world.resource::<Taken<E>>().0.clone();
        Some(Box::new(move |world| world.resource_mut::<Taken<E>>().0.clone_from(&taken)))
    }

    fn end_tick(&mut self, world: &mut World) {
        world.resource_mut::<Taken<E>>().0.clear();
    }

    fn coast_limit(&mut self, world: &mut World, from: SimTime) -> Ticks {
        from.tick().until(world.resource::<Waiting<E>>().scripted.next_due().unwrap_or(Tick::MAX))
    }

    fn follow(&mut self, world: &mut World, change: Change) {
        match change {
            Change::Rate(change) => world.resource_mut::<Waiting<E>>().scripted.change_rate(change),
            Change::Jump { .. } | Change::Load => self.end_tick(world),
            Change::Rollback(_) => {}
        }
    }
}
