package io.bhealth.judge.suspects;

import io.bhealth.judge.SignalPeers;
import io.bhealth.model.Catalogue;
import io.bhealth.model.Internal;
import io.bhealth.model.Limits;
import io.bhealth.model.ObservedSignal;
import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import io.bhealth.model.TracePoint;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares each cable's readings, day by day, with its own past and with its like. */
@Internal
public final class TraceJudge {
  private static final int RECENT_DAYS = 7;
  private static final int FEWEST_DAYS = 2;

  /** A trend's size is taken between the medians of so many days at its two ends. */
  private static final int DAYS_AT_AN_END = 3;

  private static final double TIMES_EARLIER_RATE = 10;
  private static final double DECIBELS_OF_LIGHT = 2;

  /** A rate this far under its limit is far from harm, however it has climbed. */
  private static final double UNDER_LIMIT = 1000;

  private record Place(String host, PortName port, SortedSet<LocalDate> days) {}

  private final Limits limits;
  private final SignalPeers<Place> peers = new SignalPeers<>();
  private final List<Sign> trends = new ArrayList<>();

  public TraceJudge(Limits limits) {
    this.limits = limits;
  }

  /** Adds one series of a port's present cable, oldest first. */
  public void add(String host, PortStatus port, List<TracePoint> series) {
    List<TracePoint> daily = TracePoint.summed(series, Duration.ofDays(1));
    ObservedSignal signal =
        daily.size() < FEWEST_DAYS ? null : limits.on(host).observed().get(daily.get(0).signal());
    if (signal == null) {
      return;
    }
    worsening(host, signal, daily).ifPresent(trends::add);
    if (signal.name().equals(Catalogue.RAW_BER)) {
      List<TracePoint> recent = last(RECENT_DAYS, daily);
      Place place = new Place(host, port.name(), days(recent));
      SignalPeers.Likeness.of(port).ifPresent(like -> peers.add(place, like, median(recent)));
    }
  }

  public List<Sign> signs() {
    return Stream.concat(
            trends.stream(),
            peers.outliers().stream()
                .filter(outlier -> SignalPeers.isWanted(limits.on(outlier.port().host())))
                .map(TraceJudge::outlying))
        .toList();
  }

  private static Sign outlying(SignalPeers.Outlier<Place> outlier) {
    Place place = outlier.port();
    return new Sign(
        new Subject.Host(place.host()),
        Sign.Kind.OUTLYING,
        outlier.ber() / outlier.bar(),
        place.days(),
        place.port()
            + ": "
            + outlier
                .finding(" on the median of its last " + place.days().size() + " days measured")
                .message());
  }

  /** Heat follows the load, so only error rates and light have a trend. */
  private static Optional<Sign> worsening(
      String host, ObservedSignal signal, List<TracePoint> daily) {
    boolean light = signal.unit().lowerIsWorse();
    Double warn = signal.warn();
    if (warn == null
        || !(light || signal.unit() == ObservedSignal.Unit.RATIO)
        || daily.size() < 2 * DAYS_AT_AN_END) {
      return Optional.empty();
    }
    double before = median(daily.subList(0, DAYS_AT_AN_END));
    double lately = median(last(DAYS_AT_AN_END, daily));
    double margin =
        light
            ? (before - lately) / DECIBELS_OF_LIGHT
            : lately / Math.max(before, warn / UNDER_LIMIT) / TIMES_EARLIER_RATE;
    if (margin < 1 || Trend.upward(badness(daily, light)) < Trend.BEYOND_CHANCE) {
      return Optional.empty();
    }
    return Optional.of(
        new Sign(
            new Subject.Host(host),
            Sign.Kind.WORSENING,
            margin,
            days(last(RECENT_DAYS, daily)),
            "%s: %s went steadily from %s to %s over %d days measured"
                .formatted(
                    daily.get(0).port(),
                    signal.name(),
                    signal.unit().of(before),
                    signal.unit().of(lately),
                    daily.size())));
  }

  /** In hundredths of a decibel. */
  private static long[] badness(List<TracePoint> daily, boolean light) {
    return daily.stream()
        .mapToDouble(
            day -> light ? -day.mean() : 10 * Math.log10(Math.max(day.mean(), Double.MIN_NORMAL)))
        .mapToLong(decibels -> Math.round(decibels * 100))
        .toArray();
  }

  private static List<TracePoint> last(int count, List<TracePoint> daily) {
    return daily.subList(Math.max(0, daily.size() - count), daily.size());
  }

  private static double median(List<TracePoint> daily) {
    return daily.stream().mapToDouble(TracePoint::mean).sorted().toArray()[(daily.size() - 1) / 2];
  }

  private static SortedSet<LocalDate> days(List<TracePoint> daily) {
    return daily.stream()
        .map(day -> Days.of(day.first()))
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
