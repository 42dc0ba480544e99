//! Finds where each part of the edited tree was written, even if it has since been renamed or moved.
//!
//! A wrong guess can misplace a comment, but can't change what the file means.

use std::collections::{HashMap, HashSet};

use super::syntax::Item;

/// Tells items apart by where they are, and not by what they hold.
pub(super) type Id = usize;

pub(super) fn id(item: &Item<'_>) -> Id {
    std::ptr::from_ref(item).addr()
}

#[derive(Default)]
pub(super) struct Origins<'a> {
    /// For a written item, the same as it was read, and the index of that in its list. A default has none.
    read: HashMap<Id, (&'a Item<'a>, usize)>,
    /// For an edited item, the written one that has its key and its comments.
    items: Pairs<'a>,
    /// For an edited item, the written one that has its value. They differ for a node that was inline.
    values: Pairs<'a>,
    /// The edited items that the text leaves unsaid, and still can.
    implied: HashSet<Id>,
}

#[derive(Default)]
struct Pairs<'a> {
    written: HashMap<Id, &'a Item<'a>>,
    taken: HashSet<Id>,
}

impl<'a> Pairs<'a> {
    /// Says whether both were free.
    fn join(&mut self, written: &'a Item<'a>, edited: &Item<'_>) -> bool {
        let is_free = !self.written.contains_key(&id(edited)) && self.taken.insert(id(written));
        self.written.extend(is_free.then_some((id(edited), written)));
        is_free
    }
}

/// An item with a key, and the list that it is in.
#[derive(Clone, Copy)]
struct Member<'a> {
    item: &'a Item<'a>,
    parent: &'a Item<'a>,
    index: usize,
}

impl<'a> Member<'a> {
    /// All that are under `parent`, outermost first.
    fn all(parent: &'a Item<'a>) -> Vec<Self> {
        let with_inner = |(index, item): (usize, &'a Item<'a>)| {
            item.has_key().then_some(Self { item, parent, index }).into_iter().chain(Self::all(item))
        };
        parent.children().iter().enumerate().flat_map(with_inner).collect()
    }

    /// What an entry is still known by when it has gone into a zone or a group.
    fn identity(&self) -> Option<[&'a str; 3]> {
        self.item.is_entry().then_some([&self.parent.name, &self.item.name, self.item.value.head])
    }

    fn neighbours(&self) -> [Option<&'a String>; 2] {
        [self.index.wrapping_sub(1), self.index + 1].map(|index| Some(&self.parent.children().get(index)?.name))
    }
}

impl<'a> Origins<'a> {
    pub fn trace(written: &'a Item<'a>, read: &'a Item<'a>, edited: &'a Item<'a>) -> Self {
        let mut origins = Self::default();
        origins.align(written, read, 0);
        origins.pair(written, edited);
        origins.follow_strays(written, edited);
        origins
    }

    /// The written item whose key and comments an edited one takes.
    pub fn item(&self, edited: &Item<'_>) -> Option<&'a Item<'a>> {
        self.items.written.get(&id(edited)).copied()
    }

    /// The written item whose value an edited one takes, as it is or with changes inside.
    pub fn value(&self, edited: &Item<'_>) -> Option<&'a Item<'a>> {
        self.values.written.get(&id(edited)).copied()
    }

    pub fn as_read(&self, written: &Item<'_>) -> Option<(&'a Item<'a>, usize)> {
        self.read.get(&id(written)).copied()
    }

    pub fn keeps_item(&self, written: &Item<'_>) -> bool {
        self.items.taken.contains(&id(written))
    }

    pub fn keeps_value(&self, written: &Item<'_>) -> bool {
        self.values.taken.contains(&id(written))
    }

    pub fn is_implied(&self, edited: &Item<'_>) -> bool {
        self.implied.contains(&id(edited))
    }

    pub fn is_unchanged(&self, written: &Item<'_>, edited: &Item<'_>) -> bool {
        self.as_read(written).is_some_and(|(read, _)| read.value == edited.value)
    }

