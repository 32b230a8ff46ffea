//! Working days that are assembled from real traces and run through the page's whole client.
//!
//! The owner starts from an empty profile and answers every alarm. The first day is for enrollment, and the later
//! days are measured. A minute after the last day, each intruder continues from a copy of the same browser.
//!
//! ```no_run
//! use stillyou_data::scenario::{self, Recordings, Scenario, Summary};
//!
//! # fn example(models: &stillyou::Models) -> anyhow::Result<()> {
//! let people = stillyou_data::dataset::list_people("data".as_ref())?;
//! let recordings = people.iter().map(Recordings::new).collect::<Result<Vec<_>, _>>()?;
//! let intruders = scenario::list_intruders(&recordings, 0);
//! let outcome = Scenario::MULTI_PAGE.replay_days(models, Default::default(), &recordings[0].days, &intruders)?;
//! println!("{} false alarms an hour", Summary(&[&outcome]).compute_false_alarms_per_hour());
//! # Ok(()) }
//! ```

mod outcome;
mod recordings;
mod timeline;

use anyhow::Result;
use stillyou::client::simulation::{Replay, ReplayEvent};
use stillyou::trace::{Control, Step};
use stillyou::{Event, Models, Options};

use crate::activity::{compute_active_ms, find_press_indices};
pub use outcome::{Day, Outcome, Proof, Summary, Takeover};
pub use recordings::{
    DAY_ACTIVE_MS, INTRUDER_COUNT, INTRUSION_ACTIVE_MS, MAX_DAY_COUNT, Recordings, count_days, list_intruders,
};
pub use timeline::{BREAK_MS, PAGE_ACTIVE_MS, PAGES_PER_BREAK};
use timeline::{Schedule, build_timeline};

/// The time between the owner's last input and the intruder's first.
pub const TAKEOVER_GAP_MS: f64 = 60_000.0;
/// The time between the end of one day and the start of the next.
const NIGHT_MS: f64 = 20.0 * 3_600_000.0;

/// How the app is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scenario {
    /// Its name in reports.
    pub name: &'static str,
    /// Whether a page load follows every proof. Otherwise there is one page a day.
    pub has_page_loads: bool,
    /// Whether the owner signs in every day. Otherwise the first day's session is remembered.
    pub signs_in_daily: bool,
}

impl Scenario {
    /// A single-page app.
    pub const SINGLE_PAGE: Self = Self { name: "single-page", has_page_loads: false, signs_in_daily: true };
    /// An app that loads a page after every request.
    pub const MULTI_PAGE: Self = Self { name: "multi-page", has_page_loads: true, signs_in_daily: true };
    /// The same app, with a session that lasts for days.
    pub const REMEMBERED: Self = Self { name: "remembered", has_page_loads: true, signs_in_daily: false };
    /// Every scenario.
    pub const ALL: [Self; 3] = [Self::SINGLE_PAGE, Self::MULTI_PAGE, Self::REMEMBERED];

    /// Replays the owner's `days`, and then a takeover by each of `intruders`.
    pub fn replay_days(
        self,
        models: &Models,
        options: Options,
        days: &[Vec<Event>],
        intruders: &[&[Event]],
    ) -> Result<Outcome> {
        let mut replay = Replay::new(models, options)?;
        replay.answer_alarms_until_ms = f64::MAX;
        let (mut outcome, mut end_ms) = (Outcome::default(), -NIGHT_MS);
        for (day_index, events) in days.iter().enumerate() {
            let start_ms = end_ms + NIGHT_MS;
            let mut day = Day { active_ms: compute_active_ms(events), ..Day::default() };
            let sign_in = (day_index == 0 || self.signs_in_daily).then_some(Control::Authenticate);
            let controls = [Control::Navigate].into_iter().chain(sign_in);
            let timeline = build_timeline(
                events,
                start_ms,
                Schedule { has_page_loads: self.has_page_loads, has_breaks: true },
            );
            end_ms = timeline.last().map_or(start_ms, |last| last.get_time_ms());
            // Unloading the page can raise an alarm, which belongs to this day and not to a takeover.
            let unload = Step::Control { time_ms: end_ms, control: Control::Navigate };
            let opening = controls.map(|control| Step::Control { time_ms: start_ms, control });
            for step in opening.chain(timeline).chain([unload]) {
                for event in replay.push_step(step) {
                    match Proof::from_event(event) {
                        Some(proof) => day.proofs.push(proof),
                        None => day.alarm_count += 1,
                    }
                }
            }
            outcome.days.push(day);
        }
        let browsers = std::iter::repeat_with(|| replay.fork());
        for (events, mut replay) in intruders.iter().zip(browsers) {
            replay.answer_alarms_until_ms = end_ms;
            outcome.takeovers.push(self.replay_takeover(replay, events, end_ms + TAKEOVER_GAP_MS));
        }
        Ok(outcome)
    }

    fn replay_takeover(self, mut replay: Replay, events: &[Event], start_ms: f64) -> Takeover {
        let mut takeover = Takeover::default();
        let immediate_events = replay.push_step(Step::Control { time_ms: start_ms, control: Control::Proof });
        takeover.immediate_proof =
            immediate_events.into_iter().find_map(Proof::from_event).unwrap_or_default();

        let schedule = Schedule { has_page_loads: self.has_page_loads, has_breaks: false };
        let (mut steps, mut event_count) = (build_timeline(events, start_ms, schedule).into_iter(), 0);
        for step in steps.by_ref() {
            event_count += usize::from(step.to_event().is_some());
            let replay_events = replay.push_step(step);
            takeover.proofs.extend(replay_events.iter().copied().filter_map(Proof::from_event));
            if replay_events.iter().any(|event| matches!(event, ReplayEvent::Alarm { .. })) {
                takeover.delay_ms = compute_active_ms(&events[..event_count]);
                takeover.delay_press_count = find_press_indices(&events[..event_count]).len() as f64;
                break;
            }
        }
        // The alarm latches, so the backend refuses the remaining proofs.
        let remaining_proofs =
            steps.filter(|step| matches!(step, Step::Control { control: Control::Proof, .. }));
        takeover.proofs.extend(remaining_proofs.map(|_| Proof::default()));
        takeover
    }
}
