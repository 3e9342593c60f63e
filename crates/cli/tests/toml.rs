//! The TOML writer, over every built-in figure.

use queuescope_format::{Document, figure_from_toml, to_toml};

#[test]
fn every_figure_written_as_toml_reads_back_the_same() {
    for name in queuescope_figures::names() {
        let document = Document::parse(name, queuescope_figures::toml(name).unwrap()).unwrap();
        let again = figure_from_toml(&to_toml(&document.tree)).unwrap();
        let figure = document.figure(&[]).unwrap();
        assert_eq!((again.scenario, again.controls, again.notes), (figure.scenario, figure.controls, figure.notes));
    }
}
