//! The names of the settings, and their values as people write them.

use toml::Value;

/// How alike a mistyped name must be to a real one for that to be suggested, from 0 to 1.
const MIN_LIKENESS: f64 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ValueForm {
    Text,
    /// One of a few words, in any case.
    Keyword,
    Number,
    Switch,
    /// One address and its port.
    Address,
    /// A list, whose items may also be written in one string with these between them.
    List(&'static [char]),
}

const LINES: ValueForm = ValueForm::List(&['\n']);
const ADDRESSES: ValueForm = ValueForm::List(&['\n', ',', ' ']);
const WORDS: ValueForm = ValueForm::List(&['\n', ',', ';', '，', '、']);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Setting {
    pub section: Option<&'static str>,
    pub name: &'static str,
    form: ValueForm,
}

const fn setting(section: Option<&'static str>, name: &'static str, form: ValueForm) -> Setting {
    Setting {
        section,
        name,
        form,
    }
}

const fn limit(name: &'static str) -> Setting {
    setting(Some("limits"), name, ValueForm::Number)
}

/// Every field of `Config`. No two have the same name.
pub(super) const SETTINGS: [Setting; 34] = [
    setting(None, "listen", ADDRESSES),
    setting(None, "public_address", ValueForm::Text),
    setting(None, "host_key", ValueForm::Text),
    setting(None, "database", ValueForm::Text),
    setting(None, "bus", ADDRESSES),
    setting(None, "admins", LINES),
    setting(None, "access", ValueForm::Keyword),
    setting(None, "members_file", ValueForm::Text),
    setting(None, "reserved_names", WORDS),
    setting(None, "blocked_names", WORDS),
    setting(None, "log_format", ValueForm::Keyword),
    setting(None, "metrics_listen", ValueForm::Address),
    setting(None, "proxy_protocol_from", ADDRESSES),
    setting(None, "web_listen", ValueForm::Address),
    setting(None, "web_address", ValueForm::Text),
    setting(None, "web_proxies", ADDRESSES),
    setting(Some("site"), "name", ValueForm::Text),
    setting(Some("site"), "welcome", ValueForm::Text),
    setting(Some("site"), "contact", ValueForm::Text),
    limit("connections"),
    limit("connections_per_ip"),
    limit("logins_per_minute_per_ip"),
    limit("new_players_per_hour_per_ip"),
    limit("login_seconds"),
    limit("idle_minutes"),
    limit("keys_per_second"),
    limit("bot_moves_per_second"),
    limit("hints_per_minute_per_ip"),
    limit("wrong_codes_per_ip"),
    limit("web_connections"),
    limit("web_connections_per_ip"),
    limit("web_requests_per_second_per_ip"),
    setting(Some("ui"), "animation", ValueForm::Switch),
    setting(Some("ui"), "language", ValueForm::Text),
];

/// A name in any case, with hyphens or underscores, as the code spells it.
pub(super) fn normal_name(name: &str) -> String {
    name.to_lowercase().replace('-', "_")
}

/// The one of `names` that was most likely meant, if any is close.
pub(super) fn closest<const N: usize>(
    names: [&'static str; N],
    typed: &str,
) -> Option<&'static str> {
    let likeness = |name: &str| strsim::jaro_winkler(name, typed);
    let close = names
        .into_iter()
        .filter(|name| likeness(name) >= MIN_LIKENESS);
    close.max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

pub(super) fn is_section(name: &str) -> bool {
    SETTINGS.iter().any(|setting| setting.section == Some(name))
}

impl Setting {
    pub fn find(section: Option<&str>, name: &str) -> Option<Setting> {
        let is_named = |setting: &Setting| setting.section == section && setting.name == name;
        SETTINGS.into_iter().find(is_named)
    }

    /// The setting, in any section, that was most likely meant.
    pub fn most_like(name: &str) -> Option<Setting> {
        let meant = closest(SETTINGS.map(|setting| setting.name), name)?;
        SETTINGS.into_iter().find(|setting| setting.name == meant)
    }

    /// Where it stands in the file.
    pub fn place_in_file(self) -> String {
        match self.section {
            Some(section) => format!("under [{section}]"),
            None => "at the top of the file, before any [section]".to_owned(),
        }
    }

    /// The name of its variable, after the prefix.
    pub fn variable(self) -> String {
        let section = self.section.map(|section| format!("{section}__"));
        (section.unwrap_or_default() + self.name).to_uppercase()
    }

    /// Gives a value the type that the setting has, if there is only one way to read it.
    pub fn tidy(self, value: Value) -> Value {
        match (self.form, value) {
            (ValueForm::Keyword, Value::String(text)) => text.trim().to_lowercase().into(),
            (ValueForm::Number | ValueForm::Switch, Value::String(text)) => {
                let unquoted = text.trim().to_lowercase().parse();
                unquoted.unwrap_or(Value::String(text))
            }
            (ValueForm::Address, Value::Array(mut items)) if items.len() == 1 => items.remove(0),
            // As text, a bare port gets the error that shows the right form.
            (ValueForm::Address, Value::Integer(port)) => port.to_string().into(),
            (ValueForm::List(separators), Value::Array(items)) => {
                let split = |item| split_item(item, separators);
                Value::Array(items.into_iter().flat_map(split).collect())
            }
            (ValueForm::List(separators), item @ Value::String(_)) => {
                Value::Array(split_item(item, separators))
            }
            (_, value) => value,
        }
    }
}

/// Blank parts and comments are left out.
fn split_item(item: Value, separators: &[char]) -> Vec<Value> {
    let Value::String(text) = item else {
        return vec![item];
    };
    let parts = text.split(separators).map(str::trim);
    let kept = parts.filter(|part| !part.is_empty() && !part.starts_with("# "));
    kept.map(Value::from).collect()
}
