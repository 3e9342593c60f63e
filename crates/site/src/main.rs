//! Trunk's post-build hook. It gives each figure in the essay a picture for readers without scripts, and keeps its
//! room in the page, so that nothing jumps when the figure loads.

mod fallback;
mod room;

use std::error::Error;
use std::path::PathBuf;
use std::rc::Rc;
use std::{env, fs};

use queuescope_format::Document;
use queuescope_scene::Show;

fn main() -> Result<(), Box<dyn Error>> {
    let site = PathBuf::from(env::var_os("TRUNK_STAGING_DIR").ok_or("this is a hook: run `cargo xtask build`")?);
    fs::create_dir_all(site.join("figures"))?;
    let mut page = fs::read_to_string(site.join("index.html"))?;
    let mut rooms = String::new();
    for name in queuescope_figures::names() {
        let json = queuescope_figures::json(name).ok_or("a listed figure has no scenario")?;
        let show = Rc::new(Show::load(&Document::parse(name, json)?, &[])?);
        let empty = format!(r#"figure="{name}"></queue-scope>"#);
        if !page.contains(&empty) {
            return Err(format!("the essay does not show the figure `{name}`").into());
        }
        let picture = fallback::write(&site, name, &show)?;
        page = page.replace(&empty, &format!(r#"figure="{name}">{picture}</queue-scope>"#));
        rooms += &room::rules(name, &show);
    }
    fs::write(site.join("index.html"), page)?;
    Ok(fs::write(site.join("figures/rooms.css"), rooms)?)
}
