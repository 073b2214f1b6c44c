package io.bhealth.model;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a site says that some hosts' links should be.
 *
 * @param ports the ports that must be up; if empty, the rule is for every InfiniBand port that has
 *     been up and that no other rule names
 * @param excludeDevices devices or single ports to ignore on these hosts
 * @param pcieWidth the least lanes of the adapters' PCIe links
 * @param onlyWarns whether no fault of these ports fails their host
 */
public record LinkRule(
    HostGlob hosts,
    List<PortName> ports,
    @Nullable Double rateGbps,
    @Nullable Integer width,
    List<String> excludeDevices,
    @Nullable Integer pcieWidth,
    boolean onlyWarns) {

  /** A rule that fails its hosts, and says nothing of PCIe. */
  public LinkRule(
      HostGlob hosts,
      List<PortName> ports,
      @Nullable Double rateGbps,
      @Nullable Integer width,
      List<String> excludeDevices) {
    this(hosts, ports, rateGbps, width, excludeDevices, null, false);
  }

  @Internal
  public LinkRule on(HostGlob newHosts) {
    return new LinkRule(newHosts, ports, rateGbps, width, excludeDevices, pcieWidth, onlyWarns);
  }

  /** Whether it names no port, and asks something of them all. */
  @Internal
  public boolean isForAllPorts() {
    return ports.isEmpty() && (rateGbps != null || width != null || pcieWidth != null || onlyWarns);
  }

  /** Whether it says the same of other hosts, as the patterns of one list do. */
  @Internal
  public boolean isTwinOf(LinkRule other) {
    return terms().equals(other.terms());
  }

  @Internal
  public boolean hasHostsOf(LinkRule other) {
    return hosts.toString().equalsIgnoreCase(other.hosts.toString());
  }

  private List<@Nullable Object> terms() {
    return Arrays.asList(ports, rateGbps, width, excludeDevices, pcieWidth, onlyWarns);
  }
}
