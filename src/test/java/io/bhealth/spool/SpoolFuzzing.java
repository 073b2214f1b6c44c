package io.bhealth.spool;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.fuzz.FuzzTarget;
import io.bhealth.model.Notice;
import io.bhealth.model.Sample;
import io.bhealth.model.json.Fields;
import io.bhealth.model.json.Json;
import io.bhealth.model.json.NoticeJson;
import io.bhealth.model.json.SampleJson;
import io.bhealth.testing.ManualClock;
import io.bhealth.testing.ScriptedHost;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** A spool file's envelope, and the bodies that the signature would shield from a fuzzer. */
public final class SpoolFuzzing {
  private SpoolFuzzing() {}

  public static List<FuzzTarget> targets(Path scratch) {
    SiteKey key = key(scratch.resolve("key"));
    return List.of(
        new FuzzTarget(
            "envelope",
            () -> List.of(Envelope.seal(key, Envelope.Kind.RECORD, new byte[] {'{', '}'})),
            input -> {
              try {
                assertThat(Envelope.open(key, Envelope.Kind.RECORD, input))
                    .containsExactly('{', '}');
              } catch (UnusableFileException refused) {
                // It is set aside.
              }
            }),
        body("record", SpoolFuzzing::samples, SampleJson::read, SampleJson::write),
        body(
            "notice",
            () -> List.of(new Notice(Instant.EPOCH, List.of("n01", "gpu*"), Map.of())),
            NoticeJson::read,
            NoticeJson::write));
  }

  /** What is taken must survive being stored and read again. */
  private static <T> FuzzTarget body(
      String name,
      Supplier<List<T>> seeds,
      Function<Fields, T> reader,
      Function<T, Map<String, Object>> writer) {
    return new FuzzTarget(
        name,
        () -> seeds.get().stream().map(writer).map(Json::write).toList(),
        input -> {
          T value;
          try {
            value = reader.apply(Json.read(input));
          } catch (IllegalArgumentException refused) {
            return;
          }
          assertThat(reader.apply(Json.read(Json.write(writer.apply(value))))).isNotNull();
        });
  }

  private static List<Sample> samples() {
    ScriptedHost host =
        new ScriptedHost("n01", new ManualClock(Instant.EPOCH.plusSeconds(1 << 30)));
    return List.of(
        host.start(1),
        host.raise("symbol_error", 5).end(1),
        host.beginVerification(),
        host.endVerification(),
        host.link(ScriptedHost.DOWN).accept());
  }

  private static SiteKey key(Path file) {
    try {
      return Files.exists(file) ? SiteKey.read(file) : SiteKey.create(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
