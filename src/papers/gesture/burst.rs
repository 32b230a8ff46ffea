//! Bursts: the runs of typing between pauses (Locklear et al. 2014, section 2).

use super::text::apply_key;
use crate::{Code, gesture::Press};

/// The maximum length of a burst, in keys. A longer run is dropped, which bounds memory.
const MAX_BURST_LENGTH: usize = 1000;

/// What counts as a pause, and as a revision after it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PauseRule {
    /// *p*: the minimum time from a release to the next press.
    pub pause_ms: f32,
    /// *d*: the maximum number of characters between the pause and the Backspaces.
    pub distance: u32,
    /// *m*: the minimum number of consecutive Backspaces.
    pub depth: u32,
}

impl Default for PauseRule {
    /// The paper's best setting.
    fn default() -> Self {
        Self { pause_ms: 1000.0, distance: 1, depth: 3 }
    }
}

/// One end of a burst.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pause {
    /// How long it lasted.
    pub duration_ms: f32,
    /// Whether a revision followed, which makes it a PR event and not a P event.
    pub revised: bool,
}

/// The typing between two pauses.
#[derive(Clone, Debug, Default)]
pub struct Burst {
    /// The pause that opened it.
    pub before: Pause,
    /// The pause that closed it.
    pub after: Pause,
    /// Its keys, without repeats.
    pub presses: Vec<Press>,
    /// The text after its Backspaces are applied.
    pub text: String,
}

/// The types of burst that have separate templates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BurstType {
    /// From a pause to a pause.
    PauseToPause,
    /// From a pause to a revision.
    PauseToRevision,
    /// From a revision to a pause.
    RevisionToPause,
    /// From a revision to a revision.
    RevisionToRevision,
    /// Any of the three that have a revision.
    CombinedRevision,
}

impl BurstType {
    /// Every type, with the paper's name for it.
    pub const ALL: [(Self, &str); 5] = [
        (Self::PauseToPause, "P-P"),
        (Self::PauseToRevision, "P-PR"),
        (Self::RevisionToPause, "PR-P"),
        (Self::RevisionToRevision, "PR-PR"),
        (Self::CombinedRevision, "Combined Revision"),
    ];

    /// Whether a burst is of this type.
    pub fn includes_burst(self, burst: &Burst) -> bool {
        let exact = match (burst.before.revised, burst.after.revised) {
            (false, false) => return self == Self::PauseToPause,
            (false, true) => Self::PauseToRevision,
            (true, false) => Self::RevisionToPause,
            (true, true) => Self::RevisionToRevision,
        };
        self == exact || self == Self::CombinedRevision
    }
}

/// The input since the latest pause, while it may still become a revision.
#[derive(Clone, Copy, Debug, Default)]
struct RevisionCandidate {
    distance: u32,
    depth: u32,
}

/// Emits each burst a few keys after its end, once its closing pause is classified.
#[derive(Clone, Debug, Default)]
pub(super) struct BurstParser {
    rule: PauseRule,
    released_ms: Option<f64>,
    /// The current burst. It has no presses until a pause opens it.
    open: Burst,
    /// The previous burst, while its closing pause is unclassified. Otherwise it has no presses.
    closed: Burst,
    candidate: Option<RevisionCandidate>,
}

impl BurstParser {
    /// A parser with other settings than the default.
    pub fn new(rule: PauseRule) -> Self {
        Self { rule, ..Self::default() }
    }

    /// Takes a key press.
    pub fn push_press(&mut self, press: &Press, mut emit: impl FnMut(&Burst)) {
        let gap_ms = self.released_ms.map_or(0.0, |released_ms| (press.down_ms - released_ms) as f32);
        let released_ms = press.down_ms + f64::from(press.hold_ms.unwrap_or(0.0));
        self.released_ms = Some(self.released_ms.map_or(released_ms, |earlier| earlier.max(released_ms)));
        if gap_ms >= self.rule.pause_ms {
            self.classify_pause(false, &mut emit);
            std::mem::swap(&mut self.open, &mut self.closed);
            self.open.before = Pause { duration_ms: gap_ms, revised: false };
            self.open.presses.push(*press);
            self.candidate = Some(RevisionCandidate::default());
        } else if !self.open.presses.is_empty() {
            self.open.presses.push(*press);
        }
        self.push_key(press.code, press.character, emit);
    }

    /// Takes a repeat of a held key, which edits the text and deepens a revision as a press does.
    pub fn push_repeat(
        &mut self,
        time_ms: f64,
        code: Code,
        character: Option<char>,
        emit: impl FnMut(&Burst),
    ) {
        self.released_ms = Some(time_ms);
        self.push_key(code, character, emit);
    }

    fn push_key(&mut self, code: Code, character: Option<char>, emit: impl FnMut(&Burst)) {
        apply_key(&mut self.open.text, code, character);
        if let Some(candidate) = &mut self.candidate {
            candidate.depth = if code == Code::BACKSPACE { candidate.depth + 1 } else { 0 };
            candidate.distance += u32::from(character.is_some());
            let revised = candidate.depth >= self.rule.depth;
            if revised || candidate.distance > self.rule.distance {
                self.classify_pause(revised, emit);
            }
        }
        if self.open.presses.is_empty()
            || self.open.presses.len().max(self.open.text.len()) > MAX_BURST_LENGTH
        {
            self.open.clear();
        }
    }

