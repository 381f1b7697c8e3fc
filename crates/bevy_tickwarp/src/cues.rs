use std::fmt;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use tickwarp::present::{CueReader, Cues, Era};

use crate::params::{Now, RenderTime};

/// Raises a cue in a fixed system: a sound, a spark, a rumble. It comes out as a message in the
/// first frame whose picture shows that tick, and not a tick early.
///
/// Register it with [`add_cue`](crate::TickwarpAppExt::add_cue). Cues are kept for 10 s of
/// simulation time, and at most 4,096, so a high warp loses some. Moving the clock to another tick
/// drops those that wait.
///
/// ```
/// use {bevy_app::prelude::*, bevy_ecs::prelude::*};
/// use bevy_tickwarp::prelude::*;
///
/// #[derive(Message, Clone, PartialEq)]
/// struct Bang;
///
/// App::new()
///     .add_cue::<Bang>()
///     .add_systems(FixedUpdate, |mut bangs: CueWriter<Bang>| bangs.raise(Bang))
///     .add_systems(Update, |mut bangs: MessageReader<Bang>| bangs.read().for_each(|_| println!("bang")));
/// ```
#[derive(SystemParam)]
pub struct CueWriter<'w, E: Message> {
    now: Res<'w, Now>,
    #[system_param(validation_message = "this cue is not registered: call `app.add_cue`")]
    raised: ResMut<'w, Raised<E>>,
}

impl<E: Message> CueWriter<'_, E> {
    /// Raises `cue` in this step.
    ///
    /// # Panics
    /// Outside the fixed schedules.
    #[track_caller]
    pub fn raise(&mut self, cue: E) {
        let now = self.now.step("CueWriter").now();
        self.raised.in_era(self.now.era).cues.raise(now, cue);
    }
}

impl<E: Message> fmt::Debug for CueWriter<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CueWriter").finish_non_exhaustive()
    }
}

#[derive(Resource)]
pub(crate) struct Raised<E: Message> {
    cues: Cues<E>,
    reader: CueReader<E>,
    era: Option<Era>,
}

impl<E: Message> Default for Raised<E> {
    fn default() -> Self {
        Self { cues: Cues::new(), reader: CueReader::new(), era: None }
    }
}

impl<E: Message> Raised<E> {
    fn in_era(&mut self, era: Era) -> &mut Self {
        if self.era.replace(era) != Some(era) {
            self.cues = Cues::new();
        }
        self
    }
}

pub(crate) fn send<E: Message + Clone + PartialEq>(
    now: Res<Now>,
    at: RenderTime,
    mut raised: ResMut<Raised<E>>,
    mut messages: MessageWriter<E>,
) {
    let Raised { cues, reader, .. } = raised.in_era(now.era);
    messages.write_batch(reader.read(cues, *at));
}
