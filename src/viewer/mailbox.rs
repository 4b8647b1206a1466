//! How the window hears from work on another thread.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// How often the window looks.
pub const POLL: Duration = Duration::from_millis(150);

/// What a worker reports. When the window drops its handle, the worker stops.
pub type Mailbox<T> = Arc<Mutex<T>>;

pub fn open<T>(mailbox: &Mailbox<T>) -> MutexGuard<'_, T> {
    mailbox.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn wanted<T>(mailbox: &Mailbox<T>) -> ControlFlow<()> {
    if Arc::strong_count(mailbox) > 1 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}
