//! Cuts valid RON into a tree of slices that leaves out no byte.
//!
//! The crates that do this refuse a field called `true`, which a switch has.

/// A word or a string, or a list in brackets that may have a name.
pub(super) struct Value<'a> {
    /// All of it.
    pub text: &'a str,
    /// The indentation of the line that it starts on.
    pub indent: &'a str,
    /// What comes before its bracket, which is all of it if it has none.
    pub head: &'a str,
    pub list: Option<List<'a>>,
}

pub(super) struct List<'a> {
    /// From the head up to and with the bracket.
    pub open: &'a str,
    /// The comments that end the bracket's line.
    pub remark: &'a str,
    pub items: Vec<Item<'a>>,
    /// The space and comments before the closing bracket.
    pub end: &'a str,
    pub close: &'a str,
}

/// One part of a list, in the order of its text.
pub(super) struct Item<'a> {
    /// The space before it, with any comments that a blank line sets apart.
    pub gap: &'a str,
    /// The comments just before it, and the space after them.
    pub lead: &'a str,
    /// This and the colon, with the space around that, are empty in a tuple or an array.
    pub key: &'a str,
    pub colon: &'a str,
    pub value: Value<'a>,
    /// The comma and what comes before it, if it has one.
    pub comma: &'a str,
    /// The comments that end its last line.
    pub remark: &'a str,
    /// Its key, however that is spelt.
    pub name: String,
    /// The indentation of the line that it starts on.
    pub indent: &'a str,
}

impl<'a> Item<'a> {
    /// A whole file. What comes before its value is the lead, and what comes after is the remark.
    pub fn file(text: &'a str) -> Self {
        let mut parser = Parser { text, at: 0, indent: "" };
        loop {
            parser.trivia();
            let (lead, value) = (parser.since(0), parser.value());
            // An attribute, such as `#![enable(…)]`, looks like a list with a name.
            if !value.head.starts_with('#') {
                return Self { lead, remark: &text[parser.at..], ..Self::of(value) };
            }
        }
    }

    fn of(value: Value<'a>) -> Self {
        let (name, indent) = (String::new(), value.indent);
        Self { gap: "", lead: "", key: "", colon: "", value, comma: "", remark: "", name, indent }
    }

    pub fn has_key(&self) -> bool {
        !self.key.is_empty()
    }

    /// Whether it is in a map, under a name of the author's, and not a field.
    pub fn is_entry(&self) -> bool {
        self.key.contains('"')
    }

    pub fn children(&self) -> &[Self] {
        self.value.list.as_ref().map_or(&[], |list| &list.items)
    }
}

impl Value<'_> {
    /// Its closing bracket, if it is a list.
    pub fn bracket(&self) -> Option<&str> {
        self.list.as_ref().map(|list| list.close)
    }
}

/// Space and comments don't count.
impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.head == other.head
            && self.bracket() == other.bracket()
            && self.list.as_ref().map(|list| &list.items) == other.list.as_ref().map(|list| &list.items)
    }
}

impl PartialEq for Item<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key && self.value == other.value
    }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    indent: &'a str,
}