    fn children_as_read(&self, written: &Item<'_>) -> &'a [Item<'a>] {
        self.as_read(written).map_or(&[], |(read, _)| read.children())
    }

    fn align(&mut self, written: &'a Item<'a>, read: &'a Item<'a>, index: usize) {
        self.read.insert(id(written), (read, index));
        let names = by_name(read.children());
        for (index, child) in written.children().iter().enumerate() {
            let index = if child.has_key() { names.get(child.name.as_str()).copied() } else { Some(index) };
            if let Some((index, read)) = index.and_then(|index| Some((index, read.children().get(index)?))) {
                self.align(child, read, index);
            }
        }
    }

    fn pair(&mut self, written: &'a Item<'a>, edited: &'a Item<'a>) {
        if self.items.join(written, edited) {
            self.pair_values(written, edited);
        }
    }

    fn pair_values(&mut self, written: &'a Item<'a>, edited: &'a Item<'a>) {
        let can_serve = self.is_unchanged(written, edited) || self.is_same_list(written, edited);
        if !(can_serve && self.values.join(written, edited)) {
            return;
        }
        let (written, read, edited) = (written.children(), self.children_as_read(written), edited.children());
        if !edited.iter().all(Item::has_key) {
            let pairs = in_sequence(read, edited).into_iter().filter_map(|(old, new)| Some((written.get(old)?, new)));
            return pairs.for_each(|(written, new)| self.pair(written, &edited[new]));
        }
        let (in_written, in_read) = (by_name(written), by_name(read));
        for child in edited {
            match [&in_written, &in_read].map(|names| names.get(child.name.as_str())) {
                [Some(&index), _] => self.pair(&written[index], child),
                [None, Some(&index)] if read[index] == *child => drop(self.implied.insert(id(child))),
                _ => {}
            }
        }
    }

    /// Whether the edited value is the written list with other items in it. A node may have become another kind.
    fn is_same_list(&self, written: &Item<'_>, edited: &Item<'_>) -> bool {
        let read = self.as_read(written).map_or(written, |(read, _)| read);
        let keys = || [written, edited].into_iter().flat_map(Item::children).map(Item::has_key);
        let (has_fields, has_names) =
            (keys().all(|has| has), !read.value.head.is_empty() && !edited.value.head.is_empty());
        let is_alike = if read.value.head == edited.value.head {
            has_fields || keys().all(|has| !has)
        } else {
            has_fields && has_names
        };
        // Parts that are known only by their order can't be matched once the writer has regrouped them.
        let is_regrouped = has_names && !has_fields && written.children().len() != read.children().len();
        is_alike
            && !is_regrouped
            && written.value.list.is_some()
            && edited.value.list.is_some()
            && read.value.bracket() == edited.value.bracket()
    }

    /// Pairs what is no longer under the key that it had, or no longer in the same list.
    fn follow_strays(&mut self, written: &'a Item<'a>, edited: &'a Item<'a>) {
        let mut gone = Member::all(written);
        gone.retain(|old| self.as_read(old.item).is_some() && !self.keeps_value(old.item));
        let mut new = Member::all(edited);
        new.retain(|new| self.value(new.item).is_none());

        let wanted: HashSet<_> = new.iter().filter(|new| self.item(new.item).is_none()).map(Member::identity).collect();
        let (moved, others): (Vec<_>, Vec<_>) = gone.into_iter().partition(|old| {
            !self.keeps_item(old.item) && old.identity().is_some() && wanted.contains(&old.identity())
        });
        let moved: HashMap<_, _> = moved.into_iter().map(|old| (old.identity(), old.item)).collect();
        for new in new {
            if let Some(old) = moved.get(&new.identity()) {
                self.pair(old, new.item);
            }
            if self.value(new.item).is_some() {
                continue;
            }
            let likeness = |old: &'_ Member<'a>| Some((self.likeness(old, &new)?, *old));
            let best = others.iter().rev().filter_map(likeness).max_by_key(|(likeness, _)| *likeness);
            if let Some((likeness, old)) = best {
                if likeness.is_sibling || old.item.is_entry() && new.item.is_entry() {
                    self.pair(old.item, new.item);
                }
                self.pair_values(old.item, new.item);
            }
        }
    }

    /// `None` unless `new` may be `old` under another name, or written inline where that wasn't, or the reverse.
    fn likeness(&self, old: &Member<'a>, new: &Member<'a>) -> Option<Likeness> {
        if old.item.value.head != new.item.value.head && new.item.value.list.is_some() || self.keeps_value(old.item) {
            return None;
        }
        let is_sibling = self.value(new.parent).is_some_and(|parent| id(parent) == id(old.parent))
            && !self.keeps_item(old.item)
            && self.item(new.item).is_none();
        let is_named_list = new.item.value.list.is_some() && !new.item.value.head.is_empty();
        if !(is_sibling || is_named_list) {
            return None;
        }
        let fields = self.children_as_read(old.item);
        let likeness = Likeness {
            is_equal: self.is_unchanged(old.item, new.item),
            shared: new.item.children().iter().filter(|child| child.has_key() && fields.contains(child)).count(),
            is_in_place: is_sibling && old.neighbours().into_iter().zip(new.neighbours()).any(|(old, new)| old == new),
            is_sibling,
        };
        (likeness.is_equal || likeness.shared > 0 || likeness.is_in_place && new.item.is_entry()).then_some(likeness)
    }
}

/// The weightiest evidence comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    is_in_place: bool,
    is_equal: bool,
    /// How many fields are the same.
    shared: usize,
    is_sibling: bool,
}

fn by_name<'a>(items: &'a [Item<'_>]) -> HashMap<&'a str, usize> {
    items
        .iter()
        .enumerate()
        .filter(|(_, item)| item.has_key())
        .map(|(index, item)| (item.name.as_str(), index))
        .collect()
}

/// Pairs the indices of two lists with no keys. Where one has lost or gained items, the next that are equal show which.
fn in_sequence(old: &[Item<'_>], new: &[Item<'_>]) -> Vec<(usize, usize)> {
    let (mut pairs, mut from, mut to) = (Vec::new(), 0, 0);
    while from < old.len() && to < new.len() {
        let is_shifted = old[from] != new[to] && (old.len() > FEW || old.len() != new.len());
        let lost = is_shifted.then(|| old[from..].iter().position(|item| *item == new[to])).flatten();
        let gained = is_shifted.then(|| new[to..].iter().position(|item| *item == old[from])).flatten();
        match (lost, gained) {
            (Some(lost), _) if gained.is_none_or(|gained| lost <= gained) => from += lost,
            (_, Some(gained)) => to += gained,
            _ => {}
        }
        pairs.push((from, to));
        (from, to) = (from + 1, to + 1);
    }
    pairs
}

/// A list no longer than this may be a vector, whose numbers change in place.
const FEW: usize = crate::Numbers::WIDEST;
