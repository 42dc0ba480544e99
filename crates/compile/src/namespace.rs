//! Keeps the names of several pieces of WGSL apart in one module, which WGSL can't do itself.

use std::collections::{HashMap, HashSet};

/// Hands out prefixes, such as `warp__`, made from the names of kinds: like work then has like text.
#[derive(Default)]
pub(crate) struct Prefixes(HashMap<String, usize>);

impl Prefixes {
    /// Only letters and digits of `name` are kept, so no text of a user's becomes code.
    pub fn fresh(&mut self, name: &str) -> String {
        let words: Vec<_> = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let mut stem = words.join("_");
        if !stem.starts_with(|c: char| c.is_ascii_alphabetic()) {
            stem.insert(0, 'n');
        }
        let uses = self.0.entry(stem.clone()).or_default();
        *uses += 1;
        if *uses == 1 { format!("{stem}__") } else { format!("{stem}__{uses}__") }
    }
}

/// The identifiers in `source`, outside its comments.
pub(crate) fn identifiers(source: &str) -> HashSet<&str> {
    tokens(source).filter(|token| is_identifier(token)).collect()
}

/// `source` with `prefix` on every name that it declares at the top level, and on those `provided`.
pub(crate) fn prefixed(source: &str, prefix: &str, provided: &[impl AsRef<str>]) -> String {
    let mut own = declared(source);
    own.extend(provided.iter().map(AsRef::as_ref));
    let mut renamed = String::with_capacity(2 * source.len());
    let (mut last, mut in_struct) = ("", false);
    for token in tokens(source) {
        let is_member = last == "." || last == "@" || (in_struct && matches!(last, "{" | "," | ")"));
        if !is_member && is_identifier(token) && own.contains(token) {
            renamed.push_str(prefix);
        }
        renamed.push_str(token);
        if is_significant(token) {
            in_struct = (in_struct || token == "struct") && token != "}";
            last = token;
        }
    }
    renamed
}

/// `source` without its comments and its spacing.
pub(crate) fn significant_tokens(source: &str) -> Vec<&str> {
    tokens(source).filter(|token| is_significant(token)).collect()
}

pub(crate) fn has_loops(source: &str) -> bool {
    tokens(source).any(starts_loop)
}

fn starts_loop(token: &str) -> bool {
    matches!(token, "loop" | "for" | "while")
}

/// `source` with a statement at the top of each loop's body, if it has any loops. One that comes to a barrier takes the second.
pub(crate) fn with_in_each_loop(source: &str, statements: [&str; 2]) -> Option<String> {
    let tokens: Vec<_> = tokens(source).collect();
    let barriers = barriers(&tokens);
    let (mut changed, mut awaited) = (String::new(), None);
    for (index, &token) in tokens.iter().enumerate() {
        changed.push_str(token);
        if starts_loop(token) {
            awaited =
                Some(statements[usize::from(through_block(&tokens[index..]).any(|word| barriers.contains(word)))]);
        } else if token == "{" {
            changed.extend(awaited.take());
        }
    }
    (changed.len() > source.len()).then_some(changed)
}

/// WGSL's barriers, and the functions that come to one.
fn barriers<'a>(tokens: &[&'a str]) -> HashSet<&'a str> {
    let mut found = HashSet::from(["workgroupBarrier", "storageBarrier", "textureBarrier", "workgroupUniformLoad"]);
    let functions = || (0..tokens.len()).filter(|&index| tokens[index] == "fn").map(|index| &tokens[index + 1..]);
    let name = |function: &[&'a str]| function.iter().copied().find(|token| is_significant(token));
    while let Some(new) = functions()
        .filter(|function| through_block(function).any(|word| found.contains(word)))
        .find_map(|function| name(function).filter(|name| !found.contains(name)))
    {
        found.insert(new);
    }
    found
}

/// The tokens up to the end of the next block.
fn through_block<'a>(tokens: &[&'a str]) -> impl Iterator<Item = &'a str> {
    let mut depth = 0;
    tokens.iter().copied().take_while(move |&token| {
        depth += i32::from(token == "{") - i32::from(token == "}");
        token != "}" || depth > 0
    })
}

