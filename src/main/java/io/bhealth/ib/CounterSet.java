package io.bhealth.ib;

import io.bhealth.model.Counter;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The counter files that a host reads: the catalogue's, plus and minus the site's. */
public record CounterSet(Set<String> counters, Set<String> hwCounters) {
  public static CounterSet catalogue() {
    return new CounterSet(
        namesIn(Counter.Directory.COUNTERS), namesIn(Counter.Directory.HW_COUNTERS));
  }

  public CounterSet plus(List<String> moreCounters, List<String> moreHwCounters) {
    CounterSet copy = copy();
    copy.counters.addAll(moreCounters);
    copy.hwCounters.addAll(moreHwCounters);
    return copy;
  }

  public CounterSet minus(List<String> fewerCounters, List<String> fewerHwCounters) {
    CounterSet copy = copy();
    copy.counters.removeAll(fewerCounters);
    copy.hwCounters.removeAll(fewerHwCounters);
    return copy;
  }

  public boolean contains(String name) {
    return counters.contains(name) || hwCounters.contains(name);
  }

  private CounterSet copy() {
    return new CounterSet(new TreeSet<>(counters), new TreeSet<>(hwCounters));
  }

  private static Set<String> namesIn(Counter.Directory directory) {
    Set<String> names = new TreeSet<>();
    for (Counter counter : Counter.catalogue()) {
      if (counter.directory() == directory) {
        names.add(counter.name());
      }
    }
    return names;
  }
}
