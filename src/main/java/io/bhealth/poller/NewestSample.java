package io.bhealth.poller;

import io.bhealth.judge.LinkJudge;
import io.bhealth.model.Count;
import io.bhealth.model.Counter;
import io.bhealth.model.Notice;
import io.bhealth.model.PortSample;
import io.bhealth.model.PortStatus;
import io.bhealth.model.SamePorts;
import io.bhealth.model.Sample;
import io.bhealth.store.HostRow;
import io.bhealth.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tells which of a host's samples is its newest, and keeps what follows from that one. */
final class NewestSample {
  /** Links may come and go for this long after a kernel starts. */
  private static final Duration BOOTING = Duration.ofMinutes(5);

  private static final List<String> FLAPS = Counter.namesOf(role -> role == Counter.Role.FLAP);

  private NewestSample() {}

  /** Sequence numbers order the records of one state. Across lost state there is only time. */
  static boolean isNewer(Sample sample, HostRow host, Instant now) {
    if (sample.epoch().stateId().equals(host.newest().stateId())) {
      return sample.sequence() > host.newest().sequence();
    }
    // A record dated far in the future must not hide all that follow it.
    boolean outlived =
        host.time().isAfter(now) && host.received().plus(Notice.LIFETIME).isBefore(now);
    return outlived || !sample.at().time().isBefore(host.time());
  }

  static void advance(
      Tables tables, Sample sample, @Nullable Sample before, @Nullable HostRow host, Instant now) {
    Instant booted = now.minus(sample.at().uptime());
    boolean sameLinks =
        host != null && before != null && before.statuses().equals(sample.statuses());
    Duration linksGoodFor = Duration.ZERO;
    if (host != null && before != null && before.at().bootId().equals(sample.at().bootId())) {
      booted = booted.isBefore(host.booted()) ? booted : host.booted();
      // The totals tell, also of records that were lost or are still to come.
      List<PortSample> earlier =
          sameLinks
              ? before.ports()
              : new SamePorts(before.statuses(), sample.statuses()).samples(before.ports());
      Sample renamed = before.withPorts(earlier);
      boolean flapped =
          sample.ports().stream()
              .anyMatch(
                  port ->
                      !port.status().onlyWarns()
                          && flaps(port)
                              > renamed.port(port.name()).map(NewestSample::flaps).orElse(0L));
      if (!flapped && LinkJudge.areAllGood(sample) && (sameLinks || LinkJudge.areAllGood(before))) {
        linksGoodFor = host.linksGoodFor().plus(sample.at().since(before.at()));
      }
    }
    Instant bootKnownBy =
        host == null || !host.isHeard() || before == null
            ? booted.plus(BOOTING)
            : before.at().bootId().equals(sample.at().bootId()) ? host.bootKnownBy() : now;
    tables
        .hosts()
        .advance(sample, now, booted, bootKnownBy, inWords(sample.statuses()), linksGoodFor);
    if (host == null) {
      tables.cables().claimFirstPorts(sample);
    } else if (before == null
        || !sameLinks
        || !Objects.equals(before.acceptedAt(), sample.acceptedAt())) {
      tables.cables().claimPorts(sample);
    }
  }

  /** {@code 7 x 400 Gb/s (4X), 1 x DOWN}. */
  private static String inWords(List<PortStatus> ports) {
    Map<String, Integer> counts = new LinkedHashMap<>();
    ports.stream()
        .filter(PortStatus::isInUse)
        .forEach(port -> counts.merge(LinkJudge.describe(port.link()), 1, Integer::sum));
    return counts.entrySet().stream()
        .map(entry -> entry.getValue() + " x " + entry.getKey())
        .collect(Collectors.joining(", "));
  }

  private static long flaps(PortSample port) {
    return FLAPS.stream()
        .map(port.odometer()::get)
        .filter(Objects::nonNull)
        .mapToLong(Count::total)
        .sum();
  }
}
