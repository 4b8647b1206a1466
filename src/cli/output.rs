//! Where a command's results go.

use cloudmarch::export::{check_not_input, check_writable};
use cloudmarch::{Error, Result};
use std::io::Write;
use std::path::Path;

/// Prints a result. A reader that has gone away, such as `head`, is no error.
pub fn print(text: impl std::fmt::Display) -> Result<()> {
    match writeln!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::Write { path: "standard output".into(), problem: error.to_string() })
        }
        _ => Ok(()),
    }
}

/// Refuses a file of another format than the one that a command writes, one that it reads, or one that it cannot write.
pub fn check_output<'a>(path: &Path, extension: &str, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    if !path.extension().is_some_and(|given| given.eq_ignore_ascii_case(extension)) {
        return Err(Error::Input(format!("{}: this command writes a .{extension} file", path.display())));
    }
    check_not_input(path, inputs)?;
    check_writable(path)
}
