//! Runs in the Web Worker that `page/worker.js` starts.

fn main() {
    queuescope_playground::worker::serve();
}
