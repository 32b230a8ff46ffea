//! Any bytes as a trace.

#![no_main]

use stillyou_data::trace::Reader;
use stillyou_fuzz::{MODELS, PROFILE, run_all_methods};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(events) =
        Reader::new(bytes).and_then(|reader| reader.into_events().collect::<Result<Vec<_>, _>>())
    {
        assert!(events.is_sorted_by_key(|event| event.time_ms));
        run_all_methods(&MODELS, &PROFILE, &events);
    }
});
