//! The profile in use, and the counts in it that the backend lacks.

use super::{Profile, Variant};
use crate::{Modality, PerModality, Table};
use serde::{Deserialize, Serialize};

/// A cell is uploaded only once it has gained this count. The difference between two uploads therefore does not show
/// the letter pairs of a phrase that was typed once or twice.
const MIN_UPLOADED_COUNT: f32 = 5.0;
/// The sample counts at which an upload is due.
const UPLOAD_SAMPLE_COUNTS: PerModality<f32> = PerModality { keys: 100.0, mouse: 50.0 };

/// What this device has learned beyond the backend's profile, by variant.
#[derive(Default, Serialize, Deserialize)]
pub struct PendingCounts {
    /// The sequence number of this device's last upload that is known to have arrived.
    sequence: u32,
    unsent: Vec<Variant>,
    /// The counts of the upload with the next sequence number.
    in_flight: Vec<Variant>,
}

pub struct ProfileState {
    /// The backend's profile plus the pending counts.
    pub current: Profile,
    pub pending: PendingCounts,
    /// The backend's profile.
    base: Profile,
    device: u32,
}

impl ProfileState {
    pub fn new(base: Profile, device: u32) -> Self {
        let pending =
            PendingCounts { sequence: base.get_upload_sequence(device), ..PendingCounts::default() };
        Self { current: base.clone(), pending, base, device }
    }

    /// The candidate that format version 1 stored for this device.
    pub fn get_stored_candidate(&self) -> Option<&Variant> {
        self.base.candidate.as_ref().filter(|(device, _)| *device == self.device).map(|(_, variant)| variant)
    }

    pub fn add_counts(&mut self, counts: Variant) {
        self.current.add_counts(&counts);
        match self.pending.unsent.iter_mut().find(|variant| variant.id == counts.id) {
            Some(variant) => variant.learn_all(&counts),
            None => self.pending.unsent.push(counts),
        }
    }

    /// Continues from the backend's profile `base`. Its sequence number tells which pending counts it already has.
    pub fn rebase(&mut self, base: Profile) {
        let (pending, sequence) = (&mut self.pending, base.get_upload_sequence(self.device));
        if sequence != pending.sequence {
            let has_arrived = !pending.in_flight.is_empty() && sequence == pending.sequence.wrapping_add(1);
            if !has_arrived {
                // The profile was reset, or a page uploaded these counts and ended before it could record that.
                pending.unsent.clear();
            }
            pending.in_flight.clear();
            pending.sequence = sequence;
        }
        self.current = base.clone();
        self.base = base;
        pending.in_flight.iter().chain(&pending.unsent).for_each(|counts| self.current.add_counts(counts));
    }

    /// Whether an upload is unfinished, enough has been learned for one, or a modality has become enrolled.
    pub fn is_upload_due(&self) -> bool {
        let is_due = |counts: &Variant, modality: Modality| {
            let is_enrolled = |profile: &Profile| {
                profile.get_variant(counts.id).is_some_and(|variant| variant.is_enrolled(modality))
            };
            counts.get_sample_count(modality) >= UPLOAD_SAMPLE_COUNTS[modality]
                || (counts.get_sample_count(modality) > 0.0
                    && is_enrolled(&self.current)
                    && !is_enrolled(&self.base))
        };
        !self.pending.in_flight.is_empty()
            || self
                .pending
                .unsent
                .iter()
                .any(|counts| is_due(counts, Modality::Keys) || is_due(counts, Modality::Mouse))
    }

    /// The profile to upload. Until [`ProfileState::rebase`] shows that it arrived, each call has the same counts.
    pub fn create_upload(&mut self) -> Vec<u8> {
        let pending = &mut self.pending;
        if pending.in_flight.is_empty() {
            // Variants that another device has replaced would otherwise stay here for ever.
            pending.unsent.retain(|counts| self.current.get_variant(counts.id).is_some());
            pending.in_flight = pending.unsent.iter_mut().map(take_frequent_cells).collect();
        }
        let mut upload = self.base.clone();
        upload.candidate.take_if(|(device, _)| *device == self.device);
        upload.set_upload_sequence(self.device, pending.sequence.wrapping_add(1));
        pending.in_flight.iter().for_each(|counts| upload.add_counts(counts));
        upload.to_bytes()
    }

