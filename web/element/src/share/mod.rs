//! What a reader can take away from a figure: links, snippets of HTML, and pictures.

pub mod clipboard;
mod download;
mod png;
mod snippets;

use std::rc::Rc;

use gloo_utils::window;
use js_sys::encode_uri_component;
use queuescope_explain::roughly;
use queuescope_format::{Error, Shared, link};
use queuescope_scene::{Position, PreparedRun, Stage, Theme, export};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Element, HtmlElement, Response};

use crate::boundary::Site;
use crate::browser::dom::media_query;
use crate::player::Player;
pub use download::{PictureError, PictureFormat};
use snippets::Snippets;

/// A figure at the moment that Share was pressed. The page's own script may play on behind the dialog.
pub struct Shareable {
    pub run: Rc<PreparedRun>,
    pub position: Position,
    /// The simulated time, in words.
    pub clock: String,
    pub from_start: Snippets,
    pub from_playhead: Snippets,
    /// The address that links lead to, if nothing is served there.
    pub missing_page: Option<String>,
    title: String,
    width: f32,
    theme: Theme,
}

impl Shareable {
    /// `root` holds the figure, inside its frame. Fails if the run is too large for a link.
    pub fn capture(player: &mut Player, root: &Element, site: &Site, is_page_served: bool) -> Result<Self, Error> {
        let view = player.view();
        let title = if view.run.figure.title.is_empty() { "Simulation" } else { &view.run.figure.title };
        let frame = root.parent_element().and_then(|frame| frame.dyn_into::<HtmlElement>().ok());
        let height = frame.map_or(0, |frame| frame.offset_height().unsigned_abs());
        let snippets =
            |shared: &Shared| link::pack(shared).map(|fragment| Snippets::new(site, &fragment, title, height));
        let shared = player.shared();
        Ok(Self {
            from_playhead: snippets(&shared)?,
            from_start: snippets(&Shared { playhead: None, ..shared })?,
            run: view.run.0.clone(),
            position: view.position,
            clock: roughly(view.moment.time.since_start()),
            missing_page: (!is_page_served).then(|| site.embed_page()),
            title: title.into(),
            width: root.client_width() as f32,
            theme: theme_of(root),
        })
    }

    /// Has the browser save a picture, and gives the name of the file.
    pub async fn download(&self, format: PictureFormat) -> Result<String, PictureError> {
        let svg = export::svg_document(&mut Stage::new(self.run.clone(), self.width), self.position, self.theme);
        download::save_picture(&svg, format, &self.title).await
    }
}

/// The theme that the element is drawn in: the one that the page chose, or else that of the reader's system.
fn theme_of(element: &Element) -> Theme {
    let style = window().get_computed_style(element).ok().flatten();
    match style.and_then(|style| style.get_property_value("color-scheme").ok()).as_deref() {
        Some("light") => Theme::Light,
        Some("dark") => Theme::Dark,
        _ if media_query("(prefers-color-scheme: dark)").is_some_and(|query| query.matches()) => Theme::Dark,
        _ => Theme::Light,
    }
}

/// Whether the page that links lead to is there. It makes a request only if a bundler has moved the scripts.
pub async fn is_embed_page_served(site: &Site) -> bool {
    // Many hosts answer any address with their own home page.
    !site.bundled || fetch_text(&site.embed_page()).await.is_ok_and(|html| html.contains("embed/embed.js"))
}

async fn fetch_text(address: &str) -> Result<String, JsValue> {
    let response: Response = JsFuture::from(window().fetch_with_str(address)).await?.dyn_into()?;
    Ok(JsFuture::from(response.text()?).await?.as_string().unwrap_or_default())
}

pub fn open_in_playground(site: &Site, shared: &Shared) {
    let run = String::from(encode_uri_component(&shared.to_json()));
    // A browser that blocks the new tab says so itself.
    let _ = window().open_with_url(&format!("{}#run={run}", site.playground_page()));
}
