//! The engine's time, which includes the machine's sleep and never decreases.

/// Smaller steps are rounding, or events from two devices that arrive slightly out of order.
const MIN_JUMP_MS: f64 = 1000.0;

/// One reading of the host's two clocks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Now {
    /// The clock of `event.timeStamp`. On some systems it stops during sleep:
    /// <https://github.com/w3c/hr-time/issues/115>.
    pub monotonic_ms: f64,
    /// The time of day, which users and networks may set.
    pub wall_ms: f64,
}

/// Maps the monotonic clock to the engine's, which starts at the wall time.
pub struct Clock {
    /// Added to every monotonic reading.
    offset_ms: f64,
    /// How far events have run ahead of the clock, as replayed ones do.
    lead_ms: f64,
    now: Now,
    last_event_ms: f64,
}

impl Clock {
    pub fn new(now: Now) -> Self {
        Self {
            offset_ms: (now.wall_ms - now.monotonic_ms).round(),
            lead_ms: 0.0,
            now,
            last_event_ms: f64::MIN,
        }
    }

    /// Takes a new reading.
    pub fn update(&mut self, now: Now) {
        let sleep_ms = (now.wall_ms - self.now.wall_ms) - (now.monotonic_ms - self.now.monotonic_ms);
        self.lead_ms = self.lead_ms.max(self.last_event_ms - (now.monotonic_ms + self.offset_ms));
        if sleep_ms > MIN_JUMP_MS {
            self.offset_ms += sleep_ms;
        }
        self.now = now;
    }

    /// Moves the engine time forward to that of an earlier page, so that the times in its snapshot stay valid.
    pub fn advance_to(&mut self, engine_ms: f64) {
        let lag_ms = engine_ms - self.get_engine_ms();
        if lag_ms > MIN_JUMP_MS {
            self.offset_ms += lag_ms;
        }
    }

    /// The engine time of an event with this `timeStamp`.
    #[inline]
    pub fn convert_timestamp(&mut self, timestamp_ms: f64) -> f64 {
        let lag_ms = self.last_event_ms - (timestamp_ms + self.offset_ms);
        if lag_ms > MIN_JUMP_MS {
            self.offset_ms += lag_ms + MIN_JUMP_MS;
            self.lead_ms = 0.0;
        }
        self.last_event_ms = self.last_event_ms.max(timestamp_ms + self.offset_ms);
        self.last_event_ms
    }

    /// The engine time of the latest reading.
    pub fn get_engine_ms(&self) -> f64 {
        self.now.monotonic_ms + self.offset_ms + self.lead_ms
    }

    /// The wall time of the latest reading.
    pub fn get_wall_ms(&self) -> f64 {
        self.now.wall_ms
    }

    /// The wall time since `wall_ms`. A clock that was set back counts as time passed, so every timeout expires.
    pub fn get_elapsed_ms(&self, wall_ms: f64) -> f64 {
        (self.now.wall_ms - wall_ms).abs()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_at(clock: &mut Clock, monotonic_ms: f64, wall_ms: f64) -> f64 {
        clock.update(Now { monotonic_ms, wall_ms });
        clock.get_engine_ms()
    }

    #[test]
    fn sleep_counts_although_the_monotonic_clock_stops() {
        let mut clock = Clock::new(Now { monotonic_ms: 100.0, wall_ms: 5_000.0 });
        assert_eq!(read_at(&mut clock, 200.0, 65_100.0), 65_100.0);
        assert_eq!(clock.convert_timestamp(300.0), 65_200.0);
    }

    #[test]
    fn a_wall_clock_set_back_changes_nothing() {
        let mut clock = Clock::new(Now { monotonic_ms: 100.0, wall_ms: 65_000.0 });
        assert_eq!(read_at(&mut clock, 200.0, 5_000.0), 65_100.0);
    }

    #[test]
    fn time_continues_from_events_that_ran_ahead() {
        let mut clock = Clock::new(Now::default());
        clock.convert_timestamp(90_000.0);
        assert_eq!(read_at(&mut clock, 100.0, 100.0), 90_000.0);
        assert_eq!(read_at(&mut clock, 600.0, 600.0), 90_500.0);
        let down_ms = clock.convert_timestamp(700.0);
        assert!(down_ms > 90_000.0);
        assert_eq!(clock.convert_timestamp(780.0) - down_ms, 80.0);
    }
}
