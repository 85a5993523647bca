// The tables of the state, whose use docs/nightly.md describes. Times are seconds since 1970.

/** "CrWa" */
export const APPLICATION_ID = 0x43725761;

const FORMAT_1 = `
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE runs (id INTEGER PRIMARY KEY, time INTEGER NOT NULL);

CREATE TABLE readings (
  id INTEGER PRIMARY KEY,
  run INTEGER NOT NULL REFERENCES runs,
  log INTEGER REFERENCES logs,
  folder TEXT,
  first_time INTEGER, last_time INTEGER,
  lines INTEGER NOT NULL, requests INTEGER NOT NULL,
  is_resumed INTEGER NOT NULL,
  counts TEXT NOT NULL
);
CREATE INDEX readings_by_log ON readings (log);

CREATE TABLE hosts (host TEXT PRIMARY KEY, requests INTEGER NOT NULL, last_time INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE tallies (
  id INTEGER PRIMARY KEY,
  run INTEGER NOT NULL REFERENCES runs,
  site TEXT,
  crawler TEXT NOT NULL COLLATE NOCASE,
  day INTEGER NOT NULL,
  requests INTEGER NOT NULL, disallowed INTEGER, bytes INTEGER NOT NULL,
  has_fetches INTEGER NOT NULL
);
CREATE INDEX tallies_by_day ON tallies (day);

-- Apart from the totals, so that a query of those reads few pages.
CREATE TABLE tally_details (
  id INTEGER PRIMARY KEY REFERENCES tallies,
  fetches BLOB, examples BLOB NOT NULL, sample BLOB, runs BLOB NOT NULL
);

CREATE TABLE robots_versions (
  id INTEGER PRIMARY KEY,
  host TEXT,
  source TEXT NOT NULL,
  live_from INTEGER NOT NULL, earliest INTEGER NOT NULL,
  text TEXT,
  sha256 TEXT
);

CREATE TABLE address_sets (id INTEGER PRIMARY KEY, hash TEXT NOT NULL UNIQUE, prefixes TEXT NOT NULL);

CREATE TABLE address_lists (
  file TEXT NOT NULL, date INTEGER NOT NULL,
  added_after INTEGER NOT NULL,
  address_set INTEGER NOT NULL REFERENCES address_sets,
  PRIMARY KEY (file, date)
) WITHOUT ROWID;

CREATE TABLE dns_answers (
  date INTEGER NOT NULL, address TEXT NOT NULL,
  added_after INTEGER NOT NULL,
  names TEXT NOT NULL,
  PRIMARY KEY (date, address)
) WITHOUT ROWID;

CREATE TABLE standings (key TEXT PRIMARY KEY, last_time INTEGER NOT NULL, standing TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE digest_memory (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE webhook_queue (id INTEGER PRIMARY KEY, body TEXT NOT NULL);

CREATE VIEW crawler_days AS
  SELECT date(day, 'unixepoch') AS date, site, crawler,
    sum(requests) AS requests, sum(disallowed) AS disallowed, sum(bytes) AS bytes
  FROM tallies GROUP BY day, site, crawler;

CREATE VIEW run_history AS
  SELECT runs.id AS run, datetime(time, 'unixepoch') AS started,
    coalesce(sum(lines), 0) AS lines, coalesce(sum(requests), 0) AS requests,
    datetime(min(first_time), 'unixepoch') AS first_request, datetime(max(last_time), 'unixepoch') AS last_request
  FROM runs LEFT JOIN readings ON readings.run = runs.id GROUP BY runs.id;

CREATE VIEW robots_history AS
  SELECT id AS version, host, source, datetime(nullif(live_from, 0), 'unixepoch') AS live_from, text
  FROM robots_versions;

CREATE TABLE logs (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  is_hostless INTEGER NOT NULL,
  -- The bookmark, if there is one.
  opening TEXT, offset INTEGER, seal TEXT, rows INTEGER
);
CREATE INDEX logs_by_opening ON logs (opening);

CREATE TABLE log_pieces (
  id INTEGER PRIMARY KEY,
  log INTEGER NOT NULL REFERENCES logs,
  first_time INTEGER, last_time INTEGER,
  lines INTEGER NOT NULL,
  fingerprints BLOB NOT NULL
);
CREATE INDEX log_pieces_by_log ON log_pieces (log);
CREATE INDEX log_pieces_by_time ON log_pieces (last_time, first_time, log);

CREATE TABLE sightings (
  seal TEXT PRIMARY KEY,
  log INTEGER REFERENCES logs,
  is_waiting INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE request_ids (
  id INTEGER PRIMARY KEY,
  first_time INTEGER NOT NULL, last_time INTEGER NOT NULL,
  hashes BLOB NOT NULL
);
`;

/** Records of requests in format 2 also hold each one's traits and a hash of its URL. Those of format 1 stay as they are. */
const FORMAT_2 = `
CREATE TABLE claimants (address TEXT PRIMARY KEY, counted_from INTEGER NOT NULL, last_time INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE address_totals (
  address TEXT NOT NULL, day INTEGER NOT NULL,
  requests INTEGER NOT NULL, refusable INTEGER NOT NULL,
  PRIMARY KEY (address, day)
) WITHOUT ROWID;

CREATE TABLE browser_traffic (
  run INTEGER PRIMARY KEY REFERENCES runs,
  first_time INTEGER NOT NULL, last_time INTEGER NOT NULL,
  -- How many versions of robots.txt the run knew.
  versions INTEGER NOT NULL,
  traffic TEXT NOT NULL
);
`;

/** Step `n` takes a database from format `n` to the next. An empty one has format 0. */
export const MIGRATIONS = [FORMAT_1, FORMAT_2];
export const SCHEMA_VERSION = MIGRATIONS.length;
