//! Whole recordings at a time: enrolling from them, and scoring each as one window.

use crate::engine::{GAP_MS, SEGMENT_MS};
use crate::fusion::Fusion;
use crate::gesture::{Gesture, Parser};
use crate::sensor::{MatcherSet, SensorSet, TableSet, keys::timing::Timing};
use crate::{Error, Event, Method, Modality, Models, PerModality, Profile, Variant};
use std::{borrow::Cow, sync::Arc};

/// Makes a profile from recordings that are known to be one person's.
pub struct Enrollment {
    sensor_set: SensorSet,
    parser: Parser,
    /// The times of the open segment's first and last events.
    span_ms: Option<(f64, f64)>,
    segment: TableSet,
    variant: Variant,
}

impl Enrollment {
    /// Enrolls for each of `methods`.
    pub fn new(models: &Models, methods: &[Method]) -> Result<Self, Error> {
        Method::create_sensor_set(models, methods).map(Self::with_sensor_set)
    }

    /// Enrolls for any choice of sensors.
    pub fn with_sensor_set(sensor_set: SensorSet) -> Self {
        let segment = sensor_set.create_segment();
        Self {
            parser: sensor_set.create_parser(),
            sensor_set,
            segment,
            span_ms: None,
            variant: Variant::default(),
        }
    }

    /// Takes the next event of the current recording.
    pub fn push_event(&mut self, event: Event) {
        match self.span_ms {
            Some((_, last_ms)) if event.time_ms - last_ms > GAP_MS => self.end_trace(),
            Some((start_ms, _)) if event.time_ms - start_ms >= SEGMENT_MS => self.end_segment(),
            _ => {}
        }
        self.span_ms.get_or_insert((event.time_ms, 0.0)).1 = event.time_ms;
        self.parser
            .push_event(event, &mut |gesture| self.sensor_set.count_gesture(gesture, &mut self.segment));
    }

    /// Ends the current recording. The next has a clock of its own.
    pub fn end_trace(&mut self) {
        std::mem::replace(&mut self.parser, self.sensor_set.create_parser())
            .flush_input(&mut |gesture| self.sensor_set.count_gesture(gesture, &mut self.segment));
        self.end_segment();
    }

    fn end_segment(&mut self) {
        self.span_ms = None;
        let more = self.sensor_set.close_segment(
            &mut self.segment,
            PerModality::from_fn(|_| true),
            Some(&self.variant),
        );
        self.variant.learn_all(&more);
    }

    /// The profile.
    pub fn finish(mut self) -> Profile {
        self.end_trace();
        let mut profile = Profile::default();
        profile.add_counts(&self.variant);
        profile
    }
}

/// Scores windows against profiles. Each of either is prepared once, however many pairs it is in.
pub struct Scorer {
    fusion: Arc<dyn Fusion>,
    method: Method,
}

/// A profile, prepared for scoring: a matcher set for each confirmed variant.
pub struct Owner(Vec<MatcherSet>);

/// A recording, prepared for scoring.
pub struct Window {
    shared: TableSet,
    /// Kept for the sensors that hold each press against the owner.
    presses: Vec<Timing>,
}

impl Window {
    /// Parses and counts a recording for a choice of sensors.
    pub fn new(sensor_set: &SensorSet, events: impl IntoIterator<Item = Event>) -> Self {
        let (mut window, keep) =
            (Self { shared: sensor_set.create_window(), presses: Vec::new() }, sensor_set.is_personal());
        sensor_set.create_parser().read(events, &mut |gesture| {
            sensor_set.count_shared(gesture, &mut window.shared);
            if let (Gesture::Press(press), true) = (gesture, keep) {
                window.presses.extend(Timing::from_press(press));
            }
        });
        window
    }

    /// Its tables, as one of the sensor set's matcher sets sees them.
    pub fn get_tables(&self, matchers: &MatcherSet) -> Cow<'_, TableSet> {
        let mut tally = Cow::Borrowed(&self.shared);
        if !self.presses.is_empty() {
            matchers.observe_personal(&self.presses, tally.to_mut());
        }
        tally
    }
}

impl Scorer {
    /// A scorer for one method.
    pub fn new(models: &Models, method: Method) -> Result<Self, Error> {
        Ok(Self { fusion: method.create_fusion(models)?, method })
    }

    /// The method's sensors.
    pub fn get_sensor_set(&self) -> &SensorSet {
        self.fusion.get_sensor_set()
    }

    /// Prepares a profile, which must have been enrolled for this method.
    pub fn prepare_owner(&self, profile: &Profile) -> Result<Owner, Error> {
        let (sensor_set, variants) = (self.get_sensor_set(), profile.get_variants());
        let first = variants.first().filter(|first| sensor_set.has_table(first));
        let first = first.ok_or(Error::NotEnrolled(self.method.get_name()))?;
        Ok(Owner(variants.iter().map(|variant| sensor_set.create_matchers(variant, first)).collect()))
    }

    /// How many presses or strokes of a profile this method can draw on.
    pub fn get_sample_count(&self, profile: &Profile, modality: Modality) -> f32 {
        profile
            .get_variants()
            .first()
            .map_or(0.0, |first| self.get_sensor_set().get_sample_count(first, modality))
    }

    /// Prepares a recording.
    pub fn prepare_window(&self, events: impl IntoIterator<Item = Event>) -> Window {
        Window::new(self.get_sensor_set(), events)
    }

    /// The score against the variant that fits best. Above 0 is the owner; `None` is no evidence.
    pub fn compute_score(&self, owner: &Owner, window: &Window) -> Option<f32> {
        owner
            .0
            .iter()
            .filter_map(|matchers| self.fusion.compute_score(matchers, &window.get_tables(matchers)))
            .reduce(f32::max)
    }

    /// Each sensor's evidence against the enrolled variant. For the default method they add up to the score.
    pub fn compute_evidence(&self, owner: &Owner, window: &Window) -> Vec<(&'static str, Option<f32>)> {
        let (matchers, tally) = (&owner.0[0], window.get_tables(&owner.0[0]));
        let sensors = self.get_sensor_set().iter_sensors().enumerate();
        sensors
            .map(|(index, (name, _))| (name, self.fusion.compute_evidence(matchers, &tally, index)))
            .collect()
    }
}
