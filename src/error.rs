//! The one error type.

use std::path::PathBuf;

/// Whatever can go wrong.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A scene key is unknown, or its value is not allowed.
    #[error("{key}: {problem}")]
    Key {
        /// The dotted key, such as `layer.0.height`.
        key: String,
        /// What is wrong, and what is allowed.
        problem: String,
    },
    /// Something is wrong on one line of a scene file.
    #[error("{file}:{line}: {problem}")]
    Line {
        /// The file's name.
        file: String,
        /// Counted from 1.
        line: usize,
        /// The key, what is wrong, and what is allowed.
        problem: String,
    },
    /// Other bad input: an unreadable file, a size past the limit.
    #[error("{0}")]
    Input(String),
    /// There is no usable graphics adapter.
    #[error("no graphics adapter was found; install a Vulkan driver (on Debian or Ubuntu, mesa-vulkan-drivers)")]
    NoAdapter,
    /// The graphics device refused or was lost.
    #[error("the graphics device failed: {0}")]
    Device(String),
    /// The window could not be opened.
    #[error("{0}")]
    Window(String),
    /// A file could not be written.
    #[error("cannot write {}: {problem}", path.display())]
    Write {
        /// The file, which is left as it was.
        path: PathBuf,
        /// Why.
        problem: String,
    },
    /// The progress callback asked to stop.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// Whether the caller's input is at fault, rather than the machine.
    pub fn is_bad_input(&self) -> bool {
        matches!(self, Self::Key { .. } | Self::Line { .. } | Self::Input(_))
    }

    pub(crate) fn key(key: impl Into<String>, problem: impl Into<String>) -> Self {
        Self::Key { key: key.into(), problem: problem.into() }
    }

    pub(crate) fn unreadable(path: &std::path::Path, problem: impl std::fmt::Display) -> Self {
        Self::Input(format!("cannot read {}: {problem}", path.display()))
    }

    pub(crate) fn device(problem: impl std::fmt::Display) -> Self {
        Self::Device(problem.to_string())
    }
}

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;
