-- Format 2 stores what was seen, and derives the rest. Names are in lower-case punycode.
--
-- A `seen` is a day, and after a space the Unix second if that is known.
-- In a table without row ids the key's columns come first, or SQLite 3.40 calls the table damaged.

ALTER TABLE findings RENAME TO old_findings;
ALTER TABLE sightings RENAME TO old_sightings;
ALTER TABLE decisions RENAME TO old_decisions;
ALTER TABLE observations RENAME TO old_observations;
ALTER TABLE runs RENAME TO checks;

-- The day that the list is from.
ALTER TABLE lists ADD COLUMN day TEXT NOT NULL DEFAULT '';

-- Each holds one entry a line.
ALTER TABLE brands RENAME COLUMN keywords TO aliases;
ALTER TABLE brands ADD COLUMN raising_words TEXT NOT NULL DEFAULT '';
ALTER TABLE brands ADD COLUMN lowering_words TEXT NOT NULL DEFAULT '';
ALTER TABLE brands ADD COLUMN is_known_by_aliases_alone INTEGER NOT NULL DEFAULT 0;

CREATE TABLE checked_lists (
    list INTEGER NOT NULL REFERENCES lists ON DELETE CASCADE,
    check_id INTEGER NOT NULL REFERENCES checks ON DELETE CASCADE,
    PRIMARY KEY (list, check_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX lists_of_check ON checked_lists (check_id);

CREATE TABLE hosts (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    backwards TEXT NOT NULL UNIQUE, -- `com.acme.www.`, so that a domain's hosts lie together
    added TEXT, -- a `seen`, if the user put it here
    -- Derived from the sightings.
    first_seen TEXT NOT NULL DEFAULT '',
    last_seen TEXT NOT NULL DEFAULT '',
    first_list INTEGER,
    -- Derived from the decisions, the brands, the lists and the rules.
    status TEXT NOT NULL DEFAULT 'new',
    decided_on TEXT,
    author TEXT NOT NULL DEFAULT '',
    note TEXT NOT NULL DEFAULT '',
    noted_on TEXT,
    is_own INTEGER NOT NULL DEFAULT 0,
    hider TEXT
) STRICT;
CREATE INDEX hosts_by_first_seen ON hosts (first_seen);
CREATE INDEX judged_hosts ON hosts (id) WHERE status IN ('confirmed', 'reported', 'dismissed');

CREATE TABLE sightings (
    list INTEGER NOT NULL,
    check_id INTEGER NOT NULL,
    host INTEGER NOT NULL REFERENCES hosts,
    seen TEXT NOT NULL,
    PRIMARY KEY (list, check_id, host),
    FOREIGN KEY (list, check_id) REFERENCES checked_lists ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
CREATE INDEX sightings_of_host ON sightings (host);

-- What ties a host to a brand whatever its spelling: 'variant', 'decision' or 'earlier'.
CREATE TABLE ties (
    host INTEGER NOT NULL REFERENCES hosts ON DELETE CASCADE,
    brand TEXT NOT NULL, -- its domain, so that the tie outlives its removal
    why TEXT NOT NULL,
    PRIMARY KEY (host, brand, why)
) STRICT, WITHOUT ROWID;

-- Derived from the hosts by the scorer, down to the broadest sensitivity.
CREATE TABLE findings (
    host INTEGER NOT NULL REFERENCES hosts ON DELETE CASCADE,
    brand INTEGER NOT NULL,
    first_check INTEGER, -- null while only rescoring has found it
    score INTEGER NOT NULL, -- tenths of a percent, before learning from decisions
    kinds INTEGER NOT NULL,
    traits BLOB NOT NULL,
    signals BLOB NOT NULL,
    PRIMARY KEY (host, brand)
) STRICT, WITHOUT ROWID;

-- Each covers the name and the hosts under it. A null leaves that part as it was.
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    time INTEGER NOT NULL, -- Unix microseconds
    author TEXT NOT NULL,
    status TEXT, -- empty where it was withdrawn
    note TEXT
) STRICT;
CREATE INDEX decisions_on_name ON decisions (name);

CREATE TABLE imports (id INTEGER PRIMARY KEY, time INTEGER NOT NULL, title TEXT NOT NULL) STRICT;
CREATE TABLE observations (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    time INTEGER NOT NULL,
    import INTEGER REFERENCES imports, -- null for a lookup
    facts TEXT NOT NULL -- JSON
) STRICT;
CREATE INDEX observations_of_name ON observations (name, time);

ALTER TABLE stored RENAME TO analyses;
ALTER TABLE analyses ADD COLUMN version INTEGER NOT NULL DEFAULT 1;
ALTER TABLE analyses ADD COLUMN list INTEGER REFERENCES lists ON DELETE SET NULL;

-- What follows carries a format 1 project over.

INSERT OR REPLACE INTO settings VALUES ('identity', hex(randomblob(16)));

UPDATE brands SET aliases = replace(aliases, ' ', char(10));

UPDATE lists SET day = date(added, 'unixepoch', 'localtime');

UPDATE analyses SET list = (
    SELECT max(id) FROM lists
    WHERE purpose = 'kept' AND title = CAST(analyses.bytes AS TEXT) ->> '$.list'
) WHERE slot IN ('families', 'forecast') AND json_valid(CAST(bytes AS TEXT));

INSERT OR IGNORE INTO hosts (name, backwards) SELECT name, backwards(name) FROM old_findings ORDER BY id;

CREATE TEMP TABLE carried AS
SELECT s.list, s.run, h.id AS host, f.brand, c.time
FROM old_sightings s
JOIN old_findings f ON f.id = s.finding
JOIN hosts h ON h.backwards = backwards(f.name)
JOIN checks c ON c.id = s.run;

-- Format 1 knew a check's lists only by their sightings, and by the time at which they were added.
INSERT OR IGNORE INTO checked_lists
SELECT list, run FROM carried
UNION
SELECT l.id, c.id FROM lists l JOIN checks c ON instr(', ' || c.title || ', ', ', ' || l.title || ', ')
WHERE l.added = c.time OR (SELECT count(*) FROM lists WHERE title = l.title) = 1;

INSERT OR IGNORE INTO sightings
SELECT list, run, host, date(time, 'unixepoch', 'localtime') || ' ' || time FROM carried;

-- It also gave a sighting only to the first check of a list, though each later one had it too.
INSERT OR IGNORE INTO sightings
SELECT s.list, later.check_id, s.host, s.seen
FROM sightings s JOIN checked_lists later ON later.list = s.list AND later.check_id > s.check_id;

INSERT INTO findings SELECT host, brand, min(run), 0, 0, x'', x'' FROM carried GROUP BY host, brand;

-- So that every finding can still be seen, whatever the score now makes of it.
INSERT OR IGNORE INTO ties SELECT host, b.domain, 'earlier' FROM carried JOIN brands b ON b.id = brand;

INSERT OR IGNORE INTO ties
SELECT host, b.domain, 'variant'
FROM carried JOIN lists l ON l.id = list JOIN brands b ON b.id = brand
WHERE l.title = 'Registered variants';

INSERT OR IGNORE INTO ties
SELECT h.id, b.domain, 'decision'
FROM old_findings f
JOIN old_decisions d ON d.name = f.name AND d.status <> 'new'
JOIN hosts h ON h.backwards = backwards(f.name)
JOIN brands b ON b.id = f.brand;

-- A decision on a domain was written once more for each of its hosts. Those copies are not their own.
CREATE TEMP TABLE copies AS
SELECT host.name FROM old_decisions host
JOIN old_decisions whole ON whole.name = site(host.name) AND whole.name <> host.name
WHERE (host.status, host.note) = (whole.status, whole.note) AND NOT EXISTS (
    SELECT 1 FROM history own WHERE own.name = host.name AND NOT EXISTS (
        SELECT 1 FROM history same
        WHERE same.name = whole.name AND same.status = own.status AND abs(same.time - own.time) <= 1
    )
);
DELETE FROM history WHERE name IN copies;
DELETE FROM old_decisions WHERE name IN copies AND backwards(name) IN (SELECT backwards FROM hosts);

-- Each entry of the history repeated the part that had not changed.
INSERT INTO decisions (name, time, author, status, note)
SELECT name, time * 1000000, '',
    nullif(status, lag(status, 1, 'new') OVER turn),
    nullif(note, lag(note, 1, '') OVER turn)
FROM (
    SELECT id, name, time, status, note FROM history
    UNION ALL
    SELECT 1 << 62, name, unixepoch(), status, note FROM old_decisions d
    WHERE (status, note) IS NOT (
        SELECT status, note FROM history WHERE name = d.name ORDER BY id DESC LIMIT 1
    )
)
WINDOW turn AS (PARTITION BY name ORDER BY id)
ORDER BY id;

INSERT OR IGNORE INTO hosts (name, backwards, added)
SELECT name, backwards(name), date(since, 'unixepoch', 'localtime') || ' ' || since
FROM (
    SELECT name, (SELECT min(time) / 1000000 FROM decisions WHERE name = d.name) AS since
    FROM old_decisions d WHERE status <> 'new' OR note <> ''
);

CREATE TEMP TABLE evidence AS
SELECT id, name, facts, coalesce(facts ->> '$.time', 0) AS time,
    facts ->> '$.basis' LIKE 'dnstwist%' OR facts ->> '$.basis' LIKE 'It is in %' AS is_imported
FROM old_observations WHERE json_valid(facts);
INSERT INTO imports SELECT 1, time, 'Earlier imports' FROM evidence WHERE is_imported ORDER BY time DESC LIMIT 1;
INSERT INTO observations SELECT id, name, time, iif(is_imported, 1, NULL), facts FROM evidence;

DROP TABLE carried;
DROP TABLE copies;
DROP TABLE evidence;
DROP TABLE old_sightings;
DROP TABLE old_findings;
DROP TABLE old_decisions;
DROP TABLE old_observations;
DROP TABLE history;
