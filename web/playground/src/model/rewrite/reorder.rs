//! Moves tables and values that have only changed places, along with their comments.

use queuescope_core::Value;
use toml_edit::{Item, Table};

/// Does nothing, and gives false, unless `new` holds just what `old` does in another order.
pub fn reorder(item: &mut Item, old: &Value, new: &Value) -> bool {
    match (&mut *item, old, new) {
        (Item::ArrayOfTables(tables), Value::List(old), Value::List(new)) => {
            let Some(order) = permutation(old, new) else { return false };
            *tables = order.into_iter().filter_map(|index| tables.get(index).cloned()).collect();
        }
        (item, Value::Table(old), Value::Table(new)) if permutation(old, new).is_some() => {
            let Some(table) = item.as_table_like_mut() else { return false };
            for (name, _) in new {
                if let Some((key, item)) = table.key(name).cloned().zip(table.remove(name)) {
                    table.entry_format(&key).or_insert(item);
                }
            }
        }
        _ => return false,
    }
    // Headers are written in the order of their positions. The same ones are dealt out again.
    let mut positions = Vec::new();
    visit_within(item, &mut |table| positions.extend(table.position()));
    positions.sort_unstable();
    let mut positions = positions.into_iter();
    visit_within(item, &mut |table| {
        if table.position().is_some() {
            table.set_position(positions.next());
        }
    });
    true
}

/// For each new item, where it was.
fn permutation<T: PartialEq>(old: &[T], new: &[T]) -> Option<Vec<usize>> {
    if old.len() != new.len() {
        return None;
    }
    let mut moved: Vec<_> = (0..old.len()).filter(|at| old[*at] != new[*at]).collect();
    let origin = |at: usize| {
        if old[at] == new[at] {
            return Some(at);
        }
        let found = moved.iter().position(|from| old[*from] == new[at])?;
        Some(moved.remove(found))
    };
    (0..new.len()).map(origin).collect()
}

fn visit_within(item: &mut Item, visit: &mut dyn FnMut(&mut Table)) {
    match item {
        Item::Table(table) => table.iter_mut().for_each(|(_, child)| visit_all(child, visit)),
        other => visit_all(other, visit),
    }
}

fn visit_all(item: &mut Item, visit: &mut dyn FnMut(&mut Table)) {
    let tables = match item {
        Item::Table(table) => vec![table],
        Item::ArrayOfTables(tables) => tables.iter_mut().collect(),
        Item::None | Item::Value(_) => Vec::new(),
    };
    for table in tables {
        visit(table);
        table.iter_mut().for_each(|(_, child)| visit_all(child, visit));
    }
}
