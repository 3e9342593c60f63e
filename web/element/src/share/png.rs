//! Paints an exported SVG on a canvas, shape by shape.
//! To draw it as an image, the page would have to allow `img-src`.
//!
//! It knows only the elements and attributes that `queuescope_scene::export` writes.

use std::f64::consts::TAU;

use gloo_utils::document;
use js_sys::{Array, Promise, Reflect};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, CanvasRenderingContext2d, DomParser, Element, HtmlCanvasElement, Path2d, SupportedType};

use super::SaveError;
use crate::browser::dom::children;

const ZOOM: f64 = 2.0;
/// Safari's limit on a canvas is the lowest, at 4096 by 4096.
const MOST_PIXELS: f64 = 16_000_000.0;
const LONGEST_SIDE: f64 = 16_000.0;

pub async fn from_svg(text: &str) -> Result<Blob, SaveError> {
    let parsed = DomParser::new()?.parse_from_string(text, SupportedType::ImageSvgXml)?;
    let svg = parsed.document_element().ok_or_else(|| unpaintable("an empty document"))?;
    let [left, top, width, height] = numbers_in(&svg, "viewBox")[..] else {
        return Err(unpaintable("a document with no size"));
    };
    let zoom = ZOOM.min((MOST_PIXELS / (width * height)).sqrt()).min(LONGEST_SIDE / width.max(height));

    let canvas: HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
    canvas.set_width((width * zoom).round() as u32);
    canvas.set_height((height * zoom).round() as u32);
    let context: CanvasRenderingContext2d = canvas.get_context("2d")?.ok_or_else(too_large)?.unchecked_into();
    context.scale(zoom, zoom)?;
    context.translate(-left, -top)?;
    context.set_line_cap("round");
    context.set_line_join("round");
    // A canvas would take the page's direction. web-sys has no setter for it.
    Reflect::set(&context, &"direction".into(), &"ltr".into())?;
    for child in children(&svg) {
        paint(&context, &child)?;
    }
    encode(&canvas).await
}

async fn encode(canvas: &HtmlCanvasElement) -> Result<Blob, SaveError> {
    let encoded = Promise::new(&mut |resolve, reject| {
        if let Err(refusal) = canvas.to_blob(&resolve) {
            reject.call1(&JsValue::NULL, &refusal).expect("rejecting a promise does not throw");
        }
    });
    JsFuture::from(encoded).await?.dyn_into().map_err(|_| too_large())
}

fn paint(context: &CanvasRenderingContext2d, element: &Element) -> Result<(), SaveError> {
    context.save();
    transform(context, &element.get_attribute("transform").unwrap_or_default())?;
    context.set_global_alpha(context.global_alpha() * number(element, "opacity").unwrap_or(1.0));
    match element.local_name().as_str() {
        "g" => children(element).try_for_each(|child| paint(context, &child))?,
        "text" => paint_text(context, element)?,
        "title" => {}
        _ => paint_shape(context, element)?,
    }
    context.restore();
    Ok(())
}

/// `list` is like `translate(4 8) scale(2)`.
fn transform(context: &CanvasRenderingContext2d, list: &str) -> Result<(), SaveError> {
    for (function, arguments) in list.split(')').filter_map(|call| call.split_once('(')) {
        match (function.trim(), &numbers(arguments)[..]) {
            ("translate", &[x, y]) => context.translate(x, y)?,
            ("scale", &[factor]) => context.scale(factor, factor)?,
            ("rotate", &[degrees, x, y]) => {
                context.translate(x, y)?;
                context.rotate(degrees.to_radians())?;
                context.translate(-x, -y)?;
            }
            (function, _) => return Err(unpaintable(&format!("{function}({arguments})"))),
        }
    }
    Ok(())
}

fn paint_shape(context: &CanvasRenderingContext2d, shape: &Element) -> Result<(), SaveError> {
    let path = outline(shape)?;
    let colour = |name| inherited(shape, name).filter(|colour| colour != "none");
    if let Some(fill) = colour("fill") {
        context.set_fill_style_str(&fill);
        context.fill_with_path_2d(&path);
    }
    if let Some(stroke) = colour("stroke") {
        let dashes: Array = numbers_in(shape, "stroke-dasharray").into_iter().map(JsValue::from).collect();
        context.set_stroke_style_str(&stroke);
        context.set_line_width(number(shape, "stroke-width").unwrap_or(1.0));
        context.set_line_dash(&dashes)?;
        context.stroke_with_path(&path);
    }
    Ok(())
}

fn outline(shape: &Element) -> Result<Path2d, SaveError> {
    let length = |name| number(shape, name).unwrap_or(0.0);
    let path = Path2d::new_with_path_string(&shape.get_attribute("d").unwrap_or_default())?;
    match shape.local_name().as_str() {
        "path" => {}
        "rect" => {
            path.round_rect_with_f64(length("x"), length("y"), length("width"), length("height"), length("rx"))?
        }
        "circle" => path.arc(length("cx"), length("cy"), length("r"), 0.0, TAU)?,
        other => return Err(unpaintable(&format!("<{other}>"))),
    }
    Ok(path)
}

/// A line of text is either one run, or a row of `<tspan>`s. A row that is anchored at its end runs right to left.
fn paint_text(context: &CanvasRenderingContext2d, line: &Element) -> Result<(), SaveError> {
    let runs = if line.child_element_count() == 0 { vec![line.clone()] } else { children(line).collect() };
    let mut x = number(line, "x").unwrap_or(0.0);
    let y = number(line, "y").unwrap_or(0.0);
    let is_right_to_left =
        line.child_element_count() > 0 && line.get_attribute("text-anchor").as_deref() == Some("end");
    if is_right_to_left {
        Reflect::set(context, &"direction".into(), &"rtl".into())?;
    }
    for run in runs {
        let style = |name, default: &str| inherited(&run, name).unwrap_or_else(|| default.into());
        let (weight, size) = (style("font-weight", "400"), style("font-size", "16"));
        context.set_font(&format!("{weight} {size}px {}", style("font-family", "sans-serif")));
        context.set_fill_style_str(&style("fill", "black"));
        context.set_text_align(&style("text-anchor", "start").replace("middle", "center").replace("end", "right"));

        let words = run.text_content().unwrap_or_default();
        let width = context.measure_text(&words)?.width();
        let stretch = number(&run, "textLength").filter(|_| width > 0.0).map_or(1.0, |wanted| wanted / width);
        context.save();
        context.translate(x, y)?;
        context.scale(stretch, 1.0)?;
        context.fill_text(&words, 0.0, 0.0)?;
        context.restore();
        x += if is_right_to_left { -width } else { width };
    }
    Ok(())
}

/// The attribute of the element, or of the nearest ancestor that has it.
fn inherited(element: &Element, name: &str) -> Option<String> {
    std::iter::successors(Some(element.clone()), |element| element.parent_element())
        .find_map(|element| element.get_attribute(name))
}

fn number(element: &Element, name: &str) -> Option<f64> {
    element.get_attribute(name)?.parse().ok()
}

fn numbers_in(element: &Element, name: &str) -> Vec<f64> {
    numbers(&element.get_attribute(name).unwrap_or_default())
}

fn numbers(list: &str) -> Vec<f64> {
    list.split([' ', ',']).filter_map(|number| number.parse().ok()).collect()
}

fn unpaintable(what: &str) -> SaveError {
    SaveError(format!("{what} cannot be painted"))
}

fn too_large() -> SaveError {
    SaveError("it is too large for this browser".into())
}
