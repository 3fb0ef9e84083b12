//! Set-up, build, test and benchmark commands.

fn main() {}
