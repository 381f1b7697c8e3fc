use ::hecs::{Archetype, ColumnBatchBuilder, TypeInfo};

/// Declares the components that a [`WorldSave`](crate::hecs::WorldSave) holds, as an enum with
/// one variant for each type.
///
/// The types must be `Clone`. Derive on the enum what the save should have, such as serde. Old
/// saves keep opening if you keep the variants' names and add new ones at the end.
///
/// A component that only exists within a tick, such as a marker that one system adds and another
/// removes, can be listed as `transient`. It needs no traits, and the save keeps the mark that it
/// left on the order of queries.
///
/// ```
/// struct JustHit;
///
/// tickwarp::hecs::saved_components! {
///     enum Saved { Health(u32), Name(String) }
///     transient { JustHit(JustHit) }
/// }
///
/// let mut world = hecs::World::new();
/// let hero = world.spawn((9_u32,));
/// let copy = tickwarp::hecs::WorldSave::<Saved>::capture_exact(&world)?.into_world();
/// assert_eq!(*copy.get::<&u32>(hero).unwrap(), 9);
/// # Ok::<(), tickwarp::Error>(())
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __saved_components {
    (
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident {
            $($(#[$variant_attribute:meta])* $variant:ident($component:ty)),+ $(,)?
        }
        $(transient { $($transient_name:ident($transient:ty)),* $(,)? })?
    ) => {
        $(#[$attribute])*
        $visibility enum $name {
            $($(#[$variant_attribute])* $variant($component)),+
        }

        #[allow(non_snake_case, non_camel_case_types)]
        const _: () = {
            use $crate::hecs::__private as __tickwarp;

            enum __Kind { $($variant),+ }

            #[derive(Clone, Default)]
            pub struct __Columns { $($variant: __tickwarp::Vec<$component>),+ }

            impl $crate::hecs::SavedComponent for $name {
                type Columns = __Columns;

                const SAVED: &'static [(&'static str, fn() -> __tickwarp::TypeInfo)] =
                    &[$((::core::stringify!($variant), __tickwarp::TypeInfo::of::<$component>)),+];

                const TRANSIENT: &'static [(&'static str, fn() -> __tickwarp::TypeInfo)] =
                    &[$($((::core::stringify!($transient_name), __tickwarp::TypeInfo::of::<$transient>)),*)?];

                fn copy(archetype: &__tickwarp::Archetype) -> __Columns {
                    __Columns {
                        $($variant: archetype.get::<&$component>().map(|column| column.to_vec()).unwrap_or_default()),+
                    }
                }

                fn move_into(columns: __Columns, batch: &__tickwarp::ColumnBatchBuilder) {
                    $(if let ::core::option::Option::Some(mut writer) = batch.writer::<$component>() {
                        columns.$variant.into_iter().for_each(|component| _ = writer.push(component));
                    })+
                }

                #[inline]
                fn visit<R>(columns: &__Columns, kind: usize, row: usize, visit: impl FnOnce(&Self) -> R) -> R {
                    $(if kind == __Kind::$variant as usize {
                        return visit(&Self::$variant(::core::clone::Clone::clone(&columns.$variant[row])));
                    })+
                    ::core::unreachable!("no such kind of component")
                }

                fn push(self, columns: &mut __Columns) -> usize {
                    match self {
                        $(Self::$variant(component) => {
                            columns.$variant.push(component);
                            __Kind::$variant as usize
                        })+
                    }
                }
            }
        };
    };
}

type NamedType = (&'static str, fn() -> TypeInfo);

/// An enum of component types. [`saved_components!`](crate::hecs::saved_components) implements it,
/// and a [`WorldSave`](crate::hecs::WorldSave) calls it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a list of components to save",
    note = "pass an enum declared with `tickwarp::hecs::saved_components!`"
)]
pub trait SavedComponent: Sized + 'static {
    /// A `Vec` for each saved type.
    type Columns: Clone + Default + Send + Sync;

    /// The names and types that are saved. A *kind* is an index into these.
    const SAVED: &'static [NamedType];

    /// The names and types that are never there at a save.
    const TRANSIENT: &'static [NamedType];

    /// Clones the saved components of an archetype.
    fn copy(archetype: &Archetype) -> Self::Columns;

    /// Moves each column into a batch that has its type.
    fn move_into(columns: Self::Columns, batch: &ColumnBatchBuilder);

    /// Shows one component as its variant.
    fn visit<R>(
        columns: &Self::Columns,
        kind: usize,
        row: usize,
        visit: impl FnOnce(&Self) -> R,
    ) -> R;

    /// Adds it to its column, and returns its kind.
    fn push(self, columns: &mut Self::Columns) -> usize;
}

/// What the macro expands to. Not part of the API.
#[doc(hidden)]
pub mod __private {
    pub use alloc::vec::Vec;

    pub use ::hecs::{Archetype, ColumnBatchBuilder, TypeInfo};
}
