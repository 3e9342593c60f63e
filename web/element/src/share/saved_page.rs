//! A figure as one HTML file, which plays from a disk or any host and makes no request.

use queuescope_scene::Theme;

use super::snippets::{escape_address, escape_text};
use super::theme_name;

/// The browser itself then sees to it that nothing is fetched.
const POLICY: &str =
    "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' data:; style-src 'unsafe-inline'; img-src data:";
const STYLES: &str = concat!(include_str!("../../../pages/embed/embed.css"), include_str!("saved_page.css"));
const ICON: &str = include_str!("../../../pages/essay/icon.svg");

pub struct SavedPage<'a> {
    pub title: &'a str,
    /// What the picture says, for those who cannot see it.
    pub sentence: &'a str,
    /// That of a link to the run.
    pub fragment: &'a str,
    /// `None` follows the reader's system.
    pub theme: Option<Theme>,
    /// The address of the folder that links made in the file lead to.
    pub site: &'a str,
    /// Markup, which goes in as it is.
    pub scripts: &'a str,
}

impl SavedPage<'_> {
    /// `picture` gives the SVG that stands in for the figure where scripts do not run.
    pub fn html(&self, picture: impl Fn(Theme) -> String) -> String {
        let [title, sentence, site] = [self.title, self.sentence, self.site].map(escape_text);
        let (fragment, scripts) = (escape_address(self.fragment), self.scripts);
        let theme = self.theme.map_or("auto", theme_name);
        let pictures = match self.theme {
            Some(theme) => picture(theme),
            None => format!(
                r#"<div class="if-light">{}</div><div class="if-dark">{}</div>"#,
                picture(Theme::Light),
                picture(Theme::Dark)
            ),
        };
        format!(
            r#"<!doctype html>
<html lang="en" data-theme="{theme}" data-site="{site}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · queuescope</title>
<link rel="icon" href="data:,">
<style>{STYLES}</style>
</head>
<body>
<header><h1><span aria-hidden="true">{ICON}</span>queuescope</h1><p>Who gets a message, who does not, and why</p></header>
<main>
<queue-scope link="{fragment}">
<div class="still" role="img" aria-label="{title}: {sentence}">{pictures}</div>
<p class="unstarted">This is a still picture. The figure plays where JavaScript and WebAssembly may run.</p>
</queue-scope>
</main>
<footer><p>This file holds the whole simulation, and needs no network.</p></footer>
{scripts}
</body>
</html>
"#
        )
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;

    fn html(words: &str, theme: Option<Theme>) -> String {
        let page = SavedPage { title: words, sentence: words, fragment: "v1.A", theme, site: words, scripts: "" };
        page.html(|theme| format!("[{} picture]", theme_name(theme)))
    }

    #[test]
    fn no_words_can_add_a_tag_or_end_an_attribute() {
        let markup = |words| html(words, None).matches(['<', '>', '"']).collect::<String>();
        assert_eq!(markup("</title></script><!-- \"><script>"), markup("A shop"));
    }

    #[test]
    fn there_is_a_picture_for_each_theme_that_a_reader_may_get() {
        let pictures = |theme| ["[light picture]", "[dark picture]"].map(|picture| html("", theme).contains(picture));
        assert_eq!(pictures(None), [true, true]);
        assert_eq!(pictures(Some(Theme::Dark)), [false, true]);
    }
}
