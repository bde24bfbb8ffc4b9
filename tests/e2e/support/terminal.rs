//! A terminal emulator on an SSH channel.

use std::num::NonZeroU16;
use std::sync::Arc;

use russh::client::Msg;
use russh::{ChannelMsg, ChannelWriteHalf};
use ssh2048::game::{Board, Direction, Mode};
use tokio::sync::watch;
use tokio::time::timeout;
use unicode_width::UnicodeWidthStr;

use super::{PATIENCE, Ssh};

pub struct Seen {
    pub emulator: vt100::Parser,
    pub raw: Vec<u8>,
    /// How many packets it came in. A frame is one packet.
    pub packets: usize,
    pub status: Option<u32>,
    pub closed: bool,
}

impl Seen {
    pub fn text(&self) -> String {
        let screen = self.emulator.screen();
        screen
            .rows(0, screen.size().1.get())
            .map(|row| row.trim_end().to_owned())
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// The 4×4 board of an 80×24 screen.
    pub fn board(&self) -> Option<Board> {
        // A board of another size would be misread, but only for some places of its tiles.
        let header = self.emulator.screen().contents_between(0, 0, 0, 20);
        let mut other_sizes = Mode::ALL.iter().filter(|mode| mode.size() != 4);
        if other_sizes.any(|mode| header.contains(mode.name())) {
            return None;
        }
        let row = |row: u16| {
            let tile = |col: u16| {
                self.emulator.screen().contents_between(
                    5 + 4 * row,
                    4 + 9 * col,
                    5 + 4 * row,
                    11 + 9 * col,
                )
            };
            (0..4)
                .map(|col| format!("0{}", tile(col).trim()))
                .collect::<Vec<_>>()
                .join(",")
        };
        (0..4).map(row).collect::<Vec<_>>().join("/").parse().ok()
    }

    /// The column and the row at which some text starts, from 1.
    pub fn position_of(&self, text: &str) -> (usize, usize) {
        let screen = self.text();
        let find =
            |(row, line): (usize, &str)| Some((line.split_once(text)?.0.width() + 1, row + 1));
        let found = screen.lines().enumerate().find_map(find);
        found.unwrap_or_else(|| panic!("expected {text} on this screen:\n{screen}"))
    }

    pub fn reports_mouse(&self) -> bool {
        self.emulator.screen().mouse_protocol_mode() != vt100::MouseProtocolMode::None
    }

    /// The text under a label, such as `SCORE`, or a number that is all that follows it on its line.
    pub fn figure(&self, label: &str) -> Option<String> {
        let text = self.text();
        let (above, below) = text
            .lines()
            .zip(text.lines().skip(1))
            .find(|(line, _)| line.contains(label))?;
        let beside = above.split_once(label)?.1.trim().replace(',', "");
        if beside.parse::<u64>().is_ok() {
            return Some(beside);
        }
        Some(
            below
                .get(above.find(label)?..)?
                .split(' ')
                .next()?
                .replace(',', ""),
        )
    }
}

pub struct Terminal {
    pub ssh: Ssh,
    pub channel: ChannelWriteHalf<Msg>,
    seen: Arc<watch::Sender<Seen>>,
}

fn side(cells: u32, unknown: u16) -> NonZeroU16 {
    NonZeroU16::new(if cells == 0 {
        unknown
    } else {
        cells.clamp(2, 500) as u16
    })
    .unwrap()
}

/// A key that moves on this classic board.
pub fn legal_key(board: &Board) -> &'static str {
    let keys = [
        (Direction::Left, "a"),
        (Direction::Down, "s"),
        (Direction::Right, "d"),
        (Direction::Up, "w"),
    ];
    let is_legal = |(dir, _): &(Direction, _)| board.shift(Mode::Classic, *dir).is_some();
    keys.into_iter().find(is_legal).unwrap().1
}

impl Terminal {
    pub async fn open(ssh: &Ssh, command: &str, term: &str, size: (u32, u32)) -> Terminal {
        Terminal::open_with(ssh, command, term, size, "").await
    }

    /// `variables` are like `LANG=C LC_ALL=zh_TW.UTF-8`.
    pub async fn open_with(
        ssh: &Ssh,
        command: &str,
        term: &str,
        (columns, rows): (u32, u32),
        variables: &str,
    ) -> Terminal {
        let (mut reader, channel) = ssh.handle.channel_open_session().await.unwrap().split();
        channel
            .request_pty(true, term, columns, rows, 0, 0, &[])
            .await
            .unwrap();
        for (name, value) in variables.split(' ').filter_map(|v| v.split_once('=')) {
            channel.set_env(false, name, value).await.unwrap();
        }
        if command.is_empty() {
            channel.request_shell(true).await
        } else {
            channel.exec(true, command).await
        }
        .unwrap();
        let emulator = vt100::Parser::new(side(rows, 24), side(columns, 80), 0);
        let seen = Arc::new(watch::Sender::new(Seen {
            emulator,
            raw: Vec::new(),
            packets: 0,
            status: None,
            closed: false,
        }));
        let writing = seen.clone();
        tokio::spawn(async move {
            while let Some(message) = reader.wait().await {
                writing.send_modify(|seen| match message {
                    ChannelMsg::Data { data } | ChannelMsg::ExtendedData { data, .. } => {
                        seen.emulator.process(&data);
                        seen.raw.extend(data);
                        seen.packets += 1;
                    }
                    ChannelMsg::ExitStatus { exit_status } => seen.status = Some(exit_status),
                    _ => {}
                });
            }
            writing.send_modify(|seen| seen.closed = true);
        });
        Terminal {
            ssh: ssh.clone(),
            channel,
            seen,
        }
    }

