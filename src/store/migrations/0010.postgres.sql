-- An older release would run every race as three minutes of classic, so it may no longer start.
INSERT INTO schemas VALUES (10, 10);

-- A format is `classic`, or else a mode, the seconds, and the goal tile or 0. The `mode` of a race's
-- games holds the same text.
ALTER TABLE races ADD COLUMN format TEXT NOT NULL DEFAULT 'classic';
ALTER TABLE races ADD COLUMN round  TEXT NOT NULL DEFAULT ''; -- JSON, for a round of an event
CREATE INDEX races_of_room ON races (room, starts_at) WHERE room <> '';
CREATE INDEX rounds_of_room ON races (room, starts_at) WHERE round <> '';

CREATE TABLE schedules (
    room       TEXT   NOT NULL PRIMARY KEY,
    id         BIGINT NOT NULL,
    first_at   BIGINT NOT NULL,
    every_days BIGINT NOT NULL, -- 0 for a single event
    rounds     BIGINT NOT NULL,
    format     TEXT   NOT NULL,
    time_zone  TEXT   NOT NULL,
    added_at   BIGINT NOT NULL,
    -- The last round that has started. These are 0 before the first.
    evening       BIGINT NOT NULL DEFAULT 0,
    round_number  BIGINT NOT NULL DEFAULT 0,
    round_ends_at BIGINT NOT NULL DEFAULT 0
);

ALTER TABLE results ADD COLUMN runners  BIGINT NOT NULL DEFAULT 0;  -- how many scored in the race
ALTER TABLE results ADD COLUMN goal_ms  BIGINT NOT NULL DEFAULT 0;  -- the time to the goal tile, or 0
ALTER TABLE results ADD COLUMN points   BIGINT NOT NULL DEFAULT 0;
ALTER TABLE results ADD COLUMN league   TEXT   NOT NULL DEFAULT ''; -- the room, if the points count
ALTER TABLE results ADD COLUMN is_round BIGINT NOT NULL DEFAULT 0;
ALTER TABLE first_results ADD COLUMN runners  BIGINT NOT NULL DEFAULT 0;
ALTER TABLE first_results ADD COLUMN goal_ms  BIGINT NOT NULL DEFAULT 0;
ALTER TABLE first_results ADD COLUMN points   BIGINT NOT NULL DEFAULT 0;
ALTER TABLE first_results ADD COLUMN league   TEXT   NOT NULL DEFAULT '';
ALTER TABLE first_results ADD COLUMN is_round BIGINT NOT NULL DEFAULT 0;

UPDATE first_results SET runners =
    (SELECT COUNT(*) FROM first_results AS f WHERE f.race = first_results.race AND score > 0)
    + (SELECT COUNT(*) FROM erased_scores WHERE kind = 'race' AND event = race AND score > 0);

-- The races that rooms have had join their leagues. A link can have left a gap among the places.
UPDATE results SET league = room, runners = (
        SELECT GREATEST(MAX(r.place), COUNT(*) + (SELECT COUNT(*) FROM erased_scores AS e
            WHERE kind = 'race' AND event = races.id AND e.score > 0 AND e.removed = 0))
        FROM results AS r WHERE r.race = races.id AND r.score > 0)
    FROM races WHERE races.id = race AND room <> '' AND outcome = 0 AND score > 0;
UPDATE results SET points = 10 + (90 * (runners - place) + (runners - 1) / 2) / GREATEST(runners - 1, 1)
    WHERE league <> '';

-- A league is added up from this index alone, and with no sorting.
CREATE INDEX results_of_league ON results (league, player, started_at, is_round, points, place, score)
    WHERE league <> '';

-- Formats and events are refused while an older server holds a lease. One that was cut off meanwhile
-- cannot get its lease back, and so can write nothing.
CREATE INDEX races_with_format ON races (id) WHERE format <> 'classic' OR round <> '';
CREATE FUNCTION refuse_older_server() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    IF EXISTS (SELECT 1 FROM schedules)
        OR EXISTS (SELECT 1 FROM races WHERE format <> 'classic' OR round <> '') THEN
        RAISE 'this site has races that need ssh2048 0.3.0, so upgrade this server';
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER older_server_returns BEFORE INSERT OR UPDATE ON servers
    FOR EACH ROW WHEN (NEW.known_schema < 10 AND NEW.lease_until > 0)
    EXECUTE FUNCTION refuse_older_server();

-- The races that an older server still settles during the upgrade join their leagues too.
CREATE FUNCTION add_to_league() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    NEW.league := COALESCE((SELECT room FROM races WHERE id = NEW.race AND outcome = 0), '');
    IF NEW.league = '' THEN RETURN NEW; END IF;
    NEW.runners := GREATEST(NEW.place, (SELECT COUNT(*) FROM current_games WHERE kind = 'race'
        AND event = NEW.race AND event <> 0 AND standing <> 2 AND standing = 0 AND score > 0));
    NEW.points := 10 + (90 * (NEW.runners - NEW.place) + (NEW.runners - 1) / 2)
        / GREATEST(NEW.runners - 1, 1);
    RETURN NEW;
END $$;
CREATE TRIGGER result_without_points BEFORE INSERT ON results
    FOR EACH ROW WHEN (NEW.points = 0 AND NEW.score > 0) EXECUTE FUNCTION add_to_league();

-- A race can now last 30 minutes, and the worker that totals leaves the last 40 alone.
CREATE OR REPLACE FUNCTION note_result() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    IF to_timestamp(NEW.started_at / 1000) < now() - interval '35 minutes' THEN
        PERFORM FROM player_totals WHERE player = NEW.player FOR NO KEY UPDATE;
    END IF;
    UPDATE player_totals SET until = 0, behind = 64 WHERE player = NEW.player AND until >= NEW.started_at;
    RETURN NULL;
END $$;
