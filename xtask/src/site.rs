//! Writes the playground to `dist/`, as a site that any web server can serve.

use crate::{modules::PLAYGROUND, release::copy_into, workspace::Workspace};
use anyhow::Result;
use std::fs;

pub fn write(workspace: &Workspace) -> Result<()> {
    let site = workspace.site();
    if site.exists() {
        fs::remove_dir_all(&site)?;
    }
    for entry in fs::read_dir(workspace.root.join("examples/playground/site"))? {
        copy_into(&entry?.path(), &site)?;
    }
    for ending in [".js", "_bg.wasm"] {
        copy_into(&workspace.root.join(format!("build/wasm/{PLAYGROUND}{ending}")), &site)?;
    }
    ["machvive.js", "parts"].iter().try_for_each(|name| copy_into(&workspace.package().join(name), &site.join("pkg")))
}
