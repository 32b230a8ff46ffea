//! What can go wrong, and why.

use std::fmt;

/// Why the engine refused something.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
// With a tag of one byte, every `?` copies the unaligned rest in pieces, which adds to the download.
#[repr(u32)]
pub enum Error {
    /// The bytes are not the named kind of file at all.
    WrongKind(&'static str),
    /// The named kind of file is truncated or corrupt.
    Corrupt(&'static str),
    /// The named kind of file is larger than any real one.
    TooLarge(&'static str),
    /// The named kind of file has a format version that this release does not know.
    Newer(&'static str, u8),
    /// The population model lacks this part, or has it in another shape.
    MissingPart(String),
    /// The profile holds nothing that this method can use.
    NotEnrolled(&'static str),
    /// An argument or option cannot be used, for the reason given.
    Invalid(&'static str),
}

impl Error {
    /// The same text as `to_string`, without the formatting code that it would add to the page's download.
    pub(crate) fn get_message(&self) -> String {
        let parts: &[&str] = match self {
            Self::WrongKind(what) => &["not a stillyou ", what],
            Self::Corrupt(what) => &["the ", what, " is truncated or corrupt"],
            Self::TooLarge(what) => &["the ", what, " is too large"],
            Self::Newer(what, version) => &[
                "the ",
                what,
                " has format version ",
                &version.to_string(),
                ", from a newer release: upgrade stillyou",
            ],
            Self::MissingPart(name) => &["the population model has no usable ", name],
            Self::NotEnrolled(method) => &["the profile was not enrolled for the ", method, " method"],
            Self::Invalid(why) => &[why],
        };
        parts.iter().copied().collect()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.get_message())
    }
}

impl std::error::Error for Error {}
