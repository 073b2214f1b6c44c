package io.bhealth.logs;

import io.bhealth.model.json.Fields;
import io.bhealth.model.json.Json;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The cursors of each family of files, those of files that are still there first. */
public final class Positions {
  private static final int VERSION = 1;

  private final Map<Path, List<Cursor>> cursors = new HashMap<>();
  private boolean changed;

  Set<Path> families() {
    return cursors.keySet();
  }

  List<Cursor> of(Path family) {
    return cursors.getOrDefault(family, List.of());
  }

  void put(Path family, List<Cursor> now) {
    changed |= !now.equals(of(family));
    if (now.isEmpty()) {
      cursors.remove(family);
    } else {
      cursors.put(family, now);
    }
  }

  /** Whether any has moved since this was last asked. */
  boolean takeChange() {
    boolean was = changed;
    changed = false;
    return was;
  }

  byte[] toJson() {
    List<Object> files = new ArrayList<>();
    cursors.forEach((family, own) -> own.forEach(cursor -> files.add(write(family, cursor))));
    return Json.write(Map.of("version", VERSION, "files", files));
  }

  /** Throws {@link IllegalArgumentException} for anything that {@link #toJson} did not write. */
  static Positions fromJson(byte[] bytes) {
    Fields json = Json.read(bytes);
    if (json.integer("version") != VERSION) {
      throw new IllegalArgumentException(
          "its version is " + json.integer("version") + ", and this bhealth reads " + VERSION);
    }
    Positions positions = new Positions();
    for (Fields file : json.list("files", fields -> fields)) {
      positions
          .cursors
          .computeIfAbsent(Path.of(file.text("family")), unused -> new ArrayList<>())
          .add(read(file));
    }
    return positions;
  }

  private static Map<String, Object> write(Path family, Cursor cursor) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("family", family.toString());
    json.put("origin", cursor.origin());
    json.put("inode", cursor.inode());
    json.put("first", write(cursor.first()));
    json.put("last", write(cursor.last()));
    json.put("finished", cursor.finished());
    Instant time = cursor.heading().time();
    Json.putIfPresent(json, "time", time == null ? null : time.toEpochMilli());
    Json.putIfPresent(json, "level", cursor.heading().level());
    Json.putIfPresent(json, "pid", cursor.heading().pid());
    Json.putIfPresent(json, "yearless", cursor.heading().yearless() ? true : null);
    Instant missing = cursor.missingSince();
    Json.putIfPresent(json, "missing_since", missing == null ? null : missing.toEpochMilli());
    return json;
  }

  private static Map<String, Object> write(Mark mark) {
    return Map.of("start", mark.start(), "length", mark.length(), "checksum", mark.checksum());
  }

  private static Cursor read(Fields json) {
    Heading heading =
        new Heading(
            json.has("time") ? Instant.ofEpochMilli(json.number("time")) : null,
            json.textOrNull("level"),
            json.has("pid") ? json.number("pid") : null,
            0,
            json.has("yearless"));
    return new Cursor(
        json.text("origin"),
        json.number("inode"),
        mark(json.object("first")),
        mark(json.object("last")),
        heading,
        json.text("finished"),
        json.has("missing_since") ? json.time("missing_since") : null);
  }

  private static Mark mark(Fields json) {
    return new Mark(json.amount("start"), json.integer("length"), json.number("checksum"));
  }
}
