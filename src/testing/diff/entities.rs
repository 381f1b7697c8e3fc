//! Comparing two `WorldSave`s entity by entity, wherever each is stored.

use super::node::{Kind, Node};
use super::walk::{Pair, Walk, by_key};

impl Walk {
    pub(super) fn compare_worlds(&mut self, left: Node<'_>, right: Node<'_>) {
        let found_before = self.found.len();
        for ((id, generation), pair) in by_key(entities(left), entities(right)) {
            self.enter(format_args!("[entity {id}v{generation}]"), pair, Self::compare_components);
        }
        // What is left to differ is the order of queries, and the ids of later spawns.
        if self.found.len() == found_before {
            self.compare_fields(left, right);
        }
    }

    fn compare_components(&mut self, pair: Pair<'_>) {
        let are_named =
            |list: &Node<'_>| list.children().all(|component| component.kind == Kind::Variant);
        let Some((left, right)) = pair.0.filter(are_named).zip(pair.1.filter(are_named)) else {
            return self.compare(pair);
        };
        for (name, pair) in by_key(components(left), components(right)) {
            self.enter(format_args!(".{name}"), pair, Self::compare);
        }
    }
}

/// Each entity's id and generation, and the list of its components.
fn entities(save: Node<'_>) -> impl Iterator<Item = ((u32, u32), Node<'_>)> {
    let tables = save.field("archetypes").into_iter().flat_map(Node::children);
    tables.filter_map(|table| table.field("entities")).flat_map(Node::children).filter_map(|row| {
        let mut parts = row.children();
        let bits = parts.next()?.bits();
        Some(((bits as u32, (bits >> 32) as u32), parts.next()?))
    })
}

fn components(list: Node<'_>) -> impl Iterator<Item = (&str, Node<'_>)> {
    list.children().filter_map(|component| Some((component.name(), component.children().nth(1)?)))
}
