//! Rooms that race at a set time.

use futures_util::{StreamExt, stream};

use super::formats::race_with;
use crate::support::*;

/// A site whose clock stands at 13:00 in Berlin, on Monday the 4th of January 2027.
async fn berlin() -> Site {
    Site::repeatable_with(|config| config.site.time_zone = "Europe/Berlin".into()).await
}

async fn add(site: &Site, event: &str) -> Value {
    site.player("boss")
        .await
        .json(&format!("admin event add {event}"))
        .await
}

async fn projector(site: &Site) -> Terminal {
    let hall = site.player("hall").await;
    Terminal::open(&hall, "race friday --watch", "xterm-256color", (200, 55)).await
}

async fn enter(site: &Site, count: usize) -> Vec<Terminal> {
    let enter = async |number| {
        let runner = site
            .terminal(&format!("runner{number:02}"), "race friday")
            .await;
        runner.shows("RUNNERS").await;
        runner
    };
    stream::iter(0..count).then(enter).collect().await
}

/// Runs a round of one minute that is counting down. Each runner makes more moves than the one before.
async fn run_round(site: &Site, runners: &[Terminal]) {
    let moves = (2..).map(|number| 4 * number);
    site.run(&Vec::from_iter(runners.iter().zip(moves))).await;
    site.clock.advance(minutes(1));
    runners.last().unwrap().shows("You win!").await;
}

#[tokio::test]
async fn twelve_run_three_rounds_before_a_projector_and_through_a_restart() {
    let mut site = berlin().await;
    add(&site, "friday --at 13:20 --rounds 3 --time 1m --every week").await;
    let wall = projector(&site).await;
    wall.shows("Next event: Mon 13:20 CET · 3 rounds · classic · 1 min")
        .await;
    let joe = site.terminal("joe", "").await;
    joe.shows("daily is unplayed").await;
    site.clock.advance(minutes(10));
    joe.shows("o friday: in 10 min").await;
    joe.reach("oy", "Round 1 of 3 starts in 10:00").await;
    joe.reach("l", "Only the host").await;
    joe.quit().await;

    let runners = enter(&site, 12).await;
    wall.shows("RUNNERS · 12 of 100").await;
    site.clock.advance(minutes(10) - seconds(3));
    wall.shows("round 1 of 3").await;
    run_round(&site, &runners).await;
    wall.shows("runner11 wins.").await;
    wall.shows("The evening's table · 2027-01-04").await;
    runners[0].shows("Round 2 of 3 starts in 0:30. Stay").await;
    site.clock.advance(seconds(10));
    runners[11].shows("100 points").await;
    wall.shows("RUNNERS · 12 of 100").await;

    // The restart takes so long that the second round is overdue.
    site.stop().await;
    site.clock.advance(minutes(3));
    site.restart().await;
    let wall = projector(&site).await;
    wall.shows("Round 2 of 3 waits for its first runner").await;
    wall.shows("runner11").await;
    let mut runners = enter(&site, 11).await;
    runners[0].shows("Round 2 of 3 starts in 0:30").await;
    site.clock.advance(seconds(27));
    site.run(&Vec::from_iter(runners.iter().map(|it| (it, 0))))
        .await;
    let late = site.terminal("runner11", "race friday").await;
    late.shows("This race has started").await;
    for (number, runner) in (2..).zip(&runners) {
        runner.make_moves(4 * number).await;
    }
    site.clock.advance(minutes(1));
    late.shows("Round 3 of 3 starts in").await;
    site.clock.advance(seconds(10));
    wall.shows("RUNNERS · 12 of 100").await;
    site.clock.advance(seconds(17));
    runners.push(late);
    run_round(&site, &runners).await;
    runners[0].shows("The event is over").await;
    wall.shows("The event is over, and runner10 wins the evening")
        .await;

    site.player("boss")
        .await
        .run("admin ban runner03")
        .await
        .ok();
    site.clock.advance(seconds(15));
    wall.hides("runner03").await;

    let ssh = &runners[10].ssh;
    let league = ssh.json("league friday --evening").await;
    assert_eq!(
        league[0],
        json!({"rank": 1, "name": "runner10", "points": 92 + 100 + 92, "races": 3, "wins": 1,
               "best": league[0]["best"]})
    );
    let races = ssh.json("races --room friday").await;
    assert_eq!(column(&races, "rank"), json!([2, 1, 2]));
    assert_eq!(races[2]["at"], "2027-01-04T12:20:00Z");
    assert_eq!(ssh.json("races --room other").await, json!([]));
    assert_eq!(
        column(&ssh.json("events").await, "at"),
        json!(["2027-01-11T12:20:00Z"])
    );
}

