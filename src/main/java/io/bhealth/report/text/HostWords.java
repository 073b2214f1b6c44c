package io.bhealth.report.text;

import static java.util.Objects.requireNonNull;

import io.bhealth.judge.LinkJudge;
import io.bhealth.model.Attribution;
import io.bhealth.model.Decision;
import io.bhealth.model.Delta;
import io.bhealth.model.Expectation;
import io.bhealth.model.Finding;
import io.bhealth.model.HostNote;
import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import io.bhealth.model.Observation;
import io.bhealth.model.Rise;
import io.bhealth.model.Words;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.report.Cabling;
import io.bhealth.report.ClosedHost;
import io.bhealth.report.HostReport;
import io.bhealth.report.HostSources;
import io.bhealth.report.HostSummary;
import io.bhealth.report.Seen;
import io.bhealth.store.JobSummary;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The phrases about a host that its report and its web page share. */
public final class HostWords {
  public static final String SPENT =
      "A person opened the host with this fault, so it closes nothing until the link changes or 24 h pass.";

  @Internal
  public static final String PAST =
      "It was closed for this. The newest readings no longer fail, which proves no repair.";

  private HostWords() {}

  public static String headline(HostSummary host) {
    String state =
        switch (host.health()) {
          case FAIL -> "FAIL: " + host.name() + " has a fault";
          case WARN -> "WARN: " + host.name() + " needs a look";
          case UNKNOWN -> "UNKNOWN: " + host.name() + " is not fully measured";
          case OK -> "OK: " + host.name() + " shows no fault now";
          case UNWATCHED -> "UNWATCHED: " + host.name() + " has nothing that bhealth measures";
        };
    return state
        + (host.notes().isEmpty() ? "" : " (" + String.join("; ", host.notes()) + ")")
        + ".";
  }

  /** What a list says of a host, with the latest thing that a person wrote. */
  @Internal
  public static String notes(HostSummary host, Instant now) {
    return Stream.concat(host.notes().stream(), latestRemark(host, now).stream())
        .collect(Collectors.joining("; "));
  }

  @Internal
  public static Optional<String> latestRemark(HostSummary host, Instant now) {
    int earlier = host.remarks().size() - 1;
    return host.remarks().stream()
        .skip(Math.max(0, earlier))
        .findFirst()
        .map(
            last ->
                remark(last, time -> ListText.age(time, now))
                    + (earlier == 0 ? "" : " and " + Words.count(earlier, "earlier note")));
  }

  /** How a host that bhealth has closed opens again; null for any other. */
  @Internal
  public static @Nullable String way(HostSummary host) {
    ClosedHost.Way way = host.standing().way();
    return way == null
        ? null
        : switch (way) {
          case BY_ITSELF -> "by itself";
          case VERIFY -> "by verify";
          case BY_HAND -> "by hand";
        };
  }

  /** {@code "cable ordered" (alice, 2 h ago)}. */
  @Internal
  public static String remark(HostNote note, Function<Instant, String> time) {
    return "\"" + note.text() + "\" (" + note.author() + ", " + time.apply(note.time()) + ")";
  }

  /** {@code 4711 (alice)}. */
  @Internal
  public static String running(JobSummary job) {
    return job.id() + (job.user() == null ? "" : " (" + job.user() + ")");
  }

  /** Which ends of its cables were seen. */
  public static String seen(HostReport report, Function<Instant, String> time) {
    Cabling cabling = report.cabling();
    if (cabling.lastSweep() == null || cabling.plugs().isEmpty()) {
      return Seen.HOST_END;
    }
    boolean heard = report.summary().sampled() != null;
    String sweep = "the sweep of " + time.apply(cabling.lastSweep());
    String missed =
        ": "
            + sweep
            + " could not read "
            + cabling.unread().stream().map(SwitchPort::toString).collect(Collectors.joining(", "))
            + ".";
    if (cabling.plugs().stream().noneMatch(cabling::isRead)) {
      return (heard ? "Only the host end" : "Neither end") + missed;
    }
    String ends = heard ? "The host end, and the switch end" : "Only the switch end";
    if (!cabling.unread().isEmpty()) {
      return ends + " in part" + missed;
    }
    return cabling.compared()
        ? ends + " up to " + sweep + "."
        : ends + " in " + sweep + ", which is the first and so shows no errors.";
  }

  /** What an empty list of rises at the switch end means. */
  @Internal
  public static String noSwitchRises(Cabling cabling) {
    if (!cabling.compared()) {
      return "unknown until the second sweep";
    }
    return cabling.unread().isEmpty() ? "none" : "none in what the sweeps could read";
  }

  public static String expected(@Nullable Expectation expected) {
    if (expected == null) {
      return "nothing";
    }
    boolean anySpeed = expected.rateGbps() == null && expected.width() == null;
    return (anySpeed
            ? "up"
            : LinkJudge.describe(new Link(LinkState.ACTIVE, expected.rateGbps(), expected.width())))
        + ", by "
        + Labels.of(expected.source())
        + (expected.pcieWidth() == null ? "" : ", PCIe x" + expected.pcieWidth())
        + (expected.onlyWarns() ? ", only warns" : "");
  }

  /** {@code 500 in 15 min at 40% load}. */
  public static String amount(Rise rise) {
    return amount(
        Delta.of(rise.amount(), rise.lowerBound()), rise.to().since(rise.from()), rise.load());
  }

  public static String amount(Cabling.SwitchRise rise) {
    CableStep step = rise.step();
    return amount(rise.delta(), Duration.between(step.from(), step.to()), step.load());
  }

  private static String amount(Delta rise, Duration window, @Nullable Double load) {
    return LinksText.amount(rise) + " in " + Words.duration(window) + " " + Words.load(load);
  }

  /** {@code 55 C}. */
  @Internal
  public static String value(Observation reading) {
    return reading.unit().of(requireNonNull(reading.value()));
  }

  /** {@code over 15 min}; empty for a reading of one moment. */
  @Internal
  public static String window(Observation reading) {
    return reading.window().isZero() ? "" : "over " + Words.duration(reading.window());
  }

  /** The cables that were in the ports of its findings, each as {@code mlx5_0/1: Acme ...}. */
  @Internal
  public static List<String> cables(Decision decision) {
    return decision.findings().stream()
        .map(Finding::port)
        .filter(port -> port != null && port.cable() != null)
        .map(port -> port.name() + ": " + port.cable())
        .distinct()
        .toList();
  }

  /** The title of a host's events. */
  @Internal
  public static String kernelLog(HostSources sources) {
    return "Kernel log" + (sources.moreEvents() ? " (older events are left out)" : "");
  }

  /** A finding on the host in some job, in a few words. */
  public static String inJob(Finding finding) {
    return HostSummary.brief(finding)
        + (finding.attribution() == Attribution.SHARED ? ", shared" : "");
  }
}
