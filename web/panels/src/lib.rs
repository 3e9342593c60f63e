//! The playground's two searches. Each panel asks a Web Worker, and shows the JSON that `--json` would print.

mod check;
mod field;
mod knobs;
mod plot;
mod search;
mod sweep;

pub use check::CheckPanel;
pub use sweep::SweepPanel;

use queuescope_core::Value;

/// Reads a search's result, where a missing part is as good as an empty one.
trait Parts {
    fn part(&self, path: &str) -> &Value;

    fn text(&self, path: &str) -> String {
        self.part(path).as_text().into()
    }

    fn number(&self, path: &str) -> Option<f64> {
        if let Value::Number(number) = self.part(path) { Some(number.millionths as f64 / 1e6) } else { None }
    }
}

impl Parts for Value {
    fn part(&self, path: &str) -> &Value {
        queuescope_format::lookup(self, path).unwrap_or(&Value::Null)
    }
}
