//! Trunk's post-build hook. It writes each built-in figure's file, gives it a picture for readers without scripts,
//! and keeps its room in the essay, so that nothing jumps when it loads. It also lists the chapters, writes the
//! format's JSON Schema, and makes each bundle's JavaScript able to start more than one instance.

mod chapters;
mod fallback;
mod glue;
mod room;

use std::error::Error;
use std::path::PathBuf;
use std::rc::Rc;
use std::{env, fs};

use queuescope_format::{Document, schema, to_json};
use queuescope_scene::PreparedRun;

fn main() -> Result<(), Box<dyn Error>> {
    let site = PathBuf::from(env::var_os("TRUNK_STAGING_DIR").ok_or("this is a hook: run `cargo xtask build`")?);
    fs::create_dir_all(site.join("figures"))?;
    fs::write(site.join("scenario.schema.json"), to_json(&schema(), true))?;
    glue::wrap_element(&site)?;
    let mut pages = Vec::new();
    for entry in fs::read_dir(&site)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "html") {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            pages.push((chapters::list_in(&fs::read_to_string(&path)?, &name), path));
        }
    }
    let mut rooms = String::new();
    for name in queuescope_figures::names() {
        let json = queuescope_figures::json(name).ok_or("a listed figure has no scenario")?;
        fs::write(site.join(format!("figures/{name}.json")), json)?;
        let show = Rc::new(PreparedRun::load(&Document::parse(name, json)?, &[])?);
        let empty = format!(r#"figure="{name}"></queue-scope>"#);
        let page = pages.iter_mut().map(|(page, _)| page).find(|page| page.contains(&empty));
        let page = page.ok_or_else(|| format!("the essay does not show the figure `{name}`"))?;
        let picture = fallback::write(&site, name, &show)?;
        *page = page.replace(&empty, &format!(r#"figure="{name}">{picture}</queue-scope>"#));
        rooms += &room::rules(name, &show);
    }
    pages.iter().try_for_each(|(page, path)| fs::write(path, page))?;
    Ok(fs::write(site.join("figures/figure-heights.css"), rooms)?)
}