impl<'a> Parser<'a> {
    fn since(&self, start: usize) -> &'a str {
        &self.text[start..self.at]
    }

    fn ahead(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        tokens(&self.text[self.at..])
    }

    fn trivia(&mut self) -> &'a str {
        let start = self.at;
        for token in self.ahead().take_while(|token| is_trivia(token)) {
            self.at += token.len();
            if let Some((_, indent)) = token.rsplit_once('\n').filter(|_| is_space(token)) {
                self.indent = indent;
            }
        }
        self.since(start)
    }

    /// The next token and the trivia before it, if it is wanted.
    fn take(&mut self, is_wanted: impl Fn(&str) -> bool) -> Option<&'a str> {
        let (start, token) = (self.at, self.ahead().find(|token| !is_trivia(token)).filter(|token| is_wanted(token))?);
        self.trivia();
        self.at += token.len();
        Some(self.since(start))
    }

    /// The rest of the line, if that is only trivia.
    fn remark(&mut self) -> &'a str {
        let start = self.at;
        let trivia: Vec<_> = self.ahead().take_while(|token| is_trivia(token)).collect();
        let count = trivia.iter().position(|token| starts_a_line(token)).unwrap_or(0);
        self.at += trivia[..count].iter().map(|token| token.len()).sum::<usize>();
        self.since(start)
    }

    fn value(&mut self) -> Value<'a> {
        let (start, indent) = (self.at, self.indent);
        while self.take(|token| !token.starts_with(PUNCTUATION)).is_some() {}
        let head = self.since(start);
        let list = self.take(|token| token.starts_with(['(', '[', '{'])).map(|open| self.list(open));
        Value { text: self.since(start), indent, head, list }
    }

    fn list(&mut self, open: &'a str) -> List<'a> {
        let (remark, mut items) = (self.remark(), Vec::new());
        loop {
            let (trivia, start) = (self.trivia(), self.at);
            let close = self.take(|token| token.starts_with([')', ']', '}']));
            let item = close.is_none().then(|| self.item(trivia)).filter(|_| self.at > start);
            let Some(item) = item else { return List { open, remark, items, end: trivia, close: self.since(start) } };
            items.push(item);
        }
    }

    fn item(&mut self, trivia: &'a str) -> Item<'a> {
        let mut item = Item::of(self.value());
        let key_end = self.at;
        if self.take(|token| token == ":").is_some() {
            self.trivia();
            (item.key, item.colon) = (item.value.text, self.since(key_end));
            (item.name, item.value) = (name_of(item.key), self.value());
        }
        item.comma = self.take(|token| token == ",").unwrap_or_default();
        item.remark = self.remark();
        (item.gap, item.lead) = trivia.split_at(start_of_lead(trivia));
        item
    }
}

/// Spaces are left out, since a key that lists several names may have them or not.
fn name_of(key: &str) -> String {
    let name = key.contains('"').then(|| ron::from_str::<String>(key).ok()).flatten();
    name.as_deref().unwrap_or(key.trim_start_matches("r#")).split_whitespace().collect()
}

/// After the last blank line, or else at the first comment.
fn start_of_lead(trivia: &str) -> usize {
    let (mut at, mut start) = (0, 0);
    for token in tokens(trivia) {
        if is_space(token) && (at == 0 || has_blank_line(token)) {
            start = at + token.len();
        }
        at += token.len();
    }
    start
}

const PUNCTUATION: [char; 8] = ['(', ')', '[', ']', '{', '}', ',', ':'];

/// Runs of space, comments, quoted texts, words and single marks.
pub(super) fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let token;
        (token, text) = text.split_at(token_length(text).unwrap_or(text.len()));
        (!token.is_empty()).then_some(token)
    })
}

/// `None` if it runs to the end.
fn token_length(text: &str) -> Option<usize> {
    let hashes = text.trim_start_matches('b').strip_prefix('r').map(|rest| (rest, rest.trim_start_matches('#')));
    if let Some((rest, quoted)) = hashes.filter(|(_, quoted)| quoted.starts_with('"')) {
        let close = format!("\"{}", &rest[..rest.len() - quoted.len()]);
        return Some(text.len() - quoted.len() + 1 + quoted[1..].find(&close)? + close.len());
    }
    match text.chars().next()? {
        _ if text.starts_with("//") => text.lines().next().map(str::len),
        _ if text.starts_with("/*") => block_comment_length(text),
        quote @ ('"' | '\'') => quoted_length(text, quote),
        first if PUNCTUATION.contains(&first) => Some(1),
        first if is_blank(first) => text.find(|next| !is_blank(next)),
        first => {
            let ends_a_word = |next: char| is_blank(next) || PUNCTUATION.contains(&next) || "\"'/".contains(next);
            Some(first.len_utf8() + text[first.len_utf8()..].find(ends_a_word)?)
        }
    }
}

/// These nest.
fn block_comment_length(text: &str) -> Option<usize> {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 {
        (depth, at) = match text.as_bytes().get(at..at + 2)? {
            b"/*" => (depth + 1, at + 2),
            b"*/" => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    Some(at)
}

fn quoted_length(text: &str, quote: char) -> Option<usize> {
    let mut rest = text.char_indices().skip(1);
    loop {
        match rest.next()? {
            (_, '\\') => drop(rest.next()),
            (at, found) if found == quote => return Some(at + 1),
            _ => {}
        }
    }
}

/// RON counts the marks of writing direction as space.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || ['\u{200e}', '\u{200f}'].contains(&character)
}

pub(super) fn is_space(token: &str) -> bool {
    token.starts_with(is_blank)
}

pub(super) fn is_comment(token: &str) -> bool {
    token.starts_with("//") || token.starts_with("/*")
}

fn is_trivia(token: &str) -> bool {
    is_space(token) || is_comment(token)
}

pub(super) fn starts_a_line(token: &str) -> bool {
    is_space(token) && token.contains('\n')
}

pub(super) fn has_blank_line(space: &str) -> bool {
    space.matches('\n').count() > 1
}