#[tokio::test]
async fn a_round_that_a_restart_cuts_is_void_and_the_evening_goes_on() {
    let mut site = berlin().await;
    add(&site, "friday --at 13:01 --rounds 2 --time 1m").await;
    let runners = enter(&site, 2).await;
    site.clock.advance(seconds(57));
    site.run(&[(&runners[0], 3), (&runners[1], 6)]).await;
    site.restart().await;
    let back = site.terminal("runner00", "race friday").await;
    back.shows("An outage cut this race").await;
    site.clock.advance(minutes(1));
    back.shows("Round 2 of 2 starts in 0:30. Stay").await;
    site.clock.advance(seconds(10));
    back.shows("RUNNERS · 1 of 100").await;
    site.clock.advance(seconds(17));
    run_round(&site, std::slice::from_ref(&back)).await;
    let outcomes = column(&back.ssh.json("races").await, "outcome");
    assert_eq!(outcomes, json!(["finished", "void"]));
    assert_eq!(
        column(&back.ssh.json("league friday").await, "points"),
        json!([10])
    );
    assert_eq!(back.ssh.json("events").await, json!([]));
    let small = site.terminal("hall", "race friday --watch").await;
    small.shows("runner00 wins the evening").await;
    site.clock.advance(seconds(10));
    small.shows("The evening's table").await;
}

#[tokio::test]
async fn an_event_that_an_outage_covers_is_skipped() {
    let mut site = berlin().await;
    add(&site, "friday --at 13:05 --every day --rounds 5").await;
    let _waiting = enter(&site, 2).await;
    site.stop().await;
    site.clock.advance(minutes(7));
    site.restart().await;
    let runners = enter(&site, 2).await;
    runners[0].shows("Press Enter when you are ready").await;
    runners[0].shows("Next event: Tue 13:05 CET").await;
    let events = runners[0].ssh.json("events").await;
    assert_eq!(column(&events, "at"), json!(["2027-01-05T12:05:00Z"]));
}

#[tokio::test]
async fn strangers_neither_add_to_an_events_league_nor_keep_its_room() {
    let site = berlin().await;
    add(&site, "friday --at 13:30 --time 1m --to 16").await;
    let early = race_with(&site, "friday", "--time 30s", &["eve", "joe"]).await;
    site.run(&[(&early[0], 8), (&early[1], 4)]).await;
    site.clock.advance(seconds(30));
    early[0].shows("You win!").await;
    early[0].reach("r", "RUNNERS").await;
    early[0].reach("l", "locked").await;
    assert_eq!(early[0].ssh.json("league friday").await, json!([]));

    // The lobby that eve has locked becomes the event's.
    site.clock.advance(minutes(20));
    early[0].shows("Round 1 of 1 starts in").await;
    early[0].shows("classic   1 min   first to 16").await;
    let ada = site.terminal("ada", "race friday --mode 6x6").await;
    ada.shows("RUNNERS · 2 of 100").await;
    site.clock.advance(minutes(9) + seconds(24));
    site.run(&[(&ada, 0), (&early[0], 0)]).await;
    ada.mash().await;
    ada.shows("You made 16").await;
    site.clock.advance(minutes(1));
    ada.shows("You win!").await;
    assert_eq!(
        column(&ada.ssh.json("league friday").await, "name"),
        json!(["ada"])
    );
}

#[tokio::test]
async fn a_round_does_not_wait_for_one_who_is_away_and_a_cancelled_event_does_not_start() {
    let site = berlin().await;
    add(&site, "friday --at 13:05 --time 30m --to 16 --rounds 3").await;
    let runners = enter(&site, 2).await;
    let boss = site.terminal("boss", "race friday --watch").await;
    boss.reach("b", "Begin the race?").await;
    boss.press("y").await;
    site.run(&[(&runners[0], 0), (&runners[1], 0)]).await;
    runners[0].mash().await;
    runners[0].shows("You made 16").await;
    site.clock.advance(minutes(1));
    runners[1]
        .shows("Round 2 of 3 starts in 0:30. Press r to join")
        .await;
    boss.shows("Round 2 of 3 starts in 0:30").await;
    // A runner may read the table for most of the break, and is then taken to the lobby.
    runners[0].reach("e", "POINTS").await;
    site.clock.advance(seconds(15));
    runners[0]
        .shows("starts in 0:15. You will be taken there")
        .await;
    site.clock.advance(seconds(7));
    runners[0].shows("RUNNERS · 1 of 100").await;
    boss.shows("RUNNERS · 1 of 100").await;
    boss.reach("by", "not all back yet").await;
    let back = site.terminal("runner01", "").await;
    back.shows("RUNNERS · 2 of 100").await;

    let cancelled = boss.ssh.json("admin event cancel Friday").await;
    assert_eq!(cancelled, json!({"cancelled": "friday"}));
    runners[0].shows("The event is off").await;
    boss.ssh
        .run("admin event cancel friday")
        .await
        .fails(1, "has no event");
    assert_eq!(boss.ssh.json("league friday").await[0]["races"], 1);
    assert_has(&boss.ssh.run("admin log").await.ok(), "event cancel friday");
}

