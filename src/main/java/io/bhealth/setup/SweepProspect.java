package io.bhealth.setup;

import io.bhealth.host.Check;
import io.bhealth.model.FileProblems;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Whether a host could sweep the fabric, as far as can be told without running a tool.
 *
 * @param obstacle why not; empty unless the way is {@link Way#NONE}
 */
record SweepProspect(Way way, String obstacle) {
  static final Path DEVICES = Path.of("/dev/infiniband");
  static final String INTERVAL = "5m";

  /** How the poller's account would reach the fabric. */
  enum Way {
    DIRECT,
    SUDO,
    NONE
  }

  static SweepProspect of(Site site, Path devices) {
    if (SweepChecks.devices(devices).isEmpty()) {
      return none(
          "there is no "
              + devices.resolve("umad*")
              + " (an InfiniBand port, and modprobe ib_umad)");
    }
    try {
      // An Ethernet adapter has such a device too.
      if (Check.of(site.config()).ports().stream()
          .noneMatch(port -> port.infiniband() && port.link().state().isUp())) {
        return none("this host has no active InfiniBand port");
      }
    } catch (IOException e) {
      return none("this host's ports cannot be read: " + FileProblems.describe(e));
    }
    if (!SweepChecks.missingTools(site).isEmpty()) {
      return none("infiniband-diags is not installed in " + site.config().diags().binDir());
    }
    Result access = SweepChecks.umad(site, devices);
    if (access.status() == Result.Status.OK) {
      return new SweepProspect(Way.DIRECT, "");
    }
    return site.machine().onPath("sudo").isPresent()
        ? new SweepProspect(Way.SUDO, "")
        : none(access.message() + ", and there is no sudo");
  }

  /** A trial works with no step of root's, so it cannot count on a sudo rule. */
  SweepProspect in(Layout layout) {
    return layout.trial() && way == Way.SUDO
        ? none(layout.pollerUser() + " would need a udev or sudo rule")
        : this;
  }

  private static SweepProspect none(String obstacle) {
    return new SweepProspect(Way.NONE, obstacle);
  }
}
