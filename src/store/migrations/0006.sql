INSERT INTO schemas VALUES (6, 3);

ALTER TABLE bans ADD COLUMN reason TEXT NOT NULL DEFAULT '';
ALTER TABLE news ADD COLUMN reason TEXT NOT NULL DEFAULT '';

-- Bans on keys and passes. Earlier releases could not read them in `bans`.
CREATE TABLE key_bans (
    target  TEXT   NOT NULL PRIMARY KEY,
    ends_at BIGINT NOT NULL,
    reason  TEXT   NOT NULL
);

CREATE TABLE members (
    credential TEXT   NOT NULL PRIMARY KEY,
    revoked    BIGINT NOT NULL,
    reason     TEXT   NOT NULL, -- why it was revoked
    since      BIGINT NOT NULL,
    invitation BIGINT NOT NULL
);

CREATE TABLE invitations (
    id         BIGINT NOT NULL PRIMARY KEY,
    code_hash  TEXT   NOT NULL UNIQUE,
    made_at    BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    uses       BIGINT NOT NULL,
    used       BIGINT NOT NULL,
    reason     TEXT   NOT NULL
);

CREATE TABLE admin_log (
    id        BIGINT NOT NULL PRIMARY KEY,
    made_at   BIGINT NOT NULL,
    admin     TEXT   NOT NULL, -- their name at the time
    admin_key TEXT   NOT NULL, -- '' on the server's own host
    command   TEXT   NOT NULL,
    target    TEXT   NOT NULL,
    detail    TEXT   NOT NULL,
    player    BIGINT NOT NULL, -- whom it was done to; the row outlives them
    reason    TEXT   NOT NULL
);
CREATE INDEX admin_log_by_time ON admin_log (made_at, id);
CREATE INDEX admin_log_of_player ON admin_log (player);

-- It has at most one row.
CREATE TABLE pinned (
    id      BIGINT NOT NULL PRIMARY KEY,
    line    TEXT   NOT NULL, -- '' once it is unpinned
    made_at BIGINT NOT NULL,
    ends_at BIGINT NOT NULL
);

CREATE TABLE hidden_rooms (
    room TEXT NOT NULL PRIMARY KEY
);

CREATE TABLE former_names (
    player   BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    name     TEXT   NOT NULL,
    ended_at BIGINT NOT NULL,
    PRIMARY KEY (player, name)
);

-- Rows are deleted after a week, and are not backed up.
CREATE TABLE last_addresses (
    player  BIGINT NOT NULL PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    address TEXT   NOT NULL,
    seen_at BIGINT NOT NULL
);
CREATE INDEX last_addresses_by_time ON last_addresses (seen_at);

-- A race's `results` as they were before an admin first removed one of its games.
CREATE TABLE first_results (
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
);
CREATE INDEX first_results_of_player ON first_results (player);

-- Where erased players finished in past dailies and races. Nothing says who they were.
CREATE TABLE erased_scores (
    game       BIGINT NOT NULL PRIMARY KEY,
    kind       TEXT   NOT NULL,
    event      BIGINT NOT NULL,
    started_at BIGINT NOT NULL,
    score      BIGINT NOT NULL,
    scored_at  BIGINT NOT NULL,
    moves      BIGINT NOT NULL,
    board      TEXT   NOT NULL -- as `hint --board` takes it
);
CREATE INDEX erased_scores_of_event ON erased_scores (kind, event);
