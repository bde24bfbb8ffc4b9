//! The messages of one language, parsed once for the whole process.

use std::sync::LazyLock;

use fluent::concurrent::FluentBundle;
use fluent::{FluentArgs, FluentResource, FluentValue};

use super::format::number;
use super::message::{IDS, Message};
use crate::model::locale::LanguageTag;

/// The name and the text of each file in `locales/`. English is first.
pub(super) const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/locales.rs"));

/// In the order of [`FILES`].
pub(super) static CATALOGUES: LazyLock<Vec<Catalogue>> = LazyLock::new(|| {
    let load = |&(name, source): &(&str, &str)| Catalogue::new(name, source);
    FILES.iter().map(load).collect()
});

pub(super) struct Catalogue {
    tag: LanguageTag,
    bundle: FluentBundle<FluentResource>,
    /// Each message that has no variables, by its number. Frames show these, and format none.
    fixed: Vec<Option<String>>,
}

impl Catalogue {
    /// Tests check the files, which are built in. So a fault in one loses only its message here.
    fn new(name: &str, source: &str) -> Catalogue {
        let tag: LanguageTag = name.parse().unwrap_or_default();
        let resource = FluentResource::try_new(source.to_owned());
        let mut bundle = FluentBundle::new_concurrent(vec![tag.identifier()]);
        // Terminals show the marks that isolate a variable's direction as boxes.
        bundle.set_use_isolating(false);
        bundle.set_formatter(Some(|value, _| grouped_digits(value)));
        bundle.add_builtins().expect("the bundle has no functions");
        bundle.add_resource_overriding(resource.unwrap_or_else(|(rest, _)| rest));
        let no_variables = FluentArgs::new();
        let fixed = IDS.iter().map(|id| format(&bundle, id, &no_variables));
        Catalogue {
            tag,
            fixed: fixed.collect(),
            bundle,
        }
    }

    pub fn tag(&self) -> LanguageTag {
        self.tag
    }

    /// `None` if the message needs variables.
    pub fn fixed(&self, message: Message) -> Option<&str> {
        self.fixed[message as usize].as_deref()
    }

    /// `None` if the message or one of its variables is missing.
    pub fn format(&self, id: &str, variables: &FluentArgs) -> Option<String> {
        format(&self.bundle, id, variables)
    }
}

fn format(
    bundle: &FluentBundle<FluentResource>,
    id: &str,
    variables: &FluentArgs,
) -> Option<String> {
    let pattern = bundle.get_message(id)?.value()?;
    let mut errors = Vec::new();
    let text = bundle.format_pattern(pattern, Some(variables), &mut errors);
    errors.is_empty().then(|| text.into_owned())
}

fn grouped_digits(value: &FluentValue) -> Option<String> {
    match value {
        FluentValue::Number(amount) => Some(number(amount.value as u64)),
        _ => None,
    }
}
