INSERT INTO schemas VALUES (7, 3);

-- 1 for a members' site. A server goes by it unless its settings say who may play.
ALTER TABLE site ADD COLUMN members_only BIGINT NOT NULL DEFAULT 0;

-- 1 once an admin has taken the place away.
ALTER TABLE erased_scores ADD COLUMN removed BIGINT NOT NULL DEFAULT 0;

-- Whether the player's name was locked while they had this one.
ALTER TABLE retired_names ADD COLUMN was_locked BIGINT NOT NULL DEFAULT 0;

-- These lobbies were left behind when their last entrant was erased.
DELETE FROM races WHERE starts_at = 0 AND NOT EXISTS (SELECT 1 FROM entrants WHERE race = races.id);
