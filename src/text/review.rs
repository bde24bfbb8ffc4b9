//! The sentences of a review, which its screen, its text and its JSON share.

use super::advice::{self, percent, tile};
use super::{Language, Message, Text};
use crate::game::Direction;
use crate::model::coaching::verse::VerseError;
use crate::model::coaching::{Grade, Habit, Luck, Moment, Review};

/// Puts sentences one after another, as a language does.
pub(crate) fn join(sentences: impl IntoIterator<Item = Text>, language: Language) -> String {
    let mut joined = String::new();
    for sentence in sentences {
        // A full stop of the width of a Chinese character has its own space.
        if !joined.is_empty() && !joined.ends_with('。') {
            joined.push(' ');
        }
        joined += &sentence.translate(language);
    }
    joined
}

pub(crate) fn accuracy(review: &Review) -> Text {
    Message::ReviewAccuracy.with("percent", review.accuracy.round() as u32)
}

/// Counts the moves of each grade that is worse than good, as in `?? 3 blunders`, worst first.
pub(crate) fn counts(review: &Review, language: Language) -> Vec<(Grade, String)> {
    let counted = |(grade, message): (Grade, Message)| {
        let count = Some(review.count(grade)).filter(|&count| count > 0)?;
        let words = advice::mark(grade).map(Text::from).into_iter();
        Some((
            grade,
            join(words.chain([message.with("count", count)]), language),
        ))
    };
    let grades = [
        (Grade::Blunder, Message::Blunders),
        (Grade::Mistake, Message::Mistakes),
        (Grade::Inaccuracy, Message::Inaccuracies),
    ];
    grades.into_iter().filter_map(counted).collect()
}

/// Says how far the game got, and how near it came to the next tile.
pub(crate) fn story(review: &Review) -> Vec<Text> {
    let game = &review.game;
    let reached = Message::ReviewStory
        .with("tile", tile(game.last_board.max_exponent()))
        .with("moves", game.skipped + game.moves.len() as u32);
    let stretch = review.moves.iter().enumerate().skip(game.last_stretch());
    let chances = stretch.filter_map(|(index, made)| Some((index, made.chances()?[0])));
    let peak = chances.max_by(|a, b| a.1.total_cmp(&b.1));
    let peak = peak.map(|(index, chance)| {
        Message::ReviewPeak
            .with("goal", review.goal_at(index).to_string())
            .with("percent", percent(chance))
            .with("number", game.number_of(index))
    });
    [reached].into_iter().chain(peak).collect()
}

/// Says what became of the chance of the next tile, at the move with this index.
pub(crate) fn change(review: &Review, index: usize, chances: [f32; 2]) -> Text {
    let goal = review.goal_at(index).to_string();
    match chances.map(percent) {
        [before, after] if after < before => Message::ReviewFell
            .with("goal", goal)
            .with("before", before)
            .with("after", after),
        [_, after] => Message::ReviewChance
            .with("goal", goal)
            .with("percent", after),
    }
}

/// Names a moment, as in `Move 412 ?? · Turning point · The chance of 2048 fell from 70% to 25%.`
pub(crate) fn heading(review: &Review, moment: &Moment, language: Language) -> String {
    let number = Message::ReviewMove.with("number", review.game.number_of(moment.index));
    let mark = advice::mark(review.moves[moment.index].played.grade).map(Text::from);
    let parts = [
        Some(join([number].into_iter().chain(mark), language).into()),
        moment
            .is_turning_point
            .then(|| Message::ReviewTurningPoint.into()),
        moment.chances.map(|it| change(review, moment.index, it)),
    ];
    let parts = parts
        .into_iter()
        .flatten()
        .map(|it: Text| it.translate(language));
    Vec::from_iter(parts).join(" · ")
}

/// Says what went wrong at a moment. Bad luck comes after the move's own fault, if it had one.
pub(crate) fn why(review: &Review, moment: &Moment) -> Vec<Text> {
    let played = &review.moves[moment.index].played;
    let Some((new_tile, luck)) = moment.luck else {
        return vec![advice::why(played)];
    };
    let luck = match luck {
        Luck::EndedGame => Message::LuckEnded.into(),
        Luck::ForcedFromCorner(largest) => Message::LuckForced.with("largest", tile(largest)),
        Luck::TookCorner(largest) => Message::LuckCorner.with("largest", tile(largest)),
        Luck::InTheWay => Text::from(Message::LuckInTheWay),
    };
    let fault = played.reason.map(advice::reason).into_iter();
    fault
        .chain([luck.with("tile", new_tile.value.to_string())])
        .collect()
}

/// Lists the moves of a moment's better line, if it has one, each as `name` gives it.
pub(crate) fn line(moment: &Moment, name: impl Fn(Direction) -> &'static str) -> Option<Text> {
    let moves = Vec::from_iter(moment.line.iter().map(|&(dir, _)| name(dir)));
    (!moves.is_empty()).then(|| Message::ReviewLine.with("moves", moves.join(" ")))
}

pub(crate) fn habit(habit: Habit) -> Text {
    let share = |message: Message, percent: u8| message.with("percent", u32::from(percent));
    match habit {
        Habit::OutOfCorner { percent } => share(Message::HabitCorner, percent),
        Habit::LostCorner { number } => Message::HabitLostCorner.with("number", number),
        Habit::OpenHomeRow { percent } => share(Message::HabitHomeRow, percent),
        Habit::Apart { percent } => share(Message::HabitApart, percent),
        Habit::Tidy { percent } => share(Message::HabitTidy, percent),
        Habit::Haste { ms, quick, slow } => Message::HabitHaste
            .with("seconds", format!("{:.1}", f64::from(ms) / 1000.0))
            .with("quick", u32::from(quick))
            .with("slow", u32::from(slow)),
    }
}

/// Only commands read files, so this is in English alone.
impl From<VerseError> for Text {
    fn from(error: VerseError) -> Text {
        format!("That file cannot be reviewed: {error}.").into()
    }
}
