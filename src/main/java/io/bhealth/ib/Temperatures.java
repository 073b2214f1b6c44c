package io.bhealth.ib;

import io.bhealth.model.Catalogue;
import io.bhealth.model.Observation;
import org.jspecify.annotations.Nullable;

/** An adapter's sensors in {@code hwmon}, each with its own critical level. */
final class Temperatures implements Source {
  private static final String INPUT = "_input";

  @Override
  public void read(Probe probe) {
    for (Probe.Adapter adapter : probe.adapters()) {
      String hwmon = adapter.device() + "/hwmon/";
      probe.list(adapter, hwmon, chip -> readChip(probe, adapter, hwmon + chip));
    }
  }

  private static void readChip(Probe probe, Probe.Adapter adapter, String directory) {
    probe.list(
        adapter,
        directory,
        file -> {
          if (file.startsWith("temp") && file.endsWith(INPUT)) {
            String name = file.substring(0, file.length() - INPUT.length());
            new Sensor(probe, adapter, directory, name).read();
          }
        });
  }

  /** A sensor's three files. Only the reading has to be there. */
  private static final class Sensor {
    private final Probe probe;
    private final Probe.Adapter adapter;
    private final String prefix;
    private volatile String label;
    private volatile @Nullable Double critical;

    Sensor(Probe probe, Probe.Adapter adapter, String directory, String name) {
      this.probe = probe;
      this.adapter = adapter;
      this.prefix = directory + "/" + name;
      this.label = name;
    }

    void read() {
      probe.read(adapter, prefix + "_label", text -> label = text);
      probe.read(adapter, prefix + "_crit", text -> critical = degrees(text));
      probe.read(adapter, prefix + INPUT, text -> report(degrees(text)));
    }

    private void report(@Nullable Double reading) {
      if (reading != null) {
        probe.observe(
            new Observation(
                Catalogue.ADAPTER_TEMPERATURE,
                adapter.port().name(),
                label,
                probe.now(),
                reading,
                critical));
      }
    }

    /** From thousandths. An empty cage, and a sensor with no critical level, show 0. */
    private static @Nullable Double degrees(String text) {
      Long thousandths = SysfsText.counter(text);
      return thousandths == null || thousandths <= 0 ? null : Double.valueOf(thousandths / 1000.0);
    }
  }
}
