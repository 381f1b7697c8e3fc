/// Declares the components that a [`WorldSave`](crate::hecs::WorldSave) holds, as an enum with
/// one variant for each type.
///
/// The types must be `Clone`. Derive on the enum what the save should have, such as serde. Old
/// saves keep opening if you keep the variants' names and add new ones at the end.
///
/// A component that only exists within a tick, such as a marker that one system adds and another
/// removes, can be listed as `transient`. It needs no traits, and the save keeps the mark that it
/// left on the order of queries. See `WorldSave::capture_exact`.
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

        impl $crate::hecs::SavedComponent for $name {
            const KINDS: &'static [$crate::hecs::__private::Kind<Self>] = &[$(
                $crate::hecs::__private::Kind {
                    name: ::core::stringify!($variant),
                    type_info: $crate::hecs::__private::TypeInfo::of::<$component>,
                    read: ::core::option::Option::Some(|entity| {
                        let component = entity.get::<&$component>()?;
                        ::core::option::Option::Some(Self::$variant(::core::clone::Clone::clone(&*component)))
                    }),
                },
            )+ $($(
                $crate::hecs::__private::Kind {
                    name: ::core::stringify!($transient_name),
                    type_info: $crate::hecs::__private::TypeInfo::of::<$transient>,
                    read: ::core::option::Option::None,
                },
            )*)?];

            fn add_to(self, entity: &mut $crate::hecs::__private::EntityBuilder) {
                match self {
                    $(Self::$variant(component) => entity.add(component)),+
                };
            }
        }
    };
}

/// An enum of component types. Only [`saved_components!`](crate::hecs::saved_components)
/// implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a list of components to save",
    note = "pass an enum declared with `tickwarp::hecs::saved_components!`"
)]
pub trait SavedComponent: Sized + 'static {
    #[doc(hidden)]
    const KINDS: &'static [__private::Kind<Self>];

    #[doc(hidden)]
    fn add_to(self, entity: &mut __private::EntityBuilder);
}

/// What the macro expands to. Not part of the API.
#[doc(hidden)]
pub mod __private {
    pub use ::hecs::{EntityBuilder, TypeInfo};

    #[derive(Debug)]
    pub struct Kind<C> {
        pub name: &'static str,
        pub type_info: fn() -> TypeInfo,
        /// `None` for a transient component.
        pub read: Option<Read<C>>,
    }

    pub type Read<C> = fn(::hecs::EntityRef<'_>) -> Option<C>;
}
