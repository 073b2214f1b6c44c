package io.bhealth.config;

import io.bhealth.model.Internal;
import io.bhealth.model.metric.DogStatsdFamily;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * What is sent as DogStatsD. None of it changes what Prometheus gets.
 *
 * @param excluded the families that are not sent
 */
@Internal
public record DogStatsdConfig(
    Values values, CollectionType collectionType, Set<DogStatsdFamily> excluded) {
  static final DogStatsdConfig DEFAULT =
      new DogStatsdConfig(Values.BHEALTH, CollectionType.GAUGE, Set.of());

  /** Whose numbers go under Datadog's names. */
  public enum Values {
    /** In the units that Datadog declares, which are not always those that it sends. */
    BHEALTH,
    /** As Datadog's checks send them, with version 1 of its InfiniBand check. */
    DATADOG,
    /** The same with version 2, which gives traffic in bytes. */
    DATADOG2;

    public boolean areDatadogs() {
      return this != BHEALTH;
    }
  }

  /** The forms of an InfiniBand counter, under the words of Datadog's check. */
  public enum CollectionType {
    GAUGE,
    MONOTONIC_COUNT,
    BOTH
  }

  static DogStatsdConfig read(Section metrics) {
    Values values = choice(metrics.get("dogstatsd_values"), Values.values());
    CollectionType type = choice(metrics.get("collection_type"), CollectionType.values());
    Set<DogStatsdFamily> excluded = new HashSet<>();
    for (Value item : metrics.get("dogstatsd_exclude").items()) {
      excluded.add(choice(item, DogStatsdFamily.values()));
    }
    return new DogStatsdConfig(values, type, Set.copyOf(excluded));
  }

  /** The first is the default. */
  private static <E extends Enum<E>> E choice(Value value, E[] choices) {
    String[] words = new String[choices.length];
    for (int at = 0; at < words.length; at++) {
      words[at] = choices[at].name().toLowerCase(Locale.ROOT);
    }
    return choices[List.of(words).indexOf(value.oneOf(words))];
  }
}
