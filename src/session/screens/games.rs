//! "My games": the player's record, and their games to replay.

use ratatui::layout::Rect;

use super::chooser::Choices;
use super::{Context, Screen, Step};
use crate::hub::Refusal;
use crate::model::player::Career;
use crate::model::run::{Kind, Run};
use crate::session::destination::Destination;
use crate::ui::format::{clock, count, number};
use crate::ui::frame::{below, split};
use crate::ui::list::Item;
use crate::ui::{Key, Keys, Scene, Tone};

const MAX_LISTED: usize = 200;
const CHART_HEIGHT: u16 = 3;

struct Games(Career);

pub(in crate::session) async fn open(cx: &mut Context) -> Result<Box<dyn Screen>, Refusal> {
    let mut games = cx.visit.games_of(cx.visit.player, MAX_LISTED).await?;
    games.retain(|run| run.game.moves() > 0);
    Ok(Games(cx.visit.career().await?).screen(games, 0))
}

impl Choices for Games {
    type Choice = Run;
    const TITLE: &'static str = "my games";
    const KEYS: Keys = &[("↑↓", "choose"), ("Enter", "replay"), ("v", "review"), ("Esc", "back")];
    const LABEL_WIDTH: u16 = 19;
    const HEADINGS: Option<(&'static str, &'static str)> =
        Some(("   SCORE  GAME", "TILE    STARTED (UTC)      ID"));
    const EMPTY: &'static str = "No games yet. Make a move, and your game appears here.";

    fn heading(&self, scene: &mut Scene, area: Rect, games: &[Run]) -> Rect {
        let Career { games: played, wins, best, fastest_win_ms } = self.0;
        let fastest = fastest_win_ms.map_or("not yet".into(), |ms| clock(ms as i64));
        if area.width < 52 || area.height < 14 {
            let record = format!("{}, {}, best {}", count(played, "game"), count(wins, "win"), number(best));
            return scene.paragraph(area, Tone::Faint, &record);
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
        let own = games.iter().filter(|run| run.kind != Kind::Bot).take(area.width.into());
        let scores: Vec<u64> = own.map(|run| run.game.score()).collect();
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
            Tone::Good,
            scores.iter().rev().flat_map(bar),
        );
        let caption =
            format!("Your last {} scores, oldest first. The tallest is {}.", scores.len(), number(top));
        scene.text(below(area, 3 + CHART_HEIGHT), Tone::Faint, caption);
        below(area, 5 + CHART_HEIGHT)
    }

    fn item(&self, run: &Run, cx: &Context) -> Item {
        let state = if run.is_over(cx.now) { run.id.to_string() } else { "in progress".into() };
        let title = if run.kind == Kind::Bot { "bot" } else { run.slot().title() };
        Item {
            label: format!("{:>8}  {title}", number(run.game.score())),
            detail: format!("{:<8}{}   {state}", run.game.board().max_tile(), run.started_at),
        }
    }

    fn key(&self, run: &Run, key: Key, _: &mut Context) -> Option<Step> {
        match (key, key.letter()) {
            (Key::Enter, _) => Some(Step::Open(Destination::Replay(Some(run.id)))),
            (_, Some('v')) => Some(Step::Open(Destination::Review(Some(run.id)))),
            _ => None,
        }
    }
}
