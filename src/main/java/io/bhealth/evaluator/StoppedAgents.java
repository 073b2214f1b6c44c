package io.bhealth.evaluator;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.Unmeasured;
import io.bhealth.model.Words;
import io.bhealth.model.json.Fields;
import io.bhealth.model.json.Json;
import io.bhealth.store.Facts;
import io.bhealth.store.HostRow;
import io.bhealth.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** The hosts that LSF shows up and running jobs, and whose agents have stopped reporting. */
@Internal
public final class StoppedAgents {
  private StoppedAgents() {}

  /** Takes when each was last heard, by the poller's clock. */
  public static void write(Tables tables, Map<String, Instant> heard) {
    Map<String, Long> json = new TreeMap<>();
    heard.forEach((host, time) -> json.put(host, time.toEpochMilli()));
    tables.facts().put(Facts.Fact.STOPPED_AGENTS, new String(Json.write(json), UTF_8));
  }

  /** How many the poller last found. */
  public static int count(Tables tables) {
    return stored(tables).names().size();
  }

  private static Fields stored(Tables tables) {
    return Json.readTable(
        tables.facts().find(Facts.Fact.STOPPED_AGENTS).orElse("{}").getBytes(UTF_8));
  }

  /** Gives a host's finding, unless a record has come since. */
  public static Function<HostRow, Optional<Finding>> read(Tables tables, Instant now) {
    Fields heard = stored(tables);
    return host ->
        !heard.has(host.name()) || host.received().isAfter(heard.time(host.name()))
            ? Optional.empty()
            : Optional.of(
                Unmeasured.SILENT.finding(
                    host.name(),
                    null,
                    "LSF shows it running jobs, but its agent has not reported for "
                        + Words.duration(Duration.between(heard.time(host.name()), now).abs())));
  }
}
