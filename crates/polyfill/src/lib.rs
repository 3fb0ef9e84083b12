//! document.modelContext, navigator.modelContext and the wrapper around execute.
