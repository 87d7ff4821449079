//! The formats that saves are tested in.

use serde::Serialize;
use serde::de::DeserializeOwned;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Json,
    Postcard,
    Ron,
    MessagePack,
}

impl Format {
    pub const ALL: [Self; 4] = [Self::Json, Self::Postcard, Self::Ron, Self::MessagePack];

    pub fn write(self, value: &impl Serialize) -> Vec<u8> {
        match self {
            Self::Json => serde_json::to_vec(value).unwrap(),
            Self::Postcard => postcard::to_allocvec(value).unwrap(),
            Self::Ron => ron::to_string(value).unwrap().into_bytes(),
            Self::MessagePack => rmp_serde::to_vec(value).unwrap(),
        }
    }

    pub fn read<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T, String> {
        match self {
            Self::Json => serde_json::from_slice(bytes).map_err(|error| error.to_string()),
            Self::Postcard => postcard::from_bytes(bytes).map_err(|error| error.to_string()),
            Self::Ron => ron::de::from_bytes(bytes).map_err(|error| error.to_string()),
            Self::MessagePack => rmp_serde::from_slice(bytes).map_err(|error| error.to_string()),
        }
    }

    pub fn copy<T: Serialize + DeserializeOwned>(self, value: &T) -> T {
        let bytes = self.write(value);
        let failed = |error| panic!("{self:?}: {error} in {}", String::from_utf8_lossy(&bytes));
        self.read(&bytes).unwrap_or_else(failed)
    }
}
