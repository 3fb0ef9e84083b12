//! Every check.

use crate::{browsers, workspace::Workspace};
use anyhow::Result;

pub fn run_all(workspace: &Workspace) -> Result<()> {
    browsers::chromedriver(workspace)?;
    browsers::firefox(workspace).map(drop)
}
