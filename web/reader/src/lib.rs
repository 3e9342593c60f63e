//! The TOML parser, in a bundle of its own so that a page of built-in figures never downloads it.

use queuescope_format::Document;
use wasm_bindgen::prelude::wasm_bindgen;

/// The document in the form that `Document::from_json` reads, or the message of what is wrong with the text.
#[wasm_bindgen]
pub fn read(name: &str, text: &str) -> Result<String, String> {
    Document::parse(name, text).map(|document| document.to_json()).map_err(|error| error.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_document_that_was_read_here_still_points_at_its_lines() {
        let document = Document::from_json(&read("shop.toml", "[sqs.orders]\ndelay = \"1h\"").unwrap()).unwrap();
        assert!(document.figure(&[]).unwrap_err().to_string().starts_with("shop.toml:2:9: "));
    }

    #[test]
    fn broken_text_comes_back_as_its_message() {
        assert!(read("shop.toml", "[sqs.orders").unwrap_err().starts_with("shop.toml:1:12: invalid TOML"));
    }
}
