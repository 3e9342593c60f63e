//! Lists the files `scenarios/NN-NAME.toml`, so that adding a figure takes nothing but its file.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// Figures sort by the order of these fields.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Figure {
    number: u32,
    name: String,
    toml: String,
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=scenarios");
    let mut figures: Vec<Figure> = Vec::new();
    for file in fs::read_dir("scenarios")? {
        let path = file?.path();
        if path.extension().is_some_and(|extension| extension == "toml") {
            let figure = read(&path)?;
            if figures.iter().any(|other| other.name == figure.name) {
                return Err(format!("two files in scenarios/ are named {}", figure.name).into());
            }
            figures.push(figure);
        }
    }
    figures.sort();
    let (names, texts): (Vec<_>, Vec<_>) = figures.into_iter().map(|figure| (figure.name, figure.toml)).unzip();
    let tables = format!("static NAMES: &[&str] = &{names:?};\nstatic TOML: &[&str] = &{texts:?};\n");
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("tables.rs"), tables)?)
}

fn read(path: &Path) -> Result<Figure, Box<dyn Error>> {
    let misnamed = || format!("{} must be named NN-NAME.toml, where NN gives the order", path.display());
    let (number, name) = path.file_stem().and_then(|stem| stem.to_str()?.split_once('-')).ok_or_else(misnamed)?;
    Ok(Figure { number: number.parse().map_err(|_| misnamed())?, name: name.into(), toml: fs::read_to_string(path)? })
}
