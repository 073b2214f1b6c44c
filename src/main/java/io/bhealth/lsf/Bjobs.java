package io.bhealth.lsf;

import io.bhealth.model.LsfJob;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code bjobs}: chooses the form that this LSF has, and tells an outage from an unknown job. */
final class Bjobs {
  /** Beyond this many ids, listing every job spares mbatchd, which looks each id up by itself. */
  static final int MAX_IDS = 2000;

  private static final Pattern ABSENT =
      Pattern.compile("Job <(\\d{1,10})> is not found|No (?:\\w+ )?job found");
  private static final Logger LOG = LoggerFactory.getLogger(Bjobs.class);
  private static final int KILLED_BY_SEGV = 139;

  private final Client client;
  private final Forms wide;
  private final Forms longForm;
  private final Dialect dialect;
  private final KnownFiles files = new KnownFiles();
  private volatile boolean hasJson;

  Bjobs(Client client, Dialect dialect) {
    this.client = client;
    this.wide = Forms.of(client, dialect, "bjobs", List.of("-X"), List.of());
    this.longForm = new Forms(client, "bjobs", List.of(List.of("-UF"), List.of("-l")));
    this.dialect = dialect;
    this.hasJson = dialect == Dialect.IBM;
  }

  List<LsfJob> ask(SortedSet<Long> ids) throws LsfException {
    Optional<List<LsfJob>> fromJson = hasJson ? askJson(ids) : Optional.empty();
    return fromJson.isPresent() ? among(ids, fromJson.get()) : askWide(ids);
  }

  private Optional<List<LsfJob>> askJson(SortedSet<Long> ids) throws LsfException {
    Reply reply = run(ids, "-a", "-X", "-o", BjobsJson.FIELDS, "-json");
    if (reply.rejectsArguments() || reply.status() == KILLED_BY_SEGV) {
      hasJson = false;
      return Optional.empty();
    }
    requireAnswer(reply);
    if (!reply.stdout().contains("\"RECORDS\"")) {
      if (reply.stdout().contains("JOBID")) {
        hasJson = false;
        return Optional.empty();
      }
      requireAbsence(reply);
      return Optional.of(List.of());
    }
    // Broken JSON may come of one job's name, so it is tried again the next time.
    Optional<List<LsfJob>> jobs = BjobsJson.parse(reply);
    boolean emptyCluster = ids.size() > MAX_IDS && reply.stderr().isBlank();
    if (jobs.isPresent() && jobs.get().isEmpty() && reply.status() != 0 && !emptyCluster) {
      requireAbsence(reply);
    }
    return jobs;
  }

  private List<LsfJob> askWide(SortedSet<Long> ids) throws LsfException {
    List<LsfJob> jobs = among(ids, parseWide(wide.ask(List.of("-a", "-w"), selection(ids))));
    SortedSet<Long> doubtful = BjobsWide.doubtfulArrays(jobs);
    if (!doubtful.isEmpty()) {
      jobs = BjobsWide.settleArrays(jobs, doubtful, askLong(doubtful));
    }
    return dialect == Dialect.LAVA ? files.complete(ids, jobs, askForFiles(jobs)) : jobs;
  }

  /** The jobs are good without their files, which are asked for again the next time. */
  private List<JobBlock> askForFiles(List<LsfJob> jobs) {
    SortedSet<Long> lacking =
        files.lacking(jobs).limit(MAX_IDS).collect(Collectors.toCollection(TreeSet::new));
    try {
      List<JobBlock> blocks = lacking.isEmpty() ? List.of() : JobBlock.allIn(askLong(lacking));
      // A block for a job that was not asked about is another job's text.
      return blocks.stream().filter(block -> lacking.contains(block.id().id())).toList();
    } catch (LsfException e) {
      LOG.debug("cannot learn the jobs' output files", e);
      return List.of();
    }
  }

  private Reply askLong(SortedSet<Long> ids) throws LsfException {
    Reply reply = longForm.ask(List.of("-a"), selection(ids));
    requireAnswer(reply);
    return reply;
  }

  static List<LsfJob> parseWide(Reply reply) throws LsfException {
    requireAnswer(reply);
    List<LsfJob> jobs = BjobsWide.parse(reply);
    if (jobs.isEmpty()) {
      requireAbsence(reply);
    }
    // A row for a job that LSF says it does not know came out of another job's name.
    Set<String> unknown =
        ABSENT
            .matcher(reply.stderr())
            .results()
            .map(absent -> absent.group(1))
            .collect(Collectors.toSet());
    return BjobsWide.undisputed(jobs).stream()
        .filter(job -> !unknown.contains(Long.toString(job.id().id())))
        .toList();
  }

  private static void requireAnswer(Reply reply) throws LsfException {
    reply.orThrowUnlessAbsent(reply.complaints().stream().allMatch(ABSENT.asPredicate()));
  }

  private static void requireAbsence(Reply reply) throws LsfException {
    if (!ABSENT.matcher(reply.stderr() + reply.stdout()).find()) {
      throw reply.lacks("jobs, and did not say that there are none");
    }
  }

  private Reply run(SortedSet<Long> ids, String... options) throws LsfException {
    return client.run("bjobs", List.of(options), selection(ids));
  }

  private static List<String> selection(SortedSet<Long> ids) {
    return ids.size() > MAX_IDS ? List.of("-u", "all") : ids.stream().map(String::valueOf).toList();
  }

  private static List<LsfJob> among(Set<Long> ids, List<LsfJob> jobs) {
    return jobs.stream().filter(job -> ids.contains(job.id().id())).toList();
  }
}
