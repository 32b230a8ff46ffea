//! Tells fingers from a script with constant or uniformly random delays.
//!
//! People hesitate: now and then a gap is several times their usual one. No uniform delay is ever more than
//! twice its mean.

use crate::gesture::Press;
use serde::{Deserialize, Serialize};

/// A gap this many times the recent mean is a hesitation.
const LONG: f32 = 2.2;
/// A longer gap is a break between two runs of typing, which a script has too.
const BREAK_MS: f32 = 4_000.0;
/// The mean is over at least and at most this many gaps.
const GAPS: (f32, f32) = (5.0, 24.0);
const ENOUGH: f32 = 2.0;

/// The hesitations in some typing.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Hesitations {
    gaps: f32,
    mean_gap_ms: f32,
    count: f32,
}

impl Hesitations {
    pub fn observe_press(&mut self, press: &Press) {
        let gap_ms = press.previous[0].map(|before| (press.down_ms - before.down_ms) as f32);
        let Some(gap_ms) = gap_ms.filter(|&ms| ms < BREAK_MS) else { return };
        if self.gaps >= GAPS.0 && gap_ms > LONG * self.mean_gap_ms {
            self.count = (self.count + 1.0).min(ENOUGH);
        }
        self.gaps = (self.gaps + 1.0).min(GAPS.1);
        // One long pause must not hide the hesitations after it.
        let cap_ms = if self.gaps > 2.0 { LONG * self.mean_gap_ms.max(50.0) } else { BREAK_MS };
        self.mean_gap_ms += (gap_ms.min(cap_ms) - self.mean_gap_ms) / self.gaps;
    }

    pub fn are_human(&self) -> bool {
        self.count >= ENOUGH
    }
}
