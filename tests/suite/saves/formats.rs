//! A value through every format that users pick, alone and inside serde's buffered containers.

use std::collections::BTreeMap;
use std::fmt::Debug;

use proptest::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tickwarp::*;

use crate::common::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Format {
    Json,
    Toml,
    Ron,
    Postcard,
    Bincode,
    MessagePack,
    MessagePackNamed,
    Cbor,
}

impl Format {
    fn round_trip<T: Serialize + DeserializeOwned>(self, value: &T) -> anyhow::Result<T> {
        Ok(match self {
            Self::Json => serde_json::from_str(&serde_json::to_string(value)?)?,
            Self::Toml => toml::from_str(&toml::to_string(value)?)?,
            Self::Ron => ron::from_str(&ron::to_string(value)?)?,
            Self::Postcard => postcard::from_bytes(&postcard::to_stdvec(value)?)?,
            Self::Bincode => bincode::deserialize(&bincode::serialize(value)?)?,
            Self::MessagePack => rmp_serde::from_slice(&rmp_serde::to_vec(value)?)?,
            Self::MessagePackNamed => rmp_serde::from_slice(&rmp_serde::to_vec_named(value)?)?,
            Self::Cbor => {
                let mut bytes = Vec::new();
                ciborium::into_writer(value, &mut bytes)?;
                ciborium::from_reader(&bytes[..])?
            }
        })
    }

