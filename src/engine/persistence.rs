//! The engine's state as bytes, so that neither a reload nor another tab loses evidence or learning.
//!
//! A snapshot holds only scalars, and can be stored in plain text. The counts depend on which keys were pressed, so
//! the host must encrypt them. That is asynchronous, so the stored counts may be a little older than the snapshot.

use super::Engine;
use super::activity::Activity;
use super::authentication::AuthenticationContext;
use super::detection::{DetectorWindow, VariantSnapshot};
use super::learning::{SegmentInfo, Today, UnconfirmedCounts};
use crate::gesture::ChannelState;
use crate::profile::PendingCounts;
use crate::{Error, PerModality, Profile, Variant, format::Format, format::decode};
use serde::{Deserialize, Serialize};

const SNAPSHOT_FORMAT: Format = Format { what: "snapshot", magic: *b"SYSN", version: 1, max_bytes: 4 << 10 };
/// The first byte of the counts. They have no checksum, since the host's encryption authenticates them.
const COUNTS_VERSION: u8 = 1;

#[derive(Serialize, Deserialize)]
struct Snapshot {
    activity: Activity,
    authentication: AuthenticationContext,
    detectors: Vec<VariantSnapshot>,
    segments: PerModality<Option<SegmentInfo>>,
    today: Today,
    channel: ChannelState,
}

/// The pending counts, the unconfirmed ones, the open segments with their counts, and the detectors' windows.
type Counts =
    (PendingCounts, UnconfirmedCounts, PerModality<Option<SegmentInfo>>, Variant, Vec<DetectorWindow>);

impl Engine {
    /// The suspicion, the trust and the times, for [`Engine::restore_snapshot`].
    pub fn save_snapshot(&self) -> Vec<u8> {
        SNAPSHOT_FORMAT.write(&Snapshot {
            activity: self.activity,
            authentication: self.authentication,
            detectors: self.detectors.save_snapshots(),
            segments: self.learner.save_segment_infos(),
            today: self.learner.today,
            channel: self.parser.get_channel_state(),
        })
    }

    /// Continues from another engine's snapshot, and returns its time. On an error nothing changes.
    pub fn restore_snapshot(&mut self, bytes: &[u8]) -> Result<f64, Error> {
        let snapshot: Snapshot = SNAPSHOT_FORMAT.read(bytes)?;
        (self.activity, self.authentication) = (snapshot.activity, snapshot.authentication);
        self.detectors.restore_snapshots(&snapshot.detectors);
        self.learner.restore_segment_infos(snapshot.segments);
        self.learner.today = snapshot.today;
        self.update_history();
        self.parser.set_channel_state(snapshot.channel);
        self.reason = self.get_reason();
        Ok(self.activity.now_ms)
    }

    /// Every count that the backend's profile lacks, for [`Engine::restore_counts`].
    pub fn save_counts(&mut self) -> Vec<u8> {
        let learner = &self.learner;
        let counts = (
            &learner.profile.pending,
            &learner.unconfirmed,
            learner.save_segment_infos(),
            learner.save_segment_counts(),
            self.detectors.save_windows(),
        );
        postcard::to_vec(&(COUNTS_VERSION, counts)).unwrap_or_default()
    }

    /// Continues from the backend's `profile` and another engine's counts. Restore its snapshot afterwards.
    ///
    /// If `bytes` cannot be read, as on a device's first page, the engine starts from `profile` alone at `now_ms`.
    pub fn restore_counts(&mut self, profile: Profile, bytes: &[u8], now_ms: f64) {
        let counts = bytes.strip_prefix(&[COUNTS_VERSION]).and_then(decode::<Counts>);
        let Some((pending, unconfirmed, infos, segments, mut windows)) = counts else {
            self.learner.reset_profile(profile, now_ms);
            return self.reload_matchers();
        };
        (self.learner.profile.pending, self.learner.unconfirmed) = (pending, unconfirmed);
        self.learner.restore_segment_infos(infos);
        self.learner.restore_segment_counts(&segments);
        self.rebase(profile);
        self.detectors.restore_windows(&mut windows);
    }

    /// Continues from a newer profile of the backend, with the pending counts added to it.
    pub fn rebase(&mut self, profile: Profile) {
        self.learner.profile.rebase(profile);
        if self.get_profile().get_variants().is_empty() {
            // A candidate is a variant of an enrolled profile, so this one has been reset.
            self.learner.unconfirmed.drop_candidate();
        }
        self.reload_matchers();
    }

    /// Whether [`Engine::create_upload`] has enough to send.
    pub fn is_upload_due(&self) -> bool {
        self.learner.profile.is_upload_due()
    }

    /// The profile to upload. Call [`Engine::rebase`] with it once it has arrived.
    pub fn create_upload(&mut self) -> Vec<u8> {
        self.learner.profile.create_upload()
    }

    /// Drops the counts of an upload that the backend will never accept.
    pub fn abandon_upload(&mut self) {
        self.learner.profile.abandon_upload();
    }
}