    /// Ends the input. The open burst has no closing pause, so it is dropped.
    pub fn flush_input(&mut self, emit: impl FnMut(&Burst)) {
        self.classify_pause(false, emit);
        self.open.clear();
        self.released_ms = None;
    }

    fn classify_pause(&mut self, revised: bool, mut emit: impl FnMut(&Burst)) {
        if self.candidate.take().is_some() {
            self.open.before.revised = revised;
            self.closed.after = self.open.before;
            if !self.closed.presses.is_empty() {
                emit(&self.closed);
            }
            self.closed.clear();
        }
    }
}

impl Burst {
    fn clear(&mut self) {
        self.presses.clear();
        self.text.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::papers::gesture::script::{create_presses, parse_bursts};

    const FIGURE_1: PauseRule = PauseRule { pause_ms: 2000.0, distance: 1, depth: 2 };

    /// In the script, `|` is a pause of 2,100 ms.
    fn parse_script(rule: PauseRule, script: &str) -> Vec<Burst> {
        let latency_ms = |index| if index == 0 { 2180.0 } else { 150.0 };
        let keys = script.split('|').flat_map(|run| run.chars().enumerate());
        parse_bursts(rule, &create_presses(keys.map(|(index, key)| (key, latency_ms(index), 80.0))))
    }

    fn get_closing_pause(rule: PauseRule, following_keys: &str) -> Pause {
        parse_script(rule, &format!("a|typed|{following_keys}"))[0].after
    }

    #[test]
    fn figure_1_is_a_revision_of_depth_3_at_distance_1() {
        let following_keys = "<x<<<";
        assert_eq!(get_closing_pause(FIGURE_1, following_keys), Pause { duration_ms: 2100.0, revised: true });
        assert!(get_closing_pause(PauseRule { depth: 3, ..FIGURE_1 }, following_keys).revised);
        assert!(!get_closing_pause(PauseRule { depth: 4, ..FIGURE_1 }, following_keys).revised);
        assert!(!get_closing_pause(PauseRule { distance: 0, ..FIGURE_1 }, following_keys).revised);
    }

    #[test]
    fn a_pause_runs_from_release_to_press_and_may_be_exactly_p() {
        assert_eq!(parse_script(PauseRule { pause_ms: 2100.0, ..FIGURE_1 }, "a|b|c").len(), 1);
        assert!(parse_script(PauseRule { pause_ms: 2101.0, ..FIGURE_1 }, "a|b|c").is_empty());
    }

    #[test]
    fn each_burst_has_one_type_and_revisions_also_the_combined_one() {
        let format_types = |burst: &Burst| {
            let included = BurstType::ALL.into_iter().filter(|(kind, _)| kind.includes_burst(burst));
            included.map(|(_, name)| name).collect::<Vec<_>>().join(" + ")
        };
        let parsed: Vec<_> =
            parse_script(FIGURE_1, "a|one|two|<<three|<<four|five").iter().map(format_types).collect();
        let revisions = ["P-PR", "PR-PR", "PR-P"].map(|name| format!("{name} + Combined Revision"));
        assert_eq!((parsed[0].as_str(), &parsed[1..]), ("P-P", &revisions[..]));
    }

    #[test]
    fn a_held_backspace_is_a_revision() {
        let (mut parser, mut revised) = (BurstParser::default(), Vec::new());
        for press in create_presses("ab<".chars().map(|key| (key, 2000.0, 80.0))) {
            parser.push_press(&press, |_| unreachable!("the last pause is still open"));
        }
        (0..2).for_each(|_| {
            parser.push_repeat(6500.0, Code::BACKSPACE, None, |burst| revised.push(burst.after.revised))
        });
        assert_eq!(revised, [true]);
    }

    #[test]
    fn an_endless_run_is_dropped() {
        let parsed = parse_script(FIGURE_1, &format!("a|{}|b|c", "x".repeat(MAX_BURST_LENGTH + 5)));
        assert_eq!(parsed.iter().map(|burst| burst.text.as_str()).collect::<Vec<_>>(), ["b"]);
    }

    #[cfg(not(target_arch = "wasm32"))]
    proptest::proptest! {
        #![proptest_config(crate::testing::create_seeded_config())]

        #[test]
        fn every_run_between_pauses_is_one_burst(script in "a(\\|[a<^]{1,5}){1,8}") {
            let (parsed, runs) = (parse_script(FIGURE_1, &script), script.split('|').collect::<Vec<_>>());
            let lengths = runs[1..runs.len() - 1].iter().map(|run| run.len());
            assert!(parsed.iter().map(|burst| burst.presses.len()).eq(lengths));
            assert!(parsed.windows(2).all(|pair| pair[0].after == pair[1].before));
        }
    }
}
