package io.bhealth.model.json;

import io.bhealth.model.Labels;
import io.bhealth.model.PortName;
import io.bhealth.model.Traffic;
import io.bhealth.model.verify.LoadEnd;
import io.bhealth.model.verify.Trial;
import io.bhealth.model.verify.Verification;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A {@link Verification}. */
public final class VerificationJson {
  private VerificationJson() {}

  public static Map<String, Object> write(Verification verification) {
    Trial trial = verification.trial();
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("sequence", verification.sequence());
    json.put("user", trial.user());
    json.put("command", trial.command());
    Json.putIfPresent(json, "note", trial.note());
    json.put("required_ms", trial.required().toMillis());
    json.put("began_ms", trial.began().toEpochMilli());
    json.put("min_load", trial.minLoad());
    Json.putIfPresent(json, "only_ports", trial.ports().stream().map(PortName::toString).toList());
    Verification.Result result = verification.result();
    if (result != null) {
      json.put("window", RunWindowJson.write(result.window()));
      json.put("ended_by", Labels.of(result.load().cause()));
      Json.putIfPresent(json, "exit_status", result.load().exitStatus());
      json.put("ended_ms", result.load().time().toEpochMilli());
    }
    return json;
  }

  public static Verification read(Fields json) {
    return new Verification(
        json.amount("sequence"),
        new Trial(
            json.text("user"),
            json.text("command"),
            json.textOrNull("note"),
            json.millis("required_ms"),
            json.time("began_ms"),
            Objects.requireNonNullElse(json.decimalOrNull("min_load"), Traffic.IDLE_SHARE),
            json.has("only_ports")
                ? json.texts("only_ports").stream().map(VerificationJson::port).toList()
                : List.of()),
        json.has("window") ? readResult(json) : null);
  }

  private static Verification.Result readResult(Fields json) {
    return new Verification.Result(
        RunWindowJson.read(json.object("window")),
        new LoadEnd(
            json.label("ended_by", LoadEnd.Cause.class),
            json.integerOrNull("exit_status"),
            json.time("ended_ms")));
  }

  private static PortName port(String name) {
    return PortName.parse(name)
        .orElseThrow(() -> new IllegalArgumentException("only_ports: not a port"));
  }
}
