use core::fmt;

use ::hecs::{Component, ComponentError, Entity, Query, QueryBorrow, QueryShared, Ref, World};

use super::order::by_entity;
use crate::gameplay::Lifetime;
use crate::present::PresentationInstant;

/// A world and its resources as presentation sees them, with no way to write.
///
/// A plain `&World` would not do, since it still lends components mutably.
/// [`HecsStepper::view`](super::HecsStepper::view) gives one.
///
/// ```
/// use tickwarp::hecs::HecsStepper;
///
/// let mut world = hecs::World::new();
/// world.spawn((7_u32,));
/// let game = HecsStepper::new(world, ());
/// assert_eq!(game.view().query::<&u32>().iter().sum::<u32>(), 7);
/// ```
pub struct WorldView<R = ()> {
    pub(super) world: World,
    pub(super) resources: R,
}

impl<R> WorldView<R> {
    /// The state that is in no entity.
    pub fn resources(&self) -> &R {
        &self.resources
    }

    /// One entity's `T`.
    ///
    /// # Errors
    /// If there is no such entity, or it has no `T`.
    pub fn get<T: Component>(&self, entity: Entity) -> Result<Ref<'_, T>, ComponentError> {
        self.world.get::<&T>(entity)
    }

    /// A query that only reads, in hecs's own order.
    pub fn query<Q: ReadOnlyQuery>(&self) -> QueryBorrow<'_, Q> {
        self.world.query()
    }

    /// Visits the results of a query that are to be drawn at `at`, in hecs's own order. Those are
    /// the entities whose [`Lifetime`] is visible, and those that have none.
    pub fn for_each_visible<Q: ReadOnlyQuery>(
        &self,
        at: PresentationInstant,
        mut visit: impl FnMut(Entity, Q::Item<'_>),
    ) {
        for (entity, life, item) in &mut self.world.query::<(Entity, Option<&Lifetime>, Q)>() {
            if life.is_none_or(|life| life.is_visible(at)) {
                visit(entity, item);
            }
        }
    }

    /// Visits the results of a query in order of [`Entity`], as [`sorted`](super::sorted) does.
    pub fn for_each_sorted<Q: ReadOnlyQuery>(&self, mut visit: impl FnMut(Entity, Q::Item<'_>)) {
        for (entity, item) in by_entity(&mut self.world.query::<(Entity, Q)>()) {
            visit(entity, item);
        }
    }
}

impl<R: fmt::Debug> fmt::Debug for WorldView<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WorldView")
            .field("entities", &self.world.len())
            .field("resources", &self.resources)
            .finish()
    }
}

/// A hecs query with no `&mut` in it: `&T`, and tuples, options and filters of such.
///
/// A `#[derive(Query)]` type is not one even if it only reads, because hecs's derive does not
/// record that. Use a tuple of its fields.
///
/// ```
/// use tickwarp::hecs::{HecsStepper, ReadOnlyQuery, WorldView};
///
/// fn count<Q: ReadOnlyQuery>(view: &WorldView<()>) -> usize {
///     view.query::<Q>().iter().count()
/// }
///
/// let mut world = hecs::World::new();
/// world.spawn((7_u32,));
/// let game = HecsStepper::new(world, ());
/// assert_eq!(count::<(&u32, Option<&bool>)>(game.view()), 1);
/// ```
#[diagnostic::on_unimplemented(
    message = "presentation cannot run the query `{Self}`, because hecs does not mark it as read-only",
    label = "not a read-only query",
    note = "query `&T` in place of `&mut T`, and change state in a system",
    note = "hecs never marks a `#[derive(Query)]` type, even one that only reads: use a tuple of its fields"
)]
pub trait ReadOnlyQuery: Query + sealed::Sealed {}

#[diagnostic::do_not_recommend]
impl<Q: Query + QueryShared> ReadOnlyQuery for Q {}

mod sealed {
    pub trait Sealed {}

    impl<Q: ::hecs::QueryShared> Sealed for Q {}
}
