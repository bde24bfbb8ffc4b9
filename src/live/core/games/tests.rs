use super::*;
use crate::game::{Game, Mode, Seed};
use crate::model::id::ServerId;
use crate::model::play::GameKind;

const ADA: PlayerId = PlayerId(1);
const BOB: PlayerId = PlayerId(2);
const GAME: GameId = GameId(1);
const LAPTOP: SessionId = SessionId(1);
const PHONE: SessionId = SessionId(2);
const NOW: Timestamp = Timestamp(0);

/// A game in which a move to the left scores 4.
fn record(id: i64, player: PlayerId) -> GameRecord {
    let board = "2,2,0,0/0,0,0,0/0,0,0,0/0,0,0,0".parse().unwrap();
    let game = Game::from_board(Mode::Classic, Seed::from([1; 32]), board).unwrap();
    GameRecord::new(GameId(id), player, GameKind::Solo, game, NOW)
}

fn taken_from(changes: &[GameChange]) -> Vec<SessionId> {
    changes
        .iter()
        .filter_map(|change| change.taken_from)
        .collect()
}

#[test]
fn a_new_lease_ends_the_old_one_on_the_game_and_on_its_slot() {
    let mut games = Games::default();
    let (first, _) = games.lease(record(1, ADA), LAPTOP, GameOrigin::New, true, NOW);
    let (second, changes) = games.lease(record(1, ADA), PHONE, GameOrigin::New, true, NOW);
    assert_eq!(taken_from(&changes), [LAPTOP]);
    assert!(games.play(GAME, first, Direction::Left, NOW).is_none());
    assert!(games.play(GAME, second, Direction::Left, NOW).is_some());

    let (_, changes) = games.lease(record(2, ADA), LAPTOP, GameOrigin::New, true, NOW);
    assert_eq!(taken_from(&changes), [PHONE]);
    assert!(!games.get(GAME).unwrap().is_open());
}

#[test]
fn a_move_made_during_a_save_leaves_the_game_unsaved() {
    let mut games = Games::default();
    let (lease, _) = games.lease(record(1, ADA), LAPTOP, GameOrigin::New, true, NOW);
    let before_move = games.get(GAME).unwrap().version();
    games.play(GAME, lease, Direction::Left, NOW).unwrap();
    games.mark_saved(GAME, before_move, 0);
    assert!(games.is_unsaved(GAME));

    games.mark_saved(GAME, games.get(GAME).unwrap().version(), 1);
    assert!(!games.is_unsaved(GAME));
    assert_eq!(games.get(GAME).unwrap().record().tail_at, 1);
}

#[test]
fn a_visitors_game_is_saved_only_once_they_are_kept() {
    let mut games = Games::default();
    games.lease(record(1, ADA), LAPTOP, GameOrigin::New, false, NOW);
    assert_eq!(games.unsaved().len(), 0);
    games.start_saving_all_of(ADA);
    assert!(games.is_unsaved(GAME));
}

#[test]
fn a_game_stays_ours_until_its_closing_is_saved() {
    let mut games = Games::default();
    games.lease(record(1, ADA), LAPTOP, GameOrigin::Claimed, true, NOW);
    assert!(!games.is_unsaved(GAME));
    let _ = games.release(GAME).unwrap();
    assert!(games.is_unsaved(GAME) && games.get(GAME).unwrap().is_ours());
    games.mark_saved(GAME, games.get(GAME).unwrap().version(), 0);
    assert!(!games.is_unsaved(GAME) && !games.get(GAME).unwrap().is_ours());
}

#[test]
fn only_the_latest_saved_moves_can_be_written_again() {
    let mut long = record(1, ADA);
    long.tail.0 = (0..3000).map(|byte| byte as u8).collect();
    let mut games = Games::default();
    games.lease(long.clone(), LAPTOP, GameOrigin::Claimed, true, NOW);
    for bytes in [2500, 400] {
        games.mark_saved(GAME, games.get(GAME).unwrap().version(), bytes);
    }
    assert!(!games.restore_moves(GAME, 0));
    assert!(games.restore_moves(GAME, 2000));
    long.take_stored_moves(2000);
    assert_eq!(games.get(GAME).unwrap().record(), &long);
    assert!(games.is_unsaved(GAME));
}

#[test]
fn the_indexes_follow_moves_transfers_and_removals() {
    let mut games = Games::default();
    let order = |games: &Games| {
        games
            .open_best_first()
            .map(|game| game.record().id.0)
            .collect::<Vec<_>>()
    };
    games.lease(record(1, ADA), LAPTOP, GameOrigin::New, true, NOW);
    let (lease, _) = games.lease(record(2, BOB), PHONE, GameOrigin::New, true, NOW);
    assert_eq!(order(&games), [1, 2]);
    games.play(GameId(2), lease, Direction::Left, NOW).unwrap();
    assert_eq!(order(&games), [2, 1]);

    let _ = games.transfer(GameId(2), ADA, NOW).unwrap();
    assert_eq!(games.ids_of(ADA), [GAME, GameId(2)]);
    assert_eq!(games.ids_of(BOB), []);
    let _ = games.remove(GameId(2)).unwrap();

    assert_eq!(order(&games), [1]);
    assert_eq!(games.unsaved().collect::<Vec<_>>(), [GAME]);
}

#[test]
fn a_copy_replaces_only_an_earlier_copy() {
    let source = GameSource {
        open_on: Some(ServerId(2)),
        heard_at: NOW,
    };
    let mut later = record(1, ADA);
    later.play(Direction::Left, 0, NOW).unwrap();
    let mut games = Games::default();
    assert!(games.copy(record(1, ADA), source).is_some());
    assert!(games.copy(later.clone(), source).is_some());
    assert!(games.copy(later.clone(), source).is_none());
    assert!(games.copy(record(1, ADA), source).is_none());
    assert!(games.close_copy(GAME, |from| from == source).is_some());
    assert!(!games.get(GAME).unwrap().is_open());

    games.lease(record(1, ADA), LAPTOP, GameOrigin::Claimed, true, NOW);
    assert!(games.copy(later, source).is_none());
    assert!(games.close_copy(GAME, |_| true).is_none());
}
