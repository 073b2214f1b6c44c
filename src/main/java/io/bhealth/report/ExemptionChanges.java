package io.bhealth.report;

import io.bhealth.model.Exemption;
import io.bhealth.model.HostGlob;
import io.bhealth.model.NaturalOrder;
import io.bhealth.store.Tables;
import java.time.Instant;
import java.util.List;

/** Makes and ends exemptions, for a host however its name was typed. */
public final class ExemptionChanges {
  /** An exemption as stored, and the known hosts that it covers. */
  public record Added(Exemption exemption, List<String> hosts) {}

  private final Tables tables;

  public ExemptionChanges(Tables tables) {
    this.tables = tables;
  }

  public Added add(Exemption asked) {
    HostGlob hosts = asStored(asked.hosts());
    Exemption exemption =
        new Exemption(hosts, asked.from(), asked.until(), asked.reason(), asked.author());
    tables.exemptions().add(exemption);
    return new Added(
        exemption,
        KnownHosts.all(tables).stream()
            .filter(hosts::matches)
            .sorted(NaturalOrder::compare)
            .toList());
  }

  /** Ends the exemptions that were made with this pattern, and returns them as they now are. */
  public List<Exemption> end(HostGlob typed, Instant now) {
    String wanted = asStored(typed).toString();
    List<Exemption> ended =
        tables.exemptions().inForce(now).stream()
            .filter(exemption -> asStored(exemption.hosts()).toString().equalsIgnoreCase(wanted))
            .map(
                exemption ->
                    new Exemption(
                        exemption.hosts(),
                        exemption.from(),
                        now,
                        exemption.reason(),
                        exemption.author()))
            .toList();
    ended.forEach(exemption -> tables.exemptions().end(exemption.hosts(), now));
    return ended;
  }

  /** A pattern with a domain would miss a host that names itself without one. */
  private HostGlob asStored(HostGlob typed) {
    return KnownHosts.find(tables, typed.toString()).map(HostGlob::new).orElse(typed);
  }
}
