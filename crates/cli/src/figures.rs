//! `queuescope figures`

use queuescope_core::Value;
use queuescope_format::{Document, Error, figure_from_toml};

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
        Some(name) if arguments.json => print_json(&Document::parse(name, source(name)?)?.tree),
        Some(name) => print(source(name)?),
        None => list(arguments.json),
    }?;
    Ok(Outcome::Success)
}

fn source(name: &str) -> Result<&'static str, Error> {
    queuescope_figures::toml(name)
        .ok_or_else(|| Error::new("there is no such built-in figure", Some(suggest_figure(name))).in_file(name))
}

fn list(json: bool) -> Result<(), Error> {
    let (mut table, mut list) = (Table::new([("Figure", Align::Left), ("Title", Align::Left)]), Vec::new());
    for &name in queuescope_figures::names() {
        let title = figure_from_toml(source(name)?)?.title;
        list.push(Value::Table(vec![("name".into(), name.into()), ("title".into(), title.as_str().into())]));
        table.push([(name.into(), STRONG), (title, PLAIN)]);
    }
    if json { print_json(&Value::List(list)) } else { print(&table.to_string()) }
}
