package io.bhealth.poller;

import io.bhealth.evaluator.PeerFindings;
import io.bhealth.judge.HostJudge;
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

/** Compares hosts with their like peers, at first and whenever links have changed. */
final class PeerWatch {
  /** A comparison reads every host, so 10,000 of them are compared once a minute at most. */
  private static final Duration PAUSE_PER_HOST = Duration.ofMillis(6);

  private final Store store;
  private final HostJudge judge;
  private final ClosingPolicy policy;
  private final Timer timer;
  private final AtomicLong changes = new AtomicLong();
  private long compared = -1;
  private Duration pause = Duration.ZERO;

  PeerWatch(Store store, HostJudge judge, ClosingPolicy policy, Clock clock) {
    this.store = store;
    this.judge = judge;
    this.policy = policy;
    this.timer = new Timer(clock);
  }

  /** Call it as the records are filed. */
  void take(List<SampleFiler.Filed> records) {
    if (records.stream().anyMatch(PeerWatch::changesLinks)) {
      changes.incrementAndGet();
    }
  }

  void compare() {
    if (changes.get() == compared || !timer.hasRun(pause)) {
      return;
    }
    // This waits for a batch that is being filed, so all that it counts can be read.
    long seen = store.read(tables -> changes.get());
    List<HostRow> hosts = store.readAside(tables -> tables.hosts().all());
    List<Finding> slow =
        store.readAside(tables -> PeerFindings.judge(tables, hosts, judge, policy));
    store.update(tables -> PeerFindings.write(tables, slow));
    compared = seen;
    pause = PAUSE_PER_HOST.multipliedBy(hosts.size());
    timer.restart();
  }

  private static boolean changesLinks(SampleFiler.Filed filed) {
    Sample before = filed.before();
    return before == null
        || !before.statuses().equals(filed.sample().statuses())
        || !Objects.equals(before.acceptedAt(), filed.sample().acceptedAt());
  }
}
