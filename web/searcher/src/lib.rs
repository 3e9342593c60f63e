//! Check and sweep, in a bundle of their own that runs in a Web Worker.

use queuescope_check::{CheckOptions, Progress, SweepOptions, check, sweep};
use queuescope_core::Value;
use queuescope_format::{Document, Error, from_json, to_json};
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = postMessage)]
    fn post(json: &str);
}

/// `request` is JSON: the scenario's `text`, with an `outage` to check it, or a `path`, `from` and `to` to sweep it.
/// Posts `{"stage", "done", "total"}` as it goes, and returns `{"result"}` or `{"error"}`.
#[wasm_bindgen]
pub fn search(request: &str) -> String {
    let progress = |stage: &str, done: usize, total: usize| {
        // A hundred steps are enough for any bar.
        if done.is_multiple_of(total.div_ceil(100).max(1)) {
            let [done, total] = [done, total].map(|count| Value::from(count as u64));
            post(&json(vec![("stage", stage.into()), ("done", done), ("total", total)]));
        }
    };
    json(vec![answer(request, &progress).map_or_else(|error| ("error", error.to_string().into()), |it| ("result", it))])
}

fn answer(request: &str, progress: Progress) -> Result<Value, Error> {
    let request = from_json(request)?;
    let text = |key| request.get(key).map_or("", Value::as_text);
    let document = Document::parse("", text("text"))?;
    if request.get("path").is_none() {
        let options = CheckOptions { outage: CheckOptions::read_outage(text("outage"))?, ..CheckOptions::default() };
        return Ok(check(&document, &[], options, progress)?.to_value(&|_| false));
    }
    let (path, from, to) = (text("path").trim().into(), text("from").into(), text("to").into());
    let options = SweepOptions { path, from, to, seeds: SweepOptions::SEEDS, job: None };
    Ok(sweep(&document, &[], &options, progress)?.to_value())
}

fn json(entries: Vec<(&str, Value)>) -> String {
    to_json(&Value::Table(entries.into_iter().map(|(key, value)| (key.into(), value)).collect()), false)
}
