-- Format 1. Names are in lower-case punycode and times in Unix seconds.
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

CREATE TABLE brands (
    id INTEGER PRIMARY KEY,
    domain TEXT NOT NULL UNIQUE,
    written TEXT NOT NULL,
    keywords TEXT NOT NULL DEFAULT '', -- separated by spaces
    sensitivity TEXT -- null for the project's
) STRICT;

-- The faces of one collection share a file.
CREATE TABLE font_files (id INTEGER PRIMARY KEY, hash BLOB NOT NULL UNIQUE, bytes BLOB NOT NULL) STRICT;
CREATE TABLE fonts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    file INTEGER NOT NULL REFERENCES font_files,
    face INTEGER NOT NULL,
    name TEXT NOT NULL,
    UNIQUE (file, face)
) STRICT;

-- A feed has a row here and none in list_names.
CREATE TABLE lists (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    purpose TEXT NOT NULL,
    title TEXT NOT NULL,
    format TEXT NOT NULL,
    hash TEXT NOT NULL,
    added INTEGER NOT NULL,
    names INTEGER NOT NULL,
    skipped INTEGER NOT NULL,
    first_skipped TEXT NOT NULL, -- JSON
    UNIQUE (purpose, hash, format)
) STRICT;
CREATE TABLE list_names (
    list INTEGER NOT NULL REFERENCES lists ON DELETE CASCADE,
    name TEXT NOT NULL,
    PRIMARY KEY (list, name)
) STRICT, WITHOUT ROWID;

-- One check of some lists against all the brands.
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time INTEGER NOT NULL,
    title TEXT NOT NULL,
    names INTEGER NOT NULL,
    brands INTEGER NOT NULL
) STRICT;

-- Kept down to the broadest sensitivity, so that changing it needs no feed again.
CREATE TABLE findings (
    id INTEGER PRIMARY KEY,
    brand INTEGER NOT NULL REFERENCES brands ON DELETE CASCADE,
    name TEXT NOT NULL,
    score INTEGER NOT NULL, -- tenths
    kinds TEXT NOT NULL,
    reason TEXT NOT NULL,
    UNIQUE (brand, name)
) STRICT;
CREATE TABLE sightings (
    finding INTEGER NOT NULL REFERENCES findings ON DELETE CASCADE,
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    list INTEGER NOT NULL REFERENCES lists ON DELETE CASCADE,
    PRIMARY KEY (finding, list)
) STRICT, WITHOUT ROWID;

-- By name, so that a decision outlives the finding that prompted it.
CREATE TABLE decisions (name TEXT PRIMARY KEY, status TEXT NOT NULL, note TEXT NOT NULL) STRICT;
CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    time INTEGER NOT NULL,
    status TEXT NOT NULL,
    note TEXT NOT NULL
) STRICT;
CREATE INDEX history_of_name ON history (name);

CREATE TABLE rules (id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, text TEXT NOT NULL, UNIQUE (kind, text)) STRICT;

-- Trained models and finished analyses, each written whole.
CREATE TABLE stored (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    slot TEXT NOT NULL UNIQUE,
    time INTEGER NOT NULL,
    bytes BLOB NOT NULL
) STRICT;

CREATE TABLE observations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    facts TEXT NOT NULL -- JSON
) STRICT;
