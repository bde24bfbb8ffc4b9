//! "My games": the player's record, and their games to replay.

use ratatui::layout::Rect;

use super::chooser::Choices;
use super::{Action, Context, Screen};
use crate::model::record::{GameKind, GameRecord};
use crate::model::stats::PlayerStats;
use crate::service::RequestError;
use crate::session::destination::Route;
use crate::ui::format::{clock, count, number};
use crate::ui::frame::{below, split};
use crate::ui::list::Item;
use crate::ui::{Key, Keys, Scene, StyleRole};

const MAX_LISTED: usize = 200;
const CHART_HEIGHT: u16 = 3;

struct Games(PlayerStats);

pub(in crate::session) async fn open(cx: &mut Context) -> Result<Box<dyn Screen>, RequestError> {
    let mut games =
        crate::service::history::games_of(cx.visit.viewer(), cx.visit.player(), MAX_LISTED).await?;
    games.retain(|record| record.game.moves() > 0);
    Ok(Games(crate::service::history::stats_of(cx.visit.viewer(), cx.visit.player()).await?).screen(games, 0))
}

impl Choices for Games {
    type Choice = GameRecord;
    const TITLE: &'static str = "my games";
    const KEYS: Keys = &[("↑↓", "choose"), ("Enter", "replay"), ("v", "review"), ("Esc", "back")];
    const LABEL_WIDTH: u16 = 19;
    const HEADINGS: Option<(&'static str, &'static str)> =
        Some(("   SCORE  GAME", "TILE    STARTED (UTC)      ID"));
    const EMPTY: &'static str = "No games yet. Make a move, and your game appears here.";

    fn heading(&self, scene: &mut Scene, area: Rect, games: &[GameRecord]) -> Rect {
        let PlayerStats { games: played, wins, best, fastest_win_ms } = self.0;
        let fastest = fastest_win_ms.map_or("not yet".into(), |ms| clock(ms as i64));
        if area.width < 52 || area.height < 14 {
            let record = format!("{}, {}, best {}", count(played, "game"), count(wins, "win"), number(best));
            return scene.paragraph(area, StyleRole::Faint, &record);
        }
        let mut rest = area;
        for (label, value) in [
            ("GAMES", number(played)),
            ("WINS", number(wins)),
            ("BEST", number(best)),
            ("FASTEST 2048", fastest),
        ] {
            let (figure, after) = split(rest, 13);
            scene.figure(figure, label, value);
            rest = after;
        }
        let own = games.iter().filter(|record| record.kind != GameKind::Bot).take(area.width.into());
        let scores: Vec<u64> = own.map(|record| record.game.score()).collect();
        let Some(top) = scores.iter().copied().max().filter(|_| scores.len() > 1) else {
            return below(area, 3);
        };
        let columns = (usize::from(area.width) / scores.len()).min(3);
        // With room to spare, the last column of each bar is a gap.
        let bar = |score: &u64| {
            let height = (100 * score / top.max(1)) as u8;
            (0..columns).map(move |column| (column == 0 || column + 1 < columns).then_some(height))
        };
        scene.chart(
            Rect { height: CHART_HEIGHT, ..below(area, 3) },
            StyleRole::Good,
            scores.iter().rev().flat_map(bar),
        );
        let caption =
            format!("Your last {} scores, oldest first. The tallest is {}.", scores.len(), number(top));
        scene.text(below(area, 3 + CHART_HEIGHT), StyleRole::Faint, caption);
        below(area, 5 + CHART_HEIGHT)
    }

    fn item(&self, record: &GameRecord, cx: &Context) -> Item {
        let state = if record.is_over(cx.now) { record.id.to_string() } else { "in progress".into() };
        let title = if record.kind == GameKind::Bot { "bot" } else { record.slot().title() };
        Item {
            label: format!("{:>8}  {title}", number(record.game.score())),
            detail: format!("{:<8}{}   {state}", record.game.board().max_tile(), record.started_at),
        }
    }

    fn key(&self, record: &GameRecord, key: Key, _: &mut Context) -> Option<Action> {
        match (key, key.letter()) {
            (Key::Enter, _) => Some(Action::Open(Route::Replay(record.id))),
            (_, Some('v')) => Some(Action::Open(Route::Review(record.id))),
            _ => None,
        }
    }
}
