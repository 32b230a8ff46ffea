//! The people to learn from, sorted by what they have enough of.

use crate::keys::{KeySequence, Typist};
use crate::mouse::Pointer;
use stillyou::Event;
use stillyou::gesture::{Gesture, Parser};

/// A person with fewer presses of typing is not used for the key networks.
pub const MIN_PRESS_COUNT: usize = 1_200;

/// Everybody's typing and pointing.
#[derive(Default)]
pub struct Corpus {
    pub(crate) typists: Vec<Typist>,
    pub(crate) pointers: Vec<Pointer>,
}

impl Corpus {
    /// One person's recordings.
    pub fn from_traces(traces: Vec<Vec<Event>>) -> Self {
        let mut typing = KeySequence::default();
        for trace in &traces {
            let mut presses = Vec::new();
            Parser::parse(trace.iter().copied(), &mut |gesture| {
                if let Gesture::Press(press) = gesture {
                    presses.push((press.get_key_timing(), press.character));
                }
            });
            typing.append(&presses);
        }
        Self {
            typists: Typist::new(&typing).into_iter().collect(),
            pointers: Pointer::from_traces(&traces).into_iter().collect(),
        }
    }

    /// Assigns these people to the data set at index `site`. Join corpora in the order of their sites.
    pub fn with_site(mut self, site: usize) -> Self {
        self.pointers.iter_mut().for_each(|pointer| pointer.site = site);
        self
    }

    /// How many people have enough typing, and how many enough pointing.
    pub fn count_people(&self) -> [usize; 2] {
        [self.typists.len(), self.pointers.len()]
    }
}

impl FromIterator<Self> for Corpus {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        parts.into_iter().fold(Self::default(), |mut all, part| {
            all.typists.extend(part.typists);
            all.pointers.extend(part.pointers);
            all
        })
    }
}
