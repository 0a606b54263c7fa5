-- Turns a rig of 8 cards, attached as `one`, into one of 80 in the main database, which has empty tables.
-- Ids are interleaved as if the runs had been stored in turn. Copies share their texts.
PRAGMA main.journal_mode = OFF;
PRAGMA synchronous = OFF;
PRAGMA cache_size = -262144;
BEGIN;
CREATE TEMP TABLE copies (k INTEGER PRIMARY KEY, card TEXT);
INSERT INTO copies SELECT value, 'card' || value FROM generate_series(0, 9);
DELETE FROM sqlite_sequence;

INSERT INTO checks SELECT * FROM one.checks;
INSERT INTO texts (id, hash, size, packed) SELECT id, hash, size, packed FROM one.texts;
INSERT INTO descriptions SELECT id * 10 + k, replace(json, 'card0', card) FROM one.descriptions CROSS JOIN copies;
INSERT INTO devices SELECT replace(id, 'card0', card), description * 10 + k, replace(uuid_key, 'card0', card), pci_key,
  ordinal_key, last_seen, last_tested, forgotten FROM copies CROSS JOIN one.devices;
INSERT INTO runs SELECT id * 10 + k, replace(device, 'card0', card), description * 10 + k, profile, seed, version,
  started, finished, wall_ns, outcome, pass_count, fail_count, crash_count, timeout_count, error_count, skip_count,
  busy_count, known_count, details, rerun, in_days, cells FROM one.runs CROSS JOIN copies;

-- A run's results have consecutive ids, and so have those of each copy.
CREATE TEMP TABLE spans (run INTEGER PRIMARY KEY, first INTEGER, count INTEGER);
INSERT INTO spans SELECT run, min(id), count(*) FROM one.results GROUP BY run;
INSERT INTO results SELECT id + first * 9 + count * k, s.run * 10 + k, check_name, variant, outcome, phase, signature,
  message, known_id, known_note, values_checked, build_ns, kernel_ns, wall_ns, metrics, evidence, message_text, note_text
  FROM spans s CROSS JOIN copies CROSS JOIN one.results ON id BETWEEN first AND first + count - 1;
INSERT INTO attachments SELECT result + first * 9 + count * k, name, text
  FROM spans CROSS JOIN copies CROSS JOIN one.attachments ON result BETWEEN first AND first + count - 1;
INSERT INTO cases SELECT result + first * 9 + count * k, s.run * 10 + k, replace(kind, 'card0', card), source, rest
  FROM one.cases c CROSS JOIN spans s ON s.run = c.run CROSS JOIN copies;

INSERT INTO days SELECT id * 10 + k, replace(device, 'card0', card), start, driver, pass_runs, fail_runs, crash_runs,
  timeout_runs, error_runs, skip_runs, busy_runs, reruns, pass_count, fail_count, crash_count, timeout_count,
  error_count, skip_count, busy_count, known_count, sensors, cells, kernel, lengths FROM one.days CROSS JOIN copies;
INSERT INTO day_checks SELECT day * 10 + k, profile, check_id, c.start, c.pass_count, c.fail_count, c.crash_count,
  c.timeout_count, c.error_count, c.skip_count, c.busy_count, c.known_count, build_count, build_sum, build_min,
  build_max, kernel_count, kernel_sum, kernel_min, kernel_max, wall_count, wall_sum, wall_min, wall_max, metrics
  FROM one.days d CROSS JOIN copies CROSS JOIN one.day_checks c ON day = d.id;

INSERT INTO incidents SELECT id * 10 + k, replace(device, 'card0', card), open, replace(json, 'card0', card),
  (SELECT json_group_array(json_object('run', run * 10 + k)) FROM one.kept_runs WHERE incident = id), NULL
  FROM one.incidents CROSS JOIN copies;
INSERT INTO incident_devices SELECT replace(device, 'card0', card), incident * 10 + k
  FROM one.incident_devices CROSS JOIN copies;
INSERT INTO kept_runs SELECT run * 10 + k, incident * 10 + k FROM one.kept_runs CROSS JOIN copies;
INSERT INTO comparisons SELECT id * 10 + k, replace(device, 'card0', card), replace(json, 'card0', card)
  FROM one.comparisons CROSS JOIN copies;
INSERT INTO pins SELECT run * 10 + k, key || '/' || k FROM one.pins CROSS JOIN copies;
COMMIT;
PRAGMA main.journal_mode = WAL;
