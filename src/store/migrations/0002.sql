-- The names that an admin has taken from players. Only an admin can give one out again.
CREATE TABLE retired_names (
    form_hash TEXT   NOT NULL PRIMARY KEY, -- SHA-256 of either form of the name's skeleton
    player    BIGINT NOT NULL              -- who had it; the row outlives them
);
