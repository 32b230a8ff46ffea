//! Several sensors, handled as one.

use super::{Matcher, SENSORS, Sensor, keys::timing::Timing};
use crate::gesture::{Gesture, Parser};
use crate::{Error, Modality, PerModality, Population, Shape, Table, Variant};
use std::{borrow::Cow, sync::Arc};

/// A choice of sensors.
#[derive(Clone, Default)]
pub struct SensorSet {
    entries: Arc<Vec<Entry>>,
    /// Creates the parser of sensors that need derived gestures.
    parser_factory: Option<fn() -> Parser>,
}

#[derive(Clone)]
struct Entry {
    name: &'static str,
    sensor: Arc<dyn Sensor>,
    shape: Shape,
    personal_window: Option<Shape>,
}

/// A table for each sensor of a sensor set, in its order.
#[derive(Clone, Debug)]
pub struct TableSet(pub Vec<Table>);

/// A sensor set's matchers for one owner.
pub struct MatcherSet {
    sensor_set: SensorSet,
    /// Each with the sample count of the table that it was made from.
    matchers: Vec<(Box<dyn Matcher>, f32)>,
}

impl SensorSet {
    /// The default method's sensors for whose names `is_selected` is true.
    pub fn new(population: &Population, is_selected: &dyn Fn(&str) -> bool) -> Result<Self, Error> {
        let mut sensor_set = Self::default();
        while sensor_set.add_next(population, is_selected)? {}
        Ok(sensor_set)
    }

    /// Adds the first sensor that [`SensorSet::new`] would and that it lacks. Returns whether there was one.
    pub(crate) fn add_next(
        &mut self,
        population: &Population,
        is_selected: &dyn Fn(&str) -> bool,
    ) -> Result<bool, Error> {
        let is_missing = |name| self.entries.iter().all(|entry| entry.name != name) && is_selected(name);
        let Some(&(name, build)) = SENSORS.iter().find(|(name, _)| is_missing(*name)) else {
            return Ok(false);
        };
        let entries = Arc::new(vec![Entry::new((name, build(name, population)?))]);
        *self = self.merge_with(&Self { entries, parser_factory: None });
        Ok(true)
    }

    /// A set of named sensors. `parser_factory` is needed if they read derived gestures.
    pub fn from_sensors(
        sensors: Vec<(&'static str, Arc<dyn Sensor>)>,
        parser_factory: Option<fn() -> Parser>,
    ) -> Self {
        let parser_factory = parser_factory.filter(|_| !sensors.is_empty());
        Self { entries: Arc::new(sensors.into_iter().map(Entry::new).collect()), parser_factory }
    }

    /// These sensors, and then those of `other` that are not among them.
    pub fn merge_with(&self, other: &Self) -> Self {
        let mut entries: Vec<Entry> = Vec::new();
        for entry in self.entries.iter().chain(other.entries.iter()) {
            if entries.iter().all(|added| added.name != entry.name) {
                entries.push(entry.clone());
            }
        }
        Self { entries: Arc::new(entries), parser_factory: self.parser_factory.or(other.parser_factory) }
    }

    /// A parser that emits every gesture that these sensors read.
    pub fn create_parser(&self) -> Parser {
        self.parser_factory.map_or_else(Parser::default, |create| create())
    }

    /// Each sensor's name and modality.
    pub fn iter_sensors(&self) -> impl Iterator<Item = (&'static str, Modality)> {
        self.entries.iter().map(|entry| (entry.name, entry.shape.modality))
    }

    /// Whether any of its windows depend on the owner.
    pub fn is_personal(&self) -> bool {
        self.entries.iter().any(|entry| entry.personal_window.is_some())
    }

    /// Empty tables for a segment of the owner's gestures.
    pub fn create_segment(&self) -> TableSet {
        TableSet(self.entries.iter().map(|entry| Table::new(entry.shape)).collect())
    }

    /// Empty tables for a window.
    pub fn create_window(&self) -> TableSet {
        TableSet(
            self.entries
                .iter()
                .map(|entry| Table::new(entry.personal_window.unwrap_or(entry.shape)))
                .collect(),
        )
    }

    /// Adds a gesture to a segment.
    pub fn count_gesture(&self, gesture: &Gesture, segment: &mut TableSet) {
        self.count_where(gesture, segment, |_| true);
    }

    /// Adds a gesture to those of a window's tables that are the same whoever the owner is.
    pub fn count_shared(&self, gesture: &Gesture, window: &mut TableSet) {
        self.count_where(gesture, window, |entry| entry.personal_window.is_none());
    }

    fn count_where(&self, gesture: &Gesture, tables: &mut TableSet, is_selected: fn(&Entry) -> bool) {
        let (modality, sample_count) = (gesture.get_modality(), f32::from(u8::from(gesture.is_sample())));
        for (entry, table) in self.entries.iter().zip(&mut tables.0) {
            if entry.shape.modality == modality {
                table.sample_count += sample_count;
                if is_selected(entry) {
                    entry.sensor.count_gesture(gesture, table);
                }
            }
        }
    }

    /// Ends a segment, and gives its tables of the selected modalities to add to what is `known` of the owner.
    /// The segment is left empty.
    pub fn close_segment(
        &self,
        segment: &mut TableSet,
        is_selected: PerModality<bool>,
        known: Option<&Variant>,
    ) -> Variant {
        let mut increment = Variant::default();
        for (entry, table) in self.entries.iter().zip(&mut segment.0) {
            if is_selected[entry.shape.modality] {
                if let Some(owner) = known.and_then(|known| entry.get_table(known)) {
                    entry.sensor.review_segment(&owner, table);
                }
                entry.sensor.close_segment(table);
                increment.learn_table(entry.name, table);
            }
            table.clear();
        }
        increment
    }

    /// Whether one of these sensors finds a table in `variant`.
    pub fn has_table(&self, variant: &Variant) -> bool {
        self.entries.iter().any(|entry| entry.get_table(variant).is_some())
    }

    /// The largest sample count of a modality that one of these sensors finds in a variant.
    pub fn get_sample_count(&self, variant: &Variant, modality: Modality) -> f32 {
        let entries = self.entries.iter().filter(|entry| entry.shape.modality == modality);
        entries
            .filter_map(|entry| entry.get_table(variant))
            .fold(0.0, |max_count, table| max_count.max(table.sample_count))
    }

    /// The matchers for `variant`. They use `fallback` for a modality that `variant` is not yet enrolled in.
    pub fn create_matchers(&self, variant: &Variant, fallback: &Variant) -> MatcherSet {
        let known = PerModality::from_fn(|modality| {
            self.get_sample_count(variant, modality) >= modality.get_min_sample_count()
        });
        let matcher = |entry: &Entry| {
            let sensor = Arc::clone(&entry.sensor);
            match entry.get_table(if known[entry.shape.modality] { variant } else { fallback }) {
                Some(table) => (sensor.create_matcher(&table), table.sample_count),
                None => (sensor.create_matcher(&Table::new(entry.shape)), 0.0),
            }
        };
        MatcherSet { sensor_set: self.clone(), matchers: self.entries.iter().map(matcher).collect() }
    }
}

impl Entry {
    fn new((name, sensor): (&'static str, Arc<dyn Sensor>)) -> Self {
        Self { name, shape: sensor.get_shape(), personal_window: sensor.get_personal_window(), sensor }
    }

    fn get_table<'a>(&self, variant: &'a Variant) -> Option<Cow<'a, Table>> {
        let own_table = variant.get_table(self.name).filter(|table| table.get_shape() == self.shape);
        self.sensor.derive_fallback_table(variant).map(Cow::Owned).or(own_table.map(Cow::Borrowed))
    }
}

