//! The machvive command.

fn main() {}
