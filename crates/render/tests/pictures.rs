//! Pictures, read back as a viewer would read them.

use std::rc::Rc;

use queuescope_core::Time;
use queuescope_format::Document;
use queuescope_render::Renderer;
use queuescope_scene::{Playhead, PreparedRun, Theme};
use resvg::tiny_skia::Pixmap;
use resvg::usvg::roxmltree;

const ONE_ORDER: &str = "[producer.checkout]\nto = 'orders'\n[sqs.orders]\n[job.search]\nfrom = 'orders'\n";

fn prepare(text: &str) -> Rc<PreparedRun> {
    Rc::new(PreparedRun::load(&Document::parse("test", text).unwrap(), &[]).unwrap())
}

fn figure(name: &str) -> Rc<PreparedRun> {
    prepare(queuescope_figures::toml(name).unwrap())
}

/// The words of each `<text>`.
fn rows(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    let words =
        |text: roxmltree::Node| text.descendants().filter(|node| node.is_text()).flat_map(|node| node.text()).collect();
    texts.map(words).collect()
}

fn says(svg: &str, words: &str) -> bool {
    rows(svg).iter().any(|text| text.contains(words))
}

fn size(svg: &str) -> [u32; 2] {
    let document = roxmltree::Document::parse(svg).unwrap();
    ["width", "height"].map(|side| document.root_element().attribute(side).unwrap().parse().unwrap())
}

#[test]
fn every_figure_keeps_one_size_from_start_to_end() {
    for name in queuescope_figures::names() {
        let run = figure(name);
        for width in [280, 960] {
            let mut renderer = Renderer::new(run.clone(), width, Theme::Light);
            let sizes =
                (0..=10).map(|tenth| size(&renderer.svg(run.timeline.length() * tenth / 10))).collect::<Vec<_>>();
            assert!(sizes.iter().all(|size| *size == [width.into(), sizes[0][1]]), "{name}: {sizes:?}");
        }
    }
}

#[test]
fn a_picture_has_the_heading_the_narration_and_the_clock() {
    let run = prepare(&format!("title = 'One order'\ncaption = 'It is slow.'\n{ONE_ORDER}work = '2s'"));
    let position = run.timeline.position(Playhead::after(Time(1_000_000)));
    let svg = Renderer::new(run, 960, Theme::Light).svg(position);
    for words in ["One order", "It is slow.", "received", "1.0 s"] {
        assert!(says(&svg, words), "{words}");
    }
    assert!(!says(&svg, " later"));
}

#[test]
fn a_picture_has_the_spotlight_and_the_live_values_of_its_note() {
    let note = "[[note]]\non = 'delivered'\nfocus = 'search'\ntext = 'It takes {job.search.work}.'";
    let svg_with = |note: &str| {
        let run = prepare(&format!("{ONE_ORDER}work = '3s'\n{note}"));
        let position = run.timeline.position(Playhead::after(Time(1_000_000)));
        Renderer::new(run, 960, Theme::Light).svg(position)
    };
    let page_coloured =
        |svg: &str| svg.lines().filter(|line| line.starts_with("<rect") && line.contains("#fffdf9")).count();
    assert!(says(&svg_with(note), "It takes 3 s."));
    assert_eq!(page_coloured(&svg_with(note)), page_coloured(&svg_with("")) + 1, "one sheet fades the lane");
}

#[test]
fn a_squeezed_wait_says_how_long_it_is() {
    let run = prepare(&format!("{ONE_ORDER}start_at = '1h'"));
    let wait = run.timeline.squeezed_waits().next().unwrap().span;
    assert!(says(&Renderer::new(run, 960, Theme::Light).svg(wait.start.midpoint(wait.end)), "1 h later"));
}

#[test]
fn what_an_author_wrote_stays_text() {
    let text = r#""</text><script>\"&\u0000\u001b\uffff]]>""#;
    let scenario =
        format!("title = {text}\ncaption = {text}\n{ONE_ORDER}label = {text}\n[[note]]\nat = 'end'\ntext = {text}");
    let svg = Renderer::new(prepare(&scenario), 960, Theme::Light).svg(u32::MAX);
    let document = roxmltree::Document::parse(&svg).unwrap();
    let known = ["svg", "title", "g", "rect", "circle", "path", "text", "tspan"];
    assert!(
        document.descendants().filter(|node| node.is_element()).all(|node| known.contains(&node.tag_name().name()))
    );
    assert!(rows(&svg).iter().filter(|text| *text == "</text><script>\"&]]>").count() >= 3);
}

#[test]
fn long_prose_wraps_and_endless_prose_ends() {
    let scenario = format!("title = '{}'\ncaption = '{}'\n{ONE_ORDER}", "W".repeat(30), "word ".repeat(5_000));
    let rows = rows(&Renderer::new(prepare(&scenario), 280, Theme::Light).svg(0));
    let title: Vec<_> = rows.iter().map(String::as_str).filter(|text| text.starts_with("WW")).collect();
    assert_eq!((title.len(), title.concat().len()), (3, 30));
    let caption: Vec<_> = rows.iter().filter(|text| text.starts_with("word")).collect();
    assert_eq!(caption.len(), 16);
    assert!(caption[0].ends_with("word") && caption[15].ends_with("word…"));
}

