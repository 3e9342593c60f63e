//! The HTML files at the top of the site, and the edits that finish them.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{Result, chapters};

pub struct Pages(Vec<Page>);

struct Page {
    path: PathBuf,
    html: String,
}

impl Pages {
    pub fn read(site: &Path) -> Result<Self> {
        let mut pages = Vec::new();
        for entry in fs::read_dir(site)? {
            let path = entry?.path();
            if path.extension().is_some_and(|extension| extension == "html") {
                pages.push(Page { html: fs::read_to_string(&path)?, path });
            }
        }
        Ok(Self(pages))
    }

    /// Told to inject no scripts, Trunk leaves the element's `<link data-trunk>` in the page.
    pub fn remove_trunk_link(&mut self) {
        for Page { html, .. } in &mut self.0 {
            if let Some(start) = html.find("<link data-trunk ")
                && let Some(length) = html[start..].find('>')
            {
                html.replace_range(start..=start + length, "");
            }
        }
    }

    pub fn link_chapters(&mut self) {
        for Page { path, html } in &mut self.0 {
            *html = chapters::link(html, &path.file_name().unwrap_or_default().to_string_lossy());
        }
    }

    /// Puts `content` inside the empty `<queue-scope>` that shows this built-in figure.
    pub fn fill_figure(&mut self, name: &str, content: &str) -> Result {
        let empty = format!(r#"figure="{name}"></queue-scope>"#);
        let page = self.0.iter_mut().find(|page| page.html.contains(&empty));
        let page = page.ok_or_else(|| format!("the essay does not show the figure `{name}`"))?;
        page.html = page.html.replace(&empty, &format!(r#"figure="{name}">{content}</queue-scope>"#));
        Ok(())
    }

    pub fn write(self) -> Result {
        Ok(self.0.iter().try_for_each(|page| fs::write(&page.path, &page.html))?)
    }
}

/// Gives the playground's page the site bar, if the playground was built.
pub fn link_playground(site: &Path) -> Result {
    let path = site.join(chapters::PLAYGROUND);
    if path.exists() {
        fs::write(&path, chapters::link(&fs::read_to_string(&path)?, chapters::PLAYGROUND))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(html: &str) -> Pages {
        Pages(vec![Page { path: "index.html".into(), html: html.into() }])
    }

    #[test]
    fn only_the_leftover_link_is_removed() {
        let mut pages = page(r#"<head><link data-trunk rel="rust" data-trunk-id="0"><link rel="icon"></head>"#);
        pages.remove_trunk_link();
        assert_eq!(pages.0[0].html, r#"<head><link rel="icon"></head>"#);
    }

    #[test]
    fn a_figure_that_no_page_shows_fails_the_build() {
        let mut pages = page(r#"<queue-scope figure="replay"></queue-scope>"#);
        assert!(pages.fill_figure("replay", "<picture></picture>").is_ok());
        assert!(pages.fill_figure("retention", "").unwrap_err().to_string().contains("`retention`"));
    }
}
