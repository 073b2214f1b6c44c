package io.bhealth.judge;

import io.bhealth.model.Expectation;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Internal;
import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import io.bhealth.model.Pcie;
import io.bhealth.model.PortId;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Sample;
import io.bhealth.model.Severity;
import io.bhealth.model.Unmeasured;
import io.bhealth.model.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Judges a port's state. An expected port that is not up fails, and so does one slower or narrower
 * than expected, or on fewer PCIe lanes than a rule asks. A PCIe link that is only below its best
 * warns, since power saving can slow one.
 */
public final class LinkJudge {
  /** A subnet manager may take this long to fail over, or to sweep a large fabric. */
  @Internal public static final Duration MANAGER_PATIENCE = Duration.ofMinutes(5);

  private static final double QDR_LANE_GBPS = 10;

  private LinkJudge() {}

  public static List<Finding> judge(String host, PortStatus port) {
    Optional<Finding> link =
        port.link().state() == LinkState.UNKNOWN
            ? Optional.of(
                Unmeasured.NOT_READ.finding(null, null, "the port's state could not be read"))
            : shortfall(port.link(), port.expected());
    List<Finding> findings = new ArrayList<>();
    link.ifPresent(findings::add);
    pcie(port).ifPresent(findings::add);
    findings.replaceAll(finding -> port.temper(finding.at(host, PortId.of(port), null)));
    return findings;
  }

  /**
   * The same for a host that may be closed for it: a port that a subnet manager may yet bring up
   * only warns.
   */
  @Internal
  public static List<Finding> judge(String host, PortStatus port, boolean waitedEnough) {
    List<Finding> findings = judge(host, port);
    if (!waitedEnough && port.link().state().awaitsManager()) {
      findings.replaceAll(
          finding ->
              finding.asWarning("it fails if that lasts " + Words.duration(MANAGER_PATIENCE)));
    }
    return findings;
  }

  /** How a link falls short of what is expected of it. The failure has no place yet. */
  @Internal
  public static Optional<Finding> shortfall(Link link, @Nullable Expectation expected) {
    if (expected == null || link.state() == LinkState.UNKNOWN) {
      return Optional.empty();
    }
    return link.state().isDown()
        ? Optional.of(down(link.state(), expected))
        : degraded(link, expected);
  }

  /** Whether a finding is that one of these ports has not been brought up by a subnet manager. */
  @Internal
  public static boolean awaitsManager(Finding finding, List<PortStatus> ports) {
    PortId at = finding.port();
    return finding.kind() == FindingKind.LINK_DOWN
        && at != null
        && ports.stream()
            .anyMatch(port -> port.name().equals(at.name()) && port.link().state().awaitsManager());
  }

  /** {@code 200 Gb/s (2X)}, or the state of a link that is not up. */
  public static String describe(Link link) {
    return link.state().isUp()
        ? speed(link.rateGbps(), link.width()) + (link.fdr10() ? " FDR10" : "")
        : link.state().name();
  }

  private static Finding down(LinkState state, Expectation expected) {
    String what =
        switch (state) {
          case MISSING -> "the port is missing";
          case INIT, ARMED ->
              "the link is " + state + ": trained, but not brought up by a subnet manager";
          default -> "the link is " + state;
        };
    String why =
        expected.source() == Expectation.Source.RULE
            ? "a links rule expects it"
            : "it has been up before";
    return Finding.of(
        FindingKind.LINK_DOWN,
        Severity.FAIL,
        null,
        null,
        state == LinkState.MISSING ? "missing" : "link " + state,
        what + "; " + why);
  }

  private static Optional<Finding> degraded(Link link, Expectation expected) {
    Double rate = link.rateGbps();
    Integer width = link.width();
    // Fewer and faster lanes are no loss, unless a rule asks for the lanes.
    boolean asFastAsEver =
        expected.source() == Expectation.Source.HISTORY
            && rate != null
            && expected.rateGbps() != null;
    String summary;
    if (rate != null && expected.rateGbps() != null && rate < expected.rateGbps()) {
      summary = Words.number(rate) + " Gb/s expected " + Words.number(expected.rateGbps());
    } else if (width != null
        && expected.width() != null
        && width < expected.width()
        && !asFastAsEver) {
      summary = width + "X expected " + expected.width() + "X";
    } else if (expected.fdr10()
        && !link.fdr10()
        && rate != null
        && width != null
        && rate == QDR_LANE_GBPS * width) {
      return Optional.of(
          Finding.of(
              FindingKind.LINK_DEGRADED,
              Severity.FAIL,
              null,
              null,
              "QDR expected FDR10",
              "the link runs at "
                  + width
                  + "X QDR; it has run at FDR10, which shows the same rate and carries a quarter more"));
    } else {
      return Optional.empty();
    }
    String source =
        expected.source() == Expectation.Source.RULE ? "a links rule expects " : "it has run at ";
    String message =
        "the link runs at "
            + speed(rate, width)
            + "; "
            + source
            + speed(expected.rateGbps(), expected.width());
    return Optional.of(
        Finding.of(FindingKind.LINK_DEGRADED, Severity.FAIL, null, null, summary, message));
  }

  private static Optional<Finding> pcie(PortStatus port) {
    Pcie now = port.pcie();
    Integer lanes = port.expected() == null ? null : port.expected().pcieWidth();
    if (now != null && lanes != null && Pcie.believable(now) != null && now.width() < lanes) {
      return Optional.of(
          Finding.of(
              FindingKind.PCIE_DEGRADED,
              Severity.FAIL,
              null,
              null,
              "PCIe x" + now.width() + " expected x" + lanes,
              "the adapter's PCIe link runs at " + slot(now) + "; a links rule expects x" + lanes));
    }
    Pcie best = port.best() == null ? null : port.best().pcie();
    if (now == null || best == null || !now.isBelow(best)) {
      return Optional.empty();
    }
    return Optional.of(
        Finding.of(
            FindingKind.PCIE_DEGRADED,
            Severity.WARN,
            null,
            null,
            "PCIe " + slot(now),
            "the adapter's PCIe link runs at " + slot(now) + "; it has run at " + slot(best)));
  }

  private static String slot(Pcie pcie) {
    return "x" + pcie.width() + " " + Words.number(pcie.speedGts()) + " GT/s";
  }

  private static String speed(@Nullable Double rateGbps, @Nullable Integer width) {
    if (rateGbps == null) {
      return width == null ? "an unknown rate" : width + "X";
    }
    return Words.number(rateGbps) + " Gb/s" + (width == null ? "" : " (" + width + "X)");
  }

  /** Whether every link that could close the host is up, and as it should be. */
  @Internal
  public static boolean areAllGood(Sample sample) {
    for (PortStatus port : sample.statuses()) {
      if (port.expected() != null
          && !port.onlyWarns()
          && (!port.link().state().isUp()
              || judge(sample.host(), port).stream().anyMatch(Finding::isFailure))) {
        return false;
      }
    }
    return true;
  }
}
