//! Runs other programs, and words their failures.

use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use crate::Result;

pub trait Run {
    /// Shows the command, runs it, and fails if it does.
    fn run(&mut self) -> Result;
    /// The same, but ends the program when `limit` has passed.
    fn run_within(&mut self, limit: Duration) -> Result;
    /// Runs quietly and gives the standard output.
    fn read(&mut self) -> Result<Vec<u8>>;

    fn read_text(&mut self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.read()?).trim().to_owned())
    }
}

impl Run for Command {
    fn run(&mut self) -> Result {
        eprintln!("$ {}", shown(self));
        let status = self.status().map_err(|error| cannot_run(self, &error))?;
        check(self, status)
    }

    fn run_within(&mut self, limit: Duration) -> Result {
        eprintln!("$ {}", shown(self));
        let mut child = self.spawn().map_err(|error| cannot_run(self, &error))?;
        let start = Instant::now();
        while start.elapsed() < limit {
            if let Some(status) = child.try_wait().map_err(|error| cannot_run(self, &error))? {
                return check(self, status);
            }
            std::thread::sleep(Duration::from_millis(100));
        }
        child.kill().and_then(|()| child.wait()).map_err(|error| cannot_run(self, &error))?;
        Err(format!("`{}` did not finish in {} s", shown(self), limit.as_secs()))
    }

    fn read(&mut self) -> Result<Vec<u8>> {
        let output = self.stdin(Stdio::null()).output().map_err(|error| cannot_run(self, &error))?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        check(self, output.status).map_err(|error| format!("{error}\n{}", complaint.trim_end()))?;
        Ok(output.stdout)
    }
}

/// Lists the outcomes of named steps, and fails if any did.
pub fn summarise(steps: Vec<(&str, Result)>) -> Result {
    eprintln!();
    for (name, outcome) in &steps {
        eprintln!("{:>6}  {name}", if outcome.is_ok() { "ok" } else { "FAILED" });
    }
    let failures: Vec<_> =
        steps.into_iter().filter_map(|(name, outcome)| Some(format!("{name}: {}", outcome.err()?))).collect();
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\nerror: ")) }
}

/// For `map_err`: says which file an I/O error is about.
pub fn about(path: &Path) -> impl Fn(std::io::Error) -> String {
    move |error| format!("{}: {error}", path.display())
}

fn shown(command: &Command) -> String {
    let program = Path::new(command.get_program()).file_name().unwrap_or_default();
    let words: Vec<_> = [program].into_iter().chain(command.get_args()).map(|word| word.to_string_lossy()).collect();
    words.join(" ")
}

fn cannot_run(command: &Command, error: &std::io::Error) -> String {
    format!("cannot run `{}`: {error}", shown(command))
}

fn check(command: &Command, status: ExitStatus) -> Result {
    if status.success() { Ok(()) } else { Err(format!("`{}` failed ({status})", shown(command))) }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_program_that_hangs_is_ended() {
        let outcome = Command::new("sleep").arg("600").run_within(Duration::ZERO);
        assert_eq!(outcome, Err("`sleep 600` did not finish in 0 s".into()));
    }

    #[test]
    fn a_quiet_failure_keeps_what_the_program_said() {
        let error = Command::new("sh").args(["-c", "echo $((6 * 7)) >&2; exit 3"]).read().unwrap_err();
        assert!(error.ends_with("(exit status: 3)\n42"), "{error}");
    }
}
