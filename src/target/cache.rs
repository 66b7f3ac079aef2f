//! Keeps on disk what LLVM and the vendors' tools make.
//!
//! A key is a digest of all that the tool is given, so nothing before it needs to be known here. An entry is renamed
//! into place, and starts with a digest of its key and its contents: one that is damaged or misplaced is a miss.

use std::fs;
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use sha3::{Digest, Sha3_256};

use super::worker::protocol::Wire;

const DIGEST_BYTES: usize = 32;

#[derive(Default)]
pub struct Key(Sha3_256);

impl Key {
    fn bytes(mut self, bytes: &[u8]) -> Key {
        self.0.update((bytes.len() as u64).to_le_bytes());
        self.0.update(bytes);
        self
    }

    pub fn value(self, value: &impl Wire) -> io::Result<Key> {
        Ok(self.bytes(&encoded(value)?))
    }

    pub fn contents(self, file: &Path) -> io::Result<Key> {
        Ok(self.bytes(&fs::read(file)?))
    }

    /// Reading a program or a vendor's library could take longer than using it, so its path, size and times stand for
    /// it. Unlike the time of its last write, that of its last change cannot be set back.
    pub fn installed(self, path: &Path) -> Key {
        let stamp = |it: fs::Metadata| [it.size() as i64, it.mtime(), it.mtime_nsec(), it.ctime(), it.ctime_nsec()];
        let stamp = fs::metadata(path).map(stamp).unwrap_or_default();
        self.bytes(path.as_os_str().as_bytes()).bytes(stamp.map(i64::to_le_bytes).as_flattened())
    }
}

fn encoded(value: &impl Wire) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    value.write(&mut bytes).map(|()| bytes)
}

/// What `make` gives, or gave for this key. Errors are not kept, and a folder that cannot be used is no error.
pub fn get_or_make<T: Wire>(
    folder: Option<&Path>,
    key: impl Fn() -> io::Result<Key>,
    make: impl FnOnce() -> Result<T, String>,
) -> Result<T, String> {
    let name_now = || key().ok().map(|key| key.0.finalize().iter().map(|byte| format!("{byte:02x}")).collect());
    let Some((folder, name)): Option<(_, String)> = folder.and_then(|folder| Some((folder, name_now()?))) else {
        return make();
    };
    let seal = |contents: &[u8]| Key::default().bytes(name.as_bytes()).bytes(contents).0.finalize();
    let entry = fs::read(folder.join(&name)).unwrap_or_default();
    if let Some((digest, mut contents)) = entry.split_at_checked(DIGEST_BYTES)
        && *digest == seal(contents)[..]
        && let Ok(value) = T::read(&mut contents)
    {
        return Ok(value);
    }
    let value = make()?;
    let store = || -> io::Result<()> {
        fs::create_dir_all(folder)?;
        let (mut file, contents) = (tempfile::NamedTempFile::new_in(folder)?, encoded(&value)?);
        file.write_all(&[&seal(&contents)[..], &contents].concat())?;
        Ok(file.persist(folder.join(&name)).map(drop)?)
    };
    // A file that changed meanwhile may have been read in either state.
    if name_now().as_ref() == Some(&name) {
        _ = store();
    }
    Ok(value)
}
