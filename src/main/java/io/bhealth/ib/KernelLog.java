package io.bhealth.ib;

import io.bhealth.model.Catalogue;
import io.bhealth.model.Internal;
import io.bhealth.model.Moment;
import io.bhealth.model.Observation;
import io.bhealth.model.PortStatus;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The kernel log's events, from a saved position. While it stays open it reads only what is new.
 * Use one instance from one thread at a time.
 */
@Internal
public final class KernelLog implements Closeable {
  /**
   * How far this boot's log has been read.
   *
   * @param uptime when it was last read to its end, so that later records came later
   */
  public record Position(long sequence, Duration uptime) {
    public static final Position START = new Position(-1, Duration.ZERO);
  }

  /**
   * The events since a position, the next position, and why the log was not read, if it was not.
   */
  public record News(List<Observation> events, Position position, @Nullable IOException failure) {}

  private final @Nullable Path file;
  private @Nullable KernelReader reader;
  private long readerFrom;

  /** With no file, there is never any news. */
  public KernelLog(@Nullable Path file) {
    this.file = file;
  }

  /** Starts to read, so that the caller can do other things meanwhile. */
  public void begin(Position from) {
    if (file != null && (reader == null || reader.hasEnded() || from.sequence < readerFrom)) {
      close();
      reader = new KernelReader(file, from.sequence);
      readerFrom = from.sequence;
    }
  }

  /** Call it after {@link #begin}. What the time does not allow for is left to the next call. */
  public News since(Position from, List<PortStatus> ports, Moment now, Duration time) {
    if (reader == null) {
      return new News(List.of(), from, null);
    }
    boolean whole = reader.awaitEnd(time);
    KernelReader.Progress read = reader.after(from.sequence);
    List<Observation> events = new ArrayList<>();
    for (KernelReader.Line line : read.lines()) {
      KernelLines.Meaning meaning = line.meaning();
      PortStatus port = portOf(meaning, ports);
      // A fault that names no adapter may be any device's, and so must close nothing.
      boolean ofTheHost = meaning.device() == null && !Catalogue.canClose(meaning.signal());
      if (port != null || ofTheHost) {
        events.add(
            Observation.event(
                meaning.signal(),
                port == null ? null : port.name(),
                meaning.words(),
                when(line, from, now)));
      }
    }
    return new News(
        events, new Position(read.through(), whole ? now.uptime() : from.uptime), reader.failure());
  }

  @Override
  public void close() {
    if (reader != null) {
      reader.stop();
      reader = null;
    }
  }

  /**
   * The log's clock drifts from the uptime, by minutes in some months. The two readings bound it.
   */
  private static Moment when(KernelReader.Line line, Position from, Moment now) {
    long millis =
        Math.min(
            now.uptime().toMillis(), Math.max(line.stamp().toMillis(), from.uptime.toMillis() + 1));
    return now.plus(Duration.ofMillis(millis).minus(now.uptime()));
  }

  /** A card's functions share its slot, its PCIe link and its chip, but each has its own work. */
  private static @Nullable PortStatus portOf(KernelLines.Meaning meaning, List<PortStatus> ports) {
    String device = meaning.device();
    boolean ofTheCard =
        List.of(
                Catalogue.SLOT_POWER,
                Catalogue.ADAPTER_HEAT,
                Catalogue.PCIE_ERROR,
                Catalogue.PCIE_CORRECTION)
            .contains(meaning.signal());
    for (PortStatus port : ports) {
      if (device != null
          && port.isOfTheFabric()
          && (ofTheCard
              ? SysfsText.slot(device).equals(port.slot())
              : device.equals(port.pciAddress()))) {
        return port;
      }
    }
    return null;
  }
}
