//! Being asked to stop: Ctrl-C, SIGTERM, and SIGHUP when a terminal closes.

use std::sync::Once;

/// Calls `handler` on another thread each time. Only a program's first handler is kept.
pub fn on_stop(handler: impl FnMut() + Send + 'static) {
    static INSTALLED: Once = Once::new();
    // With no handler the signals still stop the program, and files are only ever renamed into place.
    INSTALLED.call_once(|| sparing_nohup(|| drop(ctrlc::set_handler(handler))));
}

/// `nohup` starts a program with SIGHUP ignored, and a handler would undo that.
#[cfg(unix)]
fn sparing_nohup(install: impl FnOnce()) {
    // SAFETY: ignoring a signal installs no code to run.
    let ignore = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    let was_ignored = ignore() == libc::SIG_IGN;
    install();
    if was_ignored {
        ignore();
    }
}

#[cfg(not(unix))]
fn sparing_nohup(install: impl FnOnce()) {
    install();
}

/// Deletes unfinished files and exits with 1, whatever the other threads are doing.
pub fn exit_at_once() {
    cloudmarch::export::abandon_writes(|| {
        // SAFETY: it ends the process. `exit` would first tear down a driver whose threads are still running.
        #[cfg(unix)]
        unsafe {
            libc::_exit(1)
        }
        #[cfg(not(unix))]
        std::process::exit(1)
    });
}
