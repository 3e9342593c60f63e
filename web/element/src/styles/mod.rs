//! The figure's style sheet. Its colours come from the scene's palette, and a host page can replace each one.
//!
//! A strict content security policy blocks `<style>`, `style` attributes and fetched sheets, but not a constructed one.

use queuescope_scene::{PALETTE, Paint, Shape};
use web_sys::{CssStyleSheet, Element};

use crate::browser::dom::shadow_root;

const SHEETS: &[&str] = &[
    include_str!("figure.css"),
    include_str!("arrangement.css"),
    include_str!("controls.css"),
    include_str!("transport.css"),
    include_str!("tour.css"),
    include_str!("story.css"),
    include_str!("share.css"),
];

thread_local! {
    /// Parsed once, for all of a page's figures.
    static SHEET: CssStyleSheet = {
        let sheet = CssStyleSheet::new().expect("the browser has constructed style sheets");
        sheet.replace_sync(&css()).expect("a constructed sheet can be replaced");
        sheet
    };
}

/// Adds the sheet to the shadow root that holds `element`. It goes first, so that the root's other sheets win.
pub fn adopt(element: &Element) {
    let Some(shadow) = shadow_root(element) else { return };
    let sheets = shadow.adopted_style_sheets().slice(0, u32::MAX);
    SHEET.with(|sheet| {
        if !sheets.includes(sheet, 0) {
            sheets.unshift(sheet);
            shadow.set_adopted_style_sheets(&sheets);
        }
    });
}

fn css() -> String {
    let mut css = SHEETS.concat();
    for swatch in PALETTE {
        let (name, light, dark) = (swatch.name, swatch.light, swatch.dark);
        css += &format!(
            ".frame {{ --{name}: var(--qs-{name}, light-dark({light}, {dark})); }}
             .fill-{name} {{ fill: var(--{name}); }}
             .stroke-{name} {{ stroke: var(--{name}); }}
             .ink-{name} {{ color: var(--{name}); }}"
        );
    }
    css
}

/// The classes that give a shape its fill and stroke.
pub fn shape_classes(shape: &Shape) -> String {
    let fill = shape.fill.map(|paint| format!("fill-{}", paint.swatch().name));
    let stroke = shape.stroke.map(|(paint, _)| format!("stroke-{}", paint.swatch().name));
    fill.into_iter().chain(stroke).collect::<Vec<_>>().join(" ")
}

/// The class that colours text.
pub fn ink_class(paint: Paint) -> String {
    format!("ink-{}", paint.swatch().name)
}
