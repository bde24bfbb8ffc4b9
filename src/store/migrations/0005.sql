INSERT INTO schemas VALUES (5, 3);

CREATE TABLE puzzle_progress (
    player         BIGINT PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    answered       BIGINT NOT NULL,
    streak         BIGINT NOT NULL,
    best_streak    BIGINT NOT NULL,
    searched_games TEXT   NOT NULL -- recent games whose puzzles have been taken: ids, between spaces
);

-- The puzzles that wait for a player: their own blunders, and those that they have missed.
CREATE TABLE puzzles (
    player BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    mode   TEXT   NOT NULL,
    board  TEXT   NOT NULL, -- as `hint --board` takes it
    game   BIGINT NOT NULL, -- the player's game that it is from, or 0
    number BIGINT NOT NULL, -- the move of that game, from 1
    played BIGINT NOT NULL, -- the direction of that move
    missed BIGINT NOT NULL,
    due    BIGINT NOT NULL, -- it waits until `answered` is this
    PRIMARY KEY (player, mode, board)
);
