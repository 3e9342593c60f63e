//! Drops the style sheet's comments and layout, which would count against the element's size.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/figure.css");
    let written = fs::read_to_string("src/figure.css")?;
    let lines = written.lines().map(str::trim).filter(|line| !(line.starts_with("/*") && line.ends_with("*/")));
    let mut sheet: String = lines.collect();
    for (loose, tight) in [(": ", ":"), ("; ", ";"), (" {", "{"), ("{ ", "{"), (";}", "}")] {
        sheet = sheet.replace(loose, tight);
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("figure.css"), sheet)?)
}
