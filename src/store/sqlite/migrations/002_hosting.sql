-- Finished games that a recipient, such as the webhook, has yet to be told of.
CREATE TABLE notices (
    recipient TEXT NOT NULL,
    game      TEXT NOT NULL,
    body      TEXT NOT NULL,
    failures  INTEGER NOT NULL DEFAULT 0,
    due_at    INTEGER NOT NULL, -- milliseconds since 1970
    PRIMARY KEY (recipient, game)
) STRICT;
CREATE INDEX notices_by_due_at ON notices (recipient, due_at);

-- Reports and bans.
CREATE TABLE notes (
    kind       TEXT NOT NULL,
    key        TEXT NOT NULL,
    expires_at INTEGER NOT NULL, -- milliseconds since 1970
    body       TEXT NOT NULL,
    PRIMARY KEY (kind, key)
) STRICT;

-- The title of the game's room. NULL in a record of release 0.1, and once the operator has unlisted the game.
ALTER TABLE records ADD title TEXT;
