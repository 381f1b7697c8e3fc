/// Declares the components that a [`WorldSave`](crate::hecs::WorldSave) holds, as an enum with
/// one variant for each type.
///
/// The types must be `Clone`. Derive on the enum what the save should have, such as serde. Old
/// saves keep opening if you keep the variants' names and add new ones at the end.
///
/// See `WorldSave` for an example.
#[doc(hidden)]
#[macro_export]
macro_rules! __saved_components {
    (
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident {
            $($(#[$variant_attribute:meta])* $variant:ident($component:ty)),+ $(,)?
        }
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
                    read: |entity| {
                        let component = entity.get::<&$component>()?;
                        ::core::option::Option::Some(Self::$variant(::core::clone::Clone::clone(&*component)))
                    },
                }
            ),+];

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
        pub read: fn(::hecs::EntityRef<'_>) -> Option<C>,
    }
}
