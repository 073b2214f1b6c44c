package io.bhealth.web;

import io.bhealth.config.TimeRange;
import io.bhealth.evaluator.StoredMembers;
import io.bhealth.model.HostGlob;
import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.report.KnownHosts;
import io.bhealth.store.JobFilter;
import io.bhealth.store.Tables;
import java.time.Clock;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the list of jobs was asked for. It keeps each field as it was typed, with its mistake. */
@Internal
public final class JobsForm {
  /** The value of {@code verdict} that asks for the jobs that met a fault or congestion. */
  public static final String MET_A_FAULT = "degraded,errors,congested";

  private final Parameters parameters;
  private final Map<String, String> mistakes = new LinkedHashMap<>();
  private final @Nullable String user;
  private final @Nullable String queue;
  private final @Nullable String host;
  private final TimeRange range;
  private final Set<JobFilter.Outcome> verdicts;

  JobsForm(Parameters parameters, Clock clock) {
    this.parameters = parameters;
    user = field("user", parameters::text);
    queue = field("queue", parameters::text);
    host = field("host", parameters::text);
    Instant since = field("since", name -> parameters.time(name, clock));
    range = new TimeRange(since, field("until", name -> parameters.until(since, clock)));
    verdicts =
        Objects.requireNonNullElse(
            field("verdict", name -> parameters.choices(name, JobFilter.Outcome.class)), Set.of());
  }

  public String typed(String name) {
    return parameters.typed(name);
  }

  public @Nullable String mistake(String name) {
    return mistakes.get(name);
  }

  public boolean hasMistakes() {
    return !mistakes.isEmpty();
  }

  /** The verdicts in their usual order and spelling, with commas. */
  public String verdict() {
    return verdicts.stream().sorted().map(Labels::of).collect(Collectors.joining(","));
  }

  /** For the API, which has no field to put a mistake beside. */
  void refuseMistakes() {
    if (hasMistakes()) {
      throw Refusal.badRequest(String.join("; ", mistakes.values()));
    }
  }

  /** Empty if no known host matches, and null if none was asked for. */
  @Nullable String hosts(Tables tables) {
    if (host == null) {
      return null;
    }
    try {
      // A page runs no LSF command, so it knows only the host groups that the configuration names.
      return KnownHosts.find(tables, host)
          .orElseGet(
              () ->
                  String.join(
                      ",",
                      KnownHosts.matching(
                          tables, StoredMembers.read(tables).widen(HostGlob.of(host)))));
    } catch (IllegalArgumentException noPattern) {
      return "";
    }
  }

  JobFilter filter(@Nullable String hosts, int limit, int offset) {
    return JobFilter.of(range.since(), user, hosts, verdicts, limit, offset)
        .narrowed(range.until(), queue);
  }

  private <T> @Nullable T field(String name, Function<String, @Nullable T> reader) {
    try {
      return reader.apply(name);
    } catch (Refusal refusal) {
      mistakes.put(name, String.valueOf(refusal.getMessage()));
      return null;
    }
  }
}
