package io.bhealth.poller;

import io.bhealth.model.Sample;
import io.bhealth.testing.ManualClock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * 2,000 hosts as a real cluster is assumed to be, in turns of ten minutes. A third count a {@code
 * packet_seq_err} every minute, and send a record for each, as hosts of the first release do. A
 * tenth run 128 small jobs at once: eight for a day, the rest for one to three hours. One job holds
 * 1,000 hosts and another 64 for good, and the other hosts run a hundred jobs a day. A quarter have
 * eleven ports. In each turn three links flap, and a host reboots.
 */
final class NoisyCluster implements MadeUpCluster {
  static final int HOSTS = Integer.getInteger("hosts", 2_000);
  static final Duration TURN = Duration.ofMinutes(10);
  private static final int CROWDED_FROM = HOSTS / 2 + 64;
  private static final int PLAIN_FROM = CROWDED_FROM + HOSTS / 10;

  private record Job(long id, int firstHost, int width, Instant end) {}

  private final ManualClock clock;
  private final SplittableRandom random = new SplittableRandom(5);
  private final List<NoisyHost> hosts = new ArrayList<>();
  private final List<Job> jobs = new ArrayList<>();
  private final Map<Integer, List<Job>> running = new HashMap<>();
  private long lastJob = 1_000;

  NoisyCluster(ManualClock clock) {
    this.clock = clock;
    for (int host = 0; host < HOSTS; host++) {
      hosts.add(
          new NoisyHost(
              host,
              host % 4 == 0 ? 11 : 8,
              isNoisy(host) ? Duration.ofMinutes(1) : null,
              clock.instant()));
    }
  }

  @Override
  public Stream<Sample> nextTurn() {
    Instant from = clock.instant();
    clock.advance(TURN);
    jobs.removeIf(job -> job.end.isBefore(from.minus(Duration.ofHours(1))));
    if (running.isEmpty()) {
      for (Job wide : List.of(add(0, HOSTS / 2, Instant.MAX), add(HOSTS / 2, 64, Instant.MAX))) {
        IntStream.range(0, wide.width)
            .forEach(host -> running.put(wide.firstHost + host, List.of(wide)));
      }
    }
    // No link flaps twice, which would close its host.
    int turn = (int) (from.getEpochSecond() / TURN.toSeconds() % (HOSTS / 10));
    IntStream.range(0, 3).forEach(nth -> hosts.get((turn * 3 + nth) * 3 + 1).flap());
    NoisyHost rebooting = hosts.get(PLAIN_FROM + turn);
    rebooting.reboot(from);
    running.remove(rebooting.number);
    boolean first = lastJob == 1_002;
    return hosts.stream().flatMap(host -> records(host, from, first).stream());
  }

  @Override
  public Stream<String> hosts() {
    return IntStream.range(0, HOSTS).mapToObj(MadeUpCluster::name);
  }

  @Override
  public Stream<Listed> jobs() {
    return jobs.stream()
        .map(job -> new Listed(job.id, job.end.isAfter(clock.instant()), job.firstHost, job.width));
  }

  private List<Sample> records(NoisyHost host, Instant from, boolean first) {
    List<Sample> records = new ArrayList<>();
    boolean wide = host.number < CROWDED_FROM;
    List<Job> own = running.computeIfAbsent(host.number, unused -> new ArrayList<>());
    if (wide && first) {
      records.add(host.take(from, own.get(0).id));
    }
    for (int minute = 1; minute <= TURN.toMinutes(); minute++) {
      Instant time = from.plus(Duration.ofMinutes(minute));
      int before = records.size();
      for (Job job : List.copyOf(own)) {
        if (!job.end.isAfter(time)) {
          own.remove(job);
          records.add(host.take(time, job.id));
        }
      }
      boolean crowded = host.number < PLAIN_FROM;
      while (!wide && own.size() < (crowded ? 128 : 1)) {
        long minutes =
            !crowded ? 14 : first && own.size() < 8 ? 1_440 : random.nextInt(first ? 1 : 60, 180);
        own.add(add(host.number, 1, time.plus(Duration.ofMinutes(minutes))));
        records.add(host.take(time, lastJob));
      }
      if (records.size() == before
          && (isNoisy(host.number) || (minute == TURN.toMinutes() && records.isEmpty()))) {
        records.add(host.sample(time));
      }
    }
    return records;
  }

  private Job add(int firstHost, int width, Instant end) {
    jobs.add(new Job(++lastJob, firstHost, width, end));
    return jobs.get(jobs.size() - 1);
  }

  private static boolean isNoisy(int host) {
    return host % 3 == 0;
  }
}
