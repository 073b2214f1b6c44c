package io.bhealth.host;

import io.bhealth.model.Moment;
import io.bhealth.model.RunRef;
import io.bhealth.model.json.Json;
import io.bhealth.window.OpenRun;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Optional;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * An open run as the state keeps it. Its readings stay packed until it changes or ends, so that a
 * hook on a crowded host only copies them. They leave out the runs that it shares the host with.
 */
record PackedRun(RunRef ref, Moment start, String readings) {
  /** For shared errors, the run has the host's totals at its start. */
  static PackedRun of(OpenRun run) {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new DeflaterOutputStream(Base64.getEncoder().wrap(packed))) {
      out.write(Json.write(OpenRunsJson.writeReadings(run)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new PackedRun(run.ref(), run.start(), packed.toString(StandardCharsets.ISO_8859_1));
  }

  /** Another run that starts with the same sample. */
  PackedRun alongside(RunRef other) {
    return new PackedRun(other, start, readings);
  }

  /** Empty if the readings are damaged. The run then ends as one whose start was not recorded. */
  Optional<OpenRun> unpack() {
    try (InputStream in =
        new InflaterInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(readings)))) {
      return Optional.of(OpenRunsJson.readReadings(ref, start, Json.read(in.readAllBytes())));
    } catch (IOException | IllegalArgumentException damaged) {
      return Optional.empty();
    }
  }
}
