package io.bhealth.host;

import io.bhealth.model.Count;
import io.bhealth.model.Counter;
import io.bhealth.model.Moment;
import io.bhealth.model.PortName;
import io.bhealth.model.json.Json;
import io.bhealth.model.json.PortStatusJson;
import io.bhealth.window.PortOdometer;
import io.bhealth.window.Register;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Says whether a sample between hooks is worth a record. */
final class News {
  private News() {}

  static boolean between(HostState before, HostState after, Duration heartbeat) {
    Moment recordedAt = before.recordedAt();
    return recordedAt == null
        || after.at().since(recordedAt).compareTo(heartbeat) >= 0
        || before.runs().open().size() != after.runs().open().size()
        || !links(before).equals(links(after))
        || !blindSpots(before).equals(blindSpots(after));
  }

  /** As JSON, since a record's own equals takes tens of milliseconds to link. */
  private static List<Object> links(HostState state) {
    return Json.list(state.links().ports(), PortStatusJson::write);
  }

  private static Set<String> blindSpots(HostState state) {
    Set<String> blind = new TreeSet<>();
    for (Map.Entry<PortName, PortOdometer> port : state.odometer().ports().entrySet()) {
      for (Map.Entry<String, Register> entry : port.getValue().registers().entrySet()) {
        Count.Status status = entry.getValue().count().status();
        if (status != Count.Status.LIVE && Counter.roleOf(entry.getKey()).isError()) {
          blind.add(port.getKey() + " " + entry.getKey() + " " + status);
        }
      }
    }
    return blind;
  }
}