fn pixels(scenario: &str, width: u16, theme: Theme, position: u32) -> Pixmap {
    Pixmap::decode_png(&Renderer::new(prepare(scenario), width, theme).png(position).unwrap()).unwrap()
}

#[test]
fn a_png_is_opaque_in_its_theme_and_magnified_past_the_full_width() {
    let (light, dark) = (pixels(ONE_ORDER, 960, Theme::Light, 0), pixels(ONE_ORDER, 1920, Theme::Dark, 0));
    assert_eq!((light.width(), dark.width(), dark.height()), (960, 1920, 2 * light.height()));
    assert_eq!((&light.data()[..4], &dark.data()[..4]), (&[0xff, 0xfd, 0xf9, 0xff][..], &[0x14, 0x16, 0x1c, 0xff][..]));
    assert!(pixels(ONE_ORDER, 1001, Theme::Light, 0).pixels().iter().all(|pixel| pixel.is_opaque()));
}

#[test]
fn latin_greek_and_cyrillic_are_drawn_and_a_character_in_no_font_is_reported() {
    let missing = |title: &str| {
        let mut renderer = Renderer::new(prepare(&format!("title = '{title}'\n{ONE_ORDER}")), 280, Theme::Light);
        renderer.png(0).unwrap();
        renderer.missing_character()
    };
    assert_eq!(missing("Přišlo · Παραγγελίες → Заказы…"), None);
    assert_eq!(missing("a\u{DFFF0}"), Some('\u{DFFF0}'));
}

#[test]
fn a_line_in_many_scripts_stays_in_its_picture_and_hides_no_box() {
    let text = "注文 · طلبات · हिन्दी · ไทย 👩🏽‍💻 fi ﷽﷽﷽ \u{DFFF0}";
    let mut renderer =
        Renderer::new(prepare(&format!("title = '{text}'\n{ONE_ORDER}label = '{text}'")), 280, Theme::Light);
    let picture = Pixmap::decode_png(&renderer.png(u32::MAX).unwrap()).unwrap();
    assert!(renderer.missing_character().is_some());
    let page = picture.pixels()[0];
    assert!(picture.pixels().chunks(280).all(|row| row[265..].iter().all(|pixel| *pixel == page)));
    assert!(picture.pixels()[280 * 20..280 * 44].iter().any(|pixel| *pixel != page), "the title is blank");
}

#[test]
fn a_picture_has_no_button() {
    let svg = Renderer::new(figure("three-ways"), 960, Theme::Light).svg(0);
    assert!(says(&svg, "Checkout") && !says(&svg, "Buy one"));
}

#[test]
fn a_picture_too_large_for_memory_is_refused() {
    let jobs: String = (0..150).map(|job| format!("[job.j{job}]\nfrom = 'orders'\n")).collect();
    let error = Renderer::new(prepare(&format!("{ONE_ORDER}{jobs}")), 3840, Theme::Light).png(0).unwrap_err();
    assert!(error.cause.starts_with("a picture of 3,840 by "), "{error}");
}

#[test]
fn a_gif_plays_at_the_pace_of_the_page_and_rests_on_the_picture_of_the_end() {
    let scenario = format!("{ONE_ORDER}work = '100ms'");
    let run = prepare(&scenario);
    let (length, mut reported) = (run.timeline.length(), Vec::new());
    let gif = Renderer::new(run, 280, Theme::Light).gif(&mut |done, total| reported.push((done, total))).unwrap();
    let total = reported[0].1;
    assert!(reported.is_sorted() && reported.last() == Some(&(total, total)));

    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(gif.as_slice()).unwrap();
    let end = pixels(&scenario, 280, Theme::Light, length);
    let (mut screen, mut delays) = (vec![0; end.data().len()], Vec::new());
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        assert_eq!(frame.width < 280, !delays.is_empty(), "only the first frame is whole");
        for (at, pixel) in frame.buffer.chunks(4).enumerate().filter(|(_, pixel)| pixel[3] > 0) {
            let (x, y) = (
                usize::from(frame.left) + at % usize::from(frame.width),
                usize::from(frame.top) + at / usize::from(frame.width),
            );
            screen[4 * (280 * y + x)..][..4].copy_from_slice(pixel);
        }
        delays.push(10 * u32::from(frame.delay));
    }
    assert!(delays.len() > 10 && delays.len() < total, "equal frames are merged");
    assert_eq!(delays.iter().sum::<u32>(), length.next_multiple_of(40) + 4_000);
    assert_eq!(screen[..4], end.data()[..4]);
    let worst = screen.iter().zip(end.data()).map(|(shown, drawn)| shown.abs_diff(*drawn)).max().unwrap();
    assert!(worst <= 24, "a channel is off by {worst}");
}
