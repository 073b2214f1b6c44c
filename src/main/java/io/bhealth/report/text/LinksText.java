package io.bhealth.report.text;

import io.bhealth.judge.HostRun;
import io.bhealth.judge.LinkJudge;
import io.bhealth.model.Counter;
import io.bhealth.model.Delta;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.JobId;
import io.bhealth.model.Link;
import io.bhealth.model.Traffic;
import io.bhealth.model.Words;
import io.bhealth.report.JobLink;
import io.bhealth.report.JobRun;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a job's links did, apart from its findings, in a few lines however many there are. */
final class LinksText {
  private final JobRun run;
  private final List<JobLink> links;
  private final Folding folding;

  LinksText(JobRun run, Folding folding) {
    this.run = run;
    this.links = run.links();
    this.folding = folding;
  }

  /** {@code job 4712} or {@code jobs 4712, 4800[3]}. */
  static String jobs(List<JobId> jobs, Folding folding) {
    if (jobs.stream().anyMatch(JobId::isWithheld)) {
      return Words.count(jobs.size(), "other job");
    }
    return (jobs.size() == 1 ? "job " : "jobs ")
        + folding.cut(jobs.stream().map(JobId::toString).collect(Collectors.joining(", ")));
  }

  /** Every port, with the error counters that rose. */
  static Table table(JobRun run) {
    Table table = new Table("HOST", "PORT", "LINK", "WINDOW", "SENT", "RECEIVED", "LOAD", "ERRORS");
    for (JobLink link : run.links()) {
      Traffic traffic = link.port().traffic();

      List<String> errors = new ArrayList<>();
      boolean unknown = link.port().deltas().isEmpty();
      for (Map.Entry<String, Delta> entry : link.port().deltas().entrySet()) {
        if (Counter.roleOf(entry.getKey()).isError()) {
          unknown |= !entry.getValue().isKnown();
          if (entry.getValue().amount() > 0) {
            errors.add(entry.getKey() + " " + amount(entry.getValue()));
          }
        }
      }
      if (unknown) {
        errors.add("some unknown");
      }
      table.row(
          link.run().host(),
          link.port().name(),
          LinkJudge.describe(link.link()),
          Words.duration(link.run().length()),
          bytes(traffic.xmitBytes()),
          bytes(traffic.rcvBytes()),
          load(link.load()),
          errors.isEmpty() ? "none" : String.join(", ", errors));
    }
    return table;
  }

  void write(Sheet page) {
    quietHosts(page);
    page.field(
        "Minor",
        folding.first(Stream.concat(belowLimits().stream(), briefStalls()).toList(), line -> line));
    if (!links.isEmpty()) {
      if (run.refusals().isEmpty() && !run.length().isZero()) {
        page.field("Traffic", traffic());
      }
      page.field(
          "Slowest",
          run.slowestLink().map(this::slowest).orElse("unknown: no link's rate could be read"));
      page.field("Shared", sharing());
    }
  }

  /** A host whose links carried nothing is not called clean. */
  private void quietHosts(Sheet page) {
    Set<String> withFindings =
        run.dispatch().findings().stream().map(Finding::host).collect(Collectors.toSet());
    Map<String, List<String>> byLabel = new TreeMap<>();
    for (HostRun host : run.dispatch().runs()) {
      if (!withFindings.contains(host.host())) {
        byLabel.computeIfAbsent(label(host), unused -> new ArrayList<>()).add(host.host());
      }
    }
    byLabel.forEach((label, hosts) -> page.field(label, folding.hosts(hosts)));
  }

  private static String label(HostRun host) {
    List<@Nullable Double> loads = new ArrayList<>();
    Duration length = host.length();
    host.ports().forEach(port -> loads.add(port.load(length)));
    if (host.state() == HostRun.State.ENDED && loads.stream().allMatch(Traffic::isIdle)) {
      return "Idle";
    }
    boolean loaded = loads.stream().anyMatch(load -> load != null && !Traffic.isIdle(load));
    return host.state() == HostRun.State.ENDED && loaded ? "Clean" : "No fault";
  }

  private List<String> belowLimits() {
    Set<String> reported = new HashSet<>();
    for (Finding finding : run.dispatch().findings()) {
      if (finding.evidence() != null) {
        reported.add(finding.place() + " " + finding.evidence().counter());
      }
    }
    record Minor(JobLink link, String counter, Delta delta) {}
    List<Minor> rises = new ArrayList<>();
    for (JobLink link : links) {
      if (link.port().isFreeOfErrors()) {
        continue;
      }
      link.port()
          .deltas()
          .forEach(
              (counter, delta) -> {
                if (delta.amount() > 0
                    && Counter.roleOf(counter).isError()
                    && !reported.contains(link.place() + " " + counter)) {
                  rises.add(new Minor(link, counter, delta));
                }
              });
    }
    return rises.stream()
        .sorted(Comparator.comparingLong(rise -> -rise.delta().amount()))
        .map(
            rise ->
                rise.link().place()
                    + " "
                    + rise.counter()
                    + " "
                    + amount(rise.delta())
                    + " in "
                    + Words.duration(rise.link().run().length())
                    + " "
                    + Words.load(rise.link().load())
                    + ", under the limit")
        .toList();
  }

