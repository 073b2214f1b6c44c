package io.bhealth.host;

import io.bhealth.judge.NamesOnly;
import io.bhealth.model.Inventory;
import io.bhealth.model.Moment;
import io.bhealth.model.PortStatus;
import io.bhealth.model.json.EpochJson;
import io.bhealth.model.json.Fields;
import io.bhealth.model.json.Json;
import io.bhealth.model.json.MomentJson;
import io.bhealth.model.json.PortSampleJson;
import io.bhealth.model.json.PortStatusJson;
import io.bhealth.model.json.RiseJson;
import io.bhealth.model.json.RunRefJson;
import io.bhealth.window.Odometer;
import io.bhealth.window.OpenVerification;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The state file. */
final class HostStateJson {
  static final String START_OF_FORMAT_1 = "{\"format\":1,";

  private static final int FORMAT = 2;

  private HostStateJson() {}

  static Map<String, Object> write(HostState state) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("format", FORMAT);
    json.put("host", state.host());
    json.put("epoch", EpochJson.write(state.epoch()));
    json.put("sequence", state.sequence());
    if (state.recordedAt() != null) {
      json.put("recorded_at", MomentJson.write(state.recordedAt()));
    }
    json.put("pace", write(state.pace()));
    Links links = state.links();
    json.put("ports", Json.list(links.ports(), PortStatusJson::write));
    json.put("excluded", Json.list(links.inventory().excluded(), PortStatusJson::write));
    if (links.acceptedAt() != null) {
      json.put("accepted_ms", links.acceptedAt().toEpochMilli());
    }
    if (links.waitingSince() != null) {
      json.put("waiting_since", MomentJson.write(links.waitingSince()));
    }
    Json.putIfPresent(json, "switch_management", links.switchManagement());
    json.put("odometer", OdometerJson.write(state.odometer()));
    OpenRunsJson.put(json, state.runs().open());
    OpenVerification verification = state.runs().verification();
    if (verification != null) {
      json.put("verification", writeVerification(verification));
    }
    Json.putIfPresent(
        json, "refused", Json.list(state.runs().refused(), HostStateJson::writeRefusal));
    Json.putIfPresent(json, "recent_rises", Json.list(state.recent(), RiseJson::write));
    Json.putIfPresent(
        json, "receipts", Json.list(state.receipts().all(), HostStateJson::writeReceipt));
    ObservationsJson.put(json, state.observations());
    return json;
  }

  static HostState read(Fields json) {
    int format = json.integer("format");
    if (format != 1 && format != FORMAT) {
      throw new IllegalArgumentException("it is in format " + format + ", of another bhealth");
    }
    Fields marks = json.objectOrEmpty("switch_management");
    Map<String, Boolean> switchManagement = new TreeMap<>();
    for (String device : marks.names()) {
      switchManagement.put(device, marks.flag(device));
    }
    Odometer odometer = OdometerJson.read(json.object("odometer"));
    List<PortStatus> ports = json.list("ports", PortStatusJson::read);
    if (!json.has("excluded")) {
      ports = NamesOnly.read(odometer.sample(ports, counter -> true), List.of());
    }
    return new HostState(
        json.text("host"),
        EpochJson.read(json.object("epoch")),
        json.amount("sequence"),
        json.has("recorded_at") ? MomentJson.read(json.object("recorded_at")) : null,
        new Links(
            new Inventory(ports, json.list("excluded", PortStatusJson::read)),
            json.has("accepted_ms") ? json.time("accepted_ms") : null,
            switchManagement,
            json.has("waiting_since") ? MomentJson.read(json.object("waiting_since")) : null),
        odometer,
        new Runs(
            format == 1 ? OpenRunsJson.readFormat1(json) : OpenRunsJson.read(json),
            json.list("refused", HostStateJson::readRefusal),
            json.has("verification") ? readVerification(json.object("verification")) : null),
        json.list("recent_rises", RiseJson::read),
        new Receipts(json.list("receipts", HostStateJson::readReceipt)),
        ObservationsJson.in(json),
        json.has("pace") ? readPace(json.object("pace")) : Pace.startingAt(odometer.at()));
  }

  private static Map<String, Object> writeRefusal(Runs.Refusal refusal) {
    Map<String, Object> json = RunRefJson.write(refusal.run());
    json.put("at", MomentJson.write(refusal.at()));
    return json;
  }

  private static Runs.Refusal readRefusal(Fields json) {
    return new Runs.Refusal(RunRefJson.read(json), MomentJson.read(json.object("at")));
  }

  private static Map<String, Object> writeVerification(OpenVerification open) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("sequence", open.sequence());
    json.put("start", MomentJson.write(open.start()));
    json.put("baseline", Json.list(open.baseline(), PortSampleJson::write));
    json.put("worst", Json.list(open.worst(), PortStatusJson::write));
    return json;
  }

  private static OpenVerification readVerification(Fields json) {
    return new OpenVerification(
        json.amount("sequence"),
        MomentJson.read(json.object("start")),
        json.list("baseline", PortSampleJson::read),
        json.list("worst", PortStatusJson::read));
  }

  private static Map<String, Object> writeReceipt(Receipts.Receipt receipt) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("request", receipt.request());
    json.put("user", receipt.user());
    json.put("uptime_ms", receipt.uptime().toMillis());
    Json.putIfPresent(json, "refusal", receipt.refusal());
    return json;
  }

  private static Receipts.Receipt readReceipt(Fields json) {
    return new Receipts.Receipt(
        json.text("request"),
        json.text("user"),
        Duration.ofMillis(json.amount("uptime_ms")),
        json.textOrNull("refusal"));
  }

  private static Map<String, Object> write(Pace pace) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("at", MomentJson.write(pace.at()));
    json.put("bytes", pace.bytes());
    json.put("rate", pace.rate());
    json.put("known", pace.known());
    json.put("waiting", pace.waiting());
    Moment fellAt = pace.fellAt();
    if (fellAt != null) {
      json.put("fell_at", MomentJson.write(fellAt));
    }
    return json;
  }

  private static Pace readPace(Fields json) {
    return new Pace(
        MomentJson.read(json.object("at")),
        json.number("bytes"),
        json.number("rate"),
        json.flag("known"),
        json.flag("waiting"),
        json.has("fell_at") ? MomentJson.read(json.object("fell_at")) : null);
  }
}
