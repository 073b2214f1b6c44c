package io.bhealth.setup;

import io.bhealth.config.Endpoint;
import io.bhealth.host.Proc;
import io.bhealth.model.Internal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a new set-up's records will travel.
 *
 * @param listen null, and no URL, if they go by the spool alone
 */
@Internal
public record Ways(boolean spool, @Nullable Endpoint listen, List<String> urls) {
  static final Ways SPOOL_ALONE = new Ways(true, null, List.of());

  /**
   * Hosts that each had a spool of their own would leave records where no poller looks. So a
   * cluster gets one only if it names it, or its directory is shared.
   *
   * @param pollers the hosts that will run one, by their names on the management network; none for
   *     this host
   */
  public static Ways plan(Layout layout, boolean spoolNamed, List<String> pollers, int port)
      throws IOException, SetupException {
    if (port == 0) {
      return SPOOL_ALONE;
    }
    for (String poller : pollers) {
      if (!poller.matches("\\w[\\w.-]*")) {
        throw new SetupException(
            "--poller-host: '" + poller + "' is not a host's name or IPv4 address");
      }
    }
    boolean local = layout.trial() && pollers.stream().allMatch(Endpoint::isLoopback);
    List<String> hosts =
        !pollers.isEmpty()
            ? pollers
            : List.of(local ? "127.0.0.1" : new Proc(Path.of("/proc")).hostName());
    return new Ways(
        spoolNamed || local || Disks.sharedType(layout.spool()).isPresent(),
        new Endpoint(local ? "127.0.0.1" : "0.0.0.0", port),
        hosts.stream().map(host -> "http://" + host + ":" + port).toList());
  }

  public Ways withoutSpool() {
    return new Ways(false, listen, urls);
  }
}
