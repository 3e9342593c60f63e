//! An author's text as a sentence, with the jobs, workers and messages that it mentions picked out.

use queuescope_core::{JobId, Scenario, WorkerId};
use queuescope_format::notes::{Emphasis, Phrase};
use queuescope_format::words;

use super::{Sentence, Span};
use crate::Noun;

impl Sentence {
    /// Nothing is picked out in code.
    pub fn of_author(phrases: &[Phrase], scenario: &Scenario) -> Self {
        let mut sentence = Self::default();
        for Phrase { text, emphasis } in phrases {
            match emphasis {
                Emphasis::None => sentence.push_with_names(text, Span::Text, scenario),
                Emphasis::Strong => sentence.push_with_names(text, Span::Strong, scenario),
                Emphasis::Code => sentence.push(Span::Code(text.clone())),
            }
        }
        // Names and code are often in Latin letters, whatever the language around them.
        let own_words = sentence.spans.iter().map(|span| match span {
            Span::Text(text) | Span::Strong(text) => text,
            _ => " ",
        });
        sentence.is_right_to_left = words::is_right_to_left(&own_words.collect::<String>());
        sentence
    }

    fn push_with_names(&mut self, text: &str, span_of_words: fn(String) -> Span, scenario: &Scenario) {
        let mut rest = text;
        while let Some(first) = rest.chars().next() {
            let (span, after) = leading_job(rest, scenario).unwrap_or_else(|| {
                let word_length = rest.find(|character| !is_in_word(character)).unwrap_or(rest.len());
                let (word, after) = rest.split_at(word_length.max(first.len_utf8()));
                (scenario.message_named(word).map_or_else(|| span_of_words(word.into()), Span::Message), after)
            });
            self.push(span);
            rest = after;
        }
    }
}

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric()
}

/// The job or worker that the text starts with, and what follows it. The longest label wins, and of equals the first.
fn leading_job<'t>(text: &'t str, scenario: &Scenario) -> Option<(Span, &'t str)> {
    let after_label = |job: JobId| {
        let after = text.strip_prefix(&scenario.job(job).label)?;
        (after.len() < text.len() && !after.starts_with(is_in_word)).then_some((job, after))
    };
    let (job, after) = scenario.job_ids().filter_map(after_label).min_by_key(|(_, after)| after.len())?;
    Some(match leading_worker(after, job, scenario) {
        Some((worker, after)) => (Span::Worker(worker), after),
        None => (Span::Job(job), after),
    })
}

/// The " 2" of "Receipts 2", unless that number counts something, as in "gives Receipts 2 s".
fn leading_worker<'t>(text: &'t str, job: JobId, scenario: &Scenario) -> Option<(WorkerId, &'t str)> {
    let text = text.strip_prefix(' ')?;
    let (digits, after) = text.split_at(text.find(|character| !is_in_word(character)).unwrap_or(text.len()));
    let (number, workers) =
        (digits.parse::<u16>().ok().filter(|_| !digits.starts_with('0'))?, scenario.job(job).workers);
    let goes_on = after.starts_with('%')
        || after.strip_prefix(['.', ',']).is_some_and(|rest| rest.starts_with(|next: char| next.is_ascii_digit()));
    let next_word = after.strip_prefix(' ').and_then(|rest| rest.split(|next: char| !next.is_alphabetic()).next());
    let noun = Noun::of(scenario);
    let is_counted = |word: &str| words::is_unit(word) || [noun.one, noun.many, "times", "workers"].contains(&word);
    let is_a_worker = workers > 1 && number <= workers && !goes_on && !next_word.is_some_and(is_counted);
    is_a_worker.then(|| (WorkerId { job, ordinal: number - 1 }, after))
}

#[cfg(test)]
mod tests {
    use queuescope_core::MessageId;

    use super::*;

    const SEARCH: Span = Span::Job(JobId(0));

    fn read(phrases: &[(&str, Emphasis)]) -> Sentence {
        let text = "producer.checkout = { to = 'orders', noun = 'order' }
            sqs.orders = {}
            job.search = { from = 'orders', workers = 2 }
            job.search-index.from = 'orders'";
        let phrases: Vec<_> = phrases.iter().map(|&(text, emphasis)| Phrase { text: text.into(), emphasis }).collect();
        Sentence::of_author(&phrases, &queuescope_format::figure_from_toml(text).unwrap().scenario)
    }

    fn plain(text: &str) -> Sentence {
        read(&[(text, Emphasis::None)])
    }

    fn text(words: &str) -> Span {
        Span::Text(words.into())
    }

    #[test]
    fn whole_names_are_picked_out() {
        assert_eq!(
            plain("Search — not Searcher — got o1, not o2 {}").spans(),
            [SEARCH, text(" — not Searcher — got "), Span::Message(MessageId(0)), text(", not o2 {}")]
        );
        assert_eq!(plain("Search index").spans(), [Span::Job(JobId(1))]);
    }

    #[test]
    fn names_are_picked_out_in_strong_words_but_not_in_code() {
        assert_eq!(
            read(&[("not for Search", Emphasis::Strong), ("Search o1", Emphasis::Code)]).spans(),
            [Span::Strong("not for ".into()), SEARCH, Span::Code("Search o1".into())]
        );
    }

    #[test]
    fn a_number_after_a_job_is_its_worker_unless_it_counts_something() {
        let second = Span::Worker(WorkerId { job: JobId(0), ordinal: 1 });
        assert_eq!(plain("Search 2 has it").spans(), [second.clone(), text(" has it")]);
        assert_eq!(plain("Search 2.").spans(), [second, text(".")]);
        for rest in [" 2 s", " 2 orders", " 1.5", " 2,000", " 2%", " 2nd", " 3", " 0", " 02"] {
            assert_eq!(plain(&format!("Search{rest}")).spans(), [SEARCH, text(rest)]);
        }
        // A value that was filled in is a phrase of its own.
        assert_eq!(read(&[("Search ", Emphasis::None), ("2", Emphasis::None)]).spans(), [SEARCH, text(" 2")]);
    }

    #[test]
    fn the_authors_own_words_decide_the_direction() {
        assert!(plain("Search 2 קיבל o1").is_right_to_left());
        assert!(plain("SQS يحتفظ بالطلب").is_right_to_left());
        assert!(!plain("Search calls it הזמנה here").is_right_to_left());
    }
}
