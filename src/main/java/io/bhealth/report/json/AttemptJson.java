package io.bhealth.report.json;

import io.bhealth.judge.VerificationJudge;
import io.bhealth.model.Labels;
import io.bhealth.model.PortName;
import io.bhealth.model.PortWindow;
import io.bhealth.model.json.Json;
import io.bhealth.model.verify.Attempt;
import io.bhealth.model.verify.Proof;
import io.bhealth.model.verify.Trial;
import io.bhealth.model.verify.Verification;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The JSON of {@code verify}, and of the verifications in {@code host}. */
public final class AttemptJson {
  private AttemptJson() {}

  /** As its host sees it, without the switch end. */
  public static Map<String, Object> write(
      String host, Verification verification, boolean delivered) {
    Map<String, Object> json =
        write(
            host,
            verification,
            verification.trial().began(),
            VerificationJudge.judge(verification));
    json.put("delivered", delivered);
    return json;
  }

  static Map<String, Object> write(Attempt attempt) {
    Map<String, Object> json =
        write(
            attempt.host(),
            attempt.verification(),
            attempt.began(),
            VerificationJudge.judge(attempt));
    json.put("host_end", proof(VerificationJudge.judge(attempt.verification())));
    json.put("switch_end", proof(attempt.switchEnd()));
    return json;
  }

  private static Map<String, Object> write(
      String host, Verification verification, Instant began, Proof proof) {
    Trial trial = verification.trial();
    Verification.Result result = verification.result();
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("host", host);
    json.put("time", Values.time(began));
    json.putAll(proof(proof));
    json.put("note", trial.note());
    json.put("user", trial.user());
    json.put("command", trial.command());
    json.put("seconds", result == null ? null : result.window().length().toSeconds());
    json.put("ended_by", result == null ? null : Labels.of(result.load().cause()));
    json.put("exit_status", result == null ? null : result.load().exitStatus());
    json.put(
        "ports",
        result == null
            ? List.of()
            : Json.list(verification.tried(), port -> port(port, result.window().length())));
    json.put("min_load", trial.minLoad());
    json.put(
        "passed_ports",
        VerificationJudge.passedPorts(verification).stream().map(PortName::toString).toList());
    return json;
  }

  private static Map<String, Object> proof(Proof proof) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("result", Labels.of(proof.status()));
    json.put("reasons", proof.reasons());
    return json;
  }

  private static Map<String, Object> port(PortWindow port, Duration length) {
    Map<String, @Nullable Long> deltas = new TreeMap<>();
    port.deltas().forEach((name, delta) -> deltas.put(name, delta.amountOrNull()));
    Map<String, @Nullable Object> json = Values.port(port.status());
    json.put("load", port.load(length));
    json.put("xmit_bytes", port.traffic().xmitBytes().amountOrNull());
    json.put("rcv_bytes", port.traffic().rcvBytes().amountOrNull());
    json.put("deltas", deltas);
    json.put(
        "lower_bounds",
        port.deltas().entrySet().stream()
            .filter(entry -> entry.getValue().isLowerBound())
            .map(Map.Entry::getKey)
            .sorted()
            .toList());
    return json;
  }
}
