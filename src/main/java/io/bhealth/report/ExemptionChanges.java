package io.bhealth.report;

import io.bhealth.model.Exemption;
import io.bhealth.model.HostGlob;
import io.bhealth.model.Internal;
import io.bhealth.store.Tables;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;

/** Makes and ends exemptions, for a host however its name was typed. */
public final class ExemptionChanges {
  /** An exemption as stored, and the known hosts that it covers. */
  public record Added(Exemption exemption, List<String> hosts) {}

  private final Tables tables;

  public ExemptionChanges(Tables tables) {
    this.tables = tables;
  }

  public Added add(Exemption asked) {
    Exemption exemption = asked.with(asStored(asked.hosts()), asked.until());
    tables.exemptions().add(exemption);
    return new Added(exemption, KnownHosts.matching(tables, exemption.hosts()));
  }

  /** Ends the exemptions that were made with this pattern, and returns them as they now are. */
  public List<Exemption> end(HostGlob typed, Instant now) {
    String wanted = asStored(typed).toString();
    return end(one -> asStored(one.hosts()).toString().equalsIgnoreCase(wanted), now);
  }

  /** The same for those that were made for a switch. */
  @Internal
  public List<Exemption> endOfSwitch(String name, Instant now) {
    return end(one -> name.equalsIgnoreCase(one.switchName()), now);
  }

  private List<Exemption> end(Predicate<Exemption> wanted, Instant now) {
    List<Exemption> ended = tables.exemptions().inForce(now).stream().filter(wanted).toList();
    ended.forEach(one -> tables.exemptions().end(one, now));
    return ended.stream().map(one -> one.with(one.hosts(), now)).toList();
  }

  /** A pattern with a domain would miss a host that names itself without one. */
  private HostGlob asStored(HostGlob typed) {
    return KnownHosts.find(tables, typed.toString()).map(HostGlob::new).orElse(typed);
  }
}
