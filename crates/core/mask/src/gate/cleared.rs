//! The proof that a value has passed the gate.

use std::fmt;

use serde::Serialize;

/// A value that may leave. Only a [`Gate`](crate::Gate) makes one, so an exit that takes it cannot be given raw data.
///
/// ```compile_fail
/// let raw = machvive_mask::Cleared("hunter2!");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Cleared<T>(pub(super) T);

impl<T> Cleared<T> {
    /// For the bridge alone: what a gate in another wasm module has cleared. `clippy.toml` forbids any other use.
    #[doc(hidden)]
    pub fn from_another_module(value: T) -> Self {
        Self(value)
    }

    /// The value, for the exit that writes it.
    pub fn into_inner(self) -> T {
        self.0
    }

    pub fn as_ref(&self) -> Cleared<&T> {
        Cleared(&self.0)
    }

    /// Another form of the same data, such as a report of a recording. `derive` must add nothing from the page.
    pub fn map<U>(self, derive: impl FnOnce(T) -> U) -> Cleared<U> {
        Cleared(derive(self.0))
    }

    /// Both values as one.
    pub fn zip<U>(self, other: Cleared<U>) -> Cleared<(T, U)> {
        Cleared((self.0, other.0))
    }
}

impl<T> std::ops::Deref for Cleared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> FromIterator<Cleared<T>> for Cleared<Vec<T>> {
    fn from_iter<I: IntoIterator<Item = Cleared<T>>>(parts: I) -> Self {
        Self(parts.into_iter().map(Cleared::into_inner).collect())
    }
}

impl<T: fmt::Display> fmt::Display for Cleared<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}
