//! The published methods from end to end, on simulated typists.
#![cfg(all(feature = "papers", feature = "diagnostics", not(target_arch = "wasm32")))]

use stillyou::papers::language::Tag;
use stillyou::{
    Engine, Enrollment, Error, Event, Input, Language, Method, Models, Options, Population, Profile, Scorer,
    Status, Typist, Verdict,
};

const PACK: &[u8] = include_bytes!("../models/language.bin");
const PUBLISHED: [Method; 2] = [Method::Fridman, Method::Locklear];
const ENGLISH: &str = "When the rain had stopped, we walked down to the river and watched the boats go by. \
    Nobody said very much, because there was nothing that needed to be said. Later on, my brother found a \
    little shop where they would sell us some bread and cheese for the long way home. ";
const LETTER: &str = "Thank you for your letter. I am afraid that I cannot agree to this price, and I must ask \
    you to think again. If it is possible, please call me before next week so that I can explain my reasons. ";
const GERMAN: &str = "Als der Regen vorbei war, gingen wir hinunter zum Fluss und sahen den Booten zu. \
    Niemand sprach viel, weil nichts gesagt werden musste. Danach fand mein Bruder einen kleinen Laden. ";
const OWNER: u64 = 1;

fn load_models() -> Models {
    let population = Population::from_bytes(include_bytes!("../models/population.bin")).unwrap();
    Models { language: Some(Language::from_bytes(PACK).unwrap()), ..Models::new(population) }
}

fn simulate_typing(models: &Models, person: u64, session: u64, text: &str) -> Vec<Event> {
    Typist::draw(&models.population, person).unwrap().with_session(session).type_text(text, 0.0)
}

/// The owner's profile, after a round trip through its stored format.
fn enroll_owner(models: &Models, text: &str) -> Profile {
    let mut enrollment = Enrollment::new(models, &PUBLISHED).unwrap();
    simulate_typing(models, OWNER, 0, text).into_iter().for_each(|event| enrollment.push_event(event));
    Profile::from_bytes(&enrollment.finish().to_bytes()).unwrap()
}

fn create_engine(models: &Models, method: Method, profile: &Profile) -> Engine {
    Engine::new(models, profile.clone(), Options { method, ..Options::default() }).unwrap()
}

fn collect_verdicts(engine: &mut Engine, events: Vec<Event>) -> Vec<Verdict> {
    events.into_iter().filter_map(|event| engine.push_event(event)).map(|decision| decision.verdict).collect()
}

#[test]
fn the_owner_is_recognized_and_a_much_slower_typist_raises_the_alarm() {
    let (models, text) = (load_models(), ENGLISH.repeat(12));
    let profile = enroll_owner(&models, &text);
    for method in PUBLISHED {
        let monitor_typing = |text: &str, time_scale: f64| {
            let events = simulate_typing(&models, OWNER, 1, text).into_iter();
            let events = events.map(|event| Event { time_ms: event.time_ms * time_scale, ..event });
            collect_verdicts(&mut create_engine(&models, method, &profile), events.collect())
        };
        let owner_verdicts = monitor_typing(&text, 1.0);
        assert!(
            owner_verdicts.contains(&Verdict::Owner) && !owner_verdicts.contains(&Verdict::Intruder),
            "{method:?}: {owner_verdicts:?}"
        );
        let intruder_verdicts = monitor_typing(&LETTER.repeat(8), 2.2);
        assert!(
            intruder_verdicts.contains(&Verdict::Intruder) && !intruder_verdicts.contains(&Verdict::Owner),
            "{method:?}: {intruder_verdicts:?}"
        );
    }
}

#[test]
fn an_empty_profile_is_learned_in_the_stream() {
    let models = load_models();
    for method in PUBLISHED {
        let mut engine = create_engine(&models, method, &Profile::default());
        engine.handle_authentication(0.0, false);
        assert_eq!(engine.get_state().status, Status::Learning);
        let verdicts = collect_verdicts(&mut engine, simulate_typing(&models, OWNER, 0, &ENGLISH.repeat(6)));
        assert!(
            verdicts.contains(&Verdict::Owner) && *engine.get_profile() != Profile::default(),
            "{method:?}: {verdicts:?}"
        );
    }
}

