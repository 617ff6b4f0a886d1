-- Format 4 keeps analyses for each list, and watches lists for their relatives.

ALTER TABLE analyses RENAME TO old_analyses;
CREATE TABLE analyses (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    slot TEXT NOT NULL,
    list INTEGER REFERENCES lists ON DELETE CASCADE, -- null if it is not of one list
    version INTEGER NOT NULL DEFAULT 1,
    time INTEGER NOT NULL,
    bytes BLOB NOT NULL
) STRICT;
INSERT INTO analyses SELECT id, slot, list, version, time, bytes FROM old_analyses;
DROP TABLE old_analyses;
CREATE UNIQUE INDEX one_analysis_of_a_kind ON analyses (slot, coalesce(list, 0));

UPDATE analyses SET list = (SELECT list FROM analyses WHERE slot = 'families') WHERE slot = 'family-titles';

ALTER TABLE lists ADD COLUMN is_watched INTEGER NOT NULL DEFAULT 0;

-- Why a watched list brought a host. Its finding is derived from this, with 0 for a brand.
CREATE TABLE kinships (
    host INTEGER PRIMARY KEY REFERENCES hosts ON DELETE CASCADE,
    facts TEXT NOT NULL -- JSON
) STRICT;
