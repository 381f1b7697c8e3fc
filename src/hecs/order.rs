use alloc::vec::Vec;

use ::hecs::{Entity, Query, World};

/// The results of a query, in order of [`Entity`].
///
/// hecs iterates in an order that depends on the world's history. Use this before hashing,
/// drawing random numbers, summing floats, spawning or despawning. Where there is no `&mut World`,
/// as in a digest, use [`WorldView::for_each_sorted`](super::WorldView::for_each_sorted).
///
/// ```
/// let mut world = hecs::World::new();
/// for health in [1, 2, 3] {
///     let entity = world.spawn((health,));
///     if health == 2 {
///         world.insert_one(entity, "shield").unwrap();
///     }
/// }
/// let healths = tickwarp::hecs::sorted::<&i32>(&mut world).map(|(_, health)| *health);
/// assert!(healths.eq([1, 2, 3]));
/// ```
pub fn sorted<Q: Query>(world: &mut World) -> impl ExactSizeIterator<Item = (Entity, Q::Item<'_>)> {
    by_entity(world.query_mut::<(Entity, Q)>())
}

pub(super) fn by_entity<T>(
    rows: impl IntoIterator<Item = (Entity, T)>,
) -> alloc::vec::IntoIter<(Entity, T)> {
    let mut rows: Vec<_> = rows.into_iter().collect();
    rows.sort_unstable_by_key(|(entity, _)| *entity);
    rows.into_iter()
}
