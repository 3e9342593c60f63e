//! The YAML and HCL parsers, in a bundle that is downloaded only when someone brings an infrastructure file.

use queuescope_core::Value;
use queuescope_format::{Error, from_json, to_json};
use queuescope_import::{File, import};
use wasm_bindgen::prelude::wasm_bindgen;

/// From `{"files": [{"name", "text"}], "vars": {…}}` to `{"toml", "notes"}`, or the message of what is wrong.
#[wasm_bindgen]
pub fn convert(request: &str) -> Result<String, String> {
    answer(request).map(|answer| to_json(&answer, false)).map_err(|error| error.to_string())
}

fn answer(request: &str) -> Result<Value, Error> {
    let request = from_json(request)?;
    let text = |value: &Value| if let Value::Text(text) = value { text.clone() } else { to_json(value, false) };
    let part = |file: &Value, key| file.get(key).map(text).unwrap_or_default();
    let files = request.get("files").map_or(&[][..], Value::items);
    let files: Vec<_> = files.iter().map(|file| File { name: part(file, "name"), text: part(file, "text") }).collect();
    let vars = match request.get("vars") {
        Some(Value::Table(vars)) => vars.iter().map(|(name, value)| (name.clone(), text(value))).collect(),
        _ => Vec::new(),
    };
    let imported = import(&files, &vars)?;
    let notes = imported.notes_value();
    Ok(Value::Table(vec![("toml".into(), imported.toml.into()), ("notes".into(), notes)]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_and_variables_become_toml_and_notes() {
        let text = "Parameters: {Wait: {Type: Number}}\\nResources:\\n  Q: {Type: AWS::SQS::Queue, Properties: {DelaySeconds: !Ref Wait}}";
        let request = format!(r#"{{"files": [{{"name": "a.yaml", "text": "{text}"}}], "vars": {{"Wait": 7}}}}"#);
        let answer = from_json(&convert(&request).unwrap()).unwrap();
        let toml = answer.get("toml").unwrap().as_text();
        assert!(toml.contains("delay = \"7s\"  # read: DelaySeconds in seconds (a.yaml:3)"), "{toml}");
        assert!(
            answer.get("notes").unwrap().items().iter().any(|note| note.get("path") == Some(&"sqs.Q.delay".into()))
        );
    }

    #[test]
    fn a_refusal_comes_back_as_its_message() {
        let message = convert(r#"{"files": [{"name": "a.txt", "text": "hello"}]}"#).unwrap_err();
        assert!(message.starts_with("a.txt: this is not a kind of file"), "{message}");
    }
}
