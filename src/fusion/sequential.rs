//! The default method over time: a CUSUM for the alarm, and a sequential test for `owner`.
//!
//! One person's blocks of gestures are not independent: on an off day they are all a little off in the same way. So a
//! block's evidence is what it adds to the score of the run of blocks before it, and the same deviation again adds less.

use super::calibrated::Calibrated;
use super::hesitation::Hesitations;
use super::parameters::{RunParameters, SequentialParameters};
use super::{BlockEvidence, ChangeDetector, DetectorSnapshot, DetectorStatus, Fusion, Levels, ScoreHistory};
use crate::gesture::Gesture;
use crate::sensor::{MatcherSet, TableSet};
use crate::{Modality, PerModality, Table};
use std::sync::Arc;

/// Identifies this detector in a snapshot.
const METHOD: u8 = 0;
const BLOCK_SAMPLE_COUNTS: PerModality<f32> = PerModality { keys: 6.0, mouse: 5.0 };
/// A block with fewer distinct letters is numbers, corrections or a game, and is not scored.
const MIN_LETTER_COUNT: f32 = 3.0;

/// The limit at which owners raise one false alarm an hour. Each further unit divides the rate by e.
const LIMIT_AT_ONE_AN_HOUR: f32 = 4.9;
const MIN_LIMIT: f32 = 3.0;
/// The trust, less the suspicion, that earns `owner`, and the lower one that keeps it.
const RECOGNITION_THRESHOLD: f32 = 7.0;
const RETENTION_THRESHOLD: f32 = 3.5;
/// The most trust that a full run passes on to the next.
const MAX_CARRIED_TRUST: f32 = 2.0 * RECOGNITION_THRESHOLD;
/// Suspicion that rises past this resets the trust.
const DISTRUST_THRESHOLD: f32 = 4.0;
/// The most suspicion that a block adds, as a share of the limit less the head start. No block raises the alarm alone.
const MAX_BLOCK_RATIO: f32 = 0.6;
/// The most suspicion of one modality, as a share of the limit. The excess over 1 absorbs rounding.
const MAX_RATIO: f32 = 1.001;
/// The most that a block of one modality takes off the suspicion from another source.
const MAX_CROSS_RELIEF: f32 = 0.01;

/// The gestures whose evidence is scored jointly.
struct Run {
    window: TableSet,
    /// The log-likelihood ratio of the window.
    score: f32,
}

impl Run {
    fn clear(&mut self, modality: Modality) {
        self.window.clear(modality);
        self.score = 0.0;
    }
}

/// One modality's runs, against the owner and for them.
struct Channel {
    suspicion: Run,
    trust: Run,
    /// The settings, adapted to the owner's history.
    parameters: SequentialParameters,
}

pub(super) struct Sequential {
    fusion: Arc<Calibrated>,
    block: TableSet,
    /// A bit for each letter in the block.
    letter_mask: u32,
    channels: PerModality<Channel>,
    state: DetectorSnapshot,
    limit: f32,
    evidence: Vec<Option<f32>>,
}

impl Sequential {
    pub fn new(fusion: Arc<Calibrated>, false_alarms_per_hour: f32) -> Self {
        let block = fusion.get_sensor_set().create_window();
        let create_run = || Run { window: block.clone(), score: 0.0 };
        Self {
            channels: PerModality::from_fn(|modality| Channel {
                suspicion: create_run(),
                trust: create_run(),
                parameters: fusion.parameters[modality],
            }),
            evidence: vec![None; block.0.len()],
            limit: (LIMIT_AT_ONE_AN_HOUR - libm::logf(false_alarms_per_hour)).max(MIN_LIMIT),
            letter_mask: 0,
            state: DetectorSnapshot::default(),
            fusion,
            block,
        }
    }

