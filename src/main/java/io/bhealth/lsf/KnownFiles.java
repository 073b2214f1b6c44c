package io.bhealth.lsf;

import io.bhealth.model.JobFiles;
import io.bhealth.model.JobId;
import io.bhealth.model.LsfJob;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The output files that {@code bjobs -UF} has named. Its answer is long, so the files are
 * remembered while the job, or any element of its array, runs.
 */
final class KnownFiles {
  private record Entry(String user, @Nullable String name, boolean finished, JobFiles files) {
    /** One that had finished and runs again may do so in another directory. */
    boolean isOf(LsfJob job) {
      return user.equals(job.user())
          && Objects.equals(name, job.name())
          && (!finished || job.isFinished());
    }
  }

  private final Map<JobId, Entry> known = new ConcurrentHashMap<>();

  /** The ids of the dispatched jobs whose files are not known. */
  Stream<Long> lacking(List<LsfJob> jobs) {
    return jobs.stream()
        .filter(job -> !job.hosts().isEmpty() && remembered(job).isEmpty())
        .map(job -> job.id().id())
        .distinct();
  }

  /** The jobs that LSF listed for these ids, each with its files where those are known. */
  List<LsfJob> complete(Set<Long> ids, List<LsfJob> jobs, List<JobBlock> blocks) {
    Map<JobId, List<JobBlock>> byId = blocks.stream().collect(Collectors.groupingBy(JobBlock::id));
    Set<Long> live =
        jobs.stream()
            .filter(job -> !job.isOver())
            .map(job -> job.id().id())
            .collect(Collectors.toSet());
    Map<JobId, Entry> kept = new HashMap<>();
    List<LsfJob> complete = new ArrayList<>();
    for (LsfJob job : jobs) {
      // Of two blocks under one id, one is another job's text.
      Optional<JobBlock> block =
          Optional.ofNullable(byId.get(job.id()))
              .filter(all -> all.size() == 1)
              .map(all -> all.get(0));
      JobFiles files =
          block.map(JobBlock::files).or(() -> remembered(job)).orElse(JobFiles.UNKNOWN);
      boolean sure =
          block
              .map(told -> job.isFinished() || OutputPaths.namesExecutionDirectory(told.events()))
              .orElse(remembered(job).isPresent());
      if (sure && (job.isFinished() ? live.contains(job.id().id()) : !job.isOver())) {
        kept.put(job.id(), new Entry(job.user(), job.name(), job.isFinished(), files));
      }
      complete.add(
          new LsfJob(
              job.id(), job.user(), job.queue(), job.name(), job.status(), job.hosts(), files));
    }
    known.keySet().removeIf(job -> ids.contains(job.id()));
    known.putAll(kept);
    return complete;
  }

  private Optional<JobFiles> remembered(LsfJob job) {
    return Optional.ofNullable(known.get(job.id()))
        .filter(entry -> entry.isOf(job))
        .map(Entry::files);
  }
}
