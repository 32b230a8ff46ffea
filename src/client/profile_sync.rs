//! Keeps the engine in step with the backend's profile, the device's record and the other tabs' snapshots.

use super::context::Context;
use super::device::{CachedProfile, DeviceRecord, DeviceStore};
use super::protocol::Response;
use super::storage::StorageKey;
use crate::{Engine, EngineFactory, Error, Profile};

pub struct ProfileSync {
    /// There is none until the key is bound and the profile is known.
    pub engine: Option<Engine>,
    pub factory: EngineFactory,
    pub device: DeviceStore,
    /// The backend's profile could not be read.
    pub is_unreadable: bool,
    /// The profile in the last upload.
    upload: Vec<u8>,
    /// The epoch whose authentication the engine has been given.
    epoch: String,
    /// When the snapshot that the engine last saved or restored was written.
    snapshot_ms: Option<f64>,
}

impl ProfileSync {
    pub fn new(factory: EngineFactory) -> Self {
        Self {
            engine: None,
            factory,
            device: DeviceStore::new(),
            is_unreadable: false,
            upload: Vec::new(),
            epoch: String::new(),
            snapshot_ms: None,
        }
    }

    /// The hash of the backend's profile.
    pub fn get_hash(&self) -> Option<String> {
        self.device.record.profile.as_ref()?.hash.clone()
    }

    /// Starts a new record unless the device's is of the session's user, and from after their last deletion.
    pub fn select_user(&mut self, context: &mut Context) {
        let (session, record) = (&context.connection.session, &self.device.record);
        (self.engine, self.is_unreadable) = (None, false);
        if record.user == session.user && record.deletion == session.deletion {
            return;
        }
        let is_deleted = record.user == session.user;
        self.device.record = DeviceRecord {
            user: session.user.clone(),
            deletion: session.deletion.clone(),
            ..DeviceRecord::default()
        };
        self.device.schedule_save();
        if is_deleted {
            context.storage.set(StorageKey::Snapshot, None);
        }
    }

    /// Drops the engine and the cached profile. The pending counts stay for the user's next session.
    pub fn drop_profile(&mut self, context: &mut Context) {
        if self.device.record.profile.take().is_some() && !self.device.is_stale(context) {
            self.save_record(context);
            self.device.schedule_save();
        }
        (self.engine, self.is_unreadable) = (None, false);
    }

    /// Takes the profile in a response. If the hash is the cached one's, the response need not have its bytes.
    pub fn handle_download(&mut self, context: &mut Context, response: Response) {
        let cache = &mut self.device.record.profile;
        if cache.as_ref().is_some_and(|cached| cached.hash == response.hash) {
            return self.start_engine(context);
        }
        *cache = Some(CachedProfile { hash: response.hash, bytes: response.profile.unwrap_or_default() });
        match (self.decode_profile(), &mut self.engine) {
            (Ok(profile), Some(engine)) => engine.rebase(profile),
            _ => self.reload_engine(context),
        }
        self.save_record(context);
    }

    /// Starts an engine on the cached profile, unless there is one.
    pub fn start_engine(&mut self, context: &mut Context) {
        if self.engine.is_none() {
            self.reload_engine(context);
        }
    }

    /// Takes the record that the host has read.
    pub fn handle_record(&mut self, context: &mut Context, bytes: Option<&[u8]>) {
        let is_first = !self.device.is_loaded;
        let Some(record) = self.device.finish_load(bytes) else { return };
        let own = &self.device.record;
        if is_first
            || (record.user == own.user && record.deletion == own.deletion && record.profile.is_some())
        {
            self.device.record = record;
            if self.engine.is_some() {
                self.reload_engine(context);
            }
        } else {
            // Another tab has seen a sign-out, a deletion or another user.
            context.connection.poll_now();
        }
    }

    /// Whether enough has been learned for an upload, and this tab's counts are the device's latest.
    pub fn is_upload_due(&self, context: &Context) -> bool {
        self.factory.options.learning
            && context.connection.session.is_learning_enabled
            && self.engine.as_ref().is_some_and(Engine::is_upload_due)
            && !self.device.is_stale(context)
    }

