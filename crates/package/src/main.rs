//! Packs `dist/` as an npm tarball and as a zip, into the directory that it is given.
//!
//! `cargo xtask package` runs it at the top of the checkout. The browser journeys install what it writes.

use std::error::Error;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use flate2::Compression;
use flate2::write::GzEncoder;
use walkdir::WalkDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const LICENCE: &str = env!("CARGO_PKG_LICENSE");
const LICENCE_FILES: [&str; 2] = ["LICENSE-APACHE", "LICENSE-MIT"];

/// A file in an archive.
struct Entry {
    /// Relative to the archive's one folder, with forward slashes.
    name: String,
    contents: Vec<u8>,
}

fn main() -> ExitCode {
    match package() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn package() -> Result {
    let directory = PathBuf::from(std::env::args_os().nth(1).ok_or("name the directory to write to")?);
    fs::create_dir_all(&directory)?;
    let tarball = directory.join(format!("queuescope-{VERSION}.tgz"));
    let zip = directory.join(format!("queuescope-{VERSION}.zip"));

    let npm_entries = [read_folder("dist", "dist/")?, read_folder("web/package", "")?, licences()?, vec![manifest()]];
    write_tarball(&tarball, npm_entries.iter().flatten())?;
    write_zip(&zip, read_folder("dist", "")?.iter().chain(&licences()?))?;
    println!("{}\n{}", tarball.display(), zip.display());
    Ok(())
}

fn manifest() -> Entry {
    let contents = format!(
        r#"{{
  "name": "queuescope",
  "version": "{VERSION}",
  "description": "A <queue-scope> element that simulates queues, topics and logs, and simulate() for Node",
  "license": "{LICENCE}",
  "type": "module",
  "types": "./queuescope.d.ts",
  "exports": {{
    ".": {{ "types": "./queuescope.d.ts", "default": "./dist/queuescope.js" }},
    "./react": {{ "types": "./react.d.ts" }},
    "./package.json": "./package.json"
  }},
  "engines": {{ "node": ">=20.16" }}
}}
"#
    );
    Entry { name: "package.json".into(), contents: contents.into() }
}

fn licences() -> Result<Vec<Entry>> {
    LICENCE_FILES.into_iter().map(|name| Ok(Entry { name: name.into(), contents: fs::read(name)? })).collect()
}

/// Every file under `folder`, in order, with `prefix` before its name.
fn read_folder(folder: &str, prefix: &str) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for found in WalkDir::new(folder).sort_by_file_name() {
        let path = found?.into_path();
        if path.is_file() {
            let name = path.strip_prefix(folder)?.to_string_lossy().replace('\\', "/");
            entries.push(Entry { name: format!("{prefix}{name}"), contents: fs::read(&path)? });
        }
    }
    Ok(entries)
}

/// npm expects everything under `package/`.
fn write_tarball<'a>(path: &Path, entries: impl Iterator<Item = &'a Entry>) -> Result {
    let mut tarball = tar::Builder::new(GzEncoder::new(File::create(path)?, Compression::default()));
    for Entry { name, contents } in entries {
        let mut header = tar::Header::new_gnu();
        header.set_size(contents.len() as u64);
        header.set_mode(0o644);
        tarball.append_data(&mut header, format!("package/{name}"), contents.as_slice())?;
    }
    tarball.into_inner()?.finish()?;
    Ok(())
}

/// Everything is under `queuescope/`, so that unzipping among a site's static files is all it takes.
fn write_zip<'a>(path: &Path, entries: impl Iterator<Item = &'a Entry>) -> Result {
    let mut zip = ZipWriter::new(File::create(path)?);
    for Entry { name, contents } in entries {
        zip.start_file(format!("queuescope/{name}"), SimpleFileOptions::default())?;
        zip.write_all(contents)?;
    }
    zip.finish()?;
    Ok(())
}
