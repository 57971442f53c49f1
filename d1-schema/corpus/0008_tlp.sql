-- A TLP marking as its rank: 0 unmarked, 1 CLEAR, 2 GREEN, 3 AMBER, 4 AMBER+STRICT, 5 RED. A sighting of 3 or more
-- always has `publish` off.
ALTER TABLE sightings ADD COLUMN tlp INTEGER NOT NULL DEFAULT 0;
ALTER TABLE publications ADD COLUMN tlp INTEGER NOT NULL DEFAULT 0;

CREATE TRIGGER sighting_marked AFTER UPDATE OF tlp ON sightings WHEN OLD.tlp <> NEW.tlp BEGIN
  INSERT INTO unsettled VALUES (NEW.indicator_id) ON CONFLICT DO NOTHING;
END;
