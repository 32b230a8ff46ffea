//! Every profile against its owner's windows and other people's.

use anyhow::{Result, ensure};
use stillyou::{Event, Method, Owner, Scorer, Window};
use stillyou_data::rates::Ranking;

use super::context::EvaluationContext;

/// The maximum number of other people per profile, which keeps time and memory linear in the data.
pub const MAX_IMPOSTORS: usize = 500;
/// A smaller maximum, for experiments that only compare one run with another.
pub const MAX_COMPARISON_IMPOSTORS: usize = 60;

/// One window against one profile.
#[derive(Clone, Copy)]
pub struct Trial<T> {
    /// The value that was computed for it.
    pub outcome: T,
    /// Whether the window is the owner's own.
    pub is_genuine: bool,
    /// The index of the person whose directory holds the window.
    pub source: u32,
}

/// The trials of each person's profile. `transform` changes the windows, and `compute_outcome` scores one.
pub fn run_trials<T: Send>(
    context: &EvaluationContext,
    label: &str,
    method: Method,
    impostor_count: usize,
    transform: impl Fn(&[Event]) -> Vec<Event> + Sync,
    compute_outcome: impl Fn(&Scorer, &Owner, &Window) -> T + Sync,
) -> Result<Vec<Vec<Trial<T>>>> {
    let scorer = Scorer::new(&context.models, method)?;
    let prepare_windows = |traces: &[Vec<Event>]| -> Vec<Window> {
        traces
            .iter()
            .flat_map(|events| context.find_windows(events))
            .map(|events| scorer.prepare_window(transform(events)))
            .collect()
    };
    let probes =
        context.map_people(&format!("{label}, windows"), |_, person| Ok(prepare_windows(&person.probes)))?;
    ensure!(
        probes.iter().any(|windows| !windows.is_empty()),
        "no probe holds {} s of steady input; try a shorter --window, or 0 for whole traces",
        context.window_s
    );
    context.map_people(&format!("{label}, scores"), |person_index, person| {
        let owner = scorer.prepare_owner(&context.enroll_profile(method, &person.enrollment)?)?;
        let labelled = prepare_windows(&person.intruders);
        let others = context.list_other_people(person_index).take(if labelled.is_empty() {
            impostor_count
        } else {
            0
        });
        let groups = [(person_index, true, &probes[person_index]), (person_index, false, &labelled)];
        let mut trials = Vec::new();
        for (source, is_genuine, windows) in
            groups.into_iter().chain(others.map(|(other, _)| (other, false, &probes[other])))
        {
            let run_trial = |window| Trial {
                outcome: compute_outcome(&scorer, &owner, window),
                is_genuine,
                source: source as u32,
            };
            trials.extend(windows.iter().map(run_trial));
        }
        // A person with no genuine window has no error rate.
        trials.truncate(if probes[person_index].is_empty() { 0 } else { usize::MAX });
        trials.shrink_to_fit();
        Ok(trials)
    })
}

/// A window's score, where no evidence counts as 0.
pub fn score_window(scorer: &Scorer, owner: &Owner, window: &Window) -> f32 {
    scorer.compute_score(owner, window).unwrap_or(0.0)
}

/// Ranks all trials, each tagged with the indices of its owner and its source.
pub fn rank_trials<T>(people: &[Vec<Trial<T>>], score: impl Fn(&T) -> f32) -> Ranking<[u32; 2]> {
    let tagged = (0..).zip(people).flat_map(|(owner, trials)| trials.iter().map(move |trial| (trial, owner)));
    Ranking::from_tagged(
        tagged
            .map(|(trial, owner)| (score(&trial.outcome), trial.is_genuine, [owner, trial.source]))
            .collect(),
    )
}
