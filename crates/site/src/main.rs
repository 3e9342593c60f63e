//! Trunk's post-build hook: it adds to the site what has to be computed.
//!
//! Each built-in figure gets a JSON file, a picture for readers without scripts, and a reserved height, so that nothing
//! jumps when it loads. The pages get the site bar and links between chapters, and the scenario format its JSON Schema.
//! The element is packed once more, for figures that are saved as one file.

mod chapters;
mod fallback;
mod figure_heights;
mod glue;
mod offline;
mod pages;

use std::error::Error;
use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{env, fs, thread};

use queuescope_format::{Document, schema, to_json};
use queuescope_scene::PreparedRun;

use figure_heights::FigureHeights;
use pages::Pages;

type Result<T = ()> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

fn main() -> Result {
    let site = PathBuf::from(env::var_os("TRUNK_STAGING_DIR").ok_or("this is a hook: run `cargo xtask build`")?);
    fs::write(site.join("scenario.schema.json"), to_json(&schema(), true))?;
    glue::wrap_element(&site)?;

    let mut pages = Pages::read(&site)?;
    pages.remove_trunk_link();
    pages.link_chapters();
    pages::link_playground(&site)?;
    add_figures(&site, &mut pages)?;
    offline::write(&site)?;
    pages.write()
}

fn add_figures(site: &Path, pages: &mut Pages) -> Result {
    fs::create_dir_all(site.join("figures"))?;
    let mut heights = Vec::new();
    // Laying every figure out at every width takes seconds, and `serve` does it after each edit.
    thread::scope(|scope| -> Result {
        let start = |name| (name, scope.spawn(move || write_figure(site, name)));
        let threads: Vec<_> = queuescope_figures::names().iter().copied().map(start).collect();
        for (name, thread) in threads {
            let figure = thread.join().unwrap_or_else(|panic| resume_unwind(panic))?;
            pages.fill_figure(name, &figure.fallback_html)?;
            heights.push(figure.heights);
        }
        Ok(())
    })?;
    Ok(figure_heights::write(site, &heights)?)
}

/// What the essay needs of a figure, besides its files.
struct FigureMarkup {
    fallback_html: String,
    heights: FigureHeights,
}

fn write_figure(site: &Path, name: &str) -> Result<FigureMarkup> {
    let json = queuescope_figures::json(name).ok_or("a listed figure has no scenario")?;
    fs::write(site.join(format!("figures/{name}.json")), json)?;
    let run = Rc::new(PreparedRun::load(&Document::parse(name, json)?, &[])?);
    Ok(FigureMarkup { fallback_html: fallback::write(site, name, &run)?, heights: FigureHeights::measure(name, &run) })
}
