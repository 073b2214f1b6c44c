package io.bhealth.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.jr.ob.JSON;
import io.bhealth.cli.Main;
import io.bhealth.testing.ManualClock;
import io.bhealth.testing.Released;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each released version's stores, with what that version answered. The answers are by command line,
 * at the time under {@code "now"}. {@code corrections.tsv} has each value that was wrong or vague
 * then, as it is now.
 */
class ReleasedStoresTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  @ParameterizedTest
  @ValueSource(strings = {"v10", "v10-swept", "v11", "v11-swept", "v11-busy"})
  void anUpgradedStoreAnswersAsItDid(String store, @TempDir Path dir) throws IOException {
    Path file = dir.resolve("store.db");
    Files.write(file, Released.gunzip(store + ".db"));
    Path config = Files.writeString(dir.resolve("bhealth.yaml"), "store: store.db\n");
    JsonNode released = JSON.readTree(Released.gunzip(store + ".json"));
    Clock clock = new ManualClock(Instant.parse(released.get("now").asText()));

    Store.openAndMigrate(file.toString()).close();
    correct(store, released.get("answers"));

    assertThat(released.get("answers")).hasSizeGreaterThan(10);
    for (Map.Entry<String, JsonNode> answer : released.get("answers").properties()) {
      StringWriter out = new StringWriter();
      String[] line = ("--config " + config + " " + answer.getKey()).split(" ");
      assertThat(Main.run(line, new PrintWriter(out), new PrintWriter(Writer.nullWriter()), clock))
          .isZero();
      assertThat(releasedPart(JSON.readTree(out.toString()), answer.getValue()))
          .as(answer.getKey())
          .isEqualTo(answer.getValue());
    }
  }

  @Test
  void onlyAnAddedFieldIsOverlooked() throws IOException {
    JsonNode released = JSON.readTree("[{\"a\": {\"b\": 1, \"c\": null}}]");
    assertThat(
            releasedPart(JSON.readTree("[{\"a\": {\"b\": 1, \"c\": null, \"new\": 2}}]"), released))
        .isEqualTo(released);
    for (String changed :
        List.of(
            "[{\"a\": {\"b\": 2, \"c\": null}}]",
            "[{\"a\": {\"b\": 1}}]",
            "[{\"a\": {\"b\": 1, \"c\": {}}}]",
            "[{\"a\": {\"b\": 1, \"c\": null}}, {}]",
            "[]")) {
      assertThat(releasedPart(JSON.readTree(changed), released)).as(changed).isNotEqualTo(released);
    }
  }

  private static void correct(String store, JsonNode answers) throws IOException {
    for (String line : Files.readAllLines(Path.of("src/test/resources/released/corrections.tsv"))) {
      String[] row = line.split("\t", -1);
      if (row[0].equals(store)) {
        JsonPointer place = JsonPointer.compile(row[2]);
        ((ObjectNode) answers.get(row[1]).at(place.head()))
            .set(place.last().getMatchingProperty(), JSON.readTree(row[3]));
      }
    }
  }

  /** Drops the fields that an answer has gained since the release, at any depth. */
  private static JsonNode releasedPart(JsonNode today, JsonNode released) {
    if (today instanceof ObjectNode object && released.isObject()) {
      object.retain(released.properties().stream().map(Map.Entry::getKey).toList());
      object
          .properties()
          .forEach(field -> releasedPart(field.getValue(), released.get(field.getKey())));
    } else if (today.isArray()) {
      for (int i = 0; i < today.size(); i++) {
        releasedPart(today.get(i), released.path(i));
      }
    }
    return today;
  }
}
