//! Noticing that files have been changed by another program.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// What was last seen of some files: when each was written, and its length.
#[derive(Default)]
pub struct Watch(Vec<(PathBuf, (SystemTime, u64))>);

impl Watch {
    /// Looks at these files, and says whether one that was seen the last time has changed since.
    /// One that is missing, as it is for a moment when some editors save, keeps what was seen of it.
    pub fn changed<'a>(&mut self, files: impl IntoIterator<Item = &'a Path>) -> bool {
        let before = std::mem::take(&mut self.0);
        let mut changed = false;
        for file in files {
            let was = before.iter().find(|(path, _)| path == file).map(|(_, seen)| *seen);
            let is = file.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok().or(was);
            changed |= was.is_some() && is != was;
            self.0.extend(is.map(|seen| (file.into(), seen)));
        }
        changed
    }
}
