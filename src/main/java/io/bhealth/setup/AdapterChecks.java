package io.bhealth.setup;

import io.bhealth.config.HostConfig;
import io.bhealth.host.Check;
import io.bhealth.ib.Perfquery;
import io.bhealth.model.Words;
import java.io.IOException;
import java.nio.file.Path;

/** Checks that there are ports to measure, and that their counters can be reset. */
final class AdapterChecks {
  private AdapterChecks() {}

  static Result ports(Site site) throws IOException {
    Check check = Check.of(site.config());
    if (check.ports().isEmpty()) {
      return Result.warn(
          "there is no port to measure in " + site.config().host().infinibandPath(),
          "if this host has adapters, load their driver, and look at host.exclude_devices");
    }
    long up = check.ports().stream().filter(port -> port.link().state().isUp()).count();
    String message = Words.count(check.ports().size(), "port") + ", " + up + " up";
    // A bad link is news about the fabric, and no fault of the set-up.
    return check.findings().isEmpty()
        ? Result.ok(message)
        : Result.warn(
            message + ", " + Words.count(check.findings().size(), "finding"),
            "run bhealth check; if the links are as designed, correct the links rules");
  }

  static Result perfquery(Site site) {
    if (site.config().host().reset() == HostConfig.Reset.NEVER) {
      return Result.skipped("host.reset is never");
    }
    Path directory = site.config().diags().binDir();
    return new Perfquery(directory, site.runner()).isInstalled()
        ? Result.ok("installed in " + directory + " (it was not run)")
        : Result.warn(
            "not in " + directory + ", so a counter that reaches its maximum stays unmeasured",
            "install infiniband-diags, or set infiniband_diags.bin_dir");
  }
}
