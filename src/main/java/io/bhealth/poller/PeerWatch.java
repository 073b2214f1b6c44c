package io.bhealth.poller;

import static java.util.Objects.requireNonNull;

import io.bhealth.evaluator.PeerFindings;
import io.bhealth.judge.HostJudge;
import io.bhealth.judge.SignalPeerJudge;
import io.bhealth.model.ClosingPolicy;
import io.bhealth.model.Finding;
import io.bhealth.model.Sample;
import io.bhealth.store.HostRow;
import io.bhealth.store.Store;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Compares hosts with their like peers, at first and whenever links or their rates have changed.
 */
final class PeerWatch {
  /** A comparison reads every host, so 10,000 of them are compared once a minute at most. */
  private static final Duration PAUSE_PER_HOST = Duration.ofMillis(6);

  /** New bit-error rates come all the time, so they wait this many pauses. */
  private static final int PAUSES_FOR_RATES = 10;

  private final Store store;
  private final HostJudge judge;
  private final ClosingPolicy policy;
  private final Clock clock;
  private final Timer timer;
  private final AtomicLong changes = new AtomicLong();
  private final AtomicLong rates = new AtomicLong();
  private long compared = -1;
  private long ratesCompared;
  private Duration pause = Duration.ZERO;

  PeerWatch(Store store, HostJudge judge, ClosingPolicy policy, Clock clock) {
    this.store = store;
    this.judge = judge;
    this.policy = policy;
    this.clock = clock;
    this.timer = new Timer(clock);
  }

  /** Call it as the records are filed. */
  void take(List<SampleFiler.Filed> records) {
    if (records.stream().anyMatch(PeerWatch::changesLinks)) {
      changes.incrementAndGet();
    } else if (records.stream().anyMatch(PeerWatch::changesRates)) {
      rates.incrementAndGet();
    }
  }

  void compare() {
    if (!isDue()) {
      return;
    }
    // This waits for a batch that is being filed, so all that it counts can be read.
    long ratesSeen = rates.get();
    long seen = store.read(tables -> changes.get());
    List<HostRow> hosts = store.readAside(tables -> tables.hosts().all());
    List<Finding> odd = store.readAside(tables -> PeerFindings.judge(tables, hosts, judge, policy));
    store.update(
        tables -> {
          PeerFindings.write(tables, odd);
          // A slower link may be the design.
          odd.stream()
              .filter(finding -> !finding.kind().isLinkState())
              .forEach(
                  finding ->
                      CableFaultFiler.file(
                          tables,
                          requireNonNull(finding.host()),
                          List.of(finding),
                          clock.instant()));
        });
    compared = seen;
    ratesCompared = ratesSeen;
    pause = PAUSE_PER_HOST.multipliedBy(hosts.size());
    timer.restart();
  }

  private boolean isDue() {
    return (changes.get() != compared && timer.hasRun(pause))
        || (rates.get() != ratesCompared && timer.hasRun(pause.multipliedBy(PAUSES_FOR_RATES)));
  }

  private static boolean changesRates(SampleFiler.Filed filed) {
    Sample before = filed.before();
    return before == null
        || !SignalPeerJudge.ratesIn(before).equals(SignalPeerJudge.ratesIn(filed.sample()));
  }

  private static boolean changesLinks(SampleFiler.Filed filed) {
    Sample before = filed.before();
    return before == null
        || !before.statuses().equals(filed.sample().statuses())
        || !Objects.equals(before.acceptedAt(), filed.sample().acceptedAt());
  }
}
