package io.bhealth.poller;

import io.bhealth.model.JobId;
import io.bhealth.model.Link;
import io.bhealth.model.LsfJob;
import io.bhealth.model.Sample;
import io.bhealth.testing.ScriptedHost;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A month of faults, repairs and jobs, played to the real poller. The script says in minutes what
 * should come of each, so a test can count without the store.
 */
final class ScriptedMonth {
  static final int HOUR = 60;
  static final int DAY = 24 * HOUR;
  static final int END = 31 * DAY;
  static final int NEVER = Integer.MAX_VALUE;
  static final String CONFIG =
      "mode: enforce\nclosing: {max_hosts: 20}\ngroups: [{name: trial, hosts: n8, mode: observe}]\n";

  /** From one minute up to another. */
  record Outage(String host, String cause, int from, int to, String ending) {}

  /** LSF has never heard of one with no slots. */
  record Job(String verdict, int from, int to, int slots) {}

  final List<Outage> closures = new ArrayList<>();
  final List<Outage> wouldClose = new ArrayList<>();
  final List<Job> jobs = new ArrayList<>();

  private final PollerRig rig;
  private final Instant start;
  private final MemoryLsf lsf = new MemoryLsf();
  private final Random random = new Random(16);
  private final Map<Integer, List<Runnable>> events = new TreeMap<>();
  private final List<Sample> records = new ArrayList<>();

  ScriptedMonth(PollerRig rig) {
    this.rig = rig;
    this.start = rig.clock.instant();
    IntStream.rangeClosed(1, 160).forEach(n -> lsf.listed.add("n" + n));
    IntStream.rangeClosed(1, 16).forEach(n -> at(0, "n" + n, ScriptedHost::sample));
    // Each day has one fault, at a time of its own, so that no two look like an incident.
    for (int day = 0; day < 27; day++) {
      int from = day * DAY + 2 * HOUR + random.nextInt(18 * HOUR);
      int to = from + HOUR + random.nextInt(40 * HOUR);
      String host = "n" + (1 + day % 4);
      switch (day % 3) {
        case 0 -> verified(host, from, to);
        case 1 -> linkDown("link-down", from, to, to + 10, host);
        default -> slowUntilOpenedByHand(host, from, to);
      }
    }
    takenOver("n5", 2 * DAY + 7, 3 * DAY + 11, 5 * DAY);
    takenOver("n5", 26 * DAY + 7, 27 * DAY + 11, 29 * DAY);
    leavesLsf("n6", 8 * DAY + 13, 10 * DAY + 17, 25 * DAY + 3);
    neverRepaired("n7", 12 * DAY + 19, 14 * DAY + 5);
    observed("n8", 4 * DAY + 23, 6 * DAY + 29);
    observed("n8", 28 * DAY + 23, NEVER);
    linkDown("incident", 20 * DAY + 31, 20 * DAY + 55, 20 * DAY + 55, "n13", "n14", "n15", "n16");
    for (int day = 0; day < 30; day++) {
      int from = day * DAY + random.nextInt(DAY);
      job(day, from, from + HOUR + random.nextInt(12 * HOUR));
    }
    job(32, 30 * DAY + 14 * HOUR, NEVER);
    at(END, "n1", ScriptedHost::sample);
  }

  Instant time(int minute) {
    return start.plus(Duration.ofMinutes(minute));
  }

  void play() {
    events.forEach(
        (minute, due) -> {
          rig.clock.advance(Duration.between(rig.clock.instant(), time(minute)));
          due.forEach(Runnable::run);
          rig.poll(lsf, records.toArray(Sample[]::new));
          records.clear();
        });
  }

  private void errors(String host, int minute, int count) {
    at(minute - 1, host, ScriptedHost::sample);
    at(minute, host, one -> one.raise("symbol_error", count).sample());
  }

  private void link(String host, int minute, Link link) {
    at(minute, host, one -> one.link(link).sample());
  }

