//! Checks each `scenarios/NN-NAME.toml` and compiles it to JSON, so that the page needs no TOML parser for it.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use queuescope_format::{Document, Setting, apply, to_json};

struct Compiled {
    order: u32,
    name: String,
    json: String,
    toml: String,
}

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed=scenarios");
    match write_tables() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn write_tables() -> Result<(), Box<dyn Error>> {
    let mut figures = Vec::new();
    for file in fs::read_dir("scenarios")? {
        let path = file?.path();
        if path.extension().is_some_and(|extension| extension == "toml") {
            figures.push(compile(&path)?);
        }
    }
    figures.sort_by_key(|figure| (figure.order, figure.name.clone()));
    if let Some(twin) = figures.iter().find(|one| figures.iter().filter(|other| other.name == one.name).count() > 1) {
        return Err(format!("two files in scenarios/ are named {}", twin.name).into());
    }
    // Separate tables, so that the linker drops the texts that a program never asks for.
    let table = |name: &str, column: fn(&Compiled) -> &str| {
        format!("static {name}: &[&str] = &{:?};\n", figures.iter().map(column).collect::<Vec<_>>())
    };
    let tables = [table("NAMES", |one| &one.name), table("JSON", |one| &one.json), table("TOML", |one| &one.toml)];
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("tables.rs"), tables.concat())?)
}

fn compile(path: &Path) -> Result<Compiled, Box<dyn Error>> {
    let file = path.display().to_string();
    let (order, name) = path
        .file_stem()
        .and_then(|stem| stem.to_str()?.split_once('-'))
        .and_then(|(order, name)| Some((order.parse().ok()?, name.into())))
        .ok_or_else(|| format!("{file} must be named NN-NAME.toml, where NN gives the order"))?;
    let toml = fs::read_to_string(path)?;
    let mut document = Document::parse(&file, &toml)?;
    document.figure(&[])?;
    apply(&mut document.tree, &Setting::parse("expect=")?)?;
    Ok(Compiled { order, name, json: to_json(&document.tree, false), toml })
}
