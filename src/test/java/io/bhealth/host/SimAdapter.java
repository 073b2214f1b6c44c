package io.bhealth.host;

import io.bhealth.sim.SimPort;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes the files of a simulated adapter that its sources read. */
public final class SimAdapter {
  private final Path device;

  public SimAdapter(SimPort port) {
    this.device = port.directory().resolve("../../device");
  }

  public Path file(String name) {
    return device.resolve(name);
  }

  /** The chip's sensor, which is critical at 91 C. */
  public void temperature(int degrees) throws IOException {
    write("hwmon/hwmon3/name", "mlx5");
    write("hwmon/hwmon3/temp1_label", "asic");
    write("hwmon/hwmon3/temp1_crit", "91000");
    write("hwmon/hwmon3/temp1_input", degrees + "000");
  }

  /** Sets the totals. One error can be of several sorts, so the sorts add up to more. */
  public void pcieErrors(long correctable, long nonfatal, long fatal) throws IOException {
    write(
        "aer_dev_correctable",
        "RxErr %1$d\nBadTLP %1$d\nTOTAL_ERR_COR %1$d".formatted(correctable));
    write("aer_dev_nonfatal", "CmpltTO %1$d\nTOTAL_ERR_NONFATAL %1$d".formatted(nonfatal));
    write("aer_dev_fatal", "Data Link Protocol %1$d\nTOTAL_ERR_FATAL %1$d".formatted(fatal));
  }

  public void write(String name, String text) throws IOException {
    Files.createDirectories(device.toRealPath().resolve(name).getParent());
    Files.writeString(file(name), text + "\n");
  }
}
