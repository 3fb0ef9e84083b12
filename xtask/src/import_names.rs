//! Makes the names of a module's imports cheap to compress.
//!
//! wasm-bindgen ends each with a hash, and each stands in both the module and its glue. In the polyfill that is a tenth
//! of the download. A new name is as long as the old one, so nothing in the module moves.

use anyhow::Result;
use std::{collections::HashMap, fs, path::PathBuf};

const PREFIX: &[u8] = b"__wbg_";
const HASH_LENGTH: usize = 16;

/// Gives each import a number in place of its name, the same in all the files.
pub fn number(files: &[PathBuf]) -> Result<()> {
    let mut numbers = HashMap::new();
    for file in files {
        let mut bytes = fs::read(file)?;
        rename(&mut bytes, &mut numbers);
        fs::write(file, bytes)?;
    }
    Ok(())
}

fn rename(bytes: &mut [u8], numbers: &mut HashMap<Vec<u8>, usize>) {
    for word in bytes.split_mut(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_') {
        // In a module, the byte before a name is its length, which may read as a letter.
        let Some(start) = word.windows(PREFIX.len()).position(|window| window == PREFIX) else { continue };
        let name = &mut word[start..];
        if name.len() > PREFIX.len() + HASH_LENGTH && name.iter().rev().take(HASH_LENGTH).all(u8::is_ascii_hexdigit) {
            let next = numbers.len();
            let number = *numbers.entry(name.to_vec()).or_insert(next);
            name.copy_from_slice(format!("{number:_>width$}", width = name.len()).as_bytes());
        }
    }
}

#[test]
fn a_name_gets_the_same_number_in_the_module_and_the_glue() {
    let mut text =
        *b"A__wbg_get_0123456789abcdef\0 __wbg_set_fedcba9876543210: __wbg_view_free __wbg_get_0123456789abcdef(";
    rename(&mut text, &mut HashMap::new());
    assert_eq!(
        &text,
        b"A_________________________0\0 _________________________1: __wbg_view_free _________________________0("
    );
}