    pub fn create_upload(&mut self, context: &mut Context) -> &[u8] {
        self.upload = self.engine.as_mut().map(Engine::create_upload).unwrap_or_default();
        // If the page ends before the response, the next one can tell from this whether the upload arrived.
        self.save_record(context);
        &self.upload
    }

    pub fn finish_upload(&mut self, context: &mut Context, response: Response) {
        let profile = Some(std::mem::take(&mut self.upload));
        self.handle_download(context, Response { profile, ..response });
    }

    /// Gives the engine the session's authentication, unless this or another page has done so.
    pub fn enter_epoch(&mut self, context: &mut Context, answers_alarm: bool) {
        let Some(engine) = &mut self.engine else { return };
        if self.epoch != context.get_epoch() {
            self.epoch = context.get_epoch().into();
            let age_ms = context.connection.get_authentication_age_ms(&context.clock);
            if age_ms.is_finite() {
                engine.handle_authentication(context.clock.get_engine_ms() - age_ms, answers_alarm);
            }
            self.save_snapshot(context);
            self.save_record(context);
        }
    }

    /// Writes the engine's scalars to Web Storage.
    pub fn save_snapshot(&mut self, context: &mut Context) {
        if let Some(engine) = &self.engine {
            let record =
                context.write_record(StorageKey::Snapshot, self.epoch.clone(), engine.save_snapshot());
            self.snapshot_ms = Some(record.written_ms);
            self.device.record.snapshot = Some(record);
        }
    }

    /// Saves the engine's counts with its snapshot, unless another tab's are newer.
    pub fn save_record(&mut self, context: &mut Context) {
        if let Some(engine) = self.engine.as_mut().filter(|_| !self.device.is_stale(context)) {
            self.device.record.counts = engine.save_counts();
            self.save_snapshot(context);
            self.device.schedule_save();
        }
    }

    /// Continues from the newest snapshot, unless the engine has it.
    pub fn restore_snapshot(&mut self, context: &mut Context) {
        let copy = self.device.record.snapshot.as_ref();
        let stored = context.get_record(StorageKey::Snapshot);
        let stored = stored.filter(|stored| copy.is_none_or(|copy| stored.written_ms >= copy.written_ms));
        if let Some(engine) = &mut self.engine
            && let Some(record) = stored.or(copy)
            && self.snapshot_ms.replace(record.written_ms) != Some(record.written_ms)
            && let Ok(time_ms) = engine.restore_snapshot(&record.bytes)
        {
            self.epoch = record.tag.clone();
            let now_ms = time_ms + context.clock.get_elapsed_ms(record.written_ms);
            self.device.record.snapshot = Some(record.clone());
            context.clock.advance_to(now_ms);
        }
    }

    /// Replaces the engine with one on the factory's current options. It keeps the counts and the suspicion.
    #[cfg(feature = "diagnostics")]
    pub fn recreate_engine(&mut self, context: &mut Context) -> Result<(), Error> {
        self.factory.load_fusion()?;
        self.save_snapshot(context);
        self.save_record(context);
        if self.engine.take().is_some() {
            self.reload_engine(context);
        }
        Ok(())
    }

    fn decode_profile(&self) -> Result<Profile, Error> {
        let cached = self.device.record.profile.as_ref().filter(|cached| cached.hash.is_some());
        cached.map_or(Ok(Profile::default()), |cached| Profile::from_bytes(&cached.bytes))
    }

    /// Sets the engine to the record and the newest snapshot.
    fn reload_engine(&mut self, context: &mut Context) {
        let can_learn = context.connection.session.is_learning_enabled;
        self.engine = self.decode_profile().ok().and_then(|profile| {
            let mut engine = self
                .engine
                .take()
                .or_else(|| self.factory.create_engine(Profile::default(), can_learn).ok())?;
            engine.restore_counts(profile, &self.device.record.counts, context.clock.get_engine_ms());
            Some(engine)
        });
        (self.is_unreadable, self.snapshot_ms, self.epoch) = (self.engine.is_none(), None, String::new());
        self.restore_snapshot(context);
    }
}
