package io.bhealth.report.json;

import io.bhealth.model.Labels;
import io.bhealth.model.dump.CounterRow;
import io.bhealth.model.dump.Dump;
import io.bhealth.model.dump.Imported;
import io.bhealth.model.dump.PortPhysics;
import io.bhealth.model.fabric.FabricReading;
import io.bhealth.model.json.CableIdJson;
import io.bhealth.model.json.FindingJson;
import io.bhealth.model.json.Json;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The JSON of {@code import ibdiagnet}. */
public final class ImportJson {
  private ImportJson() {}

  public static Map<String, Object> write(Imported imported) {
    Dump dump = imported.dump();
    FabricReading fabric = dump.fabric();
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("time", Values.time(imported.time()));
    json.put("time_source", Labels.of(imported.timeSource()));
    json.put("outcome", Labels.of(imported.fate()));
    json.put("sweep", imported.sweep());
    json.put("problems", fabric == null ? List.of() : fabric.problems());
    json.put("sections", dump.sections());
    json.put("skipped_sections", dump.skipped());
    json.put("congestion_counters", Json.list(dump.counters(), ImportJson::row));
    json.put("physical", Json.list(dump.physics(), ImportJson::physics));
    json.put("findings", Json.list(imported.findings(), FindingJson::write));
    return json;
  }

  private static Map<String, Object> physics(PortPhysics port) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("node_guid", port.end().node());
    json.put("port_number", port.end().port());
    CableIdJson.show(json, port.cable());
    json.put("readings", Json.list(port.readings(), Values::reading));
    return json;
  }

  private static Map<String, Object> row(CounterRow row) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("NodeGUID", row.end().node());
    json.put("PortGUID", row.portGuid());
    json.put("portNum", row.end().port());
    for (String column : CounterRow.COLUMNS) {
      Long value = row.values().get(column);
      json.put(column, value == null ? null : new BigInteger(Long.toUnsignedString(value)));
    }
    return json;
  }
}
