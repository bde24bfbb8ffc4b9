INSERT INTO schemas VALUES (8, 3);

-- A start reads everyone's best games from this index alone.
DROP INDEX games_by_merit;
CREATE INDEX games_by_merit
    ON games (player, kind, mode, score DESC, scored_at, started_at, event, moves, board, ended, standing)
    WHERE ended = 1 AND standing = 0;

-- Totals keep a profile and a past daily from reading a whole history. A worker makes them from the
-- games, and triggers drop those that a change has outdated, whichever release made that change.
-- They are not backed up.

CREATE TABLE player_totals (
    player  BIGINT NOT NULL PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    until   BIGINT NOT NULL, -- `figures` has the games and races that started by this time, or 0
    figures TEXT   NOT NULL, -- JSON
    behind  BIGINT NOT NULL  -- games since they were totalled; at 64 the worker totals them again
);
CREATE INDEX player_totals_behind ON player_totals (player) WHERE behind >= 64;
INSERT INTO player_totals SELECT player, 0, '', 64 FROM games GROUP BY player HAVING COUNT(*) >= 64;

CREATE TABLE daily_totals (
    day    BIGINT NOT NULL PRIMARY KEY,
    counts TEXT   NOT NULL -- JSON: each score, and how many made it
);
CREATE INDEX games_by_daily_score ON games (event, score, scored_at, player)
    WHERE kind = 'daily' AND standing = 0 AND moves > 0;
DROP INDEX erased_scores_of_event;
CREATE INDEX erased_scores_of_event ON erased_scores (kind, event, score);

CREATE TRIGGER game_added AFTER INSERT ON games BEGIN
    INSERT INTO player_totals VALUES (NEW.player, 0, '', 1)
        ON CONFLICT (player) DO UPDATE SET behind = behind + 1 WHERE behind < 64;
    UPDATE player_totals SET until = 0, behind = 64 WHERE player = NEW.player AND until >= NEW.started_at;
    DELETE FROM daily_totals WHERE NEW.kind = 'daily' AND day = NEW.event;
END;

CREATE TRIGGER game_moderated AFTER UPDATE OF standing, player ON games BEGIN
    INSERT INTO player_totals VALUES (NEW.player, 0, '', 1)
        ON CONFLICT (player) DO UPDATE SET behind = behind + 1 WHERE behind < 64;
    UPDATE player_totals SET until = 0, behind = 64 WHERE player = NEW.player AND until >= NEW.started_at;
END;

CREATE TRIGGER result_added AFTER INSERT ON results BEGIN
    UPDATE player_totals SET until = 0, behind = 64 WHERE player = NEW.player AND until >= NEW.started_at;
END;

CREATE TRIGGER result_moved AFTER UPDATE OF player ON results BEGIN
    UPDATE player_totals SET until = 0, behind = 64 WHERE player = NEW.player AND until >= NEW.started_at;
END;

CREATE TRIGGER daily_changed AFTER UPDATE OF standing, score, moves ON games
WHEN NEW.kind = 'daily' AND (NEW.standing, NEW.score, NEW.moves) <> (OLD.standing, OLD.score, OLD.moves) BEGIN
    DELETE FROM daily_totals WHERE day = NEW.event;
END;

CREATE TRIGGER daily_deleted AFTER DELETE ON games WHEN OLD.kind = 'daily' BEGIN
    DELETE FROM daily_totals WHERE day = OLD.event;
END;

CREATE TRIGGER erased_daily_moderated AFTER UPDATE ON erased_scores WHEN OLD.kind = 'daily' BEGIN
    DELETE FROM daily_totals WHERE day = OLD.event;
END;
