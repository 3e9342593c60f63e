//! Version numbers, as programs and Cargo.lock state them.

/// The first dotted number that starts a word: `[20, 1, 2]` in "node v20.1.2". Empty if there is none.
pub fn parse(text: &str) -> Vec<u32> {
    let mut words = text.split_whitespace().map(|word| word.trim_start_matches('v'));
    let word = words.find(|word| word.starts_with(|first: char| first.is_ascii_digit())).unwrap_or_default();
    word.split(|letter: char| !letter.is_ascii_digit()).map_while(|part| part.parse().ok()).collect()
}

pub fn locked<'a>(cargo_lock: &'a str, package: &str) -> Option<&'a str> {
    let name = format!("name = \"{package}\"");
    let version = cargo_lock.lines().skip_while(|line| *line != name).nth(1)?;
    version.strip_prefix("version = \"")?.strip_suffix('"')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_tool_states_its_version_in_its_own_way() {
        assert_eq!(parse("v20.20.2"), [20, 20, 2]);
        assert_eq!(parse("wasm-opt version 121 (version_121)"), [121]);
        assert_eq!(parse("Mozilla Firefox 153.9.0esr"), [153, 9, 0]);
        assert_eq!(parse("ShellCheck - shell script analysis tool\nversion: 0.10.0"), [0, 10, 0]);
        assert_eq!(parse("command not found"), []);
    }

    #[test]
    fn a_locked_package_is_not_mistaken_for_a_longer_name() {
        let lock = "name = \"yew-macro\"\r\nversion = \"1.0.0\"\r\n\r\nname = \"yew\"\r\nversion = \"0.23.0\"\r\n";
        assert_eq!(locked(lock, "yew"), Some("0.23.0"));
        assert_eq!(locked(lock, "ye"), None);
    }
}
