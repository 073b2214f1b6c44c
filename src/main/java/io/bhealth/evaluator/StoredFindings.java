package io.bhealth.evaluator;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.model.Finding;
import io.bhealth.model.json.FindingJson;
import io.bhealth.model.json.Json;
import io.bhealth.store.Facts;
import io.bhealth.store.Tables;
import java.util.List;
import java.util.Map;

/** A list of warnings that is kept as one fact, and written afresh each time. */
final class StoredFindings {
  private StoredFindings() {}

  static void write(Tables tables, Facts.Fact fact, List<Finding> findings) {
    byte[] json = Json.write(Map.of("findings", Json.list(findings, FindingJson::write)));
    tables.facts().put(fact, new String(json, UTF_8));
  }

  static List<Finding> read(Tables tables, Facts.Fact fact) {
    try {
      return tables
          .facts()
          .find(fact)
          .map(text -> Json.read(text.getBytes(UTF_8)).list("findings", FindingJson::read))
          .orElse(List.of());
    } catch (IllegalArgumentException damaged) {
      // They close nothing, and the next writing mends them.
      return List.of();
    }
  }
}
