CREATE TABLE identity (
    id          INTEGER PRIMARY KEY CHECK (id = 1),
    signing_key BLOB NOT NULL,
    generation  TEXT -- NULL in a backup: the server that opens it draws a new one
) STRICT;

CREATE TABLE rooms (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    wake_at INTEGER -- milliseconds since 1970; NULL while the server holds the room
) STRICT;
CREATE INDEX rooms_by_wake_at ON rooms (wake_at);

CREATE TABLE aliases (
    alias TEXT PRIMARY KEY,
    room  INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX aliases_by_room ON aliases (room);

-- One row a commit, with the appends of all rooms. A row's position is that of the one before plus its length.
CREATE TABLE journal (
    position INTEGER PRIMARY KEY,
    appends  BLOB NOT NULL
) STRICT;

CREATE TABLE chunks (
    id       INTEGER PRIMARY KEY,
    room     INTEGER NOT NULL,
    last_seq INTEGER NOT NULL,
    entries  BLOB NOT NULL
) STRICT;
CREATE UNIQUE INDEX chunks_by_room ON chunks (room, last_seq);

CREATE TABLE records (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    game      TEXT NOT NULL UNIQUE,
    room      INTEGER NOT NULL,
    stored_at INTEGER NOT NULL, -- milliseconds since 1970
    summary   TEXT,
    record    BLOB NOT NULL
) STRICT;
CREATE INDEX records_by_room ON records (room);
CREATE INDEX records_by_age ON records (stored_at);
CREATE INDEX records_listed ON records (id) WHERE summary IS NOT NULL;
