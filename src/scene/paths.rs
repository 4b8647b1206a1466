//! The names of a scene's files: whole in memory, and relative in a file.

use std::path::{Path, PathBuf};

/// A file's absolute path, with the links and `..` among its folders followed as the system follows them.
/// The file itself need not exist, and keeps its name if it is a link.
pub fn located(file: &Path) -> PathBuf {
    let file = std::path::absolute(file).unwrap_or_else(|_| file.into());
    let folder = file.parent().and_then(|folder| folder.canonicalize().ok());
    folder.zip(file.file_name()).map_or_else(|| file.clone(), |(folder, name)| folder.join(name))
}

/// The way to `file` from the folder that holds `neighbour`. Between two drives there is none, and it is absolute.
pub fn relative(file: &Path, neighbour: &Path) -> PathBuf {
    let (file, folder) = (located(file), located(neighbour).with_file_name(""));
    let same_drive = file.components().next() == folder.components().next();
    pathdiff::diff_paths(&file, folder).filter(|_| same_drive).unwrap_or(file)
}
