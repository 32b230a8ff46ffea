//! The frame around every stored file: magic number, format version, postcard, CRC-32.

pub(crate) mod byte_string;
mod decoder;

pub(crate) use decoder::decode;

use crate::Error;
use crc::{CRC_32_ISO_HDLC, Crc};
use serde::{Serialize, de::DeserializeOwned};

/// The lookup table takes microseconds to build, and as a constant it would add 1 KB to the download.
fn compute_checksum(bytes: &[u8]) -> [u8; 4] {
    Crc::<u32>::new(&CRC_32_ISO_HDLC).checksum(bytes).to_le_bytes()
}

/// One kind of stored file.
pub(crate) struct Format {
    /// What errors call it.
    pub what: &'static str,
    pub magic: [u8; 4],
    pub version: u8,
    pub max_bytes: usize,
}

impl Format {
    pub fn write(&self, body: &impl Serialize) -> Vec<u8> {
        // Postcard fails only on a full buffer or a sequence of unknown length, and there is neither.
        self.add_frame(&postcard::to_vec(body).unwrap_or_default())
    }

    pub fn read<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T, Error> {
        decode(self.remove_frame(bytes)?).ok_or(self.corrupt())
    }

    fn add_frame(&self, body: &[u8]) -> Vec<u8> {
        let mut bytes = [&self.magic[..], &[self.version], body].concat();
        bytes.extend(compute_checksum(&bytes));
        bytes
    }

    fn remove_frame<'a>(&self, bytes: &'a [u8]) -> Result<&'a [u8], Error> {
        if bytes.iter().zip(self.magic).any(|(&found, expected)| found != expected) {
            return Err(Error::WrongKind(self.what));
        }
        if bytes.len() > self.max_bytes {
            return Err(Error::TooLarge(self.what));
        }
        let Some((framed @ [_, _, _, _, version, body @ ..], checksum)) = bytes.split_last_chunk() else {
            return Err(self.corrupt());
        };
        if *version > self.version {
            return Err(Error::Newer(self.what, *version));
        }
        if *version != self.version || compute_checksum(framed) != *checksum {
            return Err(self.corrupt());
        }
        Ok(body)
    }

    pub fn corrupt(&self) -> Error {
        Error::Corrupt(self.what)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOTE: Format = Format { what: "note", magic: *b"NOTE", version: 1, max_bytes: 32 };

    fn read(bytes: &[u8]) -> Result<Vec<u16>, Error> {
        NOTE.read(bytes)
    }

    #[test]
    fn every_truncation_and_every_flipped_bit_is_refused() {
        let bytes = NOTE.write(&vec![1u16, 300, 7]);
        assert_eq!(read(&bytes), Ok(vec![1, 300, 7]));
        for length in 0..bytes.len() {
            assert_eq!(read(&bytes[..length]), Err(Error::Corrupt("note")));
        }
        for bit in 0..bytes.len() * 8 {
            let mut damaged = bytes.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            assert!(read(&damaged).is_err());
        }
    }

    #[test]
    fn the_cause_is_named() {
        assert_eq!(read(b"time_ms,event"), Err(Error::WrongKind("note")));
        assert_eq!(read(&Format { version: 2, ..NOTE }.write(&[0u8])), Err(Error::Newer("note", 2)));
        assert_eq!(read(&NOTE.write(&vec![1u16; 40])), Err(Error::TooLarge("note")));
    }
}
