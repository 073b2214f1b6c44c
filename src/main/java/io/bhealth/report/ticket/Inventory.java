package io.bhealth.report.ticket;

import io.bhealth.exec.Timebox;
import io.bhealth.model.Internal;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the inventory within a deadline, since it may lie on a file server that hangs. */
@Internal
public final class Inventory {
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final Timebox timebox = new Timebox("its file system", 1);
  private final Function<Path, Racks> reader;
  private final Duration patience;

  public Inventory() {
    this(Racks::read, PATIENCE);
  }

  Inventory(Function<Path, Racks> reader, Duration patience) {
    this.reader = reader;
    this.patience = patience;
  }

  /** The file is null if the site has named none. */
  Racks read(@Nullable Path file) {
    if (file == null) {
      return Racks.unknown("set inventory_file to a CSV file of names, racks and positions");
    }
    try {
      return timebox.call(patience, () -> reader.apply(file));
    } catch (IOException e) {
      return Racks.unknown("inventory_file " + file + ": " + e.getMessage());
    }
  }
}
