//! The text that an author pastes. Each tag is on one line, since Markdown and Hugo break up anything longer.

use crate::boundary::Site;

/// Room in an iframe for the page's padding, and for the longer lines of a narrower column.
const SPARE_HEIGHT: u32 = 60;
const TALLEST_IFRAME: u32 = 900;

/// Three ways to show one run.
pub struct Snippets {
    pub link: String,
    /// The link inside the element is what feeds, and readers without wasm, get.
    pub script: String,
    pub iframe: String,
}

impl Snippets {
    /// `height` is that of the figure as it is now, in CSS pixels.
    pub fn new(site: &Site, fragment: &str, title: &str, height: u32) -> Self {
        let link = format!("{}#{fragment}", site.embed_page());
        let (href, src, title) = (escape_address(&link), escape_address(&site.script()), escape_text(title));
        let fragment = escape_address(fragment);
        let height = (height.next_multiple_of(20) + SPARE_HEIGHT).min(TALLEST_IFRAME);
        let script = format!(
            "<script type=\"module\" src=\"{src}\"></script>\n\
             <queue-scope link=\"{fragment}\"><a href=\"{href}\">{title}</a></queue-scope>"
        );
        let iframe = format!(
            "<iframe src=\"{href}\" title=\"{title}\" width=\"100%\" height=\"{height}\" \
             frameborder=\"0\" loading=\"lazy\"></iframe>"
        );
        Self { link, script, iframe }
    }
}

/// The address is percent-encoded already.
pub fn escape_address(address: &str) -> String {
    address.replace('&', "&amp;")
}

/// Puts the text on one line. It also escapes what Jekyll, Hugo, MDX and Markdown would read as code.
pub fn escape_text(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        if letter.is_whitespace() {
            if !escaped.ends_with(' ') {
                escaped.push(' ');
            }
        } else if "&<>\"'{}`*_[]\\".contains(letter) {
            escaped += &format!("&#{};", u32::from(letter));
        } else {
            escaped.push(letter);
        }
    }
    escaped
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;

    fn snippets(title: &str, height: u32) -> Snippets {
        Snippets::new(
            &Site { folder: "https://example.org/a&b/".into(), bundled: false },
            "v1.abc&tab=2",
            title,
            height,
        )
    }

    #[test]
    fn each_snippet_leads_to_the_same_run() {
        let Snippets { link, script, iframe } = snippets("A shop", 401);
        insta::assert_snapshot!([link, script, iframe].join("\n"), @r#"
        https://example.org/a&b/embed.html#v1.abc&tab=2
        <script type="module" src="https://example.org/a&amp;b/queuescope.js"></script>
        <queue-scope link="v1.abc&amp;tab=2"><a href="https://example.org/a&amp;b/embed.html#v1.abc&amp;tab=2">A shop</a></queue-scope>
        <iframe src="https://example.org/a&amp;b/embed.html#v1.abc&amp;tab=2" title="A shop" width="100%" height="480" frameborder="0" loading="lazy"></iframe>
        "#);
    }

    #[test]
    fn a_tall_figure_scrolls_in_its_iframe() {
        assert!(snippets("A shop", 2_000).iframe.contains(r#"height="900""#));
    }

    #[test]
    fn a_title_stays_on_one_line_and_is_never_read_as_markup() {
        assert_eq!(escape_text("<b>\n\t {{ x }}"), "&#60;b&#62; &#123;&#123; x &#125;&#125;");
    }
}