#[tokio::test]
async fn a_new_event_takes_its_room_from_a_cancelled_ones_round_and_goes_on_after_a_late_result() {
    let site = berlin().await;
    add(&site, "friday --at 13:01 --time 30m").await;
    let first = enter(&site, 1).await;
    site.clock.advance(seconds(57));
    site.run(&[(&first[0], 8)]).await;
    let ada = site.terminal("ada", "race friday").await;
    ada.shows("This race has started").await;
    site.player("boss")
        .await
        .run("admin event cancel friday")
        .await
        .ok();
    add(&site, "friday --at 13:02 --time 1m --rounds 2").await;
    site.clock.advance(seconds(1));
    ada.shows("Round 1 of 2 starts in").await;
    site.clock.advance(seconds(56));
    site.run(&[(&ada, 8)]).await;
    // The round is settled only after the next was due.
    site.clock.advance(minutes(2));
    ada.shows("Round 2 of 2 starts in 0:30. Stay").await;
    site.clock.advance(seconds(10));
    ada.shows("RUNNERS · 1 of 100").await;
}

#[tokio::test]
async fn an_event_is_read_as_people_type_it_and_is_repeated_in_words() {
    let site = berlin().await;
    let boss = site.player("boss").await;
    let answer = boss.run("admin EVENT Add club --at friday 7pm --every week --rounds 5 --to 512");
    assert_has(
        &answer.await.ok(),
        "Friday 8 January 2027 at 19:00 Europe/Berlin, then every Friday: \
         5 rounds of classic · 3 min · first to 512",
    );
    let once = add(&site, "lunch --at 2027-01-05T12:30 --mode 3x3 --time 90s").await;
    let weekly = json!({"room": "club", "at": "2027-01-08T18:00:00Z", "every": "week", "rounds": 5,
                        "mode": "classic", "seconds": 180, "to": 512});
    assert_eq!(
        once,
        json!({"room": "lunch", "at": "2027-01-05T11:30:00Z", "every": null,
                            "rounds": 1, "mode": "3x3", "seconds": 90, "to": null})
    );
    let ada = site.player("ada").await;
    assert_eq!(ada.json("events").await, json!([once, weekly]));
    assert_has(
        &site.web().page("/").await,
        "Fri 2027-01-08 19:00 CET · every week",
    );

    for (event, status, words) in [
        ("club --at 19:00", 1, "has an event already"),
        ("x --at 2027-01-01 19:00", 2, "has passed"),
        ("x --at 8.1.2027 19:00", 2, "year first"),
        ("x --at 19:00 --every month", 2, "day or week"),
        ("x --at 19:00 --rounds 0", 2, "from 1 to 30"),
        ("x", 2, "--at"),
    ] {
        boss.run(&format!("admin event add {event}"))
            .await
            .fails(status, words);
    }
    ada.run("admin event cancel club").await.fails(1, "admins");
    boss.run("admin hide lunch").await.ok();
    assert_eq!(ada.json("events").await, json!([weekly]));
    let folder = Folder::with("[site]\ntime_zone = 'Berlin'");
    folder.run(&["check"]).fails(1, "like \"Europe/Berlin\"");
}

#[tokio::test]
async fn a_members_site_shows_strangers_no_event() {
    let members =
        |config: &mut ssh2048::Config| config.access = ssh2048::config::SiteAccess::Members;
    let site = Site::repeatable_with(members).await;
    add(&site, "cellar --at 19:00").await;
    for path in [
        "/events.ics",
        "/room/cellar",
        "/room/cellar/league.csv",
        "/api/room/cellar",
    ] {
        assert_eq!(site.web().get(path).await.status, 403, "{path}");
    }
    assert!(!site.web().page("/").await.contains("cellar"));
}

const READ_CALENDAR: &str = "
import sys, zoneinfo, icalendar
calendar = icalendar.Calendar.from_ical(open('events.ics', 'rb').read())
events = calendar.walk('VEVENT')
assert not any(part.errors for part in calendar.walk())
assert len({event['UID'] for event in events}) == len(events)
for event in events:
    start = event.decoded('DTSTART').astimezone(zoneinfo.ZoneInfo('Europe/Berlin'))
    length = event.decoded('DTEND') - event.decoded('DTSTART')
    print(event['SUMMARY'], start.strftime('%a %H:%M%z'), length, event['LOCATION'], sep='|')
";

#[tokio::test]
#[ignore = "needs Python's icalendar"]
async fn another_parser_reads_the_calendar() {
    const NAME: &str = "Chess; Go, and 2048 \\ 国际象棋和围棋俱乐部的每周之夜";
    let site = Site::repeatable_with(|config| {
        config.site.time_zone = "Europe/Berlin".into();
        config.site.name = NAME.into();
    })
    .await;
    add(&site, "周五 --at friday 19:00 --every week --rounds 3").await;
    let folder = Folder::with("");
    folder.write("events.ics", &site.web().page("/events.ics").await);
    let read = shell(&folder, "PYTHONUTF8=1 /usr/bin/python3 -", READ_CALENDAR).ok();
    let mut lines: Vec<_> = read.lines().collect();
    assert_eq!(lines.len(), 30);
    lines.dedup();
    let line = |offset| {
        format!("{NAME}: 周五|Fri 19:00{offset}|0:10:00|ssh -t play.example.org race 周五")
    };
    assert_eq!(lines, [line("+0100"), line("+0200")]);
}
