package io.bhealth.lsf;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * {@code badmin perfmon}: the scheduler's own figures. Sampling is cluster-wide, so bhealth starts
 * it only when LSF says that it is off, and stops only the very sampling that it started.
 */
final class Perfmon {
  private static final String OFF = "has not been started";
  private static final String NO_DATA_YET = "No performance metric data available";

  private final Client client;
  private final Path claimFile;
  private boolean released;

  Perfmon(Client client, Path claimFile) {
    this.client = client;
    this.claimFile = claimFile;
  }

  /** One row, with columns such as {@code Jobs submitted/AVG}; none during the first period. */
  List<Row> read() throws LsfException {
    Reply view = view();
    if (view.says(OFF)) {
      throw new LsfException(
          "sampling is off: run badmin perfmon start, or the poller with lsf.badmin_perfmon_auto");
    }
    return rows(view);
  }

  /** The same, but starts sampling if it is off. */
  synchronized List<Row> readOrStart(Duration period, Instant now) throws LsfException {
    Reply view = view();
    try {
      if (!view.says(OFF)) {
        checkClaim(view);
        return rows(view);
      }
      if (!released) {
        start(period, now);
      }
      return List.of();
    } catch (IOException e) {
      throw unusableClaim(e);
    }
  }

  /** Stops sampling if it is bhealth's, and starts none hereafter. */
  synchronized void release() throws LsfException {
    released = true;
    try {
      if (PerfmonClaim.read(claimFile).isPresent()) {
        Reply view = view();
        if (!view.says(OFF) && checkClaim(view)) {
          client.run("badmin", List.of("perfmon", "stop")).orThrow();
        }
        Files.deleteIfExists(claimFile);
      }
    } catch (IOException e) {
      throw unusableClaim(e);
    }
  }

  private void start(Duration period, Instant now) throws IOException, LsfException {
    // Noted first: a command that is cut short may yet have started it.
    new PerfmonClaim(now.getEpochSecond(), 0).write(claimFile);
    Reply reply = client.run("badmin", List.of("perfmon", "start", "" + period.toSeconds()));
    if (reply.status() != 0) {
      Files.delete(claimFile);
      throw reply.failure();
    }
  }

  /** Whether the sampling is bhealth's. The claim goes once someone else has restarted it. */
  private boolean checkClaim(Reply view) throws IOException, LsfException {
    Optional<PerfmonClaim> claim = PerfmonClaim.read(claimFile);
    if (claim.isEmpty()) {
      return false;
    }
    boolean ours;
    if (view.says(NO_DATA_YET)) {
      ours = claim.get().began() == 0;
    } else {
      long start = document(view).get("start") instanceof Number time ? time.longValue() : 0;
      ours = claim.get().covers(start);
      if (ours && start != claim.get().began()) {
        new PerfmonClaim(claim.get().asked(), start).write(claimFile);
      }
    }
    if (!ours) {
      Files.delete(claimFile);
    }
    return ours;
  }

  private Reply view() throws LsfException {
    return client.run("badmin", List.of("perfmon", "view", "-json"));
  }

  private static List<Row> rows(Reply view) throws LsfException {
    if (view.says(NO_DATA_YET)) {
      return List.of();
    }
    Map<String, String> cells = new HashMap<>();
    try {
      for (Row row : JsonRows.of(document(view), "record")) {
        row.cells().forEach((column, cell) -> cells.put(row.get("NAME") + "/" + column, cell));
      }
    } catch (IOException e) {
      throw view.lacks("records");
    }
    return List.of(new Row(cells));
  }

  private static Map<String, Object> document(Reply view) throws LsfException {
    try {
      return view.orThrow().json();
    } catch (IOException e) {
      throw view.lacks("JSON");
    }
  }

  private LsfException unusableClaim(IOException cause) {
    return new LsfException("cannot note in " + claimFile + " who started perfmon: " + cause);
  }
}
