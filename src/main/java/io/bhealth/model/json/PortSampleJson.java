package io.bhealth.model.json;

import io.bhealth.model.Count;
import io.bhealth.model.PortSample;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A {@link PortSample}: the status, the totals, and only the exceptions among the counters. */
public final class PortSampleJson {
  private static final Zeros<Count> ZEROS = new Zeros<>(new Count(0, 0, Count.Status.LIVE));

  private PortSampleJson() {}

  public static Map<String, Object> write(PortSample port) {
    Map<String, Long> totals = new LinkedHashMap<>();
    Map<String, Long> doubts = new LinkedHashMap<>();
    List<String> zeros = new ArrayList<>();
    List<String> pinned = new ArrayList<>();
    List<String> unreadable = new ArrayList<>();
    for (Map.Entry<String, Count> entry : port.odometer().entrySet()) {
      Count count = entry.getValue();
      if (count.total() == 0 && count.doubts() == 0 && count.status() == Count.Status.LIVE) {
        zeros.add(entry.getKey());
        continue;
      }
      totals.put(entry.getKey(), count.total());
      if (count.doubts() > 0) {
        doubts.put(entry.getKey(), count.doubts());
      }
      if (count.status() == Count.Status.PINNED) {
        pinned.add(entry.getKey());
      } else if (count.status() == Count.Status.UNREADABLE) {
        unreadable.add(entry.getKey());
      }
    }
    Map<String, Object> json = PortStatusJson.write(port.status());
    Zeros.write(json, zeros);
    Json.putIfPresent(json, "totals", totals);
    Json.putIfPresent(json, "doubts", doubts);
    Json.putIfPresent(json, "pinned", pinned);
    Json.putIfPresent(json, "unreadable", unreadable);
    return json;
  }

  public static PortSample read(Fields json) {
    Fields totals = json.objectOrEmpty("totals");
    Fields doubts = json.objectOrEmpty("doubts");
    List<String> pinned = json.texts("pinned");
    List<String> unreadable = json.texts("unreadable");
    Map<String, Count> odometer =
        ZEROS.read(
            json,
            totals,
            name -> {
              Count.Status status = Count.Status.LIVE;
              if (pinned.contains(name)) {
                status = Count.Status.PINNED;
              } else if (unreadable.contains(name)) {
                status = Count.Status.UNREADABLE;
              }
              return new Count(
                  totals.amount(name), doubts.has(name) ? doubts.amount(name) : 0, status);
            });
    return new PortSample(PortStatusJson.read(json), odometer);
  }
}
