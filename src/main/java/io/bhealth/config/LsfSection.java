package io.bhealth.config;

import io.bhealth.model.Labels;
import io.bhealth.model.LsfConfig;
import io.bhealth.model.PostingConfig;
import io.bhealth.model.Verdict;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The keys under {@code lsf}. */
final class LsfSection {
  private LsfSection() {}

  static LsfConfig read(Section lsf) {
    return new LsfConfig(
        lsf.get("bin_dir").optionalPath(),
        lsf.get("profile").optionalPath(),
        lsf.get("timeout").duration("30s", "100ms", "10m"),
        lsf.get("hosts_interval").duration("15s", "100ms", "5m"),
        lsf.get("jobs_interval").duration("60s", "100ms", "1h"),
        lockId(lsf.get("lock_id")));
  }

  static PostingConfig readPosting(Section lsf) {
    Value given = lsf.get("bpost_verdicts");
    List<String> chosen =
        given.isGiven()
            ? given.items().stream()
                .map(
                    item ->
                        item.oneOf(
                            "degraded", "errors", "congested", "incomplete", "idle", "clean"))
                .toList()
            : List.of("degraded", "errors", "congested", "incomplete", "idle");
    return new PostingConfig(
        lsf.get("bpost").flag(false)
            ? chosen.stream()
                .map(word -> Labels.parse(Verdict.class, word))
                .collect(Collectors.toUnmodifiableSet())
            : Set.of(),
        lsf.get("bpost_index").integer(100, 0, 65_535));
  }

  private static @Nullable String lockId(Value value) {
    String description = "up to 128 letters and digits, other than all";
    String id = value.isGiven() ? value.text(description) : null;
    if (id != null && (!id.matches("[A-Za-z0-9]{1,128}") || id.equalsIgnoreCase("all"))) {
      value.expected(description);
    }
    return id;
  }
}