  /** A wait register that filled up, though too seldom to count as congestion. */
  private Stream<String> briefStalls() {
    Set<String> congested =
        run.dispatch().findings().stream()
            .filter(finding -> finding.kind() == FindingKind.CONGESTION)
            .map(Finding::place)
            .collect(Collectors.toSet());
    return links.stream()
        .filter(
            link ->
                link.port().deltas().getOrDefault(Counter.XMIT_WAIT, Delta.UNKNOWN).isLowerBound()
                    && !congested.contains(link.place()))
        .flatMap(
            link ->
                link.stall().filter(stall -> stall.toMillis() >= 100).stream()
                    .map(
                        stall ->
                            link.place()
                                + " stalled for at least "
                                + Words.rounded(stall.toMillis() / 1000.0, 1)
                                + " s in "
                                + Words.duration(link.run().length())
                                + " "
                                + Words.load(link.load())
                                + ", too little for congestion"));
  }

  private String traffic() {
    List<Double> loads =
        links.stream().map(JobLink::load).filter(Objects::nonNull).sorted().toList();
    String text =
        bytes(total(Traffic::xmitBytes))
            + " sent and "
            + bytes(total(Traffic::rcvBytes))
            + " received on "
            + Words.count(links.size(), "link");
    if (loads.isEmpty()) {
      return text + ", at unknown load";
    }
    String lowest = load(loads.get(0));
    String highest = load(loads.get(loads.size() - 1));
    return text
        + "; load "
        + (lowest.equals(highest) ? highest : "from " + lowest + " to " + highest)
        + (loads.size() < links.size() ? ", unknown on " + (links.size() - loads.size()) : "");
  }

  private Delta total(Function<Traffic, Delta> direction) {
    long sum = 0;
    boolean known = false;
    boolean exact =
        run.dispatch().missingHosts().isEmpty()
            && run.dispatch().runs().stream().allMatch(host -> host.window() != null);
    for (JobLink link : links) {
      Delta part = direction.apply(link.port().traffic());
      sum += part.amount();
      known |= part.isKnown();
      exact &= part.certainty() == Delta.Certainty.EXACT;
    }
    return known ? Delta.of(sum, !exact) : Delta.UNKNOWN;
  }

  private String slowest(JobLink slowest) {
    String speed = LinkJudge.describe(slowest.link());
    long same = links.stream().filter(link -> link.link().equals(slowest.link())).count();
    long alike =
        same == links.size()
            ? same
            : links.stream()
                .filter(
                    link ->
                        link.link().equals(slowest.link())
                            && link.port().name().equals(slowest.port().name()))
                .count();
    if (alike == links.size() && alike > 1) {
      return "none stands out: all "
          + alike
          + " links "
          + (slowest.link().state().isUp() ? "ran at " : "were ")
          + speed;
    }
    Link fastest = run.fastestByName().getOrDefault(slowest.port().name(), slowest.link());
    if (fastest.equals(slowest.link()) && !slowest.fallsShort() && links.size() > 1) {
      return "none stands out: comparable links ran alike, at "
          + links.stream()
              .map(link -> LinkJudge.describe(link.link()))
              .distinct()
              .collect(Collectors.joining(" and "));
    }
    return slowest.place()
        + (alike > 1 ? " and " + (alike - 1) + " more" : "")
        + ", "
        + speed
        + (fastest.equals(slowest.link())
            ? ""
            : "; comparable ports ran at " + LinkJudge.describe(fastest));
  }

  private String sharing() {
    List<HostRun> shared =
        run.dispatch().runs().stream().filter(host -> !host.sharedWith().isEmpty()).toList();
    if (shared.isEmpty()) {
      return "no other job was seen on its " + (run.dispatch().hostCount() == 1 ? "host" : "hosts");
    }
    List<JobId> others =
        shared.stream().flatMap(host -> host.sharedWith().stream()).distinct().sorted().toList();
    return folding.hosts(shared.stream().map(HostRun::host).toList())
        + " with "
        + jobs(others, folding)
        + "; figures there are for all jobs together";
  }

  /** {@code 40%}, {@code idle} or {@code unknown}. */
  static String load(@Nullable Double share) {
    return share == null ? "unknown" : Traffic.isIdle(share) ? "idle" : Words.percent(share);
  }

  /** {@code 500} or {@code at least 500}. */
  static String amount(Delta delta) {
    return (delta.isLowerBound() ? "at least " : "") + delta.amount();
  }

  private static String bytes(Delta bytes) {
    return bytes.isKnown()
        ? (bytes.isLowerBound() ? "at least " : "") + Words.bytes(bytes.amount())
        : "unknown";
  }
}
