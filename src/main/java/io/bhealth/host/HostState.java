package io.bhealth.host;

import io.bhealth.model.Epoch;
import io.bhealth.model.HostNames;
import io.bhealth.model.Moment;
import io.bhealth.model.PortSample;
import io.bhealth.model.Rise;
import io.bhealth.model.RunEvent;
import io.bhealth.model.SamePorts;
import io.bhealth.model.Sample;
import io.bhealth.window.Odometer;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a host carries from one sample to the next.
 *
 * @param sequence that of the newest record
 * @param recordedAt when that record was made; null if the next sample owes the poller one
 * @param recent the rises that can still add up to a limit
 */
record HostState(
    String host,
    Epoch epoch,
    long sequence,
    @Nullable Moment recordedAt,
    Links links,
    Odometer odometer,
    Runs runs,
    List<Rise> recent,
    Receipts receipts,
    Observations observations,
    Pace pace) {

  static HostState create(String host, Moment now) {
    // Hosts booted together from one image need different ids, so the seed must not be the clock.
    String stateId = HexFormat.of().toHexDigits(new SecureRandom().nextLong());
    return new HostState(
        host,
        new Epoch(stateId, 1, now),
        0,
        null,
        Links.NONE,
        Odometer.startingAt(now),
        Runs.NONE,
        List.of(),
        Receipts.NONE,
        Observations.NONE,
        Pace.startingAt(now));
  }

  /** Under any other name it may have come with a cloned image. */
  boolean isOf(String hostName) {
    return host.equals(hostName) || new HostNames(List.of(host)).find(hostName).isPresent();
  }

  /** Under another spelling of its name, which the poller has to hear of. */
  HostState spelled(String hostName) {
    return host.equals(hostName)
        ? this
        : new HostState(
            hostName,
            epoch,
            sequence,
            null,
            links,
            odometer,
            runs,
            recent,
            receipts,
            observations,
            pace);
  }

  boolean isFromEarlierBootThan(Moment now) {
    Moment last = odometer.at();
    return !last.bootId().equals(now.bootId()) || now.uptime().compareTo(last.uptime()) < 0;
  }

  HostState afterReboot(Moment now) {
    Epoch next = new Epoch(epoch.stateId(), epoch.number() + 1, now);
    return new HostState(
        host,
        next,
        sequence,
        null,
        links.afterReboot(),
        Odometer.startingAt(now),
        runs.afterReboot(),
        recent,
        Receipts.NONE,
        observations.afterReboot(),
        Pace.startingAt(now));
  }

  Moment at() {
    return odometer.at();
  }

  HostState with(Runs newRuns) {
    return new HostState(
        host,
        epoch,
        sequence,
        recordedAt,
        links,
        odometer,
        newRuns,
        recent,
        receipts,
        observations,
        pace);
  }

  /** All that is kept by a port's name, under the names of a later look. */
  HostState namedAsIn(Links later) {
    SamePorts same = new SamePorts(links.inventory().all(), later.inventory().all());
    if (!same.anyRenamed()) {
      return this;
    }
    return new HostState(
        host,
        epoch,
        sequence,
        null,
        later,
        new Odometer(odometer.at(), same.rekeyed(odometer.ports())),
        runs.renamed(same),
        same.rises(recent),
        receipts,
        observations.renamed(same),
        pace);
  }

  HostState withReceipt(Occasion.Hook hook, @Nullable String refusal) {
    return new HostState(
        host,
        epoch,
        sequence,
        recordedAt,
        links,
        odometer,
        runs,
        recent,
        receipts.with(hook, at(), refusal),
        observations,
        pace);
  }

  HostState paced(Duration heartbeat) {
    Pace newPace = pace.next(odometer, runs.count() > 0, heartbeat);
    return new HostState(
        host,
        epoch,
        sequence,
        recordedAt,
        links,
        odometer,
        runs,
        recent,
        receipts,
        observations,
        newPace);
  }

  HostState owingRecord() {
    return new HostState(
        host, epoch, sequence, null, links, odometer, runs, recent, receipts, observations, pace);
  }

  HostState withNextRecord() {
    return new HostState(
        host,
        epoch,
        sequence + 1,
        at(),
        links,
        odometer,
        runs,
        recent,
        receipts,
        observations.onceRecorded(),
        pace);
  }

  /** The state once the ports have been read, before any run starts or ends. */
  HostState measured(
      Links newLinks,
      Odometer newOdometer,
      List<Rise> rises,
      List<Rise> newRecent,
      Observations seen) {
    return new HostState(
        host,
        epoch,
        sequence,
        recordedAt,
        newLinks,
        newOdometer,
        runs.observe(newLinks.ports(), rises, seen.current()),
        newRecent,
        receipts.expire(newOdometer.at()),
        seen,
        pace);
  }

  Sample sample(List<PortSample> ports, List<Rise> rises, @Nullable RunEvent event) {
    return new Sample(
        host,
        epoch,
        sequence,
        at(),
        links.acceptedAt(),
        ports,
        rises,
        runs.refs(),
        event,
        null,
        observations.current(),
        links.inventory().excluded());
  }
}
