INSERT INTO schemas VALUES (7, 3);

-- 1 for a members' site. A server goes by it unless its settings say who may play.
ALTER TABLE site ADD COLUMN members_only BIGINT NOT NULL DEFAULT 0;

-- 1 once an admin has taken the place away.
ALTER TABLE erased_scores ADD COLUMN removed BIGINT NOT NULL DEFAULT 0;

-- Whether the player's name was locked while they had this one.
ALTER TABLE retired_names ADD COLUMN was_locked BIGINT NOT NULL DEFAULT 0;

-- These lobbies were left behind when their last entrant was erased.
DELETE FROM races WHERE starts_at = 0 AND NOT EXISTS (SELECT 1 FROM entrants WHERE race = races.id);

ALTER TABLE races ADD COLUMN rematch_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE races ADD COLUMN awaited    TEXT   NOT NULL DEFAULT '[]'; -- servers yet to report
ALTER TABLE races ADD COLUMN was_cut    BIGINT NOT NULL DEFAULT 0;    -- 1 after an outage
ALTER TABLE races ADD COLUMN outcome    BIGINT NOT NULL DEFAULT 0;    -- 1 called off, 2 void
ALTER TABLE entrants ADD COLUMN departure BIGINT NOT NULL DEFAULT 0;  -- 1 resigned, 2 absent

-- An upgrade is an outage for the rated races that it finds unsettled.
UPDATE races SET was_cut = 1 WHERE settled = 0 AND rated = 1;

-- A deviation grows from this time on.
ALTER TABLE ratings ADD COLUMN as_of BIGINT NOT NULL DEFAULT 0;
UPDATE ratings SET as_of = COALESCE((SELECT MAX(started_at) FROM results
    WHERE results.player = ratings.player AND results.deviation <> 0), 0);
DROP INDEX ratings_best_first;
CREATE INDEX ratings_best_first ON ratings (rating DESC, player, deviation, as_of);

CREATE TABLE blocks (
    player  BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    blocked BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    PRIMARY KEY (player, blocked)
);
CREATE INDEX blocks_of_blocked ON blocks (blocked);

-- Times are worked out again, now that a move counts 40 ms at least.
INSERT INTO untimed_players SELECT id, seen_at FROM players
    WHERE id IN (SELECT player FROM fastest) AND id NOT IN (SELECT player FROM untimed_players);

-- The skeleton by which a former name is held for its player. Both are empty if it is not held.
ALTER TABLE former_names ADD COLUMN upper_form TEXT NOT NULL DEFAULT '';
ALTER TABLE former_names ADD COLUMN lower_form TEXT NOT NULL DEFAULT '';
UPDATE former_names SET lower_form = lower(name)
    WHERE player NOT IN (SELECT player FROM retired_names);
CREATE INDEX former_names_by_upper_form ON former_names (upper_form);
CREATE INDEX former_names_by_lower_form ON former_names (lower_form);
