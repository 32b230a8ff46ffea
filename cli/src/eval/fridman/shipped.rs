//! One sensor as shipped: the owner against the background of the population model.

use anyhow::Result;
use rayon::prelude::*;
use stillyou::sensor::{MatcherSet, TableSet};
use stillyou::{Enrollment, Event, Models, Window};

use crate::eval::Subject;
use crate::eval::context::create_stored_profile;
use crate::eval::scores::{Scores, Trials};

/// The number of other people whose windows each owner is tested against.
const IMPOSTOR_COUNT: usize = 10;

/// Each person's matchers and windows, for one sensor.
pub struct SensorTrials {
    matcher_sets: Vec<MatcherSet>,
    /// Each person's windows.
    pub windows: Vec<Vec<TableSet>>,
}

impl SensorTrials {
    /// Enrolls each person, and counts the windows that `find_windows` finds in their probes.
    pub fn new(
        models: &Models,
        sensor: &str,
        people: &[Subject],
        find_windows: impl Fn(&[Event]) -> Vec<&[Event]> + Sync,
    ) -> Result<Self> {
        let sensor_set = models.select_sensors(&|name| name == sensor)?;
        let prepare_person = |person: &Subject| -> Result<(MatcherSet, Vec<TableSet>)> {
            let profile =
                create_stored_profile(Enrollment::with_sensor_set(sensor_set.clone()), &person.enrollment)?;
            let matchers = sensor_set.create_matchers(&profile.get_variants()[0], &profile.get_variants()[0]);
            let windows = person.probes.iter().flat_map(|events| find_windows(events));
            let count_window = |events: &[Event]| {
                Window::new(&sensor_set, events.iter().copied()).get_tables(&matchers).into_owned()
            };
            let windows = windows.map(count_window).collect();
            Ok((matchers, windows))
        };
        let (matcher_sets, windows) = people.par_iter().map(prepare_person).collect::<Result<_>>()?;
        Ok(Self { matcher_sets, windows })
    }

    /// The sensor's evidence in every trial.
    pub fn score_trials(&self) -> Scores {
        Trials::new(&self.windows, IMPOSTOR_COUNT, |owner| {
            move |window: &TableSet| self.matcher_sets[owner].score_window(0, window)
        })
    }
}
