//! Pages that are only read: help, and a link code.

use super::{Context, Screen, Step};
use crate::hub::Refusal;
use crate::ui::help::{self, Prose};
use crate::ui::{Key, Keys, Scene, Tone};

const KEYS: Keys = &[("Esc", "back"), ("q", "quit")];

struct Page {
    title: &'static str,
    prose: Prose,
}

pub(in crate::session) fn help(cx: &Context) -> Box<dyn Screen> {
    let commands = format!("{} help", cx.contact.public());
    Box::new(Page {
        title: "help",
        prose: help::help(cx.contest, &cx.contact.come_back(), cx.contact.has_pass(), &commands),
    })
}

pub(in crate::session) async fn link(cx: &mut Context) -> Result<Box<dyn Screen>, Refusal> {
    let (code, ssh) = (cx.visit.make_link_code().await?, cx.contact.public());
    let mut prose = Prose::default();
    prose.add(Tone::Plain, "On your other machine, within 10 minutes, run:").gap();
    prose.add(Tone::Accent, format!("{ssh} link {code}")).gap();
    prose.add(
        Tone::Plain,
        format!("Its SSH key will then play as {} too. The code works once; keep it to yourself.", cx.name),
    );
    prose.gap().add(Tone::Faint, "The commands keys, unlink and forget manage what is linked.");
    Ok(Box::new(Page { title: "link", prose }))
}

impl Screen for Page {
    fn key(&mut self, key: Key, _: &mut Context) -> Option<Step> {
        if self.prose.key(key) {
            Some(Step::Stay)
        } else {
            matches!(key, Key::Enter | Key::Char('?')).then_some(Step::Back)
        }
    }

    fn draw(&mut self, scene: &mut Scene, cx: &Context) {
        if let Some(area) = scene.page(&cx.frame(self.title, KEYS)) {
            scene.prose(area, &mut self.prose);
        }
    }
}
