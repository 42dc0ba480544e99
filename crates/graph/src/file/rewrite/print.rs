//! Prints the edited tree, in the written text wherever it has an origin, and in the file's manner elsewhere.

use std::collections::HashMap;

use super::super::write::INDENT;
use super::origins::{Origins, id};
use super::syntax::{Item, List, has_blank_line, is_comment, is_space, starts_a_line, tokens};

pub(super) fn print<'a>(written: &'a Item<'a>, edited: &'a Item<'a>, origins: &'a Origins<'a>) -> String {
    let first_line =
        [written.lead, written.value.text, written.remark].into_iter().find_map(|text| text.split_once('\n'));
    let mut printer = Printer {
        origins,
        newline: if first_line.is_some_and(|(line, _)| line.ends_with('\r')) { "\r\n" } else { "\n" },
        step: step_of(written).unwrap_or(INDENT),
        text: String::new(),
        indent: String::new(),
        is_in_comment: false,
    };
    printer.copy(written.lead, &printer.margin("", false));
    printer.value(edited);
    printer.text + written.remark
}

/// How much further in than a list the file puts its items.
fn step_of<'a>(item: &Item<'a>) -> Option<&'a str> {
    let step = |child: &Item<'a>| child.indent.strip_prefix(item.value.indent).filter(|step| !step.is_empty());
    item.children().iter().find_map(|child| step(child).or_else(|| step_of(child)))
}

struct Printer<'a> {
    origins: &'a Origins<'a>,
    newline: &'a str,
    step: &'a str,
    text: String,
    /// Of the line that is being printed.
    indent: String,
    /// Whether that line ends in a `//` comment, so that nothing more can go on it.
    is_in_comment: bool,
}

/// Shifts the lines of some text, which was indented by `from` where it stood.
struct Margin<'a> {
    from: &'a str,
    to: String,
    /// Whether the text is the writer's, and so is to take the file's indentation and line ends.
    is_plain: bool,
}

/// What becomes of one place in a written list.
enum Row<'a> {
    /// The written item, and the edited one that it stands for.
    Kept(&'a Item<'a>, &'a Item<'a>),
    /// A default that is spelt out, which neither plain writing has.
    Default(&'a Item<'a>),
    Removed(&'a Item<'a>),
    Inserted(&'a Item<'a>),
}

