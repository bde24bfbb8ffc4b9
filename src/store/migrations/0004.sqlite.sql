INSERT INTO schemas VALUES (4, 3);

-- Ratings and deviations are in thousandths of a point. A deviation of 0 stands for no rating.
-- A list of players is a JSON array of ids.
ALTER TABLE races ADD COLUMN rated        BIGINT NOT NULL DEFAULT 0;
ALTER TABLE races ADD COLUMN settled      BIGINT NOT NULL DEFAULT 0;    -- 1 once it is in `results`
ALTER TABLE races ADD COLUMN series       BIGINT NOT NULL DEFAULT 0;    -- its series' first race
ALTER TABLE races ADD COLUMN first_host   BIGINT NOT NULL DEFAULT 0;
ALTER TABLE races ADD COLUMN host_due_by  BIGINT NOT NULL DEFAULT 0;
ALTER TABLE races ADD COLUMN last_runners TEXT   NOT NULL DEFAULT '[]';
ALTER TABLE races ADD COLUMN locked_to    TEXT   NOT NULL DEFAULT '[]'; -- who may enter, if not anyone
ALTER TABLE races ADD COLUMN removed      TEXT   NOT NULL DEFAULT '[]'; -- who may not
ALTER TABLE races ADD COLUMN bot          BIGINT NOT NULL DEFAULT 0;    -- the house bot, from 1
ALTER TABLE races ADD COLUMN bot_moves    BLOB   NOT NULL DEFAULT x'';
CREATE INDEX races_unsettled ON races (starts_at) WHERE settled = 0;
CREATE INDEX races_of_series ON races (series) WHERE series <> 0;

ALTER TABLE entrants ADD COLUMN rival_rating    BIGINT NOT NULL DEFAULT 0;
ALTER TABLE entrants ADD COLUMN rival_deviation BIGINT NOT NULL DEFAULT 0;

CREATE TABLE results (
    race          BIGINT NOT NULL REFERENCES races ON DELETE CASCADE,
    player        BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    started_at    BIGINT NOT NULL,
    game          BIGINT NOT NULL,
    place         BIGINT NOT NULL,
    score         BIGINT NOT NULL,
    rating_before BIGINT NOT NULL,
    rating_after  BIGINT NOT NULL,
    deviation     BIGINT NOT NULL,
    PRIMARY KEY (race, player)
) WITHOUT ROWID;
CREATE INDEX results_of_player ON results (player, started_at, race, place);

CREATE TABLE ratings (
    player     INTEGER PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    rating     BIGINT NOT NULL,
    deviation  BIGINT NOT NULL,
    volatility BIGINT NOT NULL, -- in billionths
    races      BIGINT NOT NULL
);
CREATE INDEX ratings_best_first ON ratings (rating DESC, player, deviation);

-- Each player's fastest ranked solo game to each tile.
CREATE TABLE fastest (
    player   BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    mode     TEXT   NOT NULL,
    exponent BIGINT NOT NULL,
    ms       BIGINT NOT NULL,
    game     BIGINT NOT NULL,
    PRIMARY KEY (player, mode, exponent)
) WITHOUT ROWID;
CREATE INDEX fastest_first ON fastest (mode, exponent, ms, game, player);

-- Those whose games a server has still to replay for `fastest`, latest first.
CREATE TABLE untimed_players (
    player    INTEGER PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    queued_at BIGINT NOT NULL
);
INSERT INTO untimed_players SELECT id, seen_at FROM players;
CREATE INDEX untimed_players_by_time ON untimed_players (queued_at);

CREATE TABLE follows (
    player   BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    friend   BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    ahead_in TEXT   NOT NULL, -- the modes in which the friend is known to lead, between spaces
    PRIMARY KEY (player, friend)
) WITHOUT ROWID;
CREATE INDEX follows_of_friend ON follows (friend);

-- A player's best place in a top ten since their news was last gathered.
CREATE TABLE best_places (
    player BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    mode   TEXT   NOT NULL,
    place  BIGINT NOT NULL,
    PRIMARY KEY (player, mode)
) WITHOUT ROWID;

CREATE TABLE news (
    player  BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    kind    TEXT   NOT NULL,
    event   BIGINT NOT NULL, -- a race's id, a day or a friend's id
    mode    TEXT   NOT NULL,
    other   BIGINT NOT NULL REFERENCES players ON DELETE CASCADE, -- who did it, or else `player`
    game    BIGINT NOT NULL, -- the game that did it
    place   BIGINT NOT NULL,
    total   BIGINT NOT NULL,
    made_at BIGINT NOT NULL,
    seen    BIGINT NOT NULL,
    PRIMARY KEY (player, kind, event, mode)
) WITHOUT ROWID;
CREATE INDEX news_of_other ON news (other, game);
