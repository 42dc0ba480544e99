//! Writes an edited document into the text that it was read from, changing only what the edits concern.
//!
//! It is a three-way merge of syntax trees, and knows nothing of what the fields mean. The trees are the text as it
//! was *written*, the plain writing of the document as it was *read*, and that of the document as *edited*. Where the
//! last two agree, the first is kept to the byte.

mod origins;
mod print;
mod syntax;

use std::sync::Arc;

use crate::{Document, Source};
use origins::Origins;
use syntax::Item;

impl Document {
    /// The text of the graph file, with the comments, order and spelling of `original` wherever that still holds.
    pub fn to_ron_over(&self, original: &Arc<Source>) -> String {
        let plain = self.to_ron();
        // No comment is worth a change of meaning, so what is merged must read back as this document.
        let is_faithful = |text: &String| {
            Self::parse(&Source::embedded(&original.name, text))
                .is_ok_and(|again| again.is_same(self) || Item::file(&again.to_ron()).value == Item::file(&plain).value)
        };
        let merged = Self::parse(original).ok().map(|read| merge(&original.text, &read.to_ron(), &plain));
        original.marked(&merged.filter(is_faithful).unwrap_or(plain))
    }
}

/// The texts between the commas of some valid RON, if it is a list with one of these names.
pub(super) fn parts_of<'a>(text: &'a str, names: &[&str]) -> Option<Vec<&'a str>> {
    let whole = names.iter().any(|name| text.starts_with(name)).then(|| Item::file(text))?;
    let part = |item: &Item<'a>| if item.has_key() { item.key } else { item.value.text };
    names.contains(&whole.value.head).then(|| whole.children().iter().map(part).collect())
}

fn merge(written: &str, read: &str, edited: &str) -> String {
    let [written, read, edited] = [written, read, edited].map(Item::file);
    print::print(&written, &edited, &Origins::trace(&written, &read, &edited))
}
