-- For each schema, the oldest that a release may know and still use it.
CREATE TABLE schemas (
    version      BIGINT NOT NULL PRIMARY KEY,
    oldest_known BIGINT NOT NULL
);
INSERT INTO schemas VALUES (3, 3);

-- A row for each game that is open. It is newer than the game's row in `games`.
-- The table is narrow, has no other index, and leaves room in each page for new versions of all its
-- rows. A save therefore changes no index.
CREATE TABLE progress (
    game      BIGINT PRIMARY KEY REFERENCES games ON DELETE CASCADE,
    epoch     BIGINT NOT NULL,
    server    BIGINT NOT NULL, -- who has it open
    tail_at   BIGINT NOT NULL,
    won_ms    BIGINT NOT NULL,
    score     BIGINT NOT NULL,
    moves     BIGINT NOT NULL,
    scored_at BIGINT NOT NULL,
    played_ms BIGINT NOT NULL,
    board     BYTEA  NOT NULL,
    tail      BYTEA  NOT NULL
) WITH (fillfactor = 30);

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

-- The servers of the site, and what they tell each other. These are not backed up.

DROP TABLE changes, rosters;

CREATE TABLE servers (
    id           BIGINT PRIMARY KEY,
    token        BIGINT NOT NULL, -- random, in case a failover hands out the same id again
    known_schema BIGINT NOT NULL,
    lease_until  BIGINT NOT NULL, -- by the database's clock; negated once it has shut down
    writes       BIGINT NOT NULL, -- how many transactions it has committed
    events       BIGINT NOT NULL  -- the number of its last row in `events`
) WITH (fillfactor = 20);

CREATE TABLE events (
    server   BIGINT NOT NULL,
    number   BIGINT NOT NULL, -- from 1, for each server
    position BIGSERIAL,       -- the order in which to apply the rows of several servers
    made_at  BIGINT NOT NULL,
    body     TEXT   NOT NULL, -- JSON
    PRIMARY KEY (server, number)
);
