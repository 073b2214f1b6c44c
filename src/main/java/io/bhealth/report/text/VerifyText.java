package io.bhealth.report.text;

import io.bhealth.judge.LinkJudge;
import io.bhealth.judge.VerificationJudge;
import io.bhealth.model.Labels;
import io.bhealth.model.PortName;
import io.bhealth.model.PortWindow;
import io.bhealth.model.Words;
import io.bhealth.model.verify.Attempt;
import io.bhealth.model.verify.Proof;
import io.bhealth.model.verify.Trial;
import io.bhealth.model.verify.Verification;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One verification as its host sees it, and a host's attempts side by side. */
public final class VerifyText {
  private static final String ONE_THING =
      "Change one thing at a time, and verify again after each with a --note: reseat both ends, then another cable, then another switch port, then another adapter.";

  private VerifyText() {}

  public static String of(String host, Verification verification, Style style) {
    Proof proof = VerificationJudge.judge(verification);
    Verification.Result result = Objects.requireNonNull(verification.result());
    Duration length = result.window().length();
    Trial trial = verification.trial();
    String passed = names(VerificationJudge.passedPorts(verification));
    String subject = trial.ports().isEmpty() ? host : host + " " + names(trial.ports());
    Page page = new Page(style);
    page.headline(
        switch (proof.status()) {
          case PASSED ->
              "PASSED: no physical counter of "
                  + subject
                  + " moved in "
                  + Words.duration(length)
                  + " under load.";
          case FAILED -> "FAILED: " + host + " has a fault.";
          default ->
              passed.isEmpty()
                  ? "NOT PROVEN: " + subject + " showed no fault, but this was no test of it."
                  : "PARTLY PROVEN: "
                      + host
                      + " "
                      + passed
                      + " passed, but this was no test of the other ports.";
        });
    page.gap();
    Table table = new Table("PORT", "LINK", "LENGTH", "LOAD", "RISES");
    for (PortWindow port : verification.tried()) {
      table.row(
          port.name(),
          LinkJudge.describe(port.status().link()),
          Words.duration(length),
          LinksText.load(port.load(length)),
          rises(port));
    }
    page.table(table);
    page.gap();
    page.field("Why", proof.reasons());
    page.field(
        "Next",
        switch (proof.status()) {
          case PASSED ->
              List.of(
                  "If bhealth closed this host, the poller reopens it once every port that failed has"
                      + " passed (with closing.reopen: auto).",
                  "Only the host end was seen. Where the fabric is swept, a sweep is awaited first: without sweep.interval, run `bhealth sweep` on the management host now.",
                  "`bhealth host " + host + "` there shows the outcome.");
          case FAILED -> List.of(ONE_THING);
          default ->
              List.of(
                  (passed.isEmpty()
                          ? "Verify"
                          : "If bhealth closed this host for no other port, the poller reopens it. If not, verify")
                      + " again, with a load that keeps the port at "
                      + VerificationJudge.percent(trial.minLoad())
                      + " of its rate or more for at least "
                      + Words.duration(trial.required())
                      + ". --port names the ports to prove.");
        });
    return page.text();
  }

  static void attempts(Page page, Style style, List<Attempt> attempts, @Nullable String obstacle) {
    Table table =
        new Table("#", "BEGAN", "NOTE", "LENGTH", "PORT", "LOAD", "RISES", "SWITCH END", "RESULT")
            .withStatusIn("RESULT");
    for (int i = 0; i < attempts.size(); i++) {
      rows(table, i + 1, attempts.get(i), style);
    }
    page.table(table);
    page.gap();
    for (int i = 0; i < attempts.size(); i++) {
      page.field("#" + (i + 1), reasons(attempts.get(i)));
    }
    if (obstacle != null) {
      page.field("Closed", "The host stays closed: " + obstacle + ".");
    }
    Attempt last = attempts.get(attempts.size() - 1);
    Proof.Status status = VerificationJudge.judge(last).status();
    if (status == Proof.Status.FAILED) {
      page.field("Next", ONE_THING);
    } else if (status == Proof.Status.AWAITING_SWEEP) {
      page.field("Next", "A sweep is awaited. Without sweep.interval, run `bhealth sweep` now.");
    } else if (last.switchEnd().status() == Proof.Status.NOT_PROVEN) {
      page.field("Next", "Verify again, with a sweep just before and one just after.");
    }
  }

  private static void rows(Table table, int number, Attempt attempt, Style style) {
    Verification.Result result = attempt.verification().result();
    String began = style.time(attempt.began());
    String note = attempt.verification().trial().note();
    String outcome = words(VerificationJudge.judge(attempt));
    List<PortWindow> ports = attempt.verification().tried();
    if (result == null || ports.isEmpty()) {
      table.row(number, began, note, null, null, null, null, null, outcome);
      return;
    }
    Duration length = result.window().length();
    PortWindow first = ports.get(0);
    table.row(
        number,
        began,
        note,
        Words.duration(length),
        first.name(),
        LinksText.load(first.load(length)),
        rises(first),
        words(attempt.switchEnd()),
        outcome);
    ports.stream()
        .skip(1)
        .forEach(
            port ->
                table.row(
                    "",
                    "",
                    "",
                    "",
                    port.name(),
                    LinksText.load(port.load(length)),
                    rises(port),
                    "",
                    ""));
  }

  public static List<String> reasons(Attempt attempt) {
    List<String> reasons =
        new ArrayList<>(VerificationJudge.judge(attempt.verification()).reasons());
    for (String reason : attempt.switchEnd().reasons()) {
      reasons.add(words(attempt.switchEnd()) + " at the switch end: " + reason);
    }
    return reasons;
  }

  public static String words(Proof proof) {
    return Labels.of(proof.status()).replace('-', ' ');
  }

  private static String rises(PortWindow port) {
    String rises = VerificationJudge.risesInWords(port.deltas());
    if (!rises.isEmpty()) {
      return rises;
    }
    return VerificationJudge.blindness(port.deltas()).isPresent() ? "unknown" : "none";
  }

  private static String names(List<PortName> ports) {
    return ports.stream().map(PortName::toString).collect(Collectors.joining(", "));
  }
}
