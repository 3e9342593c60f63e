//! `queuescope figures`

use queuescope_format::{Document, Error, figure_from_toml, to_value};
use serde::Serialize;

use crate::Outcome;
use crate::input::suggest_figure;
use crate::output::{PLAIN, STRONG, print, print_json};
use crate::table::{Align, Table};

#[derive(clap::Args)]
pub struct Arguments {
    /// Print this figure's scenario, to start your own from
    name: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn execute(arguments: &Arguments) -> Result<Outcome, Error> {
    match &arguments.name {
        Some(name) if arguments.json => print_json(&Document::parse(name, toml_of(name)?)?.tree),
        Some(name) => print(toml_of(name)?),
        None => list(arguments),
    }?;
    Ok(Outcome::Success)
}

fn toml_of(name: &str) -> Result<&'static str, Error> {
    queuescope_figures::toml(name)
        .ok_or_else(|| Error::new("there is no such built-in figure", Some(suggest_figure(name))).in_file(name))
}

#[derive(Serialize)]
struct Listed {
    name: &'static str,
    title: String,
}

fn list(arguments: &Arguments) -> Result<(), Error> {
    let mut figures = Vec::new();
    for &name in queuescope_figures::names() {
        figures.push(Listed { name, title: figure_from_toml(toml_of(name)?)?.title });
    }
    if arguments.json {
        return print_json(&to_value(&figures)?);
    }
    let mut table = Table::new([("Figure", Align::Left), ("Title", Align::Left)]);
    for Listed { name, title } in figures {
        table.push([(name.into(), STRONG), (title, PLAIN)]);
    }
    print(&table.to_string())
}