impl MatcherSet {
    /// The sensors that it is made from.
    pub fn get_sensor_set(&self) -> &SensorSet {
        &self.sensor_set
    }

    /// Adds a gesture to a window.
    pub fn observe_gesture(&self, gesture: &Gesture, window: &mut TableSet) {
        self.sensor_set.count_shared(gesture, window);
        if let Gesture::Press(press) = gesture
            && let Some(timing) = Timing::from_press(press)
        {
            self.observe_personal(&[timing], window);
        }
    }

    /// Adds presses to those of a window's tables that depend on the owner.
    pub fn observe_personal(&self, timings: &[Timing], window: &mut TableSet) {
        for ((entry, (matcher, _)), table) in
            self.sensor_set.entries.iter().zip(&self.matchers).zip(&mut window.0)
        {
            if entry.personal_window.is_some() {
                timings.iter().for_each(|timing| matcher.observe_press(timing, table));
            }
        }
    }

    /// The evidence that the sensor at `index` finds in a window.
    pub fn score_window(&self, index: usize, window: &TableSet) -> Option<f32> {
        self.matchers[index].0.score_window(&window.0[index]).filter(|evidence| evidence.is_finite())
    }

    /// The error rates of the sensor at `index`, if it has been characterized.
    pub fn get_error_rates(&self, index: usize) -> Option<super::ErrorRates> {
        self.matchers[index].0.get_error_rates()
    }

    /// The sample count of the owner's table for the sensor at `index`.
    pub fn get_sensor_sample_count(&self, index: usize) -> f32 {
        self.matchers[index].1
    }

    /// The largest sample count among the owner's tables of a modality.
    pub fn get_sample_count(&self, modality: Modality) -> f32 {
        let matchers =
            self.sensor_set.iter_sensors().zip(&self.matchers).filter(|((_, found), _)| *found == modality);
        matchers.fold(0.0, |max_count, (_, (_, sample_count))| max_count.max(*sample_count))
    }

    /// Whether enough of the owner has been seen to give verdicts on a modality.
    pub fn is_enrolled(&self, modality: Modality) -> bool {
        self.get_sample_count(modality) >= modality.get_min_sample_count()
    }
}

impl TableSet {
    /// How many presses or strokes went into it.
    pub fn get_sample_count(&self, modality: Modality) -> f32 {
        self.0
            .iter()
            .find(|table| table.get_shape().modality == modality)
            .map_or(0.0, |table| table.sample_count)
    }

    /// Adds one modality's tables from another table set of the same sensor set.
    pub fn add(&mut self, other: &Self, modality: Modality) {
        let pairs = self.0.iter_mut().zip(&other.0);
        pairs
            .filter(|(table, _)| table.get_shape().modality == modality)
            .for_each(|(table, more)| table.add(more));
    }

    /// Empties one modality's tables.
    pub fn clear(&mut self, modality: Modality) {
        self.0.iter_mut().filter(|table| table.get_shape().modality == modality).for_each(Table::clear);
    }
}
