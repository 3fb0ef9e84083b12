//! Runs wasm-bindgen on one module. The whole `wasm-bindgen-cli` takes far longer to compile than its library.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [wasm, name, folder] = arguments.as_slice() else { bail!("usage: machvive-bindgen WASM NAME FOLDER") };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(wasm).out_name(name).web(true)?.typescript(true).omit_default_module_path(true);
    bindgen.generate(folder)
}
