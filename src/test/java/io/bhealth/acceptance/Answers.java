package io.bhealth.acceptance;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.sim.SimCluster;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Picks the public fields out of the queries' JSON. */
final class Answers {
  private Answers() {}

  static JsonNode host(JsonNode job, String host) {
    return element(job.get("hosts"), "host", host);
  }

  static JsonNode port(JsonNode job, String host, String port) {
    return element(host(job, host).get("ports"), "port", port);
  }

  /** Each as {@code fail physical-errors n03 mlx5_1/1}. */
  static List<String> findings(JsonNode answer) {
    return rows(answer.get("findings"), "severity", "kind", "host", "port");
  }

  /** Each as {@code close n03}. */
  static List<String> actions(SimCluster cluster) {
    return rows(cluster.query("actions"), "action", "host");
  }

  static List<String> rows(JsonNode list, String... fields) {
    return list.valueStream()
        .map(
            row ->
                Stream.of(fields)
                    .map(field -> row.required(field).asText())
                    .collect(Collectors.joining(" ")))
        .toList();
  }

  private static JsonNode element(JsonNode list, String field, String value) {
    return list.valueStream()
        .filter(element -> element.path(field).asText().equals(value))
        .findFirst()
        .orElseThrow(() -> new AssertionError("no " + value + " in " + list));
  }
}
