package io.bhealth.model;

import io.bhealth.model.verify.Verification;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One look at a host's ports: the content of a spool record.
 *
 * @param sequence counts the records of the epoch's state from 1; undelivered samples take none
 * @param acceptedAt when {@code check --accept} last made the host forget its best links
 * @param rises the error counters that rose since they were last read
 * @param openRuns the runs open once this sample is over
 * @param event null between hooks
 * @param verification the one that this sample begins or ends
 * @param observations each gauge's present reading, and the events whose period has not passed
 * @param excluded the ports that the site has bhealth ignore; null from a release that knew ports
 *     by name alone
 */
public record Sample(
    String host,
    Epoch epoch,
    long sequence,
    Moment at,
    @Nullable Instant acceptedAt,
    List<PortSample> ports,
    List<Rise> rises,
    List<RunRef> openRuns,
    @Nullable RunEvent event,
    @Nullable Verification verification,
    List<Observation> observations,
    @Nullable List<PortStatus> excluded,
    @Internal Addresses addresses) {

  /** A sample that does not say what its host is reached by. */
  public Sample(
      String host,
      Epoch epoch,
      long sequence,
      Moment at,
      @Nullable Instant acceptedAt,
      List<PortSample> ports,
      List<Rise> rises,
      List<RunRef> openRuns,
      @Nullable RunEvent event,
      @Nullable Verification verification,
      List<Observation> observations,
      @Nullable List<PortStatus> excluded) {
    this(
        host,
        epoch,
        sequence,
        at,
        acceptedAt,
        ports,
        rises,
        openRuns,
        event,
        verification,
        observations,
        excluded,
        Addresses.NONE);
  }

  /** A sample of a host that excludes no port. */
  public Sample(
      String host,
      Epoch epoch,
      long sequence,
      Moment at,
      @Nullable Instant acceptedAt,
      List<PortSample> ports,
      List<Rise> rises,
      List<RunRef> openRuns,
      @Nullable RunEvent event,
      @Nullable Verification verification,
      List<Observation> observations) {
    this(
        host,
        epoch,
        sequence,
        at,
        acceptedAt,
        ports,
        rises,
        openRuns,
        event,
        verification,
        observations,
        List.of());
  }

  /** A sample of counters and links alone. */
  public Sample(
      String host,
      Epoch epoch,
      long sequence,
      Moment at,
      @Nullable Instant acceptedAt,
      List<PortSample> ports,
      List<Rise> rises,
      List<RunRef> openRuns,
      @Nullable RunEvent event,
      @Nullable Verification verification) {
    this(
        host,
        epoch,
        sequence,
        at,
        acceptedAt,
        ports,
        rises,
        openRuns,
        event,
        verification,
        List.of());
  }

  /** A sample that neither begins nor ends a verification. */
  public Sample(
      String host,
      Epoch epoch,
      long sequence,
      Moment at,
      @Nullable Instant acceptedAt,
      List<PortSample> ports,
      List<Rise> rises,
      List<RunRef> openRuns,
      @Nullable RunEvent event) {
    this(host, epoch, sequence, at, acceptedAt, ports, rises, openRuns, event, null);
  }

  public Sample with(@Nullable Verification newVerification) {
    return new Sample(
        host,
        epoch,
        sequence,
        at,
        acceptedAt,
        ports,
        rises,
        openRuns,
        event,
        newVerification,
        observations,
        excluded,
        addresses);
  }

  public Sample withEvent(@Nullable RunEvent newEvent) {
    return new Sample(
        host,
        epoch,
        sequence,
        at,
        acceptedAt,
        ports,
        rises,
        openRuns,
        newEvent,
        verification,
        observations,
        excluded,
        addresses);
  }

  @Internal
  public Sample withPorts(List<PortSample> newPorts) {
    return new Sample(
        host,
        epoch,
        sequence,
        at,
        acceptedAt,
        newPorts,
        rises,
        openRuns,
        event,
        verification,
        observations,
        excluded,
        addresses);
  }

  @Internal
  public Sample withAcceptedAt(Instant time) {
    return new Sample(
        host,
        epoch,
        sequence,
        at,
        time,
        ports,
        rises,
        openRuns,
        event,
        verification,
        observations,
        excluded,
        addresses);
  }

  @Internal
  public Sample withRises(List<Rise> newRises) {
    return new Sample(
        host,
        epoch,
        sequence,
        at,
        acceptedAt,
        ports,
        newRises,
        openRuns,
        event,
        verification,
        observations,
        excluded,
        addresses);
  }

  @Internal
  public Sample withObservations(List<Observation> newObservations) {
    return new Sample(
        host,
        epoch,
        sequence,
        at,
        acceptedAt,
        ports,
        rises,
        openRuns,
        event,
        verification,
        newObservations,
        excluded,
        addresses);
  }

  @Internal
  public Sample withExcluded(@Nullable List<PortStatus> newExcluded) {
    return new Sample(
        host,
        epoch,
        sequence,
        at,
        acceptedAt,
        ports,
        rises,
        openRuns,
        event,
        verification,
        observations,
        newExcluded,
        addresses);
  }

  @Internal
  public Sample withAddresses(Addresses newAddresses) {
    return new Sample(
        host,
        epoch,
        sequence,
        at,
        acceptedAt,
        ports,
        rises,
        openRuns,
        event,
        verification,
        observations,
        excluded,
        newAddresses);
  }

  /** The same record, as the store knows its host and its state. */
  @Internal
  public Sample filedAs(String newHost, Epoch newEpoch) {
    return newHost.equals(host) && newEpoch.isSameAs(epoch)
        ? this
        : new Sample(
            newHost,
            newEpoch,
            sequence,
            at,
            acceptedAt,
            ports,
            rises,
            openRuns,
            event,
            verification,
            observations,
            excluded,
            addresses);
  }

  /** The events and periodic readings that an earlier record did not have. */
  @Internal
  public List<Observation> observationsSince(@Nullable Sample earlier) {
    if (observations.isEmpty()) {
      return observations;
    }
    Set<Observation> known = earlier == null ? Set.of() : Set.copyOf(earlier.observations);
    return observations.stream()
        .filter(one -> !one.isOfEverySample() && !known.contains(one))
        .toList();
  }

  public List<PortStatus> statuses() {
    return ports.stream().map(PortSample::status).toList();
  }

  public Optional<PortSample> port(PortName name) {
    for (PortSample port : ports) {
      if (port.name().equals(name)) {
        return Optional.of(port);
      }
    }
    return Optional.empty();
  }

  /** Stands in for a host that only sweeps have seen: it has no ports, and no time. */
  @Internal
  public static Sample unheard(String host) {
    Moment never = new Moment("none", Duration.ZERO, Instant.EPOCH);
    return new Sample(
        host, new Epoch("none", 1, never), 0, never, null, List.of(), List.of(), List.of(), null);
  }

  /** Real records count from 1. */
  @Internal
  public boolean isUnheard() {
    return sequence == 0;
  }
}
