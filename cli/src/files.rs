//! Size-limited reads and atomic writes.

use std::fs::{self, File};
use std::io::{BufWriter, Read, Write};
use std::path::Path;

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;
use stillyou::Profile;
use stillyou_data::trace::{self, Row};
use tempfile::NamedTempFile;

/// Exceeds the size limit of every stored format, so a file that is truncated here is rejected.
const MAX_READ_BYTES: u64 = 16 << 20;

/// The permissions of a new file.
#[derive(Clone, Copy)]
enum Permissions {
    Default,
    OwnerOnly,
}

/// Reads a profile, a population model or a language pack, and decodes it with `from_bytes`.
pub fn load_file<T, E>(path: &Path, from_bytes: impl FnOnce(&[u8]) -> Result<T, E>) -> Result<T>
where
    anyhow::Error: From<E>,
{
    let read_and_decode = || -> Result<T> {
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_READ_BYTES).read_to_end(&mut bytes)?;
        Ok(from_bytes(&bytes)?)
    };
    read_and_decode().with_context(|| path.display().to_string())
}

/// Replaces `path` atomically, so that an error or a crash leaves the old content intact.
fn replace_file(
    path: &Path,
    permissions: Permissions,
    write_content: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let write_and_rename = || -> Result<()> {
        if path.exists() && !path.is_file() {
            // Renaming over a device or a pipe, such as /dev/stdout, would destroy it.
            return write_content(&mut File::create(path)?);
        }
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let directory = path.parent().context("not a file path")?;
        fs::create_dir_all(directory)?;
        let mut temporary_file = BufWriter::new(create_temporary_file(directory, permissions)?);
        write_content(&mut temporary_file)?;
        let temporary_file = temporary_file.into_inner()?;
        temporary_file.as_file().sync_all()?;
        temporary_file.persist(&path).map_err(|failure| failure.error)?;
        Ok(())
    };
    write_and_rename().with_context(|| format!("cannot write {}", path.display()))
}

fn create_temporary_file(directory: &Path, permissions: Permissions) -> std::io::Result<NamedTempFile> {
    match permissions {
        #[cfg(unix)]
        Permissions::Default => tempfile::Builder::new()
            .permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666))
            .tempfile_in(directory),
        _ => NamedTempFile::new_in(directory),
    }
}

/// Saves a model or a report.
pub fn save_file(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_file(path, Permissions::Default, |output| Ok(output.write_all(bytes)?))
}

/// Saves a profile, which is biometric data.
pub fn save_profile(path: &Path, profile: &Profile) -> Result<()> {
    replace_file(path, Permissions::OwnerOnly, |output| Ok(output.write_all(&profile.to_bytes())?))
}

/// Saves a trace, which holds what was typed. It is gzipped if its name ends in `.gz`.
pub fn save_trace(path: &Path, rows: impl IntoIterator<Item = impl Into<Row<'static>>>) -> Result<()> {
    replace_file(path, Permissions::OwnerOnly, |output| {
        if path.extension().is_none_or(|extension| extension != "gz") {
            return trace::write_rows(output, rows);
        }
        let mut gzip = GzEncoder::new(output, Compression::default());
        trace::write_rows(&mut gzip, rows)?;
        Ok(gzip.try_finish()?)
    })
}
