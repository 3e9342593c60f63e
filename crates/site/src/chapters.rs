//! The list of chapters at the foot of each.

const EMPTY: &str = r#"<nav class="chapters"></nav>"#;
const CHAPTERS: [(&str, &str); 5] = [
    ("index.html", "Who gets the order?"),
    ("twice.html", "Why did it run twice?"),
    ("fifo.html", "What FIFO promises"),
    ("streams.html", "Fanning out a stream"),
    ("clouds.html", "Kinesis, Pub/Sub and Kafka"),
];

/// Fills the empty list in the page whose file has this name.
pub fn list_in(page: &str, name: &str) -> String {
    let items = CHAPTERS.map(|(file, title)| {
        let current = if file == name { r#" aria-current="page""# } else { "" };
        format!(r#"<li><a href="{file}"{current}>{title}</a></li>"#)
    });
    let playground = r#"<a class="playground" href="playground/index.html">Build your own system, and search it for lost messages</a>"#;
    let list = format!(r#"<nav class="chapters" aria-label="Chapters"><ol>{}</ol>{playground}</nav>"#, items.concat());
    page.replace(EMPTY, &list)
}
