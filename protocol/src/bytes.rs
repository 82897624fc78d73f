//! 32-byte values, written as lower-case hex.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sha2::{Digest as _, Sha256};

/// Text that is not 32 bytes of hex. It does not repeat the text, which may be a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected 32 bytes as 64 hex digits")]
#[non_exhaustive]
pub struct HexError;

macro_rules! bytes32 {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
        pub struct $name(
            #[cfg_attr(feature = "schemars", schemars(with = "String", regex(pattern = "^[0-9a-f]{64}$")))]
            [u8; 32],
        );

        impl From<[u8; 32]> for $name {
            fn from(bytes: [u8; 32]) -> Self {
                Self(bytes)
            }
        }

        impl FromStr for $name {
            type Err = HexError;

            fn from_str(text: &str) -> Result<Self, HexError> {
                let mut bytes = [0; 32];
                hex::decode_to_slice(text, &mut bytes).map_err(|_| HexError)?;
                Ok(Self(bytes))
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(&hex::encode(self.0))
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let text = String::deserialize(deserializer)?;
                if text.bytes().any(|digit| digit.is_ascii_uppercase()) {
                    return Err(serde::de::Error::custom("hex is written in lower case"));
                }
                text.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}

bytes32! {
    /// A SHA-256 hash: a commitment or a receipt.
    Digest
}

bytes32! {
    /// An Ed25519 public key.
    PublicKey
}

bytes32! {
    /// A seed, a shuffle secret, a dice key or a token. `Debug` hides it.
    Secret
}

impl Digest {
    /// The hash of `parts`, one after another.
    pub fn of(parts: &[&[u8]]) -> Self {
        let hasher = parts.iter().fold(Sha256::new(), Sha256::chain_update);
        Self(hasher.finalize().into())
    }

    /// The raw bytes.
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }
}

impl PublicKey {
    /// The raw bytes.
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }
}

impl Secret {
    /// The raw bytes.
    pub fn expose(&self) -> &[u8; 32] {
        &self.0
    }

    /// The bytes as hex.
    pub fn expose_hex(&self) -> String {
        hex::encode(self.0)
    }

    /// Its SHA-256, which binds whoever publishes it without telling the secret.
    pub fn commitment(&self) -> Digest {
        Digest::of(&[&self.0])
    }
}

macro_rules! shown_as_hex {
    ($($format:ident for $name:ident),*) => {$(
        impl fmt::$format for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&hex::encode(self.0))
            }
        }
    )*};
}

shown_as_hex!(Display for Digest, Debug for Digest, Display for PublicKey, Debug for PublicKey);

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(..)")
    }
}