    pub fn seen(&self) -> watch::Ref<'_, Seen> {
        self.seen.borrow()
    }

    pub fn text(&self) -> String {
        self.seen().text()
    }

    pub fn raw(&self) -> String {
        String::from_utf8_lossy(&self.seen().raw).into_owned()
    }

    pub async fn press(&self, keys: &str) {
        self.channel.data_bytes(keys.to_owned()).await.unwrap();
    }

    /// Waits for some text, and clicks on its start.
    pub async fn click(&self, text: &str) {
        self.shows(text).await;
        let (x, y) = self.seen().position_of(text);
        self.press(&format!("\x1b[<0;{x};{y}M\x1b[<0;{x};{y}m"))
            .await;
    }

    pub async fn resize(&self, columns: u32, rows: u32) {
        self.seen.send_modify(|seen| {
            seen.emulator
                .screen_mut()
                .set_size(side(rows, 24), side(columns, 80))
        });
        self.channel
            .window_change(columns, rows, 0, 0)
            .await
            .unwrap();
    }

    /// Resizes, and waits for the whole frame that follows.
    pub async fn repaint(&self, columns: u32, rows: u32) {
        const CLEAR: &[u8] = b"\x1b[2J";
        let before = self.seen().raw.len();
        self.resize(columns, rows).await;
        self.until("a repaint", |seen| {
            seen.raw[before..]
                .windows(CLEAR.len())
                .any(|bytes| bytes == CLEAR)
        })
        .await;
    }

    pub async fn until(&self, what: &str, condition: impl Fn(&Seen) -> bool) {
        let mut changes = self.seen.subscribe();
        let _ = timeout(
            PATIENCE,
            changes.wait_for(|seen| seen.closed || condition(seen)),
        )
        .await
        .map(drop);
        assert!(
            condition(&self.seen()),
            "expected {what} on this screen:\n{}",
            self.text()
        );
    }

    pub async fn shows(&self, text: &str) {
        self.until(text, |seen| seen.text().contains(text)).await;
    }

    pub async fn hides(&self, text: &str) {
        self.until(&format!("no {text}"), |seen| !seen.text().contains(text))
            .await;
    }

    pub async fn counts(&self, label: &str, value: impl ToString) {
        let value = value.to_string();
        self.until(&format!("{label} {value}"), |seen| {
            seen.figure(label).as_ref() == Some(&value)
        })
        .await;
    }

    /// Presses keys, and waits for the screen that they lead to. The text must not be on the screen
    /// yet, since the wait would then end before the server has handled the keys.
    pub async fn reach(&self, keys: &str, text: &str) {
        let before = self.text();
        assert!(!before.contains(text), "{text} is there already:\n{before}");
        self.press(keys).await;
        self.shows(text).await;
    }

    /// Waits until the server has handled the keys sent so far, by opening help and closing it.
    pub async fn settle(&self) {
        self.reach("?", "Slide the tiles").await;
        self.press("?").await;
        self.hides("Slide the tiles").await;
    }

    /// Opens the menu, and presses Enter on an entry, which may be one of Race or of Settings.
    pub async fn choose(&self, entry: &str) {
        self.reach("m", "COMPETE").await;
        let first = match entry {
            "Quick match" | "Room" | "Challenges" => self.enter("Race", "Quick match").await,
            "Name" | "Link" => self.enter("Settings", "Name").await,
            _ => "Modes",
        };
        self.press_enter_on(entry, first).await;
    }

    async fn enter<'a>(&self, submenu: &str, its_first: &'a str) -> &'a str {
        self.press_enter_on(submenu, "Modes").await;
        self.hides("COMPETE").await;
        its_first
    }

    async fn press_enter_on(&self, entry: &str, first: &str) {
        let text = self.text();
        let lines = text.lines().map(str::trim_start);
        let entries = lines.skip_while(|line| !line.starts_with(first));
        let mut entries = entries.filter(|line| !["", "COMPETE", "EVENTS", "YOU"].contains(line));
        let index = entries.position(|line| line.starts_with(entry)).unwrap();
        self.press(&format!("\x1b[H{}\r", "j".repeat(index))).await;
    }

    pub async fn board(&self) -> Board {
        self.until("a board", |seen| seen.board().is_some()).await;
        self.seen().board().unwrap()
    }

    /// Makes legal moves on a classic board, and waits for each. Animation must be off, or a frame
    /// of one move would pass for the next.
    pub async fn make_moves(&self, count: usize) {
        for _ in 0..count {
            let board = self.board().await;
            self.press(legal_key(&board)).await;
            self.until("a move", |seen| seen.board() != Some(board))
                .await;
        }
    }

    /// Far more moves than random play survives.
    pub async fn mash(&self) {
        self.press(&"asdw".repeat(1000)).await;
    }

    /// Waits for the channel to close, and gives the exit status. The terminal must be as it was
    /// found.
    pub async fn ends(&self) -> Option<u32> {
        self.until("the end", |seen| seen.closed).await;
        let seen = self.seen();
        let screen = seen.emulator.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste());
        assert!(!seen.reports_mouse());
        seen.status
    }

    pub async fn quit(&self) {
        self.press("q").await;
        assert_eq!(self.ends().await, Some(0));
    }

    /// The moves are stored by the time that it returns.
    pub async fn quit_after_moves(&self, count: usize) {
        self.make_moves(count).await;
        self.quit().await;
    }

    /// Of the race whose standings are shown.
    pub fn race_code(&self) -> String {
        self.word_after("standings · ")
    }

    /// The word that follows `before` on the screen.
    pub fn word_after(&self, before: &str) -> String {
        self.text()
            .split_once(before)
            .unwrap()
            .1
            .split(['@', ' ', '\n'])
            .next()
            .unwrap()
            .to_owned()
    }
}