impl<'a> Printer<'a> {
    fn margin(&self, from: &'a str, is_plain: bool) -> Margin<'a> {
        Margin { from, to: self.indent.clone(), is_plain }
    }

    fn value(&mut self, edited: &'a Item<'a>) {
        let origin = self.origins.value(edited);
        match (origin, origin.and_then(|written| written.value.list.as_ref())) {
            (Some(written), _) if self.origins.is_unchanged(written, edited) => {
                self.copy(written.value.text, &self.margin(written.value.indent, false));
            }
            (Some(written), Some(list)) if !self.is_outgrown(written, edited) => self.merged(written, list, edited),
            _ => self.plain(edited),
        }
    }

    /// Whether a list that was empty, or that fitted on a line, has gained too much to go on as it began.
    fn is_outgrown(&self, written: &Item<'_>, edited: &Item<'_>) -> bool {
        let is_short = |item: &Item<'_>| !item.value.text.contains('\n');
        let fitted = self.origins.as_read(written).is_some_and(|(read, _)| is_short(read)) && is_short(written);
        let has_grown = edited.children().len() > written.children().len() && !is_short(edited);
        (written.children().is_empty() || fitted && has_grown) && !tokens(written.value.text).any(is_comment)
    }

    /// A value as the writer lays it out. Its parts may still have origins.
    fn plain(&mut self, edited: &'a Item<'a>) {
        let margin = self.margin(edited.value.indent, true);
        self.copy(edited.value.head, &margin);
        let Some(List { open, remark, items, end, close }) = &edited.value.list else { return };
        [open, remark].into_iter().for_each(|text| self.copy(text, &margin));
        for item in items {
            self.copy(item.gap, &margin);
            self.item(item, !item.comma.is_empty());
        }
        [end, close].into_iter().for_each(|text| self.copy(text, &margin));
    }

    fn item(&mut self, edited: &'a Item<'a>, has_comma: bool) {
        let written = self.origins.item(edited);
        let model = written.unwrap_or(edited);
        let margin = self.margin(model.indent, written.is_none());
        let key = if model.name == edited.name { model.key } else { edited.key };
        [model.lead, key, model.colon].into_iter().for_each(|text| self.copy(text, &margin));
        self.value(edited);
        self.finish(model, has_comma, &margin);
    }

    fn finish(&mut self, item: &Item<'_>, has_comma: bool, margin: &Margin<'_>) {
        let comma = if has_comma { "," } else { "" };
        [item.comma.trim_end_matches(','), comma, item.remark].into_iter().for_each(|text| self.copy(text, margin));
    }

    fn merged(&mut self, written: &'a Item<'a>, list: &'a List<'a>, edited: &'a Item<'a>) {
        let margin = self.margin(written.value.indent, false);
        let is_same_kind = self.origins.as_read(written).is_none_or(|(read, _)| read.value.head == edited.value.head);
        let head = if is_same_kind { written.value.head } else { edited.value.head };
        [head, list.open, list.remark].into_iter().for_each(|text| self.copy(text, &margin));

        let (rows, spacing) = (self.rows(list, edited), self.spacing(written, list));
        let is_printed = |row: &Row<'_>| !matches!(row, Row::Removed(_));
        let (first, last) = (rows.iter().position(is_printed), rows.iter().rposition(is_printed));
        let ends_in_comma = list.items.last().map_or(spacing != " ", |item| !item.comma.is_empty());
        // The space and comments that removed items have left since the last that was printed.
        let mut left: Option<String> = None;
        for (index, row) in rows.iter().enumerate() {
            let gap = match row {
                Row::Inserted(_) if index == 0 && spacing == " " => "",
                Row::Inserted(_) => &spacing,
                Row::Kept(item, _) | Row::Default(item) | Row::Removed(item) => {
                    let has_lost_first_place =
                        id(item) == id(&list.items[0]) && first.is_some_and(|first| first < index);
                    if item.gap.is_empty() && has_lost_first_place { " " } else { item.gap }
                }
            };
            let gap = left.take().map_or_else(|| gap.to_owned(), |left| closed_up(&left, gap));
            if is_printed(row) {
                self.copy(&gap, &margin);
            }
            let has_comma = ends_in_comma || Some(index) != last;
            match *row {
                Row::Kept(_, item) | Row::Inserted(item) => self.item(item, has_comma),
                Row::Default(item) => {
                    [item.lead, item.key, item.colon, item.value.text]
                        .into_iter()
                        .for_each(|text| self.copy(text, &margin));
                    self.finish(item, has_comma, &margin);
                }
                Row::Removed(item) => left = Some(gap + &self.left_by(item)),
            }
        }
        let end = left.as_deref().unwrap_or_default().trim_end().to_owned() + list.end;
        let is_bare = last.is_none() && list.remark.is_empty() && end.trim().is_empty();
        [if is_bare { "" } else { &end }, list.close].into_iter().for_each(|text| self.copy(text, &margin));
    }

    /// The space to put before a new item: a line of its own if any has one.
    fn spacing(&self, written: &Item<'_>, list: &List<'_>) -> String {
        match list.items.iter().find(|item| item.gap.contains('\n')) {
            Some(item) => [self.newline, item.indent].concat(),
            None if list.items.is_empty() && list.end.contains('\n') => {
                [self.newline, written.value.indent, self.step].concat()
            }
            None => " ".into(),
        }
    }

    /// Items stay where they were written, unless the edit has changed their order. The rest go among them.
    fn rows(&self, list: &'a List<'a>, edited: &'a Item<'a>) -> Vec<Row<'a>> {
        let edited: Vec<_> = edited.children().iter().filter(|item| !self.origins.is_implied(item)).collect();
        let slots = self.slots(list, &edited);
        let mut rows: Vec<_> = list.items.iter().enumerate().map(|(slot, item)| (slot, self.unclaimed(item))).collect();
        let mut inserted = Vec::new();
        let mut after = 0;
        for (index, (&item, &slot)) in edited.iter().zip(&slots).enumerate() {
            if let Some(slot) = slot {
                rows[slot].1 = Row::Kept(&list.items[slot], item);
                after = after.max(slot + 1);
            } else {
                inserted.push((slots[index..].iter().flatten().copied().fold(after, usize::min), Row::Inserted(item)));
            }
        }
        inserted.append(&mut rows);
        inserted.sort_by_key(|(slot, _)| *slot);
        inserted.into_iter().map(|(_, row)| row).collect()
    }

