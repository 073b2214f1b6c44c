package io.bhealth.model.json;

import io.bhealth.model.Addresses;
import io.bhealth.model.RunEvent;
import io.bhealth.model.RunRef;
import io.bhealth.model.Sample;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A {@link Sample}. Whatever holds it carries the format's version. */
public final class SampleJson {
  private SampleJson() {}

  public static Map<String, Object> write(Sample sample) {
    return write(sample, false);
  }

  /** For the store alone: spool format 1 has every port whole. */
  public static Map<String, Object> writeBriefly(Sample sample) {
    return write(sample, true);
  }

  private static Map<String, Object> write(Sample sample, boolean briefly) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("host", sample.host());
    json.put("epoch", EpochJson.write(sample.epoch()));
    json.put("sequence", sample.sequence());
    json.put("at", MomentJson.write(sample.at()));
    if (sample.acceptedAt() != null) {
      json.put("accepted_ms", sample.acceptedAt().toEpochMilli());
    }
    json.put(
        "ports",
        briefly
            ? LikePorts.writeSamples(sample.ports())
            : Json.list(sample.ports(), PortSampleJson::write));
    Json.putIfPresent(
        json, "rises", Json.list(sample.rises(), rise -> RiseJson.write(rise, briefly)));
    if (sample.excluded() != null) {
      json.put("excluded", Json.list(sample.excluded(), PortStatusJson::write));
    }
    RunRefJson.put(json, "open_runs", sample.openRuns(), briefly);
    ObservationJson.put(json, sample.observations());
    Json.putIfPresent(json, "lids", sample.addresses().lids());
    Json.putIfPresent(json, "ips", sample.addresses().ips());
    if (sample.event() != null) {
      json.put("event", writeEvent(sample.event()));
    }
    if (sample.verification() != null) {
      json.put("verification", VerificationJson.write(sample.verification()));
    }
    return json;
  }

  public static Sample read(Fields json) {
    return new Sample(
        json.host("host"),
        EpochJson.read(json.object("epoch")),
        json.amount("sequence"),
        MomentJson.read(json.object("at")),
        json.has("accepted_ms") ? json.time("accepted_ms") : null,
        LikePorts.readSamples(json),
        json.list("rises", RiseJson::read),
        RunRefJson.readAll(json, "open_runs"),
        json.has("event") ? readEvent(json.object("event")) : null,
        json.has("verification") ? VerificationJson.read(json.object("verification")) : null,
        ObservationJson.in(json),
        json.has("excluded") ? json.list("excluded", PortStatusJson::read) : null,
        readAddresses(json));
  }

  private static Addresses readAddresses(Fields json) {
    List<Integer> lids = new ArrayList<>();
    if (json.has("lids")) {
      for (long lid : json.amounts("lids")) {
        lids.add((int) lid);
      }
    }
    return new Addresses(lids, json.texts("ips"));
  }

  private static Map<String, Object> writeEvent(RunEvent event) {
    Map<String, Object> json = RunRefJson.write(event.run());
    if (event instanceof RunEvent.Refused refused) {
      json.put("type", "refused");
      json.put("reason", refused.reason());
    } else if (event instanceof RunEvent.Ended ended) {
      json.put("type", "ended");
      if (ended.window() != null) {
        json.put("window", RunWindowJson.write(ended.window()));
      }
    } else {
      json.put("type", "started");
    }
    return json;
  }

  private static RunEvent readEvent(Fields json) {
    RunRef run = RunRefJson.read(json);
    return switch (json.text("type")) {
      case "started" -> new RunEvent.Started(run);
      case "refused" -> new RunEvent.Refused(run, json.text("reason"));
      case "ended" ->
          new RunEvent.Ended(
              run, json.has("window") ? RunWindowJson.read(json.object("window")) : null);
      default -> throw json.invalid("type", "started, refused or ended");
    };
  }
}
