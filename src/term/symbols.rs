//! Which characters a terminal is sent, and which of them have a certain width.

use unicode_width::UnicodeWidthChar;

/// How a terminal shows block, box and arrow characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Symbols {
    /// The terminal has shown that each takes one cell.
    Narrow,
    /// They most likely take one cell, but the terminal has not said.
    #[default]
    Unmeasured,
    /// They take two cells, or may well do. None can stand next to another.
    Wide,
    /// No such character is sent.
    Ascii,
}

impl Symbols {
    /// Returns how far a character moves the cursor, or `None` where terminals disagree.
    pub(super) fn certain_width(self, c: char) -> Option<u16> {
        let is_ambiguous = || c.width() == Some(1) && c.width_cjk() == Some(2);
        match c {
            ' '..='~' => Some(1),
            // Chinese and Japanese punctuation, kana, ideographs, hangul and full-width forms.
            '、'..='】' | 'ぁ'..='ん' | 'ァ'..='ー' | '一'..='龥' | '가'..='힣' | '！'..='～' => {
                Some(2)
            }
            _ if self == Symbols::Narrow && is_ambiguous() => Some(1),
            _ => None,
        }
    }

    /// Replaces the symbols that the terminal cannot show, in text that is printed and not drawn.
    pub fn convert(self, text: &str) -> String {
        let convert = |c: &str| self.convert_cell(c).to_owned();
        text.split_inclusive(|_| true).map(convert).collect()
    }

    /// Replaces one cell's symbol. Only the game's own symbols have replacements, and letters stay
    /// as they are.
    pub(super) fn convert_cell(self, text: &str) -> &str {
        if self != Symbols::Ascii {
            return text;
        }
        match text {
            "←" => "<",
            "↑" | "▲" => "^",
            "↓" => "v",
            "→" => ">",
            "●" => "*",
            "·" | "─" => "-",
            "│" => "|",
            "┤" | "└" => "+",
            "…" => "~",
            "⋮" => ":",
            "×" => "x",
            "▁" | "▂" | "▃" => "_",
            "▄" | "▅" | "▆" | "▇" | "█" | "━" => "#",
            // The squares of the daily's text take two cells.
            "⬛" => "  ",
            "⬜" => "..",
            "🟧" => "::",
            "🟥" => "++",
            "🟨" => "##",
            "🟪" | "🟦" => "@@",
            _ => text,
        }
    }
}
