package io.bhealth.report.ticket;

import io.bhealth.config.Config;
import io.bhealth.model.Internal;
import io.bhealth.model.Link;
import io.bhealth.report.FabricQuery;
import io.bhealth.report.FabricReport;
import io.bhealth.report.FabricState;
import io.bhealth.report.KnownHosts;
import io.bhealth.report.NamedPort;
import io.bhealth.report.NotFoundException;
import io.bhealth.store.Tables;
import java.time.Instant;
import java.util.Optional;

/** Finds the ticket of a host, or of the cable in a switch's port. */
@Internal
public final class TicketQuery {
  private final Config config;
  private final FabricQuery fabric;
  private final Instant now;
  private final Racks racks;

  /** Reads the inventory, so that no transaction waits for a file. */
  public TicketQuery(Config config, FabricQuery fabric, Inventory inventory, Instant now) {
    this.config = config;
    this.fabric = fabric;
    this.now = now;
    this.racks = inventory.read(config.inventoryFile());
  }

  /**
   * Of a host's name, or {@code SWITCH/PORT}. A port that leads to a host gives that host's.
   *
   * @throws NotFoundException if there is no such host or port
   */
  public Ticket find(Tables tables, String text) {
    Optional<String> host = text.contains("/") ? Optional.empty() : KnownHosts.find(tables, text);
    if (host.isPresent()) {
      return ofHost(tables, host.get());
    }
    FabricState state = fabric.state(tables);
    NamedPort named =
        NamedPort.find(tables, state, text)
            .orElseThrow(
                () ->
                    new NotFoundException(
                        "no known host is named '"
                            + text
                            + "', or several are; for a link between switches, give SWITCH/PORT"));
    String cabled = named.port().host();
    return cabled != null
        ? ofHost(tables, cabled)
        : LinkTicket.of(
            tables, config, racks, FabricReport.of(tables, state, config, now), named, fabric);
  }

  private Ticket ofHost(Tables tables, String host) {
    return HostTicket.of(
        tables,
        config,
        racks,
        host,
        now,
        port -> fabric.state(tables).port(port).map(FabricState.Port::link).orElse(Link.UNKNOWN));
  }
}
