//! What every command that takes a scenario shares: FILE, `--set` and `--seed`.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::PathBuf;

use queuescope_format::{Document, Error, Figure, Setting, closest, decode, limits};

#[derive(clap::Args)]
pub struct Input {
    /// A TOML or JSON scenario, - for standard input, or a built-in figure's name
    file: PathBuf,
    /// Change a value, as in job.search.work=40s; may be repeated
    #[arg(long = "set", value_name = "PATH=VALUE")]
    settings: Vec<String>,
    /// Use this seed for everything that is left to chance
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Input {
    pub fn figure(&self) -> Result<Figure, Error> {
        let mut settings = self.settings.iter().map(|text| Setting::parse(text)).collect::<Result<Vec<_>, _>>()?;
        settings.extend(self.seed.map(|seed| Setting { path: "seed".into(), value: seed.into() }));
        let name = self.file.to_string_lossy();
        let Some(text) = queuescope_figures::toml(&name).filter(|_| !self.file.is_file()) else {
            return self.read(&name)?.figure(&settings);
        };
        // A built-in figure's expectations are about the figure as it stands. Those that the user sets still count.
        if !settings.is_empty() {
            settings.insert(0, Setting { path: "expect".into(), value: "".into() });
        }
        Document::parse(&name, text)?.figure(&settings)
    }

    fn read(&self, name: &str) -> Result<Document, Error> {
        let (name, bytes) = match name {
            "-" => ("stdin", read_bounded(io::stdin())),
            _ => (name, File::open(&self.file).and_then(read_bounded)),
        };
        let text = bytes.map_err(|error| unreadable(name, &error)).and_then(|bytes| decode(&bytes));
        Document::parse(name, &text.map_err(|error| error.in_file(name))?)
    }
}

/// Reads just enough to tell that a file is too large.
fn read_bounded(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn unreadable(name: &str, error: &io::Error) -> Error {
    match error.kind() {
        ErrorKind::NotFound => Error::new("there is no such file or built-in figure", Some(suggest_figure(name))),
        ErrorKind::IsADirectory => Error::new("this is a folder", Some("Name a scenario file in it.".into())),
        _ => Error::new(format!("cannot be read: {error}"), None),
    }
}

pub fn suggest_figure(name: &str) -> String {
    match closest(name, queuescope_figures::names()) {
        Some(figure) => format!("Did you mean the figure `{figure}`?"),
        None => "`queuescope figures` lists the built-in ones.".into(),
    }
}
