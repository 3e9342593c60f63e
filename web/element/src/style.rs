//! The figure's style sheet. Its colours come from the scene's palette, and a host page can replace each one.

use queuescope_scene::{PALETTE, Shape};
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
pub fn stylesheet() -> String {
    let mut sheet = String::from(include_str!(concat!(env!("OUT_DIR"), "/figure.css")));
    for swatch in PALETTE {
        let (name, light, dark) = (swatch.name, swatch.light, swatch.dark);
        sheet += &format!(
            ".frame{{--{name}:var(--qs-{name},light-dark({light},{dark}))}}\
             .fill-{name}{{fill:var(--{name})}}.stroke-{name}{{stroke:var(--{name})}}.ink-{name}{{color:var(--{name})}}"
        );
    }
    sheet
}

pub(crate) fn classes(shape: &Shape) -> String {
    let fill = shape.fill.map(|paint| ["fill-", paint.swatch().name, " "]);
    let stroke = shape.stroke.map(|(paint, _)| ["stroke-", paint.swatch().name, ""]);
    fill.into_iter().chain(stroke).flatten().collect()
}
