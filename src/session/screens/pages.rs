//! Pages that are only read: help, and a link code.

use super::{Action, Context, Screen};
use crate::service::RequestError;
use crate::ui::help::{self, Prose};
use crate::ui::{Key, Keys, Scene, StyleRole};

const KEYS: Keys = &[("Esc", "back"), ("q", "quit")];

struct Page {
    title: &'static str,
    prose: Prose,
}

pub(in crate::session) fn help(cx: &Context) -> Box<dyn Screen> {
    let commands = format!("{} help", cx.contact.public());
    Box::new(Page {
        title: "help",
        prose: help::help(cx.category, &cx.contact.own(), cx.contact.has_pass(), &commands),
    })
}

pub(in crate::session) async fn link(cx: &mut Context) -> Result<Box<dyn Screen>, RequestError> {
    let (code, ssh) = (crate::service::link::make_code(&cx.visit).await?, cx.contact.public());
    let mut prose = Prose::default();
    prose.add(StyleRole::Plain, "On your other machine, within 10 minutes, run:").gap();
    prose.add(StyleRole::Accent, format!("{ssh} link {code}")).gap();
    prose.add(
        StyleRole::Plain,
        format!("Its SSH key will then play as {} too. The code works once; keep it to yourself.", cx.name),
    );
    prose.gap().add(StyleRole::Faint, "The commands keys, unlink and forget manage what is linked.");
    Ok(Box::new(Page { title: "link", prose }))
}

impl Screen for Page {
    fn key(&mut self, key: Key, _: &mut Context) -> Option<Action> {
        if self.prose.key(key) {
            Some(Action::Stay)
        } else {
            matches!(key, Key::Enter | Key::Char('?')).then_some(Action::Back)
        }
    }

    fn draw(&mut self, scene: &mut Scene, cx: &Context) {
        if let Some(area) = scene.page(&cx.frame(self.title, KEYS)) {
            scene.prose(area, &mut self.prose);
        }
    }
}
