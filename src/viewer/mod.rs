//! w
/// r
pub fn run(_: crate::Scene, _: Option<std::path::PathBuf>, _: Option<crate::Quality>) -> crate::Result<()> { Ok(()) }
