//! Writing a file under another name and renaming it, so that a failure leaves the old one alone.

use crate::{Error, Result};
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use tempfile::NamedTempFile;

pub type Out<'a> = BufWriter<&'a File>;
pub type Encoded<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn scratch_beside(path: &Path) -> std::io::Result<NamedTempFile> {
    if path.is_dir() {
        return Err(std::io::Error::other("it is a folder"));
    }
    if path.metadata().is_ok_and(|file| file.permissions().readonly()) {
        return Err(std::io::Error::other("it is read-only"));
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Made like any other file, so that it gets the usual permissions.
    tempfile::Builder::new().prefix(".cloudmarch-").make_in(folder, |path| File::create_new(path))
}

/// Refuses a path that could not be written, without touching what is there.
pub fn check_writable(path: &Path) -> Result<()> {
    scratch_beside(path)
        .map(drop)
        .map_err(|problem| Error::Input(format!("cannot write {}: {problem}", path.display())))
}

/// Replaces a file by what `fill` writes, or leaves it as it was.
pub fn write_whole(path: &Path, fill: impl FnOnce(&mut Out) -> Encoded) -> Result<()> {
    let attempt = || -> Encoded {
        // Through a link, it is the file linked to that is replaced.
        let path = path.canonicalize().unwrap_or_else(|_| path.into());
        let scratch = scratch_beside(&path)?;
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
