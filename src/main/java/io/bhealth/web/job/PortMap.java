package io.bhealth.web.job;

import io.bhealth.judge.Dispatch;
import io.bhealth.judge.HostRun;
import io.bhealth.judge.LinkJudge;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Labels;
import io.bhealth.model.NaturalOrder;
import io.bhealth.model.PortName;
import io.bhealth.model.PortWindow;
import io.bhealth.model.Traffic;
import io.bhealth.model.Words;
import io.bhealth.report.JobLink;
import io.bhealth.web.Tone;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job's hosts by their ports.
 *
 * @param rows the worst first, and like ones by name
 */
public record PortMap(List<PortName> ports, List<Row> rows) {
  /** How a port or a host did. The worst comes first. */
  public enum Grade {
    FAIL(Tone.BAD),
    WARN(Tone.WARN),
    UNKNOWN(Tone.UNKNOWN),
    NO_FAULT(Tone.UNKNOWN),
    CLEAN(Tone.GOOD),
    IDLE(Tone.UNKNOWN);

    private final Tone tone;

    Grade(Tone tone) {
      this.tone = tone;
    }

    public String word() {
      return Labels.of(this).replace('-', ' ');
    }

    public String css() {
      return tone.css() + " is-" + Labels.of(this);
    }

    static Grade of(Finding finding) {
      return finding.kind() == FindingKind.UNMEASURED ? UNKNOWN : finding.isFailure() ? FAIL : WARN;
    }
  }

  /** A host, with what was found on the whole of it. It has no run if it sent no record. */
  public record Row(
      String host,
      Grade grade,
      @Nullable HostRun run,
      List<Finding> findings,
      Map<PortName, Cell> cells) {
    public String note() {
      List<String> notes = new ArrayList<>();
      findings.stream()
          .filter(finding -> !isOnAPort(finding))
          .forEach(finding -> notes.add(finding.summary()));
      if (run != null && !run.sharedWith().isEmpty()) {
        notes.add("shared with " + Words.count(run.sharedWith().size(), "job"));
      }
      return String.join("; ", notes);
    }

    private boolean isOnAPort(Finding finding) {
      return finding.port() != null && cells.containsKey(finding.port().name());
    }
  }

  /** One port, and its worst finding. */
  public record Cell(Grade grade, JobLink link, @Nullable Finding finding) {
    public String headline() {
      return finding == null ? grade.word() : grade.word() + ": " + finding.summary();
    }

    public String detail() {
      Double load = link.load();
      return LinkJudge.describe(link.link())
          + ", "
          + (load == null ? "load unknown" : Traffic.isIdle(load) ? "idle" : Words.percent(load));
    }
  }

  public static PortMap of(Dispatch dispatch) {
    Map<String, List<Finding>> byHost =
        dispatch.findings().stream()
            .filter(finding -> finding.host() != null)
            .collect(Collectors.groupingBy(finding -> Objects.requireNonNull(finding.host())));
    List<Row> rows = new ArrayList<>();
    dispatch.runs().forEach(run -> rows.add(row(run, byHost.getOrDefault(run.host(), List.of()))));
    for (String host : dispatch.missingHosts()) {
      rows.add(new Row(host, Grade.UNKNOWN, null, byHost.getOrDefault(host, List.of()), Map.of()));
    }
    rows.sort(Comparator.comparing(Row::grade));
    return new PortMap(
        rows.stream().flatMap(row -> row.cells().keySet().stream()).distinct().sorted().toList(),
        rows);
  }

  /** The number of hosts with each grade that occurs. */
  public Map<Grade, Long> counts() {
    return rows.stream()
        .collect(Collectors.groupingBy(Row::grade, TreeMap::new, Collectors.counting()));
  }

  public List<Row> byName() {
    return rows.stream().sorted(Comparator.comparing(Row::host, NaturalOrder::compare)).toList();
  }

  private static Row row(HostRun run, List<Finding> findings) {
    Map<PortName, Cell> cells = new HashMap<>();
    for (PortWindow port : run.ports()) {
      JobLink link = new JobLink(run, port);
      Finding worst = findings.isEmpty() ? null : worstOn(port.name(), findings);
      cells.put(port.name(), new Cell(worst == null ? quiet(link) : Grade.of(worst), link, worst));
    }
    Grade grade =
        Stream.concat(findings.stream().map(Grade::of), cells.values().stream().map(Cell::grade))
            .min(Comparator.naturalOrder())
            .orElse(Grade.UNKNOWN);
    return new Row(run.host(), grade, run, findings, cells);
  }

  private static @Nullable Finding worstOn(PortName port, List<Finding> findings) {
    return findings.stream()
        .filter(finding -> finding.port() != null && finding.port().name().equals(port))
        .min(Comparator.comparing(Grade::of))
        .orElse(null);
  }

  /** Only a link that carried load through a whole run is called clean. */
  private static Grade quiet(JobLink link) {
    Double load = link.load();
    return switch (link.run().state()) {
      case ENDED -> load == null ? Grade.NO_FAULT : Traffic.isIdle(load) ? Grade.IDLE : Grade.CLEAN;
      case RUNNING -> Grade.NO_FAULT;
      case NO_END, NO_START, REFUSED -> Grade.UNKNOWN;
    };
  }
}
