package io.bhealth.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a site says that some hosts' links should be.
 *
 * @param ports the ports that must be up; if empty, rate and width apply to every InfiniBand port
 *     that has been up
 * @param excludeDevices devices or single ports to ignore on these hosts
 */
public record LinkRule(
    HostGlob hosts,
    List<PortName> ports,
    @Nullable Double rateGbps,
    @Nullable Integer width,
    List<String> excludeDevices) {

  @Internal
  public LinkRule on(HostGlob newHosts) {
    return new LinkRule(newHosts, ports, rateGbps, width, excludeDevices);
  }
}