    /// Scores the block, and adds it to both runs of its modality.
    fn score_block(&mut self, matchers: &MatcherSet, modality: Modality) -> Option<f32> {
        let (fusion, block) = (&*self.fusion, &self.block);
        let block_score =
            fusion.score_window(matchers, block, modality, &mut |index, term| self.evidence[index] = term)?;
        // Returns the weighted evidence that the block adds, and whether the run is now full.
        let extend_run = |run: &mut Run, parameters: RunParameters| {
            let is_first = run.window.get_sample_count(modality) == 0.0;
            run.window.add(block, modality);
            let score = if is_first {
                Some(block_score)
            } else {
                fusion.score_window(matchers, &run.window, modality, &mut |_, _| ())
            };
            let previous = std::mem::replace(&mut run.score, score.unwrap_or(block_score));
            let evidence = (run.score - previous) * (1.0 - parameters.block_share)
                + block_score * parameters.block_share;
            let gain = evidence - parameters.drift * block.get_sample_count(modality);
            (gain * parameters.weight, run.window.get_sample_count(modality) >= parameters.max_sample_count)
        };
        let channel = &mut self.channels[modality];
        let parameters = channel.parameters;
        let suspicion_step = extend_run(&mut channel.suspicion, parameters.suspicion);
        let trust_step = extend_run(&mut channel.trust, parameters.trust);
        self.update_suspicion(modality, suspicion_step);
        self.update_trust(modality, trust_step);

        let evidence = block_score * parameters.learning_weight;
        let relief = evidence.clamp(0.0, MAX_CROSS_RELIEF);
        for levels in [&mut self.state.levels[modality.get_other()], &mut self.state.votes] {
            levels.suspicion = (levels.suspicion - relief).max(0.0);
        }
        self.update_recognition(suspicion_step.0 < 0.0);
        Some(evidence)
    }

    /// Takes the weighted evidence of a block, and whether it filled the run.
    fn update_suspicion(&mut self, modality: Modality, (gain, is_full): (f32, bool)) {
        self.state.head_start.handle_block(self.sum_suspicion(), self.limit);
        let level =
            self.state.levels[modality].suspicion - gain.max(-MAX_BLOCK_RATIO * self.get_remaining_limit());
        self.state.head_start.subtract_evidence((-level).max(0.0));
        // Another variant may be keeping the alarm off, and this one must be able to recover at once.
        let max_level = MAX_RATIO * self.get_remaining_limit() * self.get_limit_factor(modality);
        self.state.levels[modality].suspicion = level.max(0.0).min(max_level);
        if is_full || !(level > 0.0 && level < max_level) {
            self.channels[modality].suspicion.clear(modality);
        }
    }

    /// Takes the same for the trust.
    fn update_trust(&mut self, modality: Modality, (gain, is_full): (f32, bool)) {
        let (levels, channel) = (&mut self.state.levels, &mut self.channels[modality]);
        let level = levels[modality].trust + gain;
        levels[modality].trust = level;
        if is_full || level <= channel.parameters.min_trust {
            levels[modality].trust = level.max(channel.parameters.min_trust).min(MAX_CARRIED_TRUST);
            channel.trust.clear(modality);
            // Negative trust in a modality that is no longer used must not withhold `owner` for ever.
            let other = &mut levels[modality.get_other()].trust;
            *other += (level - MAX_CARRIED_TRUST).min(-*other).max(0.0);
        }
    }

    /// The evidence against the owner from all sources, without the head start.
    fn sum_suspicion(&self) -> f32 {
        let DetectorSnapshot { levels, votes, .. } = &self.state;
        levels.keys.suspicion / self.get_limit_factor(Modality::Keys)
            + levels.mouse.suspicion
            + votes.suspicion
    }

    fn get_limit_factor(&self, modality: Modality) -> f32 {
        if modality == Modality::Keys { self.state.degradation.get_limit_factor() } else { 1.0 }
    }

    /// The limit less the head start, which a degraded channel does not get.
    fn get_remaining_limit(&self) -> f32 {
        self.limit - self.state.head_start.get_level() * (1.0 - self.state.degradation.get_level())
    }

    fn update_recognition(&mut self, has_suspicion_risen: bool) {
        let (DetectorSnapshot { levels, votes, hesitations, .. }, suspicion) =
            (self.state, self.sum_suspicion());
        if has_suspicion_risen && suspicion >= DISTRUST_THRESHOLD {
            return self.reset_trust();
        }
        let keys_trust = if hesitations.are_human() { levels.keys.trust } else { levels.keys.trust.min(0.0) };
        let threshold = if self.state.is_recognized { RETENTION_THRESHOLD } else { RECOGNITION_THRESHOLD };
        self.state.is_recognized = keys_trust + levels.mouse.trust + votes.trust - suspicion >= threshold;
    }
}

