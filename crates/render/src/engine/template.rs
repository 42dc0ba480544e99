//! Fills in a shader's text. `{{name}}` is a value, `{{#name}}…{{/name}}` is kept if a switch is on, and
//! `{{^name}}…{{/name}}` if it is off. A value is never searched for tags.

use std::collections::HashMap;

#[derive(Default)]
pub(crate) struct Blanks {
    values: HashMap<&'static str, String>,
    switches: HashMap<&'static str, bool>,
}

impl Blanks {
    pub fn switch(&mut self, name: &'static str, is_on: bool) {
        self.switches.insert(name, is_on);
    }

    /// Text of our own, which goes in as code.
    pub fn code(&mut self, name: &'static str, code: impl ToString) {
        self.values.insert(name, code.to_string());
    }

    /// Floats with commas between them, and some to a line.
    pub fn numbers(&mut self, name: &'static str, numbers: &[f64]) {
        let line = |numbers: &[f64]| numbers.iter().map(|&number| float(number)).collect::<Vec<_>>().join(", ");
        self.code(name, numbers.chunks(8).map(line).collect::<Vec<_>>().join(",\n"));
    }

    /// A call to a line, each with some floats, and commas between them.
    pub fn calls<const N: usize>(&mut self, name: &'static str, callee: &str, calls: impl Iterator<Item = [f32; N]>) {
        let call = |numbers: [f32; N]| format!("{callee}({})", numbers.map(|number| float(number.into())).join(", "));
        self.code(name, calls.map(call).collect::<Vec<_>>().join(",\n"));
    }

    /// A user's text, without the marks that could end a comment or a string, or start a directive.
    pub fn text(&mut self, name: &'static str, text: &str) {
        let is_inert = |character: char| character.is_alphanumeric() || " ._-/".contains(character);
        self.code(name, text.replace(|character| !is_inert(character), "_"));
    }

    pub fn fill(&self, template: &str) -> String {
        let (mut filled, mut sections) = (String::new(), Vec::new());
        for line in template.lines() {
            let indent = &line[..line.len() - line.trim_start().len()];
            let mut pieces = line.split("{{");
            let mut kept = String::from(pieces.next().filter(|_| !sections.contains(&false)).unwrap_or_default());
            for piece in pieces {
                let (tag, after) = piece.split_once("}}").expect("a template's tags are closed");
                match tag.split_at(1) {
                    ("#", name) => sections.push(self.switches[name]),
                    ("^", name) => sections.push(!self.switches[name]),
                    ("/", _) => drop(sections.pop()),
                    _ if sections.contains(&false) => {}
                    _ => kept += &self.values[tag].replace('\n', &format!("\n{indent}")),
                }
                kept += if sections.contains(&false) { "" } else { after };
            }
            if !kept.is_empty() || (line.is_empty() && !sections.contains(&false)) {
                filled += &(kept + "\n");
            }
        }
        filled
    }
}

/// Always with a point and never with an exponent, which is the one form that every shading language takes.
fn float(number: f64) -> String {
    let text = (number as f32).to_string();
    if text.contains('.') { text } else { text + ".0" }
}

#[cfg(test)]
mod tests {
    use super::Blanks;

    #[test]
    fn sections_nest_and_leave_no_lines_of_their_own() {
        let mut blanks = Blanks::default();
        blanks.switch("on", true);
        blanks.switch("off", false);
        blanks.numbers("pair", &[2.0, 1e-7]);
        let template = "a\n{{#on}}\n{{#off}}\n{{unset}}\n\n{{/off}}\n\n b({{pair}}){{^on}} * 2{{/on}};\n{{/on}}\n";
        assert_eq!(blanks.fill(template), "a\n\n b(2.0, 0.0000001);\n");
    }

    #[test]
    fn a_users_text_cannot_leave_its_comment() {
        let mut blanks = Blanks::default();
        blanks.text("file", "fumée 1*/\"{{x}}\n#if\\");
        assert_eq!(blanks.fill("// {{file}}\ncode"), "// fumée 1_/___x____if_\ncode\n");
    }
}
