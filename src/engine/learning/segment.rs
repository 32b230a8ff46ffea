//! A segment is one modality's input with no gap. The engine learns from all of it, or from none.

use crate::sensor::TableSet;
use serde::{Deserialize, Serialize};

/// A segment lasts at least this long, unless a gap, an alarm or a change of its facts ends it.
pub const SEGMENT_MS: f64 = 60_000.0;

/// The scalars of an open segment.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SegmentInfo {
    /// The time of its first gesture, which also identifies it.
    pub start_ms: f64,
    /// The status was `owner` at that time.
    pub began_recognized: bool,
    /// There has been evidence for the owner, with the status `owner`, since its last sample.
    pub has_later_support: bool,
}

pub struct Segment {
    /// `None` until its first gesture.
    pub info: Option<SegmentInfo>,
    pub tables: TableSet,
}

impl Segment {
    pub fn get_start_ms(&self) -> Option<f64> {
        self.info.map(|info| info.start_ms)
    }
}
