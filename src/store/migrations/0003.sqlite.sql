-- For each schema, the oldest that a release may know and still use it.
CREATE TABLE schemas (
    version      BIGINT NOT NULL PRIMARY KEY,
    oldest_known BIGINT NOT NULL
);
INSERT INTO schemas VALUES (3, 3);

-- A row for each game that is open. It is newer than the game's row in `games`.
-- The table is narrow and has no other index, so that a save is cheap.
CREATE TABLE progress (
    game      INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE,
    epoch     BIGINT NOT NULL,
    server    BIGINT NOT NULL, -- who has it open
    tail_at   BIGINT NOT NULL,
    won_ms    BIGINT NOT NULL,
    score     BIGINT NOT NULL,
    moves     BIGINT NOT NULL,
    scored_at BIGINT NOT NULL,
    played_ms BIGINT NOT NULL,
    board     BLOB   NOT NULL,
    tail      BLOB   NOT NULL
);

-- Every game as it was last saved.
CREATE VIEW current_games AS
SELECT id, player, kind, event, mode, rules, seed, standing, started_at, g.epoch, ended, g.tail_at,
    COALESCE(p.server, 0)              AS server,
    COALESCE(p.won_ms, g.won_ms)       AS won_ms,
    COALESCE(p.score, g.score)         AS score,
    COALESCE(p.moves, g.moves)         AS moves,
    COALESCE(p.scored_at, g.scored_at) AS scored_at,
    COALESCE(p.played_ms, g.played_ms) AS played_ms,
    COALESCE(p.board, g.board)         AS board,
    COALESCE(p.tail, g.tail)           AS tail
FROM games AS g LEFT JOIN progress AS p ON p.game = g.id AND p.epoch = g.epoch;
