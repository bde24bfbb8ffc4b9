-- No column is nullable: 0 or '' stands for none. Times are milliseconds since 1970.

CREATE TABLE site (
    schema_version BIGINT NOT NULL,
    secret         BLOB   NOT NULL, -- daily seeds are derived from it
    servers        BIGINT NOT NULL, -- how many have ever started
    revision       BIGINT NOT NULL  -- the newest row of `changes`
);

CREATE TABLE players (
    id          INTEGER PRIMARY KEY,
    name        TEXT   NOT NULL,
    upper_form  TEXT   NOT NULL UNIQUE, -- what the name looks like in capitals
    lower_form  TEXT   NOT NULL UNIQUE, -- and in small letters
    name_locked BIGINT NOT NULL,
    private     BIGINT NOT NULL,
    preferences TEXT   NOT NULL,        -- JSON
    last_game   BIGINT NOT NULL,
    seen_at     BIGINT NOT NULL
);

CREATE TABLE credentials (
    credential TEXT   NOT NULL PRIMARY KEY,
    player     BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    added_at   BIGINT NOT NULL
);
CREATE INDEX credentials_of_player ON credentials (player);

CREATE TABLE link_codes (
    player     BIGINT NOT NULL PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    code_hash  TEXT   NOT NULL UNIQUE,
    expires_at BIGINT NOT NULL
);

CREATE TABLE games (
    id         INTEGER PRIMARY KEY,
    player     BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    kind       TEXT   NOT NULL,
    event      BIGINT NOT NULL, -- a daily's day, or a race's id
    mode       TEXT   NOT NULL,
    rules      BIGINT NOT NULL,
    seed       BLOB   NOT NULL,
    standing   BIGINT NOT NULL, -- 0 ranked, 1 challenge, 2 repeat, 3 removed
    started_at BIGINT NOT NULL,
    epoch      BIGINT NOT NULL,
    server     BIGINT NOT NULL, -- who has it open, when several share the database
    ended      BIGINT NOT NULL,
    score      BIGINT NOT NULL,
    moves      BIGINT NOT NULL,
    board      BLOB   NOT NULL, -- one exponent a cell, in reading order
    scored_at  BIGINT NOT NULL,
    played_ms  BIGINT NOT NULL,
    won_ms     BIGINT NOT NULL,
    tail_at    BIGINT NOT NULL, -- the moves are this many bytes of `pieces`,
    tail       BLOB   NOT NULL  -- and then these
);
CREATE INDEX games_of_player ON games (player, started_at);
CREATE INDEX games_in_progress ON games (player, kind, event) WHERE ended = 0;
CREATE INDEX games_by_merit ON games (player, kind, mode, score DESC, scored_at, started_at, ended, standing)
    WHERE ended = 1 AND standing = 0;
CREATE UNIQUE INDEX games_one_attempt ON games (kind, event, player) WHERE event <> 0 AND standing <> 2;

CREATE TABLE pieces (
    game      BIGINT NOT NULL REFERENCES games ON DELETE CASCADE,
    starts_at BIGINT NOT NULL, -- in bytes
    moves     BLOB   NOT NULL,
    PRIMARY KEY (game, starts_at)
);

CREATE TABLE races (
    id        INTEGER PRIMARY KEY,
    room      TEXT   NOT NULL, -- '' for a quick match
    open      BIGINT NOT NULL, -- 1 while it holds its room's name
    seed      BLOB   NOT NULL,
    starts_at BIGINT NOT NULL,
    expected  BIGINT NOT NULL
);
CREATE UNIQUE INDEX races_one_per_room ON races (room) WHERE open = 1;
CREATE INDEX races_by_start ON races (starts_at);

CREATE TABLE entrants (
    race   BIGINT NOT NULL REFERENCES races ON DELETE CASCADE,
    player BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    lane   BIGINT NOT NULL,
    server BIGINT NOT NULL,
    ready  BIGINT NOT NULL,
    PRIMARY KEY (race, player)
);
CREATE INDEX entrants_of_player ON entrants (player);

CREATE TABLE bans (
    target  TEXT   NOT NULL PRIMARY KEY, -- a player's id, or an address range
    ends_at BIGINT NOT NULL
);
