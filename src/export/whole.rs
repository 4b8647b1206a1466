//! Writing a file under another name and renaming it, so that a failure leaves the old one alone.

use crate::{Error, Result};
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use tempfile::NamedTempFile;

pub type Out<'a> = BufWriter<&'a File>;
pub type Encoded<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The scratch files that are being written.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A scratch file's entry in [`UNFINISHED`], which lasts until it is dropped.
struct Listed(PathBuf);

impl Drop for Listed {
    fn drop(&mut self) {
        unfinished().retain(|path| *path != self.0);
    }
}

/// Deletes what has been written of every unfinished file and then calls `exit`, with no new one begun in between.
/// It is for a program's signal handler, since exiting runs no destructors.
pub fn abandon_writes(exit: impl FnOnce()) {
    let unfinished = unfinished();
    unfinished.iter().for_each(|path| drop(std::fs::remove_file(path)));
    exit();
}

fn scratch_beside(path: &Path) -> std::io::Result<(Listed, NamedTempFile)> {
    if path.is_dir() {
        return Err(std::io::Error::other("it is a folder"));
    }
    if path.metadata().is_ok_and(|file| file.permissions().readonly()) {
        return Err(std::io::Error::other("it is read-only"));
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut unfinished = unfinished();
    // Made like any other file, so that it gets the usual permissions.
    let scratch = tempfile::Builder::new().prefix(".cloudmarch-").make_in(folder, |path| File::create_new(path))?;
    let listed = Listed(scratch.path().into());
    unfinished.push(listed.0.clone());
    Ok((listed, scratch))
}

/// Refuses an output that is one of the inputs, under any name or link.
pub fn check_not_input<'a>(output: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    // Only a plain file is opened to compare it, since opening a pipe would wait for a writer.
    let is_output =
        |input: &&Path| output.is_file() && input.is_file() && same_file::is_same_file(input, output).unwrap_or(false);
    inputs.into_iter().find(is_output).map_or(Ok(()), |_| {
        Err(Error::Input(format!("cannot write {}: the scene is read from it; choose another name", output.display())))
    })
}

/// Refuses a path that could not be written, without touching what is there.
pub fn check_writable(path: &Path) -> Result<()> {
    scratch_beside(path)
        .map(|(_listed, scratch)| drop(scratch))
        .map_err(|problem| Error::Input(format!("cannot write {}: {problem}", path.display())))
}

/// Replaces a file by what `fill` writes, or leaves it as it was.
pub fn write_whole(path: &Path, fill: impl FnOnce(&mut Out) -> Encoded) -> Result<()> {
    let attempt = || -> Encoded {
        // Through a link, it is the file linked to that is replaced.
        let path = path.canonicalize().unwrap_or_else(|_| path.into());
        let (_listed, scratch) = scratch_beside(&path)?;
        let mut out = BufWriter::new(scratch.as_file());
        fill(&mut out)?;
        out.flush()?;
        drop(out);
        if let Ok(old) = path.metadata() {
            scratch.as_file().set_permissions(old.permissions())?;
        }
        scratch.as_file().sync_all()?;
        scratch.persist(path)?;
        Ok(())
    };
    attempt().map_err(|problem| match problem.downcast::<Error>() {
        Ok(own) => *own,
        Err(other) => Error::Write { path: path.into(), problem: other.to_string() },
    })
}