    /// For each edited item that stays where it is, its index in the written list.
    fn slots(&self, list: &List<'_>, edited: &[&Item<'_>]) -> Vec<Option<usize>> {
        let indices: HashMap<_, _> = list.items.iter().enumerate().map(|(slot, item)| (id(item), slot)).collect();
        let mut slots: Vec<_> = edited.iter().map(|item| indices.get(&id(self.origins.item(item)?)).copied()).collect();
        let rank =
            |(index, slot): (usize, &Option<usize>)| Some((index, self.origins.as_read(&list.items[(*slot)?])?.1));
        let (ranked, ranks): (Vec<_>, Vec<_>) = slots.iter().enumerate().filter_map(rank).unzip();
        for (index, is_in_order) in ranked.into_iter().zip(longest_rise(&ranks)) {
            slots[index] = slots[index].filter(|_| is_in_order);
        }
        slots
    }

    fn unclaimed(&self, written: &'a Item<'a>) -> Row<'a> {
        let is_default = written.has_key() && self.origins.as_read(written).is_none();
        if is_default { Row::Default(written) } else { Row::Removed(written) }
    }

    /// The comments that stay where an item was. A deleted entry takes those inside it and at the end of its line,
    /// but one above it may head a whole section.
    fn left_by(&self, written: &Item<'a>) -> String {
        if self.origins.keeps_item(written) {
            return String::new();
        }
        let keeps_remark = !written.is_entry() || self.origins.keeps_value(written);
        let trivia = self.between_entries(written).into_iter().chain(keeps_remark.then_some(written.remark));
        let comments = trivia.flat_map(tokens).filter(|token| is_comment(token));
        comments.fold(written.lead.to_owned(), |text, comment| text + comment + self.newline + written.indent)
    }

    /// The trivia between the entries of the maps in a value that has gone.
    fn between_entries(&self, written: &Item<'a>) -> Vec<&'a str> {
        let Some(list) = written.value.list.as_ref().filter(|_| !self.origins.keeps_value(written)) else {
            return Vec::new();
        };
        let in_map = |trivia: &'a str| (list.close == "}").then_some(trivia);
        let of_item = |item: &Item<'a>| {
            let lead = in_map(item.lead).filter(|_| !self.origins.keeps_item(item));
            in_map(item.gap).into_iter().chain(lead).chain(self.between_entries(item))
        };
        in_map(list.remark).into_iter().chain(list.items.iter().flat_map(of_item)).chain(in_map(list.end)).collect()
    }

    fn copy(&mut self, text: &str, margin: &Margin<'_>) {
        for token in tokens(text) {
            if starts_a_line(token) {
                self.start_line(token, margin);
                continue;
            }
            if self.is_in_comment {
                if is_space(token) {
                    continue;
                }
                self.text.extend([self.newline, &self.indent]);
            }
            self.is_in_comment = token.starts_with("//");
            if margin.is_plain && self.newline == "\r\n" && token.starts_with('"') {
                self.text.extend(token.split_inclusive('\n').map(with_bare_return));
            } else {
                self.text += token;
            }
        }
    }

    fn start_line(&mut self, space: &str, margin: &Margin<'_>) {
        let (ends, indent) = space.split_at(space.rfind('\n').map_or(0, |end| end + 1));
        self.indent = match indent.strip_prefix(margin.from) {
            Some(further) if margin.is_plain => margin.to.clone() + &further.replace(INDENT, self.step),
            Some(further) => margin.to.clone() + further,
            None => indent.into(),
        };
        self.text.extend([if margin.is_plain { self.newline } else { ends }, &self.indent]);
        self.is_in_comment = false;
    }
}

/// The trivia before and after an item that has gone, as one. A blank line on either side stays.
fn closed_up(before: &str, after: &str) -> String {
    let (kept, rest) = (before.trim_end(), after.trim_start());
    let (ours, theirs) = (&before[kept.len()..], &after[..after.len() - rest.len()]);
    let takes_theirs = theirs.contains('\n') && (has_blank_line(theirs) || !has_blank_line(ours));
    [kept, if takes_theirs { theirs } else { ours }, rest].concat()
}

/// A line of a quoted text that ends in the escape `\r`, with the character itself in its place.
fn with_bare_return(line: &str) -> String {
    let is_escape = |start: &&str| (start.len() - start.trim_end_matches('\\').len()).is_multiple_of(2);
    line.strip_suffix("\\r\n").filter(is_escape).map_or_else(|| line.into(), |start| format!("{start}\r\n"))
}

/// Which of some numbers lie on a longest rising sequence among them, by patience sorting.
fn longest_rise(numbers: &[usize]) -> Vec<bool> {
    let (mut ends, mut previous): (Vec<usize>, Vec<Option<usize>>) = Default::default();
    for (index, number) in numbers.iter().enumerate() {
        let length = ends.partition_point(|&end| numbers[end] < *number);
        previous.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        ends.splice(length..ends.len().min(length + 1), [index]);
    }
    let mut is_on = vec![false; numbers.len()];
    std::iter::successors(ends.last().copied(), |&index| previous[index]).for_each(|index| is_on[index] = true);
    is_on
}
