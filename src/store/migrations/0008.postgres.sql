INSERT INTO schemas VALUES (8, 3);

-- A start reads everyone's best games from this index alone.
DROP INDEX games_by_merit;
CREATE INDEX games_by_merit
    ON games (player, kind, mode, score DESC, scored_at) INCLUDE (id, started_at, event, moves, board)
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

-- The worker locks a player's row while it totals. The upsert waits for that, even if it changes nothing.
CREATE FUNCTION note_game() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO player_totals AS old_totals VALUES (NEW.player, 0, '', 1)
        ON CONFLICT (player) DO UPDATE SET behind = old_totals.behind + 1 WHERE old_totals.behind < 64;
    UPDATE player_totals SET until = 0, behind = 64 WHERE player = NEW.player AND until >= NEW.started_at;
    RETURN NULL;
END $$;
CREATE TRIGGER game_added_or_moderated AFTER INSERT OR UPDATE OF standing, player ON games
    FOR EACH ROW EXECUTE FUNCTION note_game();

-- The worker leaves the last ten minutes alone, so a race that is settled in time waits for nobody.
CREATE FUNCTION note_result() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    IF to_timestamp(NEW.started_at / 1000) < now() - interval '5 minutes' THEN
        PERFORM FROM player_totals WHERE player = NEW.player FOR NO KEY UPDATE;
    END IF;
    UPDATE player_totals SET until = 0, behind = 64 WHERE player = NEW.player AND until >= NEW.started_at;
    RETURN NULL;
END $$;
CREATE TRIGGER result_added_or_moved AFTER INSERT OR UPDATE OF player ON results
    FOR EACH ROW EXECUTE FUNCTION note_result();

-- The worker takes a day's lock alone while it counts that day. Days share 64 locks, since a restore
-- would otherwise take one for each day of the site's life.
CREATE FUNCTION note_daily() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    PERFORM pg_advisory_xact_lock_shared(2048, (COALESCE(NEW.event, OLD.event) % 64)::int);
    DELETE FROM daily_totals WHERE day = COALESCE(NEW.event, OLD.event);
    RETURN NULL;
END $$;
CREATE TRIGGER daily_added AFTER INSERT ON games
    FOR EACH ROW WHEN (NEW.kind = 'daily') EXECUTE FUNCTION note_daily();
CREATE TRIGGER daily_changed AFTER UPDATE OF standing, score, moves ON games FOR EACH ROW
    WHEN (NEW.kind = 'daily' AND (NEW.standing, NEW.score, NEW.moves) <> (OLD.standing, OLD.score, OLD.moves))
    EXECUTE FUNCTION note_daily();
CREATE TRIGGER daily_deleted AFTER DELETE ON games
    FOR EACH ROW WHEN (OLD.kind = 'daily') EXECUTE FUNCTION note_daily();
CREATE TRIGGER erased_daily_moderated AFTER UPDATE ON erased_scores
    FOR EACH ROW WHEN (OLD.kind = 'daily') EXECUTE FUNCTION note_daily();
