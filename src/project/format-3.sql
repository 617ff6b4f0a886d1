-- Format 3 adds campaigns, and rules for one brand.

CREATE TABLE campaigns (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    title TEXT NOT NULL UNIQUE,
    reasons TEXT NOT NULL, -- a sentence a line
    is_loose INTEGER NOT NULL, -- a loose clue has made it
    is_edited INTEGER NOT NULL DEFAULT 0, -- a person has named, split or merged it
    is_named INTEGER NOT NULL DEFAULT 0,
    -- What its newcomers are decided as, and who asked for that.
    newcomer_status TEXT,
    newcomer_author TEXT NOT NULL DEFAULT ''
) STRICT;

ALTER TABLE hosts ADD COLUMN campaign INTEGER;
-- A person has split it off, so it joins nothing by itself.
ALTER TABLE hosts ADD COLUMN stands_alone INTEGER NOT NULL DEFAULT 0;
CREATE INDEX hosts_of_campaign ON hosts (campaign, status) WHERE campaign IS NOT NULL;
CREATE INDEX hosts_split_off ON hosts (id) WHERE stands_alone;

-- Derived from the hosts and the observations: some of the holders of each clue, for later names to meet.
CREATE TABLE clues (clue INTEGER NOT NULL, host INTEGER NOT NULL, PRIMARY KEY (clue, host)) STRICT, WITHOUT ROWID;

ALTER TABLE rules RENAME TO old_rules;
CREATE TABLE rules (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    brand TEXT NOT NULL, -- its domain, or empty for every brand
    UNIQUE (kind, text, brand)
) STRICT;
INSERT INTO rules SELECT id, kind, text, '' FROM old_rules;
DROP TABLE old_rules;
