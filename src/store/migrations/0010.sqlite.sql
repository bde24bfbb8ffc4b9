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
        SELECT MAX(MAX(r.place), COUNT(*) + (SELECT COUNT(*) FROM erased_scores AS e
            WHERE kind = 'race' AND event = races.id AND e.score > 0 AND e.removed = 0))
        FROM results AS r WHERE r.race = races.id AND r.score > 0)
    FROM races WHERE races.id = race AND room <> '' AND outcome = 0 AND score > 0;
UPDATE results SET points = 10 + (90 * (runners - place) + (runners - 1) / 2) / MAX(runners - 1, 1)
    WHERE league <> '';

-- A league is added up from this index alone, and with no sorting.
CREATE INDEX results_of_league ON results (league, player, started_at, is_round, points, place, score)
    WHERE league <> '';