#[test]
fn stylometry_abstains_on_short_texts_and_on_other_languages() {
    let models = load_models();
    let scorer = Scorer::new(&models, Method::Fridman).unwrap();
    let has_stylometry_vote = |enrolled: &str, text: &str| {
        let owner = scorer.prepare_owner(&enroll_owner(&models, &enrolled.repeat(6))).unwrap();
        let evidence =
            scorer.compute_evidence(&owner, &scorer.prepare_window(simulate_typing(&models, OWNER, 1, text)));
        evidence.iter().any(|(name, evidence)| *name == "stylometry" && evidence.is_some())
    };
    assert!(has_stylometry_vote(ENGLISH, ENGLISH));
    assert!(!has_stylometry_vote(ENGLISH, &ENGLISH[..60]));
    assert!(!has_stylometry_vote(ENGLISH, GERMAN));
    assert!(!has_stylometry_vote(GERMAN, ENGLISH));
}

#[test]
fn a_profile_does_not_depend_on_which_digits_were_typed() {
    let models = load_models();
    let events = simulate_typing(&models, OWNER, 0, &format!("{ENGLISH} My number is 1414. ").repeat(6));
    let enroll_with_digit = |digit: char| {
        let code = stillyou::Code::from_name(&format!("Digit{digit}")).unwrap();
        let mut enrollment = Enrollment::new(&models, &PUBLISHED).unwrap();
        for &event in &events {
            let input = match event.input {
                Input::KeyDown { character: Some('4'), .. } => {
                    Input::KeyDown { code, character: Some(digit) }
                }
                Input::KeyUp(released) if released.get_name() == "Digit4" => Input::KeyUp(code),
                other => other,
            };
            enrollment.push_event(Event { input, ..event });
        }
        enrollment.finish().to_bytes()
    };
    assert!(enroll_with_digit('4') == enroll_with_digit('7'));
}

#[test]
fn an_apps_own_sensor_votes_with_the_weight_of_its_rates() {
    let models = load_models();
    let mut engine = create_engine(&models, Method::Fridman, &enroll_owner(&models, &ENGLISH.repeat(2)));
    let badge = engine.add_sensor("badge", 0.1, 0.05).unwrap();
    let decision = engine.add_vote(badge, false).unwrap();
    assert!((decision.suspicion - 18f32.ln()).abs() < 1e-5);
    assert!((0..3).any(|_| engine.add_vote(badge, false).unwrap().verdict == Verdict::Intruder));
}

#[test]
fn suspicion_survives_a_page_load() {
    let models = load_models();
    let profile = enroll_owner(&models, &ENGLISH.repeat(2));
    for method in PUBLISHED {
        let (mut first, mut second) =
            (create_engine(&models, method, &profile), create_engine(&models, method, &profile));
        let badge = first.add_sensor("badge", 0.1, 0.05).unwrap();
        first.add_vote(badge, false);
        second.restore_snapshot(&first.save_snapshot()).unwrap();
        assert!(
            second.get_state().suspicion > 0.0
                && (second.get_state().suspicion - first.get_state().suspicion).abs() < 1e-5
        );
    }
}

#[test]
fn a_missing_corrupt_or_inconsistent_pack_is_rejected() {
    let models = load_models();
    assert_eq!(Language::from_bytes(&PACK[..PACK.len() - 1]).err(), Some(Error::Corrupt("language pack")));
    let mut pack = (**models.get_language().unwrap()).clone();
    pack.style.vocabulary.pop();
    pack.verifiers[0].min_deviations.pop();
    for method in PUBLISHED {
        let error = |language| Scorer::new(&Models { language, ..models.clone() }, method).err();
        assert_eq!(error(None), Some(Error::Invalid("this method needs the language pack")));
        assert_eq!(error(Some(pack.clone().into())), Some(Error::Corrupt("language pack")));
    }
}

#[test]
fn the_shipped_tagger_disambiguates_a_word_by_its_context() {
    let language = Language::from_bytes(PACK).unwrap();
    let tokens = language.tagger.tag_text("They can't change the change, Zara said glumly.");
    let expected = ["PRP", "MD", "RB", "VB", "DT", "NN", ",", "NNP", "VBD", "RB", "."].map(Tag::from_name);
    assert_eq!(tokens.iter().map(|token| Some(token.tag)).collect::<Vec<_>>(), expected);
}