fn declared(source: &str) -> HashSet<&str> {
    let mut names = HashSet::new();
    let (mut depth, mut awaits_name) = (0, false);
    for token in tokens(source).filter(|token| is_significant(token)) {
        match token {
            "{" => depth += 1,
            "}" => depth -= 1,
            "fn" | "const" | "struct" | "alias" | "var" if depth == 0 => awaits_name = true,
            "private" | "workgroup" => {}
            name if awaits_name && is_identifier(name) => {
                names.insert(name);
                awaits_name = false;
            }
            _ => {}
        }
    }
    names
}

fn is_identifier(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_')
}

fn is_significant(token: &str) -> bool {
    !token.starts_with(char::is_whitespace) && !token.starts_with("//") && !token.starts_with("/*")
}

/// Words, comments, runs of space and single characters, which together make up all of `source`.
fn tokens(mut source: &str) -> impl Iterator<Item = &str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    std::iter::from_fn(move || {
        let first = source.chars().next()?;
        let length = match first {
            '/' if source.starts_with("//") => source.find('\n'),
            '/' if source.starts_with("/*") => block_comment_length(source),
            _ if is_word(first) => source.find(|c| !is_word(c)),
            _ if first.is_whitespace() => source.find(|c: char| !c.is_whitespace()),
            _ => Some(first.len_utf8()),
        };
        let token;
        (token, source) = source.split_at(length.unwrap_or(source.len()));
        Some(token)
    })
}

/// Block comments nest.
fn block_comment_length(source: &str) -> Option<usize> {
    let (mut depth, mut at) = (0, 0);
    loop {
        let change = match source.as_bytes().get(at..at + 2)? {
            b"/*" => 1,
            b"*/" => -1,
            _ => 0,
        };
        depth += change;
        at += if change == 0 { 1 } else { 2 };
        if depth == 0 {
            return Some(at);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_comments_and_locals_keep_their_names() {
        let source = "struct Ray { x: f32, next: Ray }\nconst x = 1; /* x /* x */ x */ fn next(r: Ray) { let y = r.x + x + AXES; } // x";
        let expected = "struct a__Ray { x: f32, next: a__Ray }\nconst a__x = 1; /* x /* x */ x */ fn a__next(r: a__Ray) { let y = r.x + a__x + a__AXES; } // x";
        assert_eq!(prefixed(source, "a__", &["AXES"]), expected);
    }

    #[test]
    fn only_the_bodies_of_loops_take_the_statement() {
        let source = "fn f() { /* loop { */ for (;;) { while x { } } if looped { } loop { continuing { } } }";
        let expected = "fn f() { /* loop { */ for (;;) {! while x {! } } if looped { } loop {! continuing { } } }";
        assert_eq!(with_in_each_loop(source, ["!", "?"]).unwrap(), expected);
        assert_eq!(with_in_each_loop("fn f() { } // for {", ["!", "?"]), None);
    }

    #[test]
    fn a_loop_that_comes_to_a_barrier_by_any_way_takes_the_other() {
        let source =
            "fn f() { loop { g(); while x { } } for (;;) { } } fn g() { h(); } fn h() { loop { workgroupBarrier(); } }";
        let expected = "fn f() { loop {? g(); while x {! } } for (;;) {! } } fn g() { h(); } fn h() { loop {? workgroupBarrier(); } }";
        assert_eq!(with_in_each_loop(source, ["!", "?"]).unwrap(), expected);
    }

    #[test]
    fn any_name_gives_a_prefix_of_its_own() {
        let mut prefixes = Prefixes::default();
        let made = ["fumée", "煙", "煙", "2", "a */ b", "a_b"].map(|name| prefixes.fresh(name));
        assert_eq!(made, ["fum_e__", "n__", "n__2__", "n2__", "a_b__", "a_b__2__"]);
    }
}