    /// Drops the counts of an upload that the backend will never accept.
    pub fn abandon_upload(&mut self) {
        self.pending.in_flight.clear();
    }
}

/// Moves the sample counts, and the cells that have reached [`MIN_UPLOADED_COUNT`], to a new variant.
fn take_frequent_cells(counts: &mut Variant) -> Variant {
    let mut frequent = Variant::new(counts.id);
    for (sensor, table) in &mut counts.tables {
        let mut taken = Table::new(table.get_shape());
        taken.sample_count = std::mem::take(&mut table.sample_count);
        for index in 0..table.get_shape().cells {
            if table.get_cell(index)[0] >= MIN_UPLOADED_COUNT {
                taken.get_cell_mut(index).swap_with_slice(table.get_cell_mut(index));
            }
        }
        frequent.tables.push((sensor.clone(), taken));
    }
    frequent
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Shape;

    /// Counts of 100 presses, in which cell 0 has `count` and cell 1 has 1.
    fn create_counts(count: usize) -> Variant {
        let mut table = Table::new(Shape::new(Modality::Keys, 2, 1));
        table.sample_count = 100.0;
        (0..count).map(|_| 0).chain([1]).for_each(|index| table.record_sample(index, &[]));
        let mut counts = Variant::default();
        counts.learn_table("test", &table);
        counts
    }

    fn get_cells(profile: &Profile) -> Vec<f32> {
        profile.variants[0].get_table("test").unwrap().get_values().to_vec()
    }

    fn upload(state: &mut ProfileState) -> Profile {
        Profile::from_bytes(&state.create_upload()).unwrap()
    }

    #[test]
    fn a_rare_cell_stays_on_the_device_until_it_has_gained_five() {
        let mut state = ProfileState::new(Profile::default(), 7);
        for round in 1..=6 {
            state.add_counts(create_counts(10));
            assert!(state.is_upload_due());
            let uploaded = upload(&mut state);
            assert_eq!(get_cells(&uploaded), [10.0 * round as f32, if round < 5 { 0.0 } else { 5.0 }]);
            state.rebase(uploaded);
            assert!(!state.is_upload_due());
            assert_eq!(get_cells(&state.current), [10.0 * round as f32, round as f32]);
        }
    }

    #[test]
    fn an_upload_counts_once_even_if_another_device_has_added_to_it_since() {
        let mut first = ProfileState::new(Profile::default(), 1);
        first.add_counts(create_counts(10));
        let mut second = ProfileState::new(upload(&mut first), 2);
        second.add_counts(create_counts(20));
        first.rebase(upload(&mut second));
        assert_eq!((get_cells(&first.current), first.is_upload_due()), (vec![30.0, 1.0], false));
    }

    #[test]
    fn an_upload_that_lost_a_conflict_is_added_to_the_newer_profile() {
        let [mut first, mut second] = [1, 2].map(|device| ProfileState::new(Profile::default(), device));
        first.add_counts(create_counts(10));
        second.add_counts(create_counts(20));
        first.create_upload();
        first.rebase(upload(&mut second));
        assert_eq!(get_cells(&upload(&mut first)), [30.0, 0.0]);
    }

    #[test]
    fn a_reset_drops_the_pending_counts() {
        let mut state = ProfileState::new(Profile::default(), 1);
        state.add_counts(create_counts(10));
        let uploaded = upload(&mut state);
        state.rebase(uploaded);
        state.add_counts(create_counts(10));
        state.rebase(Profile::default());
        assert_eq!((state.is_upload_due(), state.current), (false, Profile::default()));
    }
}
