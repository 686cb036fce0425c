//! The `maquette` binary, run as a person or a script runs it.

#[test]
fn the_binary_tells_its_version() {
    let ran = std::process::Command::new(env!("CARGO_BIN_EXE_maquette")).arg("--version").output().unwrap();
    assert_eq!(String::from_utf8(ran.stdout).unwrap(), format!("maquette {}\n", env!("CARGO_PKG_VERSION")));
}
