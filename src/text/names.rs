//! What modes, directions, places and spans of time are called.

use super::Message;
use super::format::countdown;
use super::value::Text;
use crate::game::{Direction, Mode};
use crate::model::accounts::Name;
use crate::model::play::{GameKind, GameSlot};
use crate::model::races::{HouseBot, RaceFormat, RunnerRole};
use crate::model::rankings::{Category, Period, Placing, TableSubject};
use crate::model::time::{HOUR, MINUTE, Millis, SECOND, Timestamp, next_tick};

pub(crate) fn mode(mode: Mode) -> Message {
    match mode {
        Mode::Classic => Message::ModeClassic,
        Mode::Three => Message::ModeThree,
        Mode::Five => Message::ModeFive,
        Mode::Six => Message::ModeSix,
        Mode::Retro => Message::ModeRetro,
        Mode::Step => Message::ModeStep,
    }
}

pub(crate) fn category(category: Category) -> Message {
    table(category.into())
}

pub(crate) fn table(subject: TableSubject) -> Message {
    match subject {
        TableSubject::Mode(played) => mode(played),
        TableSubject::Daily => Message::ModeDaily,
        TableSubject::Race => Message::ModeRace,
        TableSubject::Rating => Message::ModeRating,
    }
}

/// Names what is played in a slot, and whether by a bot.
pub(crate) fn game(slot: GameSlot) -> Text {
    let played = category(Category::of(slot));
    match slot.kind {
        GameKind::Bot => Message::ModeOfBot.with("mode", played),
        GameKind::Race(_, it) if it != RaceFormat::STANDARD => {
            Text::joined([played.into(), format(it)])
        }
        _ => played.into(),
    }
}

/// Names a format, as in `classic · 3 min · first to 512`.
pub(crate) fn format(format: RaceFormat) -> Text {
    let mode_and_length = [mode(format.mode()).into(), length(format)];
    Text::joined(
        mode_and_length
            .into_iter()
            .chain(format.goal().map(|_| goal(format))),
    )
}

pub(crate) fn length(format: RaceFormat) -> Text {
    match format.length() % MINUTE {
        0 => Message::LengthMinutes.with("count", (format.length() / MINUTE) as u64),
        _ => Message::LengthSeconds.with("count", (format.length() / SECOND) as u64),
    }
}

/// Says what wins a race.
pub(crate) fn goal(format: RaceFormat) -> Text {
    match format.goal() {
        Some(tile) => Message::FormatGoal.with("tile", tile.to_string()),
        None => Message::FormatNoGoal.into(),
    }
}

pub(crate) fn player_or_bot(name: &Name, is_bot: bool) -> Text {
    if is_bot {
        Message::WebBotOf.with("name", name)
    } else {
        name.into()
    }
}

/// Explains a kind of game in a sentence.
pub(crate) fn rules(category: Category) -> Text {
    let rules = match category {
        Category::Solo(mode) | Category::Bots(mode) => match mode {
            Mode::Classic => Message::RulesClassic,
            Mode::Three => Message::RulesThree,
            Mode::Five => Message::RulesFive,
            Mode::Six => Message::RulesSix,
            Mode::Retro => Message::RulesRetro,
            Mode::Step => Message::RulesStep,
        },
        Category::Daily => Message::RulesDaily,
        Category::Race => Message::RulesRace,
    };
    rules.into()
}

pub(crate) fn period(period: Period) -> Message {
    match period {
        Period::AllTime => Message::PeriodAllTime,
        Period::Week(_) => Message::PeriodWeek,
        Period::Day(_) => Message::PeriodDay,
    }
}

pub(crate) fn direction(direction: Direction) -> Message {
    match direction {
        Direction::Up => Message::DirectionUp,
        Direction::Down => Message::DirectionDown,
        Direction::Left => Message::DirectionLeft,
        Direction::Right => Message::DirectionRight,
    }
}

pub(crate) fn runner(role: RunnerRole, name: &Name) -> Text {
    match role {
        RunnerRole::HouseBot(Some(bot)) => Message::HouseBotOfLevel.with("level", level(bot)),
        RunnerRole::HouseBot(None) => Message::HouseBot.into(),
        RunnerRole::Erased => Message::DeletedPlayer.into(),
        RunnerRole::Entrant(_) | RunnerRole::Challenger(_) => Text::from(name),
    }
}

pub(crate) fn level(bot: HouseBot) -> Message {
    match bot {
        HouseBot::Novice => Message::LevelNovice,
        HouseBot::Casual => Message::LevelCasual,
        HouseBot::Steady => Message::LevelSteady,
        HouseBot::Skilled => Message::LevelSkilled,
        HouseBot::Expert => Message::LevelExpert,
        HouseBot::Master => Message::LevelMaster,
        HouseBot::Elite => Message::LevelElite,
    }
}

/// Gives a message the variables `rank` and `total`.
pub(crate) fn with_placing(message: impl Into<Text>, Placing { rank, total }: Placing) -> Text {
    message.into().with("rank", rank).with("total", total)
}

/// Formats a wait in hours and minutes, so that it seldom changes. The last hour counts its
/// seconds.
pub(crate) fn time_left(span: Millis) -> Text {
    if span <= HOUR {
        return countdown(span).into();
    }
    let minutes = ((span - 1) / MINUTE) as u64;
    let hours = Message::HoursAndMinutes.with("hours", minutes / 60);
    hours.with("minutes", format!("{:02}", minutes % 60))
}

/// Returns when the [`time_left`] until `end` next changes.
pub(crate) fn time_left_changes_at(end: Timestamp, now: Timestamp) -> Option<Timestamp> {
    match end - now {
        ..=HOUR => next_tick(end, now),
        span => Some(now + ((span - 1) % MINUTE + 1)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_changes_exactly_when_it_says() {
        let end = Timestamp(24 * HOUR);
        let shown = |now: Timestamp| time_left(end - now).to_string();
        assert_eq!(shown(Timestamp(0)), "23h 59m");
        assert_eq!(shown(end - 59 * MINUTE), "59:00");
        let mut now = end - 2 * HOUR - 1234;
        while let Some(next) = time_left_changes_at(end, now) {
            assert_eq!(shown(next - 1), shown(now));
            assert_ne!(shown(next), shown(now));
            now = next;
        }
        assert_eq!(now, end);
    }
}
