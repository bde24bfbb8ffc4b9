INSERT INTO schemas VALUES (9, 3);

-- The accuracy of each game that has been reviewed, from 0 to 100.
CREATE TABLE accuracies (
    game    BIGINT NOT NULL PRIMARY KEY REFERENCES games ON DELETE CASCADE,
    player  BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    percent BIGINT NOT NULL
);
CREATE INDEX accuracies_of_player ON accuracies (player, game);

-- The figures are kept as in `ratings`. `puzzles.due` is now a day, and its old values are all past.
CREATE TABLE puzzle_ratings (
    player     BIGINT NOT NULL PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    rating     BIGINT NOT NULL,
    deviation  BIGINT NOT NULL,
    volatility BIGINT NOT NULL,
    answers    BIGINT NOT NULL, -- how many the rating rests on
    solved     BIGINT NOT NULL
);
