use std::collections::HashSet;
use std::fs;

use machvive_flow::probe_script;

#[test]
fn the_script_holds_every_file_of_the_probe() {
    let script = probe_script();
    for file in fs::read_dir("../../../js/probe").unwrap() {
        let source = fs::read_to_string(file.unwrap().path()).unwrap();
        assert!(script.contains(source.lines().next().unwrap()), "missing: {source:.100}");
        for import in source.lines().filter(|line| line.starts_with("import ")) {
            assert!(import.ends_with(".js';") && import.contains("from './") && !import.contains(" as "), "{import}");
        }
    }
}

#[test]
fn no_two_files_declare_the_same_name() {
    let script = probe_script();
    let keywords = ["const ", "let ", "function ", "async function "];
    let declarations = script.lines().filter_map(|line| keywords.iter().find_map(|word| line.strip_prefix(word)));
    let mut names = HashSet::new();
    for name in declarations.filter_map(|rest| rest.split([' ', '(', ';']).next()) {
        assert!(names.insert(name), "{name} is declared twice");
    }
    assert!(names.contains("pageProbe"));
}
