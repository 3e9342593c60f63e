//! The TOML parser and the link packer, in a bundle of their own that a page of built-in figures never downloads.

use queuescope_format::{Document, Shared};
use wasm_bindgen::prelude::wasm_bindgen;

/// The document in the form that `Document::from_json` reads, or the message of what is wrong with the text.
#[wasm_bindgen]
pub fn read(name: &str, text: &str) -> Result<String, String> {
    Document::parse(name, text).map(|document| document.to_json()).map_err(|error| error.to_string())
}

/// A link's fragment, without its `#`, for the JSON of `Shared::to_json`.
#[wasm_bindgen]
pub fn pack(json: &str) -> Result<String, String> {
    Shared::from_json(json).and_then(|shared| queuescope_format::link::pack(&shared)).map_err(|error| error.to_string())
}

/// The JSON for `Shared::from_json`, from a URL or its fragment, or the message of what is wrong with the link.
#[wasm_bindgen]
pub fn unpack(link: &str) -> Result<String, String> {
    queuescope_format::link::unpack(link).map(|shared| shared.to_json()).map_err(|error| error.to_string())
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

    #[test]
    fn what_was_packed_unpacks_from_a_url_unless_it_is_cut() {
        let json = r#"{"figure":"checkout","settings":[["seed",7]],"playhead":["5us",20]}"#;
        let link = format!("https://example.org/embed.html#{}", pack(json).unwrap());
        assert_eq!(unpack(&link).as_deref(), Ok(json));
        assert!(unpack(&link[..link.len() - 1]).unwrap_err().starts_with("this link is cut short or damaged"));
    }
}
