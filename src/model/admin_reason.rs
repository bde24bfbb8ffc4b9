//! Why an admin did something, in their own words.

use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize};

use super::plain_text::{TextError, plain_line, safe_to_show};

const MAX_WIDTH: usize = 200;

/// One line that is safe to show. An admin need not give one, and the default is none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct AdminReason(Option<Arc<str>>);

impl FromStr for AdminReason {
    type Err = TextError;

    fn from_str(text: &str) -> Result<AdminReason, TextError> {
        Ok(AdminReason::stored(&plain_line(text, MAX_WIDTH)?))
    }
}

impl AdminReason {
    /// The reverse of [`AdminReason::as_str`].
    pub fn stored(text: &str) -> AdminReason {
        AdminReason((!text.is_empty()).then(|| safe_to_show(text).into()))
    }

    pub fn is_none(&self) -> bool {
        self.0.is_none()
    }

    pub fn text(&self) -> Option<&str> {
        self.0.as_deref()
    }

    /// Empty if there is none.
    pub fn as_str(&self) -> &str {
        self.text().unwrap_or_default()
    }
}

impl<'de> Deserialize<'de> for AdminReason {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<AdminReason, D::Error> {
        Ok(AdminReason::stored(
            &Option::<String>::deserialize(from)?.unwrap_or_default(),
        ))
    }
}
