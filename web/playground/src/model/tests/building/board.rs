use super::*;

/// A topic, and behind it so many queues, each with a reader and a dead-letter queue.
fn fan_out(names: &[&str]) -> Model {
    let branch = |name: &&str| {
        format!(
            "sns.Weather.subscriptions.{name} = {{}}\nsqs.{name}.dead_letter = '{name}DLQueue'\n\
            sqs.{name}DLQueue = {{}}\njob.{name}-reader.from = '{name}'\n"
        )
    };
    Model::of(&format!("producer.station.to = 'Weather'\n{}", names.iter().map(branch).collect::<String>()))
}

fn rows(model: &Model) -> Vec<String> {
    let layout = BoardLayout::new(&model.draft.diagram);
    let row =
        |row: &Vec<usize>| row.iter().map(|part| layout.name_lines(*part).join("/")).collect::<Vec<_>>().join(" ");
    layout.rows.iter().map(row).collect()
}

#[test]
fn long_names_break_between_words_and_dead_letters_get_their_own_row() {
    let expected = [
        "station",
        "Weather",
        "Temperature/Feed WindFeed",
        "Temperature/Feed-reader WindFeed-/reader",
        "Temperature/FeedDLQueue WindFeedDL/Queue",
    ];
    assert_eq!(rows(&fan_out(&["TemperatureFeed", "WindFeed"])), expected);
}

#[test]
fn branches_that_do_not_fit_carry_on_below_with_all_that_they_lead_to() {
    let expected = ["a b c", "a-reader b-reader c-reader", "aDLQueue bDLQueue cDLQueue", "d e", "d-reader e-reader"];
    assert_eq!(rows(&fan_out(&["a", "b", "c", "d", "e"]))[2..7], expected);
}

#[test]
fn a_long_word_widens_the_columns_and_only_one_wider_still_is_broken() {
    let model = Model::of(&format!("sqs.internationalisation = {{}}\nsqs.{} = {{}}", "x".repeat(30)));
    assert_eq!(rows(&model), [format!("internationalisation {}/{}", "x".repeat(20), "x".repeat(10))]);
}

#[test]
fn every_part_of_every_figure_has_one_place() {
    for text in figures() {
        let diagram = Model::of(text).draft.diagram.clone();
        let mut placed = BoardLayout::new(&diagram).rows.concat();
        placed.sort_unstable();
        assert_eq!(placed, (0..diagram.parts.len()).collect::<Vec<_>>());
    }
}
