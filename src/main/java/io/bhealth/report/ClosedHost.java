package io.bhealth.report;

import io.bhealth.closing.ClosureNote;
import io.bhealth.closing.Decider;
import io.bhealth.config.ConfigFile;
import io.bhealth.judge.PortsToday;
import io.bhealth.model.Decision;
import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Words;
import io.bhealth.store.HostRow;
import io.bhealth.store.JobFilter;
import io.bhealth.store.JobSummary;
import io.bhealth.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A host that bhealth has closed: why, and how it gets back. It holds however old the evidence is.
 *
 * @param decision null for a closure that only LSF remembers, as after a restored backup
 * @param incident that which its links are out with
 * @param cause what it was closed for, and what has failed since
 * @param running the jobs that still run there
 * @param proofs one for each port that has to pass
 */
@Internal
public record ClosedHost(
    String host,
    @Nullable Decision decision,
    @Nullable Long incident,
    List<Finding> cause,
    List<JobSummary> running,
    Way way,
    List<ProofLoad> proofs) {

  private static final int MOST_JOBS = 1000;

  /** How it opens again. A person can always open it sooner. */
  public enum Way {
    BY_ITSELF,
    VERIFY,
    BY_HAND
  }

  static ClosedHost of(
      Tables tables,
      HostRow row,
      @Nullable Decision decision,
      ClosureNote note,
      HostSummary today,
      List<PortStatus> ports,
      Instant now) {
    List<Finding> first = decision == null ? List.of() : decision.findings();
    List<Finding> cause =
        Stream.concat(first.stream(), Finding.beyond(note.unseen(), first).stream()).toList();
    List<PortName> failed =
        PortsToday.of(Stream.concat(cause.stream(), today.failures().stream()).toList(), ports);
    Duration verifyFor =
        note.reopening() == null
            ? ConfigFile.defaults().verifyMinDuration()
            : note.reopening().verifyFor();
    return new ClosedHost(
        row.name(),
        decision,
        today.incident(),
        cause,
        runningOn(tables, row.name(), now),
        wayOf(row, note),
        (failed.isEmpty()
                ? ports.stream().filter(PortStatus::isInUse).map(PortStatus::name).toList()
                : failed)
            .stream().map(port -> new ProofLoad(port, verifyFor)).toList());
  }

  public static List<JobSummary> runningOn(Tables tables, String host, Instant now) {
    return tables
        .jobSummaries()
        .list(new JobFilter(now, null, host, Set.of(), MOST_JOBS, 0))
        .stream()
        .filter(JobSummary::running)
        .toList();
  }

  static Way wayOf(HostRow row, ClosureNote note) {
    if (note.reopening() != null && !note.reopening().automatic()) {
      return Way.BY_HAND;
    }
    return row.standing().linkDownOnly() ? Way.BY_ITSELF : Way.VERIFY;
  }

  public @Nullable Instant since() {
    return decision == null ? null : decision.time();
  }

  public String reason() {
    return decision == null
        ? "a cause that this store does not have; `bhosts -l` shows it"
        : decision.reason();
  }

  /** The commands to type on the host. */
  public List<String> verifyCommands() {
    return proofs.stream().map(ProofLoad::onHost).toList();
  }

  /** A sentence, and the commands that it leads up to. */
  public record Step(String text, List<String> commands) {}

  /** The steps that prove at least one port. */
  public static List<Step> toProve(List<ProofLoad> proofs, String where) {
    return List.of(
        new Step(
            "After the repair, start this on a healthy host like it, PEER"
                + (proofs.size() > 1 ? ", for one port at a time:" : ":"),
            proofs.stream().map(ProofLoad::onPeer).toList()),
        new Step(
            "Then prove it on " + where + ":", proofs.stream().map(ProofLoad::onHost).toList()));
  }

  public List<Step> wayBack() {
    List<String> open = List.of("bhealth open " + host + " --reason TEXT");
    List<Step> steps = new ArrayList<>();
    if (way == Way.BY_ITSELF) {
      steps.add(
          new Step(
              incident == null
                  ? "It opens by itself when its links have been back for "
                      + Words.duration(Decider.SETTLING)
                      + "."
                  : "It opens by itself when its links are back with the others of incident "
                      + incident
                      + ".",
              List.of()));
    } else if (!proofs.isEmpty()) {
      steps.addAll(
          toProve(proofs, host + (way == Way.VERIFY ? ", which opens when this passes" : "")));
    }
    steps.add(
        new Step(
            switch (way) {
              case BY_ITSELF -> "To open it sooner:";
              case VERIFY -> "To open it without proof:";
              case BY_HAND -> "Under the poller's mode or closing.reopen, only a person opens it:";
            },
            open));
    return steps;
  }
}
