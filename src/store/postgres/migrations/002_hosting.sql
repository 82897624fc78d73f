-- The generation that a node serves. Nodes of release 0.1 leave it NULL.
ALTER TABLE ladders.nodes ADD generation text;

-- Where the database was when it got its generation.
ALTER TABLE ladders.identity ADD origin text;

-- `origin` changes with a restored dump, a promoted standby or a point-in-time recovery. `lsn` is how far the
-- log is on disk, and goes back only if the files do. A hosted database may keep all but the ids to itself.
CREATE FUNCTION ladders.whereabouts(OUT origin text, OUT lsn bigint) LANGUAGE plpgsql AS $$
BEGIN
    SELECT oid || '/' || 'ladders.identity'::regclass::oid INTO origin FROM pg_database WHERE datname = current_database();
    origin := concat_ws('/', origin, (pg_control_system()).system_identifier, left(pg_walfile_name(pg_current_wal_lsn()), 8));
    lsn := pg_current_wal_flush_lsn() - '0/0';
EXCEPTION WHEN insufficient_privilege OR feature_not_supported OR object_not_in_prerequisite_state OR undefined_function THEN
    NULL;
END $$;

-- Finished games that a recipient, such as the webhook, has yet to be told of.
CREATE TABLE ladders.notices (
    recipient text NOT NULL,
    game      text NOT NULL,
    body      text NOT NULL,
    failures  integer NOT NULL DEFAULT 0,
    due_at    timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (recipient, game)
);
CREATE INDEX ON ladders.notices (recipient, due_at);

-- Reports and bans.
CREATE TABLE ladders.notes (
    kind       text NOT NULL,
    key        text NOT NULL,
    expires_at timestamptz NOT NULL,
    body       text NOT NULL,
    PRIMARY KEY (kind, key)
);
CREATE INDEX ON ladders.notes (expires_at);

-- The title of the game's room. NULL in a record of release 0.1, and once the operator has unlisted the game.
ALTER TABLE ladders.records ADD title text;
