//! Each chapter ends with a challenge, which has to be worked out.

use crate::essay::chapters;
use crate::reader::Reader;

#[test]
fn every_chapter_ends_with_a_challenge() {
    for chapter in chapters() {
        let last = chapter.figures().last().unwrap();
        assert!(Reader::of(last).run().challenge.is_some(), "{} ends with `{last}`", chapter.file);
    }
}

#[test]
fn a_challenge_starts_unsolved_and_few_settings_solve_it() {
    let readers = queuescope_figures::names().iter().map(|name| Reader::of(name));
    for reader in readers.filter(|reader| reader.run().challenge.is_some()) {
        assert!(!reader.run().is_solved(), "{} is solved as it stands", reader.moves);

        let (solutions, all) = (reader.solutions().len(), reader.every_setting().len());
        assert!(solutions > 0 && solutions * 3 <= all, "{}: {solutions} of {all} settings solve it", reader.moves);
    }
}
