//! The panel that lists a page's tools and runs them from a form.
