package io.bhealth.report.json;

import io.bhealth.model.Expectation;
import io.bhealth.model.Labels;
import io.bhealth.model.Link;
import io.bhealth.model.Observation;
import io.bhealth.model.PortStatus;
import io.bhealth.model.json.FindingJson;
import io.bhealth.report.Advice;
import io.bhealth.store.JobSummaries;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How single values appear in users' JSON. */
final class Values {
  private Values() {}

  static @Nullable String time(@Nullable Instant time) {
    return time == null ? null : Instant.ofEpochSecond(time.getEpochSecond()).toString();
  }

  /** 400, not 400.0. */
  static @Nullable Number rate(@Nullable Double rate) {
    if (rate != null && rate == Math.rint(rate)) {
      return rate.longValue();
    }
    return rate;
  }

  static Map<String, Object> link(Link link) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("state", link.state().name());
    json.put("rate_gbps", rate(link.rateGbps()));
    json.put("width", link.widthLabel());
    return json;
  }

  static Map<String, @Nullable Object> port(PortStatus port) {
    Expectation expected = port.expected();
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("port", port.name().toString());
    json.putAll(link(port.link()));
    json.put("guid", port.guid());
    json.put("pci_address", port.pciAddress());
    json.put("expected", expected == null ? null : expectation(expected));
    return json;
  }

  static Map<String, @Nullable Object> reading(Observation one) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("signal", one.signal());
    json.put("value", one.value());
    json.put("unit", Labels.of(one.unit()));
    json.put("own_floor", one.ownFloor());
    json.put("own_limit", one.ownLimit());
    return json;
  }

  static Map<String, Object> advice(Advice advice) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("area", Labels.of(advice.area()));
    json.put("text", advice.text());
    return json;
  }

  /** A finding, with the job that it belongs to. */
  static Map<String, Object> touch(JobSummaries.Touch touch) {
    Map<String, Object> json = FindingJson.write(touch.finding());
    json.put("job_id", touch.job().id().id());
    json.put("job_index", touch.job().id().index());
    return json;
  }

  private static Map<String, Object> expectation(Expectation expected) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("rate_gbps", rate(expected.rateGbps()));
    json.put("width", expected.width() == null ? null : expected.width() + "X");
    json.put("source", Labels.of(expected.source()));
    return json;
  }
}
