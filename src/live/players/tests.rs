use super::*;
use crate::model::id::GameId;

const ADA: PlayerId = PlayerId(1);
const BOB: PlayerId = PlayerId(2);

fn key(player: PlayerId) -> Credential {
    Credential(format!("SHA256:{player}").into())
}

fn arrive(
    players: &mut Players,
    player: PlayerId,
    name: &str,
    registration: Registration,
) -> Option<PlayerId> {
    let profile = Profile {
        name: name.parse().unwrap(),
        private: false,
    };
    let arrival = Arrival {
        player,
        profile,
        settings: PlayerSettings::default(),
        registration,
    };
    players.arrive(arrival, &key(player))
}

fn last_game(id: i64) -> PlayerSettings {
    PlayerSettings {
        last_game: Some(GameId(id)),
        ..PlayerSettings::default()
    }
}

#[test]
fn a_visitors_name_is_reserved_until_they_are_stored_or_gone() {
    let mut players = Players::default();
    assert_eq!(
        arrive(&mut players, ADA, "ada", Registration::Visitor),
        Some(ADA)
    );
    assert_eq!(
        arrive(&mut players, BOB, "ADA", Registration::Visitor),
        None
    );

    players.erase(ADA);
    assert_eq!(players.online_with(&key(ADA)), None);
    assert_eq!(
        arrive(&mut players, BOB, "ADA", Registration::Visitor),
        Some(BOB)
    );

    players.register(BOB);
    assert_eq!(players.reserver_of(&NameSkeleton::of("ada")), Some(BOB));
    players.mark_stored(BOB);
    assert_eq!(players.reserver_of(&NameSkeleton::of("ada")), None);
}

#[test]
fn nothing_of_a_visitors_is_saved_until_they_are_kept() {
    let mut players = Players::default();
    arrive(&mut players, ADA, "ada", Registration::Visitor);
    players.change_settings(ADA, |settings| *settings = last_game(1));
    assert_eq!(players.unsaved_count(), 0);
    assert_eq!(players.pending_credential(ADA), None);

    assert!(!players.register(ADA));
    players.mark_counted(ADA);
    assert!(players.register(ADA));
    assert!(!players.register(ADA));
    assert_eq!(players.pending_credential(ADA), Some(key(ADA)));
    players.mark_stored(ADA);
    assert_eq!(players.settings_to_save(ADA).unwrap().after, last_game(1));
}

#[test]
fn a_change_made_during_a_save_stays_unsaved_and_outranks_another_servers() {
    let mut players = Players::default();
    arrive(&mut players, ADA, "ada", Registration::Stored);
    players.mark_seen(ADA);
    let before_change = players.settings_to_save(ADA).unwrap();
    players.change_settings(ADA, |settings| *settings = last_game(1));
    players.mark_settings_saved(ADA, before_change);
    players.adopt_settings(ADA, last_game(2));
    assert_eq!(players.settings(ADA), last_game(1));

    let latest = players.settings_to_save(ADA).unwrap();
    players.mark_settings_saved(ADA, latest);
    players.adopt_settings(ADA, last_game(2));
    assert_eq!(players.settings(ADA), last_game(2));
}

#[test]
fn a_reload_keeps_those_who_are_online() {
    let mut players = Players::default();
    arrive(&mut players, ADA, "ada", Registration::Visitor);
    arrive(&mut players, BOB, "bob", Registration::Stored);
    players.replace_stored(IdMap::default());
    assert_eq!(players.name(ADA).as_str(), "ada");
    assert_eq!(players.name(BOB).as_str(), "bob");
    players.go_offline(BOB);
    players.replace_stored(IdMap::default());
    assert!(!players.is_known(BOB));
}
