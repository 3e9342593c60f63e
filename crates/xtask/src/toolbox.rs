//! Knows where the checkout and the tools are, and makes commands that see them.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::Result;
use crate::process::about;

pub struct Toolbox {
    /// The top of the checkout.
    pub root: PathBuf,
    /// Cargo's build directory.
    pub target: PathBuf,
    /// Holds one directory for each installed tool, shared by all of the user's checkouts.
    pub cache: PathBuf,
    /// The user's PATH, behind the directories of the cached tools in use.
    path: Mutex<Vec<PathBuf>>,
}

impl Toolbox {
    pub fn open() -> Result<Self> {
        // Read when running: a build directory, and so this program, may be shared between checkouts.
        let xtask = path_from_env("CARGO_MANIFEST_DIR").unwrap_or_else(|| env!("CARGO_MANIFEST_DIR").into());
        let root = xtask.ancestors().nth(2).ok_or("xtask is not inside a checkout")?.to_owned();
        let target = path_from_env("CARGO_TARGET_DIR").unwrap_or_else(|| root.join("target"));
        let cache = path_from_env("QUEUESCOPE_TOOLS").or_else(|| Some(user_cache()?.join("queuescope")));
        let cache = cache.ok_or("there is no home directory: set QUEUESCOPE_TOOLS to a directory for the tools")?;
        let path = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
        Ok(Self { root, target, cache, path: Mutex::new(path) })
    }

    pub fn add_to_path(&self, directory: PathBuf) {
        self.path().insert(0, directory);
    }

    /// Looks for a program on PATH, or checks that it exists if `program` is absolute.
    pub fn find(&self, program: impl AsRef<Path>) -> Option<PathBuf> {
        search(&self.path(), program.as_ref())
    }

    /// A command that runs at the top of the checkout, with the tools on PATH.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        self.command_preferring(None, program)
    }

    /// The same, with one more directory at the front of PATH.
    pub fn command_preferring(&self, first: Option<&PathBuf>, program: impl AsRef<OsStr>) -> Command {
        let path: Vec<PathBuf> = first.into_iter().chain(self.path().iter()).cloned().collect();
        let program = Path::new(&program);
        let is_bare_name = program.components().count() == 1;
        // Looked up here, since Windows would not find `npm.cmd` by the name `npm`.
        let found = if is_bare_name { search(&path, program) } else { None };
        let mut command = Command::new(found.as_deref().unwrap_or(program));
        if let Ok(path) = env::join_paths(path) {
            command.env("PATH", path);
        }
        // `cargo run` describes this package in the environment. Build scripts that watch those variables would run
        // again each time the user goes from `cargo xtask` to plain `cargo`.
        for (name, _) in env::vars_os() {
            if name.to_str().is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")) {
                command.env_remove(name);
            }
        }
        if path_from_env("CARGO_TARGET_DIR").is_some() {
            command.env("CARGO_TARGET_DIR", &self.target);
        }
        command.current_dir(&self.root).env("TRUNK_SKIP_VERSION_CHECK", "true");
        command
    }

    fn path(&self) -> MutexGuard<'_, Vec<PathBuf>> {
        self.path.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The path in an environment variable, made absolute.
pub fn path_from_env(name: &str) -> Option<PathBuf> {
    std::path::absolute(env::var_os(name)?).ok()
}

/// What a directory holds, in order.
pub fn entries(directory: &Path) -> Result<Vec<PathBuf>> {
    let listing = std::fs::read_dir(directory).map_err(about(directory))?;
    let mut paths = listing.map(|entry| Ok(entry.map_err(about(directory))?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn search(path: &[PathBuf], program: &Path) -> Option<PathBuf> {
    path.iter().find_map(|directory| program_at(&directory.join(program)))
}

/// `path`, with the extension that Windows gives programs, if it is there.
fn program_at(path: &Path) -> Option<PathBuf> {
    if cfg!(windows) {
        ["exe", "cmd"].into_iter().map(|extension| path.with_extension(extension)).find(|path| path.is_file())
    } else {
        path.is_file().then(|| path.to_owned())
    }
}

fn user_cache() -> Option<PathBuf> {
    match env::consts::OS {
        "windows" => path_from_env("LOCALAPPDATA"),
        "macos" => Some(env::home_dir()?.join("Library/Caches")),
        _ => path_from_env("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache"))),
    }
}
