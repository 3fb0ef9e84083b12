//! A small shop whose tools change the page.

fn main() {}