    #[track_caller]
    fn keeps<T: Serialize + DeserializeOwned + PartialEq + Debug>(self, value: T) {
        match self.round_trip(&value) {
            Ok(read) => assert_eq!(read, value, "{self:?}"),
            Err(error) => panic!("{self:?} refused {value:?}: {error}"),
        }
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Plain<T> {
    value: T,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Flattened<T> {
    #[serde(flatten)]
    inner: Plain<T>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Tagged<T> {
    Only { value: T },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged<T> {
    Only { value: T },
}

/// This one is also buffered as it is written, so a binary format gets the text forms.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct FlattenedEnum<T> {
    #[serde(flatten)]
    inner: Variant<T>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Variant<T> {
    Only { value: T },
}

#[track_caller]
pub fn survives_every_format<T>(value: &T)
where
    T: Clone + Serialize + DeserializeOwned + PartialEq + Debug,
{
    use Format::*;

    let value = || value.clone();
    for format in [Json, Toml, Ron, Postcard, Bincode, MessagePack, MessagePackNamed, Cbor] {
        format.keeps(Plain { value: value() });
        // serde can only buffer a format that describes itself.
        if ![Postcard, Bincode].contains(&format) {
            format.keeps(Flattened { inner: Plain { value: value() } });
            format.keeps(Tagged::Only { value: value() });
        }
        // Without names, serde reads no untagged struct variant, whatever it holds.
        if ![Postcard, Bincode, MessagePack].contains(&format) {
            format.keeps(Untagged::Only { value: value() });
            format.keeps(FlattenedEnum { inner: Variant::Only { value: value() } });
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_scale_is_never_read_as_another(
        factor in prop_oneof![prop::sample::select(vec![0.0, 1e-9, 2e-9, 1.0, 2.0, 1e9]), 1e-9..5.0, 1.0..1e9_f64],
    ) {
        survives_every_format(&scale(factor));
    }
}

#[test]
fn a_typed_whole_scale_means_itself_inside_a_buffered_type() {
    for number in [1_u32, 2, 1_000_000_000] {
        let expected = Tagged::Only { value: scale(f64::from(number)) };
        let json = format!(r#"{{"kind": "Only", "value": {number}}}"#);
        assert_eq!(serde_json::from_str::<Tagged<_>>(&json).unwrap(), expected);
        let ron = format!(r#"{{"value": {number}}}"#);
        assert_eq!(
            ron::from_str::<Flattened<TimeScale>>(&ron).unwrap().inner.value,
            scale(number.into())
        );
        assert_eq!(toml::from_str(&format!("kind = 'Only'\nvalue = {number}")), Ok(expected));
    }
    assert!(serde_json::from_str::<Flattened<TimeScale>>(r#"{"value": 2000000000}"#).is_err());
}

#[test]
fn where_the_format_is_erased_a_large_integer_is_refused_with_the_cause() {
    use erased_serde::{Deserializer, deserialize};

    let from_json = |json: &str| {
        let mut json = serde_json::Deserializer::from_str(json);
        deserialize::<TimeScale>(&mut <dyn Deserializer>::erase(&mut json)).ok()
    };
    let read = ["2", "1000000", "1000001", "1000000000.0"].map(from_json);
    assert_eq!(read, [Some(scale(2.0)), Some(scale(1e6)), None, Some(scale(1e9))]);

    fn from_message_pack<T: Serialize + DeserializeOwned>(value: T) -> erased_serde::Result<T> {
        let bytes = rmp_serde::to_vec_named(&value).unwrap();
        deserialize(&mut <dyn Deserializer>::erase(&mut rmp_serde::Deserializer::new(&bytes[..])))
    }
    assert_eq!(from_message_pack(scale(1.0)).unwrap(), scale(1.0));
    let error = from_message_pack(Tagged::Only { value: scale(1.0) }).unwrap_err();
    assert!(error.to_string().contains("ambiguous, because the format is erased"), "{error}");
}

#[rstest::rstest]
fn a_binary_format_that_is_not_listed_misreads_no_scale(#[values(0.002, 1.0, 1e5)] factor: f64) {
    let bytes = pot::to_vec(&Plain { value: scale(factor) }).unwrap();
    assert_eq!(pot::from_slice::<Plain<TimeScale>>(&bytes).unwrap().value, scale(factor));
    let error = pot::from_slice::<Flattened<TimeScale>>(&bytes).unwrap_err();
    assert!(error.to_string().contains("ambiguous"), "{error}");
}

#[test]
fn only_a_crates_whole_name_makes_a_format_binary() {
    mod rmp_serde {
        #[derive(Debug, thiserror::Error)]
        #[error("{0}")]
        pub struct Cbor(String);

        impl serde::de::Error for Cbor {
            fn custom<T: std::fmt::Display>(message: T) -> Self {
                Self(message.to_string())
            }
        }
    }

    let two = serde::de::value::U64Deserializer::<rmp_serde::Cbor>::new(2);
    assert_eq!(TimeScale::deserialize(two).unwrap(), scale(2.0));
}

#[test]
fn whole_rates_and_ids_as_keys_survive_too() {
    survives_every_format(&hz(60));
    let id = Scheduler::new().schedule_at(Tick::new(90), ());
    survives_every_format(&BTreeMap::from([(
        take_a_stamp(&mut clock(60)),
        BTreeMap::from([(id, 7)]),
    )]));
}

#[test]
fn ids_survive_a_format_that_must_be_told_what_to_expect() {
    let ids = Plain { value: Scheduler::new().schedule_at(Tick::new(90), ()) };
    assert_eq!(quick_xml::de::from_str(&quick_xml::se::to_string(&ids).unwrap()).ok(), Some(ids));
}

#[test]
fn the_limits_that_the_manual_lists_are_real() {
    #[derive(Serialize)]
    struct Holder<T> {
        value: T,
    }
    let infinite = serde_json::to_string(&Interpolated::new(f64::INFINITY)).unwrap();
    assert!(infinite == "null" && serde_json::from_str::<Interpolated<f64>>(&infinite).is_err());
    assert!(toml::to_string(&Holder { value: None::<u8> }).is_ok());
    assert!(toml::to_string(&Holder { value: [None::<u8>] }).is_err());
    assert!(toml::to_string(&Holder { value: Interpolated::new(None::<u8>) }).is_ok());
}
