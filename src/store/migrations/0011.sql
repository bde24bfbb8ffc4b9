INSERT INTO schemas VALUES (11, 10);

-- One row, by which the servers agree who writes the next daily backup. It is not backed up, so a
-- restored site has another tag, and deletes none of the backups of the site that it came from.
CREATE TABLE daily_backup (
    id      BIGINT NOT NULL PRIMARY KEY,
    tag     TEXT   NOT NULL, -- is in the names of this site's files
    due_at  BIGINT NOT NULL,
    good_at BIGINT NOT NULL, -- when the last good one was made, or 0
    error   TEXT   NOT NULL  -- why the last try failed, or ''
);
