package io.bhealth.report;

import static io.bhealth.report.SimulatedMonth.DAYS;
import static io.bhealth.report.SimulatedMonth.HOSTS;
import static io.bhealth.report.SimulatedMonth.HOURS;
import static io.bhealth.report.SimulatedMonth.name;

import io.bhealth.report.SimulatedMonth.Fault;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;

/** A month's jobs, written straight into the store's tables as the poller leaves them. */
final class SimulatedJobs {
  private static final int USERS = 60;
  private static final int ALWAYS_FAILS = 0;
  private static final long HOUR = 3_600_000;

  private final Random random;
  private final long start;
  private final Map<Fault, Integer> planted;
  private final double[] failureRates = new double[USERS];
  private final double lethality;
  private PreparedStatement jobs;
  private PreparedStatement runs;
  private long key;

  SimulatedJobs(Random random, Instant start, Map<Fault, Integer> planted) {
    this.random = random;
    this.start = start.toEpochMilli();
    this.planted = planted;
    this.lethality = random.nextDouble(0.25, 0.5);
    Arrays.setAll(failureRates, user -> Math.min(0.6, 0.05 * Math.exp(random.nextGaussian())));
    failureRates[ALWAYS_FAILS] = 1;
  }

  void writeTo(Path file) throws SQLException {
    try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + file)) {
      database.setAutoCommit(false);
      database.createStatement().execute("PRAGMA cache_size = -100000");
      jobs =
          database.prepareStatement(
              "INSERT INTO job (id, job_id, job_index, first_time, last_time, received, questions_left, stale, owner, status, hosts, verdict, start_time, end_time, host_count) VALUES (?1, ?2, ?3, ?4, ?5, ?5, 0, 0, ?6, ?7, ?8, 'clean', ?4, ?5, ?9)");
      runs =
          database.prepareStatement(
              "INSERT INTO run (host, state_id, sequence, job, caller, privileged, state, time, received) VALUES (?1, 'state', ?2, ?2, 'root', 1, 'ended', ?3, ?3)");
      addJobs();
      for (int day = 0; day < DAYS; day++) {
        long time = start + day * 24L * HOUR;
        database
            .createStatement()
            .execute(
                "INSERT INTO sample (host, state_id, sequence, epoch, time, body) SELECT host, state_id, %d, epoch, %d, '' FROM sample WHERE sequence = 0"
                    .formatted(-1 - day, time));
        database
            .createStatement()
            .execute(
                "INSERT INTO sweep (time, partial, port_count, examined) VALUES (%d, 0, 2640, 1)"
                    .formatted(time));
      }
      database.commit();
    }
  }

  private void addJobs() throws SQLException {
    int favourite = random.nextInt(HOSTS - 10);
    int debugHost = random.nextInt(HOSTS);
    int outage = random.nextInt(HOURS);
    for (int hour = 0; hour < HOURS - 8; hour++) {
      // A file system goes away for three hours.
      boolean doomed = hour >= outage && hour < outage + 3;
      for (int i = 0; i < 60; i++) {
        add(key + 1, 0, user(), hour, random.nextInt(HOSTS), 1, doomed);
      }
      // Parallel jobs take aligned blocks, so the same hosts keep running together.
      for (int i = 0; i < 3; i++) {
        int width = random.nextInt(40) == 0 ? 128 : 2 << random.nextInt(4);
        add(
            key + 1,
            0,
            user(),
            hour,
            random.nextInt(HOSTS / width) * width,
            width,
            doomed || random.nextDouble() < 0.002 * width);
      }
      // An array fills a few hosts, and one in five is broken throughout.
      if (hour % 6 == 0) {
        long id = key + 1;
        int user = user();
        int first = random.nextInt(HOSTS - 4);
        boolean broken = random.nextInt(5) == 0;
        for (int index = 1; index <= 60; index++) {
          add(id, index, user, hour, first + random.nextInt(4), 1, doomed || broken);
        }
      }
      add(key + 1, 0, ALWAYS_FAILS, hour, favourite + random.nextInt(10), 1, true);
      add(key + 1, 0, ALWAYS_FAILS, hour, random.nextInt(HOSTS), 1, true);
      // Someone whose other jobs are fine debugs on one host every day.
      if (hour % 8 == 0) {
        add(key + 1, 0, 1, hour, debugHost, 1, true);
      }
    }
  }

  /** A few users submit most jobs. */
  private int user() {
    return 1 + (int) ((USERS - 1) * Math.pow(random.nextDouble(), 2));
  }

  private void add(long id, int index, int user, int hour, int first, int width, boolean doomed)
      throws SQLException {
    long from = start + hour * HOUR + random.nextInt((int) HOUR);
    boolean failed = doomed || random.nextDouble() < failureRates[user];
    StringJoiner slots = new StringJoiner(",", "{", "}");
    key++;
    for (int host = first; host < first + width; host++) {
      failed |= random.nextDouble() < hazard(host, hour);
      String name = name(host);
      slots.add("\"" + name + "\":" + (width == 1 ? 8 : 64));
      execute(runs, name, key, from);
    }
    execute(
        jobs,
        key,
        id,
        index,
        from,
        from + random.nextLong(6 * HOUR),
        "user" + user,
        failed ? "EXIT" : "DONE",
        slots.toString(),
        width);
  }

  private double hazard(int host, int hour) {
    if (host == planted.getOrDefault(Fault.BAD_MEMORY, -1)) {
      return lethality;
    }
    return host == planted.getOrDefault(Fault.CRASHES_LATELY, -1) && hour > HOURS / 2 ? 0.7 : 0;
  }

  private static void execute(PreparedStatement statement, Object... values) throws SQLException {
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    statement.addBatch();
    statement.executeBatch();
  }
}
