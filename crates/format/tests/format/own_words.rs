//! An author's noun, the amounts and direction of a text, and warnings on notes that no reader will see.

use insta::assert_snapshot;
use queuescope_format::{Document, words};

use crate::{SHOP, assert_refused, shop};

fn warnings(more: &str) -> Vec<String> {
    let document = Document::parse("shop.toml", &format!("{more}\n{SHOP}")).unwrap();
    document.figure(&[]).unwrap();
    document.warnings(u64::MAX).into_iter().map(|warning| warning.cause).collect()
}

#[test]
fn a_plural_is_regular_unless_it_is_given() {
    let plural = |settings: &str| shop("", settings).scenario.producers.remove(0).plural;
    assert_eq!(plural(""), "messages");
    for (noun, expected) in
        [("order", "orders"), ("query", "queries"), ("key", "keys"), ("batch", "batches"), ("注文", "注文")]
    {
        assert_eq!(plural(&format!("producer.checkout.noun={noun}")), expected);
    }
    assert_eq!(plural("producer.checkout.noun=person; producer.checkout.plural=people"), "people");
    assert_refused(
        "",
        &[
            ("producer.checkout.plural=people", "does not apply without `noun`"),
            ("producer.checkout.noun=\" \"", "from 1 to 32 characters"),
            (&format!("producer.checkout.noun={}", "o".repeat(33)), "from 1 to 32 characters"),
        ],
    );
}

#[test]
fn an_amount_is_a_number_and_its_unit() {
    let text = "For 1 min 30 s, 4.5 days or 2 MiB; not 3 sent, 5 seats or a s.";
    let amounts: Vec<_> = words::amounts_in(text).map(|range| &text[range]).collect();
    assert_eq!(amounts, ["1 min", "30 s", "5 days", "2 MiB"]);
}

#[test]
fn a_text_runs_right_to_left_if_its_first_word_or_most_words_do() {
    assert!(["שלום", "2 הזמנות in SQS", "SQS يحتفظ بالطلب"].into_iter().all(words::is_right_to_left));
    assert!(!["", "5", "Поиск", "The word is שלום"].into_iter().any(words::is_right_to_left));
}

#[test]
fn a_note_after_the_end_gets_a_warning_at_its_line() {
    let text = format!("{SHOP}\n[[note]]\nat = '3s'\ntext = 'Just.'\n\n[[note]]\nat = '30s'\ntext = 'Too late.'");
    let [warning] = &Document::parse("shop.toml", &text).unwrap().warnings(u64::MAX)[..] else { panic!("not one") };
    assert_snapshot!(warning, @r#"
    shop.toml:24:1: `note.1` (“Too late.”) is never shown: it is at 30 s, and the run ends at 3 s
      24 | [[note]]
         | ^
    Give it an earlier time or at = "end", or lengthen the run with `run_for`.
    "#);
}

#[test]
fn of_a_run_too_long_to_finish_only_run_for_tells_the_end() {
    let count = |top: &str| {
        let text = format!("{top}\nnote = [{{ at = '1h', text = 'Late.' }}]\n{SHOP}");
        Document::parse("shop.toml", &text).unwrap().warnings(1).len()
    };
    assert_eq!([count(""), count("run_for = '2h'"), count("run_for = '1m'")], [0, 0, 1]);
}

#[test]
fn a_note_that_another_always_replaces_gets_a_warning() {
    let endings = "note = [{ on = 'end', text = '{published}' }, { on = 'end', when = { seed = 1 }, text = 'B' }]";
    assert_eq!(warnings(endings), ["`note.1` (“B”) is never shown: `note.0` takes its place"]);
    assert_eq!(warnings(&endings.replace("'end'", "'start'")), warnings(endings));
    assert_eq!(
        warnings("note = [{ at = 'end', text = 'A' }, { at = 'end', text = 'B' }]"),
        ["`note.0` (“A”) is never shown: `note.1` takes its place"]
    );
    // The first gives way in a run without that value, or in a changed run.
    assert_eq!(warnings(&endings.replace("published", "jobs.search.latency_ms.max")), [""; 0]);
    assert_eq!(warnings("note = [{ at = 'end', text = 'A' }, { on = 'end', text = 'B' }]"), [""; 0]);
}

#[test]
fn a_note_that_a_reader_could_bring_about_gets_no_warning() {
    let notes = "note = [
        { on = 'once', message = 'o9', text = 'A' },
        { at = '1h', when = { seed = 1 }, text = 'B' },
        { on = 'crashed', text = 'C' },
    ]";
    assert_eq!(
        warnings(notes),
        [
            "`note.0` (“A”) is never shown: it waits for a message that is never sent, or a part that is disabled",
            "`note.1` (“B”) is never shown: it is at 1 h, and the run ends at 3 s"
        ]
    );
    let slider = "control.count = { sets = 'producer.checkout.count', min = 1, max = 5000 }";
    assert_eq!(warnings(&format!("{notes}\n{slider}")), [""; 0]);
}

#[test]
fn no_built_in_figure_has_a_warning() {
    for name in queuescope_figures::names() {
        let document = Document::parse(name, queuescope_figures::toml(name).unwrap()).unwrap();
        assert_eq!(document.warnings(u64::MAX), [], "{name}");
    }
}