  private void verified(String host, int from, int to) {
    errors(host, from, 500);
    at(to - 10, host, ScriptedHost::beginVerification);
    at(to, host, ScriptedHost::endVerification);
    closures.add(new Outage(host, "physical-errors", from, to, "verified"));
  }

  private void linkDown(String cause, int from, int back, int opened, String... hosts) {
    for (String host : hosts) {
      at(from - 1, host, ScriptedHost::sample);
      link(host, from, ScriptedHost.DOWN);
      link(host, back, ScriptedHost.FULL);
      at(opened, host, ScriptedHost::sample);
      closures.add(new Outage(host, cause, from, opened, "by-itself"));
    }
  }

  private void slowUntilOpenedByHand(String host, int from, int to) {
    link(host, from, ScriptedHost.HALF);
    link(host, to, ScriptedHost.FULL);
    at(to, () -> lsf.comments.remove(host));
    closures.add(new Outage(host, "link-degraded", from, to, "by-hand"));
  }

  private void takenOver(String host, int from, int to, int opened) {
    errors(host, from, 500);
    at(to, () -> lsf.comments.put(host, "new DIMMs"));
    at(opened, () -> lsf.comments.remove(host));
    closures.add(new Outage(host, "physical-errors", from, to, "taken-over"));
  }

  /** It comes back open, which the poller records as a person's opening. */
  private void leavesLsf(String host, int from, int to, int back) {
    errors(host, from, 500);
    at(to, () -> lsf.listed.remove(host));
    at(to, () -> lsf.comments.remove(host));
    at(back, () -> lsf.listed.add(host));
    closures.add(new Outage(host, "physical-errors", from, to, "left-lsf"));
  }

  /** LSF leaves it out for a while, and then lists it as closed as before. */
  private void neverRepaired(String host, int from, int unlisted) {
    link(host, from, ScriptedHost.HALF);
    at(unlisted, () -> lsf.listed.remove(host));
    at(unlisted + 3 * HOUR, () -> lsf.listed.add(host));
    closures.add(new Outage(host, "link-degraded", from, NEVER, "never"));
  }

  private void observed(String host, int from, int to) {
    link(host, from, ScriptedHost.HALF);
    link(host, to, ScriptedHost.FULL);
    wouldClose.add(new Outage(host, "link-degraded", from, to, ""));
  }

  /**
   * Every fifth meets errors under the limit, every seventh has a host without bhealth, and LSF
   * forgets a few.
   */
  private void job(int number, int from, int to) {
    long id = 100L + number;
    String host = "n" + (9 + number % 4);
    boolean hit = number % 5 == 0;
    boolean unmeasured = !hit && number % 7 == 0;
    Map<String, Integer> slots =
        unmeasured ? Map.of(host, 4, "n40", 4) : Map.of(host, 1 + random.nextInt(64));
    boolean known = number % 12 != 3;
    if (known) {
      at(
          from,
          () ->
              lsf.jobs.put(
                  id, new LsfJob(new JobId(id, 0), "user1", "normal", null, "RUN", slots)));
      at(
          to,
          () ->
              lsf.jobs.put(
                  id, new LsfJob(new JobId(id, 0), "user1", "normal", null, "DONE", slots)));
    }
    at(from, host, one -> one.start(id));
    at(to, host, one -> one.end(id));
    if (hit) {
      errors(host, from + 30, 30);
    }
    if (to == NEVER) {
      at(from + 30, host, ScriptedHost::sample);
    }
    jobs.add(
        new Job(
            hit ? "errors" : unmeasured ? "incomplete" : to == NEVER ? "running" : "clean",
            from,
            to,
            known ? slots.values().stream().mapToInt(n -> n).sum() : 0));
  }

  private void at(int minute, String host, Function<ScriptedHost, Sample> record) {
    at(minute, () -> records.add(record.apply(rig.host(host))));
  }

  private void at(int minute, Runnable event) {
    if (minute <= END) {
      events.computeIfAbsent(minute, unused -> new ArrayList<>()).add(event);
    }
  }
}
