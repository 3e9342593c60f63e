//! A note that no reader will see is told to its author, and refuses nothing.

use std::fs;
use std::path::Path;

use crate::{Ended, answer, queuescope_in};

#[test]
fn a_note_after_the_end_gets_a_warning_and_the_command_goes_on() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("warnings");
    fs::create_dir_all(&folder).unwrap();
    let text = "producer.shop.to = 'orders'\nsqs.orders = {}\njob.search.from = 'orders'\n\
        [[note]]\nat = '30s'\ntext = 'Too late.'\n";
    fs::write(folder.join("late.toml"), text).unwrap();
    let warning =
        "Warning: late.toml:4:1: `note.0` (“Too late.”) is never shown: it is at 30 s, and the run ends at 1 s\n";

    for command in
        [&["run", "late.toml", "--json"][..], &["link", "late.toml"], &["render", "late.toml", "-o", "late.svg"]]
    {
        let ended = Ended::run(queuescope_in(&folder).args(command));
        assert!(ended.status == 0 && ended.err.starts_with(warning), "{command:?}: {}", ended.err);
        match command[0] {
            "run" => assert_eq!(ended.json()["published"], 1),
            // Whoever is sent the link is not its author.
            "link" => assert!(answer(&["run", ended.out.trim()]).contains("1 message published")),
            _ => assert!(folder.join("late.svg").is_file()),
        }
    }
}
