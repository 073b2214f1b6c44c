package io.bhealth.judge;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.Catalogue;
import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.Limits;
import io.bhealth.model.Observation;
import io.bhealth.model.PortId;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Sample;
import io.bhealth.model.Words;
import java.time.Duration;
import java.util.List;

/** Compares the raw bit-error rates in hosts' newest samples. It only warns. */
@Internal
public final class SignalPeerJudge {
  private record Place(String host, PortId port, Duration window) {}

  private final Limits limits;
  private final SignalPeers<Place> peers = new SignalPeers<>();

  SignalPeerJudge(Limits limits) {
    this.limits = limits;
  }

  /** The readings that a comparison rests on. */
  public static List<Observation> ratesIn(Sample sample) {
    return sample.observations().stream()
        .filter(one -> one.signal().equals(Catalogue.RAW_BER) && !one.isEvent())
        .toList();
  }

  /** Adds those of a sample's ports that are given. */
  public void add(Sample sample, List<PortStatus> ports) {
    for (Observation rate : ratesIn(sample)) {
      for (PortStatus port : ports) {
        if (port.name().equals(rate.port())) {
          Place place = new Place(sample.host(), PortId.of(port), rate.window());
          SignalPeers.Likeness.of(port)
              .ifPresent(like -> peers.add(place, like, requireNonNull(rate.value())));
        }
      }
    }
  }

  public List<Finding> findings() {
    return peers.outliers().stream()
        .filter(outlier -> SignalPeers.isWanted(limits.on(outlier.port().host())))
        .map(
            outlier -> {
              Place place = outlier.port();
              return outlier
                  .finding(" over " + Words.duration(place.window()))
                  .at(place.host(), place.port(), null);
            })
        .toList();
  }
}
