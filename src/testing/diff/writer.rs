//! Writing any serializable value as [nodes](super::node).

use alloc::vec::Vec;
use core::any::type_name;

use serde::de::value::Error;
use serde::ser::{self, Error as _, Serialize};

use super::node::{HEADER, Kind};

type Result<T = ()> = core::result::Result<T, Error>;

pub(super) fn write<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>> {
    let mut writer = Writer(Vec::new());
    value.serialize(&mut writer)?;
    u32::try_from(writer.0.len())
        .map_err(|_| Error::custom("a state is past the limit of 4 GB"))?;
    Ok(writer.0)
}

struct Writer(Vec<u8>);

/// A node whose length is not known yet, perhaps as the value of a variant that began at `outer`.
struct Open<'a> {
    writer: &'a mut Writer,
    start: usize,
    outer: Option<usize>,
}

impl Writer {
    #[inline]
    fn leaf(&mut self, kind: Kind, body: &[u8]) -> Result {
        let [a, b, c, d] = (body.len() as u32).to_le_bytes();
        self.0.extend_from_slice(&[kind as u8, a, b, c, d]);
        self.0.extend_from_slice(body);
        Ok(())
    }

    #[inline]
    fn open(&mut self, kind: Kind, name: Option<&str>) -> Result<Open<'_>> {
        let start = self.0.len();
        self.leaf(kind, &[])?;
        name.map(|name| self.leaf(Kind::Text, name.as_bytes())).transpose()?;
        Ok(Open { writer: self, start, outer: None })
    }

    fn open_in_variant(
        &mut self,
        variant: &str,
        kind: Kind,
        name: Option<&str>,
    ) -> Result<Open<'_>> {
        let outer = Some(self.open(Kind::Variant, Some(variant))?.start);
        Ok(Open { outer, ..self.open(kind, name)? })
    }
}

impl Open<'_> {
    fn add<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
        value.serialize(&mut *self.writer)
    }

    #[inline]
    fn close(self) -> Result {
        for start in [Some(self.start), self.outer].into_iter().flatten() {
            let length = (self.writer.0.len() - start - HEADER) as u32;
            self.writer.0[start + 1..start + HEADER].copy_from_slice(&length.to_le_bytes());
        }
        Ok(())
    }
}

macro_rules! numbers {
    ($($kind:ident: $($method:ident($number:ty)),*;)*) => {$($(
        #[inline]
        fn $method(self, number: $number) -> Result {
            self.leaf(Kind::$kind, &number.to_be_bytes())
        }
    )*)*};
}

impl<'a> ser::Serializer for &'a mut Writer {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Open<'a>;
    type SerializeTuple = Open<'a>;
    type SerializeTupleStruct = Open<'a>;
    type SerializeTupleVariant = Open<'a>;
    type SerializeMap = Open<'a>;
    type SerializeStruct = Open<'a>;
    type SerializeStructVariant = Open<'a>;

    numbers! {
        Unsigned: serialize_u8(u8), serialize_u16(u16), serialize_u32(u32), serialize_u64(u64), serialize_u128(u128);
        Signed: serialize_i8(i8), serialize_i16(i16), serialize_i32(i32), serialize_i64(i64), serialize_i128(i128);
        F32: serialize_f32(f32);
        F64: serialize_f64(f64);
    }

    fn serialize_bool(self, flag: bool) -> Result {
        self.leaf(Kind::Bool, &[flag.into()])
    }

    fn serialize_char(self, letter: char) -> Result {
        self.serialize_str(letter.encode_utf8(&mut [0; 4]))
    }

    #[inline]
    fn serialize_str(self, text: &str) -> Result {
        self.leaf(Kind::Text, text.as_bytes())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Result {
        self.serialize_unit_struct("None")
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        self.serialize_newtype_variant("", 0, "Some", value)
    }

    fn serialize_unit(self) -> Result {
        self.serialize_unit_struct("()")
    }

    fn serialize_unit_struct(self, name: &'static str) -> Result {
        self.open(Kind::Variant, Some(name))?.close()
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, name: &'static str) -> Result {
        self.serialize_unit_struct(name)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Result {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        value: &T,
    ) -> Result {
        let mut variant = self.open(Kind::Variant, Some(name))?;
        variant.add(value)?;
        variant.close()
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Open<'a>> {
        self.open(Kind::List, None)
    }

    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Result {
        // Serde has no sets, so only the type's name tells that its order means nothing.
        let is_a_set =
            type_name::<I>().split('<').next().is_some_and(|name| name.ends_with("HashSet"));
        let mut list = self.open(if is_a_set { Kind::Set } else { Kind::List }, None)?;
        items.into_iter().try_for_each(|item| list.add(&item))?;
        list.close()
    }

    fn serialize_tuple(self, _: usize) -> Result<Open<'a>> {
        self.open(Kind::List, None)
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Open<'a>> {
        self.open(Kind::List, None)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Open<'a>> {
        self.open_in_variant(name, Kind::List, None)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Open<'a>> {
        self.open(Kind::Map, None)
    }

    #[inline]
    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Open<'a>> {
        self.open(Kind::Struct, Some(name))
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Open<'a>> {
        self.open_in_variant(name, Kind::Struct, Some(name))
    }
}

macro_rules! containers {
    ($($container:ident: $($method:ident($($name:ident)?)),*;)*) => {$(
        impl ser::$container for Open<'_> {
            type Ok = ();
            type Error = Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Result {
                $(self.add($name)?;)?
                self.add(value)
            })*

            #[inline]
            fn end(self) -> Result {
                self.close()
            }
        }
    )*};
}

containers! {
    SerializeSeq: serialize_element();
    SerializeTuple: serialize_element();
    SerializeTupleStruct: serialize_field();
    SerializeTupleVariant: serialize_field();
    SerializeMap: serialize_key(), serialize_value();
    SerializeStruct: serialize_field(name);
    SerializeStructVariant: serialize_field(name);
}
