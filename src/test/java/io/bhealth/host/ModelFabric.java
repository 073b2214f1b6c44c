package io.bhealth.host;

import io.bhealth.campaign.Dice;
import io.bhealth.judge.ObservationJudge;
import io.bhealth.judge.SignalPeers;
import io.bhealth.model.Catalogue;
import io.bhealth.model.Limits;
import io.bhealth.model.Observation;
import io.bhealth.model.Severity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Like adapters, read at the default interval and judged by the default limits and each other. */
final class ModelFabric {
  static final String LIKE_PORTS = "like ports";

  private static final SignalPeers.Likeness LIKE =
      new SignalPeers.Likeness(ModelAdapter.GBPS, 4, true, "");

  /** What bhealth has said of an adapter. */
  static final class Watched {
    final ModelAdapter adapter;

    /** The signals that ever warned. */
    final Set<String> signals = new TreeSet<>();

    boolean failed;

    /** The minute since which it has warned with no break. */
    @Nullable Integer warningSince;

    private boolean warns;

    Watched(ModelAdapter adapter) {
      this.adapter = adapter;
    }

    private void warn(String signal) {
      signals.add(signal);
      warns = true;
    }
  }

  final List<Watched> watched;

  private final ObservationJudge judge = new ObservationJudge(Limits.defaults());

  ModelFabric(int adapters, double drift, Dice dice) {
    List<Double> raw = evenlyNormal(adapters, dice);
    List<Double> effective = evenlyNormal(adapters, dice);
    watched =
        IntStream.range(0, adapters)
            .mapToObj(
                i ->
                    new Watched(new ModelAdapter(raw.get(i), effective.get(i), drift, dice.fork())))
            .toList();
  }

  /**
   * One of each hundred in order, shuffled. Plain draws would leave the few in the tail to luck.
   */
  private static List<Double> evenlyNormal(int count, Dice dice) {
    double[] sorted = DoubleStream.generate(dice::gaussian).limit(100L * count).sorted().toArray();
    List<Double> even = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      even.add(sorted[100 * i + 50]);
      Collections.swap(even, i, dice.between(0, i));
    }
    return even;
  }

  /**
   * A cable leaves the fabric at its first symbol error, so that no later reading counts for it.
   */
  void play(Duration length) {
    for (int minute = 0;
        minute <= length.toMinutes();
        minute += (int) ModelAdapter.INTERVAL.toMinutes()) {
      SignalPeers<Watched> peers = new SignalPeers<>();
      List<Watched> read = new ArrayList<>();
      for (Watched one : watched) {
        if (one.adapter.firstLoss() == null) {
          List<Observation> rates = one.adapter.read(minute);
          if (one.adapter.firstLoss() == null) {
            judge(one, rates, peers);
            read.add(one);
          }
        }
      }
      peers.outliers().forEach(outlier -> outlier.port().warn(LIKE_PORTS));
      for (Watched one : read) {
        one.warningSince = one.warns ? Objects.requireNonNullElse(one.warningSince, minute) : null;
      }
    }
  }

  private void judge(Watched one, List<Observation> rates, SignalPeers<Watched> peers) {
    one.warns = false;
    for (Observation rate : rates) {
      Severity severity = judge.severity(rate, rates);
      if (severity != null) {
        one.warn(rate.signal());
        one.failed |= severity == Severity.FAIL;
      }
      if (rate.signal().equals(Catalogue.RAW_BER)) {
        peers.add(one, LIKE, rate.value());
      }
    }
  }
}
