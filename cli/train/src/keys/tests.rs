//! Holds the engine's key networks equal to the trainer's, and checks the simulated channels against the parser.

use super::channel::{Channel, Recording};
use super::comparer::{Batch, Comparer};
use super::encoder::Encoder;
use super::{baseline::fit_baseline, variation::SessionVariation};
use crate::tests::{assert_close, compute_engine_evidence, load_shipped_model, simulate_typing};
use crate::{Corpus, rng::SeededRng};
use stillyou::Population;
use stillyou::sensor::keys::baseline::{Baseline, FIRST_DIGRAPH_GROUP};
use stillyou::sensor::keys::encoder::is_encodable;
use stillyou::sensor::keys::timing::{GAP, HOLD, Timing};

const JITTER: Channel = Channel::Jitter { mean_delay_ms: 60.0 };

/// With a `length` of up to 120 it lasts under a minute, so that an enrollment is one segment.
fn transmit_sequence(person: u64, length: usize, channel: Channel) -> Recording {
    let (typists, rng) =
        (Corpus::from_traces(vec![simulate_typing(person, 16)]).typists, &mut SeededRng::new(1, "test", 0));
    // Without holds, a simulated typist needs some hesitation not to be classified as a script.
    let variation =
        SessionVariation { gap_factor: 1.5, hesitation_factor: 2.0, ..SessionVariation::IDENTITY };
    Recording::Events(channel.transmit(&variation.apply(&typists[0].sequence.0[..length], rng), rng))
}

fn collect_timings(recording: &Recording) -> Vec<Timing> {
    let mut timings = Vec::new();
    recording.visit_timings(|timing| timings.push(timing));
    timings
}

#[test]
fn the_comparer_is_the_same_in_engine_and_trainer_on_every_channel() {
    let (mut population, comparer) = (load_shipped_model(), Comparer::new(1).unwrap());
    comparer.weights.export_parts(&mut population).unwrap();
    let baseline = Baseline::load(&population).unwrap();
    for (enrollment_channel, window_channel) in
        [(Channel::Clean, Channel::Clean), (Channel::InstantRelease, Channel::Clean), (JITTER, JITTER)]
    {
        let enrollment = [transmit_sequence(1, 120, enrollment_channel)];
        let window = transmit_sequence(2, 70, window_channel);
        let (mut batch, length) = (Batch::default(), collect_timings(&window).len());
        batch.enroll_owner(&baseline, &enrollment, usize::MAX);
        batch.add_window(&baseline, &window, length, false);
        let sums = comparer.compute_sums(&mut batch, length).unwrap();
        assert_close(
            compute_engine_evidence(
                population.clone(),
                "key-comparer",
                &enrollment[0].to_events(),
                &window.to_events(),
            ),
            &comparer.compute_scores(&batch, &sums, length).unwrap(),
        );
    }
}

#[test]
fn the_encoder_is_the_same_in_engine_and_trainer() {
    let (mut population, encoder) = (load_shipped_model(), Encoder::new(1).unwrap());
    encoder.weights.export_parts(&mut population).unwrap();
    let baseline = Baseline::load(&population).unwrap();
    let [enrollment, window] =
        [(1, 120), (2, 70)].map(|(person, length)| transmit_sequence(person, length, Channel::Clean));
    let embed = |recording: &Recording| {
        let length = collect_timings(recording).into_iter().filter(is_encodable).count();
        encoder.compute_embeddings(&baseline, std::slice::from_ref(recording), length).unwrap()
    };
    assert_close(
        compute_engine_evidence(population, "key-encoder", &enrollment.to_events(), &window.to_events()),
        &(embed(&enrollment) * embed(&window)).unwrap(),
    );
}

#[test]
fn degraded_channels_keep_gaps_and_lose_holds() {
    let count_known = |channel: Channel, index: usize| {
        let timings = collect_timings(&transmit_sequence(1, 400, channel));
        timings.iter().map(|timing| timing.known.as_array()[index]).sum::<f32>()
    };
    assert!(count_known(Channel::Clean, HOLD) > 360.0);
    // The estimate for `JITTER` stays near the level at which holds are masked, so this jitter is larger.
    for channel in [Channel::InstantRelease, Channel::Jitter { mean_delay_ms: 150.0 }] {
        let [hold_count, gap_count] = [HOLD, GAP].map(|index| count_known(channel, index));
        assert!(hold_count < 100.0 && gap_count > 300.0, "{hold_count} holds and {gap_count} gaps");
    }
}

#[test]
fn the_stored_baseline_has_the_mean_of_a_common_digraph() {
    // With this many presses of the digraph, the shrinkage toward the prior is negligible.
    let typists = Corpus::from_traces(vec![simulate_typing(1, 3_000)]).typists;
    let baseline = fit_baseline(&typists, &mut Population::default()).unwrap();
    let timings: Vec<Timing> = typists[0].sequence.iter_timings().collect();
    let digraph = timings[10].get_digraph();
    let gaps: Vec<f32> = timings
        .iter()
        .filter(|timing| timing.get_digraph() == digraph && timing.known.as_array()[GAP] > 0.0)
        .map(|timing| timing.values.as_array()[GAP])
        .collect();
    let expected = gaps.iter().sum::<f32>() / gaps.len() as f32;
    let actual = baseline.get_mean(FIRST_DIGRAPH_GROUP + digraph).as_array()[GAP];
    assert!((actual - expected).abs() < 0.1, "the mean gap is {actual}, expected {expected}");
}
