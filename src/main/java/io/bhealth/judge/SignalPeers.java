package io.bhealth.judge;

import io.bhealth.model.CableId;
import io.bhealth.model.Catalogue;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Internal;
import io.bhealth.model.Limits;
import io.bhealth.model.Link;
import io.bhealth.model.ObservedSignal;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Severity;
import io.bhealth.model.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the raw bit-error rates that are far above those of like ports. Each kind of link and cable
 * has its own normal rate, so one limit cannot tell.
 *
 * @param <P> what the caller knows a port by
 */
@Internal
public final class SignalPeers<P> {
  /** Rates under this count as this. An outlier therefore rests on thousands of errors. */
  private static final double FLOOR = 1e-10;

  private static final int FEWEST_PEERS = 5;
  private static final double TIMES_MEDIAN = 200;

  /** In a log-normal spread, this percentile lies one standard deviation above the median. */
  private static final double ONE_DEVIATION = 0.84;

  private static final int DEVIATIONS = 3;

  /**
   * What like ports have in common.
   *
   * @param part the cable's part number; empty if it is unknown
   */
  public record Likeness(double rateGbps, int width, boolean infiniband, String part) {
    /** Empty unless the link is up at a known rate. */
    public static Optional<Likeness> of(Link link, boolean infiniband, @Nullable CableId cable) {
      Double rate = link.rateGbps();
      return rate == null || !link.state().isUp()
          ? Optional.empty()
          : Optional.of(
              new Likeness(
                  rate,
                  Objects.requireNonNullElse(link.width(), 0),
                  infiniband,
                  cable == null ? "" : cable.part()));
    }

    public static Optional<Likeness> of(PortStatus port) {
      return of(port.link(), port.infiniband(), port.traits().cable());
    }
  }

  /**
   * A port that stands out.
   *
   * @param bar the rate from which one of its like does
   * @param peers how many like ports it was compared with
   */
  public record Outlier<P>(P port, double ber, double median, double bar, int peers) {
    /** {@code against a median of 4e-9 on 63 like ports}. */
    public String against() {
      return "against a median of "
          + Words.reading(median)
          + " on "
          + Words.count(peers, "comparable port");
    }

    /** A warning, still to be placed. */
    public Finding finding(String window) {
      String ber = Words.reading(this.ber);
      return Finding.of(
          FindingKind.SIGNAL_DEGRADED,
          Severity.WARN,
          null,
          null,
          Catalogue.RAW_BER + " " + ber + " among " + Words.reading(median),
          Catalogue.RAW_BER + " was " + ber + window + ", " + against());
    }
  }

  private record Peer<P>(P port, double ber) {}

  private final Map<Likeness, List<Peer<P>>> peers = new LinkedHashMap<>();

  /** A site that wants no warning of a port's rate gets none by comparison either. */
  public static boolean isWanted(Limits limits) {
    ObservedSignal signal = limits.observed().get(Catalogue.RAW_BER);
    return signal != null && signal.warn() != null;
  }

  public void add(P port, Likeness likeness, double ber) {
    peers.computeIfAbsent(likeness, unused -> new ArrayList<>()).add(new Peer<>(port, ber));
  }

  public List<Outlier<P>> outliers() {
    return peers.values().stream()
        .filter(like -> like.size() > FEWEST_PEERS)
        .flatMap(this::outliers)
        .toList();
  }

  private Stream<Outlier<P>> outliers(List<Peer<P>> like) {
    double[] rates = like.stream().mapToDouble(Peer::ber).sorted().toArray();
    int others = rates.length - 1;
    double median = rates[others / 2];
    double usual = Math.max(FLOOR, median);
    double deviation = Math.max(FLOOR, rates[(int) (others * ONE_DEVIATION)]) / usual;
    double bar = usual * Math.max(TIMES_MEDIAN, Math.pow(deviation, DEVIATIONS));
    return like.stream()
        .filter(peer -> peer.ber() >= bar)
        .map(peer -> new Outlier<>(peer.port(), peer.ber(), median, bar, others));
  }
}
