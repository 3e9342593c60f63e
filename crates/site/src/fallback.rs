//! A figure's last frame as a `<picture>`: wide and narrow, light and dark.

use std::path::Path;
use std::rc::Rc;
use std::{fs, io};

use queuescope_scene::{PreparedRun, Stage, export};

const NARROW: &str = "(width < 760px)";
const DARK: &str = "(prefers-color-scheme: dark)";

/// Writes the pictures into the site, and returns the HTML that chooses among them.
pub fn write(site: &Path, name: &str, run: &Rc<PreparedRun>) -> io::Result<String> {
    let end = run.timeline.length();
    let picture = |suffix: &str, width: f32, dark: bool| {
        let file = format!("figures/{name}{suffix}.svg");
        fs::write(site.join(&file), export::svg(&mut Stage::new(run.clone(), width), end, dark)).map(|()| file)
    };
    let sources = [
        (format!("{NARROW} and {DARK}"), picture("-narrow-dark", 320.0, true)?),
        (NARROW.into(), picture("-narrow", 320.0, false)?),
        (DARK.into(), picture("-dark", 900.0, true)?),
    ];
    let sources = sources.map(|(media, file)| format!(r#"<source media="{}" srcset="{file}">"#, escape(&media)));
    let conclusion = run.timeline.narration_while_playing(end).map(|line| line.sentence.plain(&run.figure.scenario));
    let alt = escape(&format!("{}: {}", run.figure.title, conclusion.unwrap_or_default()));
    let wide = picture("", 900.0, false)?;
    Ok(format!(r#"<picture>{}<img src="{wide}" alt="{alt}" loading="lazy"></picture>"#, sources.concat()))
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}
