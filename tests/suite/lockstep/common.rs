pub use tickwarp::lockstep::{Phase, PlayerId};
pub use tickwarp::prelude::*;
pub use tickwarp::session::Error;
pub use tickwarp::testing::MockLink;

pub use super::room::{FRAME, OWN, Room, mock};
pub use super::village::{Machine, Order, Village};
pub use crate::common::*;

pub const ANN: PlayerId = PlayerId(1);
pub const BO: PlayerId = PlayerId(2);

impl Room {
    /// Ann has joined, over 40 ms each way.
    pub fn with_ann(machine: Machine) -> Self {
        let mut room = Self::new(machine);
        room.join(ANN, 0.0);
        room
    }

    pub fn call(&mut self, player: PlayerId, loss: f64) {
        let link = |way| mock(MockLink::steady(ms(40), 2 * u64::from(player.0) + way).lossy(loss));
        self.invite(player, link(0), link(1));
    }

    pub fn join(&mut self, player: PlayerId, loss: f64) {
        self.call(player, loss);
        self.settle();
    }

    #[track_caller]
    pub fn settle(&mut self) {
        self.run(ms(300));
        self.run_until(ms(30_000), Self::all_play).expect("all join");
        self.run(ms(1000));
    }

    pub fn act(&mut self, player: PlayerId, order: Order) -> Result<(), Error> {
        if player == OWN { self.host.act(order) } else { self.visitor(player).guest.act(order) }
    }

    #[track_caller]
    pub fn build(&mut self, player: PlayerId, houses: impl IntoIterator<Item = u32>) {
        houses.into_iter().for_each(|house| self.act(player, Order::Build(house)).unwrap());
    }

    pub fn village(&self) -> &Village {
        self.host.session().world()
    }

    pub fn houses_of(&self, player: PlayerId) -> Vec<u32> {
        self.village().houses.get(&player).cloned().unwrap_or_default()
    }

    pub fn tick(&self) -> u64 {
        self.host.session().time().tick().get()
    }

    pub fn heard_by(&self, player: PlayerId) -> Vec<u32> {
        let screen = self.visitors.get(&player).map_or(&self.screen, |visitor| &visitor.screen);
        screen.heard.iter().map(|sound| sound.1).collect()
    }

    /// Joins and desyncs.
    pub fn counts(&self, player: PlayerId) -> (u32, u32) {
        let status = self.visitors[&player].guest.status();
        (status.joins, status.desyncs)
    }

    pub fn cut(&mut self, player: PlayerId, is_cut: bool) {
        let visitor = self.visitor(player);
        (visitor.up.is_cut, visitor.down.is_cut) = (is_cut, is_cut);
    }

    /// The speed over the next `millis`.
    pub fn speed(&mut self, millis: u64) -> f64 {
        let start = self.tick();
        self.run(ms(millis));
        (self.tick() - start) as f64 / (0.06 * millis as f64)
    }

    /// Pauses, and sees that all come to one state.
    #[track_caller]
    pub fn assert_in_sync(&mut self) {
        self.session().set_paused(true);
        let is_in_sync = |room: &Self| {
            room.visitors.values().filter(|visitor| visitor.is_running).all(|visitor| {
                visitor.guest.time() == room.host.session().time()
                    && visitor.guest.world().digest() == room.village().digest()
            })
        };
        self.run(ms(500));
        let statuses =
            |room: &Self| Vec::from_iter(room.visitors.values().map(|it| it.guest.status()));
        assert!(self.run_until(ms(20_000), is_in_sync).is_some(), "{:#?}", statuses(self));
        self.session().set_paused(false);
    }
}