impl ChangeDetector for Sequential {
    fn observe_gesture(
        &mut self,
        matchers: &MatcherSet,
        time_ms: f64,
        gesture: &Gesture,
    ) -> Option<BlockEvidence> {
        if let Gesture::Press(press) = gesture {
            if press.code.is_digit() {
                return None;
            }
            self.state.hesitations.observe_press(press);
            self.state.degradation.observe_press(press);
            if press.code.is_letter() {
                self.letter_mask |= 1 << press.code.get_index();
            }
        }
        matchers.observe_gesture(gesture, &mut self.block);
        self.state.head_start.handle_gesture(time_ms);
        let modality = gesture.get_modality();
        let is_full =
            gesture.is_sample() && self.block.get_sample_count(modality) >= BLOCK_SAMPLE_COUNTS[modality];
        if is_full { self.flush_block(matchers, modality) } else { None }
    }

    fn flush_block(&mut self, matchers: &MatcherSet, modality: Modality) -> Option<BlockEvidence> {
        let sample_count = self.block.get_sample_count(modality);
        let is_varied = modality == Modality::Mouse
            || std::mem::take(&mut self.letter_mask).count_ones() as f32
                >= MIN_LETTER_COUNT.min(sample_count / 2.0);
        let is_scored = sample_count > 0.0 && is_varied && matchers.is_enrolled(modality);
        let evidence = if is_scored { self.score_block(matchers, modality) } else { None };
        self.block.clear(modality);
        evidence.map(|evidence| BlockEvidence { modality, evidence, sample_count })
    }

    fn set_history(&mut self, modality: Modality, history: &ScoreHistory) {
        self.channels[modality].parameters = self.fusion.parameters[modality].adapt_to_history(history);
    }

    fn add_vote(&mut self, log_ratio: f32) {
        let Levels { suspicion, trust } = self.state.votes;
        // An app's sensors can speed `owner` up, but not earn or keep it alone.
        self.state.votes = Levels {
            suspicion: (suspicion - log_ratio).max(0.0).min(self.limit),
            trust: (trust + log_ratio).clamp(0.0, RECOGNITION_THRESHOLD / 2.0),
        };
        self.update_recognition(log_ratio < 0.0);
    }

    fn get_status(&self) -> DetectorStatus {
        // The head start shows as a faster rise, so that no evidence is always a suspicion of 0.
        let ratio = self.sum_suspicion() / self.get_remaining_limit();
        DetectorStatus {
            suspicion: ratio * self.limit,
            limit: self.limit,
            is_recognized: self.state.is_recognized,
        }
    }

    fn get_evidence(&self) -> &[Option<f32>] {
        &self.evidence
    }

    fn reset_trust(&mut self) {
        let state = &mut self.state;
        (state.is_recognized, state.votes.trust, state.hesitations) = (false, 0.0, Hesitations::default());
        for modality in Modality::ALL {
            if state.levels[modality].trust > 0.0 {
                state.levels[modality].trust = 0.0;
                self.channels[modality].trust.clear(modality);
            }
        }
    }

    fn handle_alarm(&mut self, modality: Modality) {
        self.state.levels[modality].trust = self.channels[modality].parameters.min_trust;
    }

    fn save_snapshot(&self) -> DetectorSnapshot {
        DetectorSnapshot { method: METHOD, ratio: self.get_status().get_ratio(), ..self.state }
    }

    fn restore_snapshot(&mut self, snapshot: &DetectorSnapshot) {
        self.state = *snapshot;
        if snapshot.method != METHOD {
            self.state = DetectorSnapshot::default();
            self.state.levels.keys.suspicion = snapshot.ratio * self.limit;
        }
        for modality in Modality::ALL {
            let (levels, channel) = (self.state.levels[modality], &mut self.channels[modality]);
            for (level, run) in
                [(levels.suspicion, &mut channel.suspicion), (levels.trust, &mut channel.trust)]
            {
                if level == 0.0 {
                    run.clear(modality);
                }
            }
        }
    }

    fn visit_windows(&mut self, visit: &mut dyn FnMut(&mut [Table], &mut f32)) {
        for Channel { suspicion, trust, .. } in [&mut self.channels.keys, &mut self.channels.mouse] {
            visit(&mut suspicion.window.0, &mut suspicion.score);
            visit(&mut trust.window.0, &mut trust.score);
        }
    }
}
