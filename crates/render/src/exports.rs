//! Follows one of a graph's named exports, and checks the export that is followed.

use eddyline_compile::Target;
use eddyline_graph::{Asset, Cause, Diagnostic, Diagnostics, Export, Value};

use crate::{Effect, Job};

impl Effect {
    /// Puts a named export in place of the plain one, and sets its values.
    pub fn follow_export(&mut self, name: &str) -> Result<(), Diagnostics> {
        let named = self.document.exports.get(name).ok_or_else(|| self.unknown_export(name))?.item.clone();
        (self.document.export, self.followed) = (named.export, Some(name.into()));
        let errors = named.set.iter().filter_map(|(parameter, value)| {
            let error = self.set(parameter, &self.as_typed(parameter, value)).err()?;
            Some(error.about(format_args!("export `{name}`")).at(value.place.as_ref()))
        });
        Diagnostics(errors.collect()).or(())
    }

    fn unknown_export(&self, name: &str) -> Diagnostic {
        let error = Diagnostic::unknown("export", name, self.document.exports.keys().map(String::as_str));
        if self.document.exports.is_empty() { error.help("the graph has no named `exports`") } else { error }
    }

    /// A path in the graph starts from its folder, and one that is typed from the working directory.
    fn as_typed(&self, parameter: &str, value: &Value) -> String {
        let text = value.typed().unwrap_or_default();
        let is_path = !text.is_empty() && self.takes_path(parameter);
        if is_path { Asset::named(&text, Some(&self.source)).to_string() } else { text }
    }

    pub(crate) fn takes_path(&self, parameter: &str) -> bool {
        self.graph.parameters.get(parameter).is_some_and(|port| port.ty.is_path())
    }

    /// Reports what would stop a render with its export: at the value to blame, or else the export's first file or name.
    pub fn check_export(&self, target: &Target) -> Result<(), Diagnostics> {
        let export = &self.document.export;
        let named = self.followed.as_ref().and_then(|name| self.document.exports.get(name));
        if named.is_none() && *export == Export::default() {
            return Ok(());
        }
        let start = export.files.values().find_map(|path| path.place.as_ref()).or_else(|| named?.place.as_ref());
        let placed = |error: Diagnostic| {
            let value = match (error.cause.as_deref(), named) {
                (Some(Cause::Value(parameter)), Some(named)) => named.set.get(parameter),
                _ => None,
            };
            let place = value.map_or(start, |value| value.place.as_ref()).filter(|_| error.places.is_empty());
            self.followed.iter().fold(error.at(place), |error, name| error.about(format_args!("export `{name}`")))
        };
        let checked = Job::new(self, &[], None).and_then(|job| job.check(target));
        checked.map_err(|error| Diagnostics(Diagnostics::from(error).0.into_iter().map(placed).collect()))
    }
}
