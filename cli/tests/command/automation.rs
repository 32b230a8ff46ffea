//! The share of real people's input that the parser classifies as automated.

use stillyou::gesture::{Gesture, Parser};
use stillyou_data::dataset::{Person, list_people};
use stillyou_data::trace::read_events;

use crate::real_traces::find_data_directory;

/// The percentage of automated gestures in the first trace of `person`.
fn measure_automated_percent(person: &Person) -> f64 {
    let (mut automated_count, mut total_count) = (0.0, 0.0);
    Parser::parse(read_events(&person.traces[0]).unwrap(), &mut |gesture| {
        automated_count += f64::from(matches!(gesture, Gesture::Automated(_)));
        total_count += f64::from(!matches!(gesture, Gesture::Repeat { .. }));
    });
    100.0 * automated_count / total_count
}

#[test]
fn nine_in_ten_people_have_under_two_percent_of_their_input_classified_as_automated() {
    let Some(data_directory) = find_data_directory() else { return };
    for dataset in ["klicke", "bbmas", "emg2qwerty", "sapimouse", "desktop", "balabit"] {
        let people = list_people(&data_directory.join(dataset).join("test")).unwrap();
        let mut percents: Vec<_> = people.iter().take(100).map(measure_automated_percent).collect();
        percents.sort_by(f64::total_cmp);
        let [median, ninetieth, max] = [5, 9, 10].map(|tenths| percents[(percents.len() - 1) * tenths / 10]);
        println!("{dataset}: median {median:.2}%, 90th percentile {ninetieth:.2}%, maximum {max:.2}%");
        assert!(ninetieth < 2.0, "{dataset}");
    }
}
