package io.bhealth.report.ticket;

import io.bhealth.config.Config;
import io.bhealth.model.Internal;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.report.FabricQuery;
import io.bhealth.report.FabricReport;
import io.bhealth.report.FabricState;
import io.bhealth.report.KnownHosts;
import io.bhealth.report.SwitchName;
import io.bhealth.store.Tables;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Finds the ticket of a host, or of the cable in a switch's port. */
@Internal
public final class TicketQuery {
  /** There is nothing of that name. The message says why, and what to give. */
  public static final class NotFoundException extends RuntimeException {
    private NotFoundException(String why) {
      super(why, null, false, false);
    }
  }

  private final Config config;
  private final FabricQuery fabric;
  private final Instant now;
  private final Racks racks;

  /** Reads the inventory, so that no transaction waits for a file. */
  public TicketQuery(Config config, FabricQuery fabric, Instant now) {
    this.config = config;
    this.fabric = fabric;
    this.now = now;
    this.racks = Racks.read(config.inventoryFile());
  }

  /** Of a host's name, or {@code SWITCH/PORT}. A port that leads to a host gives that host's. */
  public Ticket find(Tables tables, String text) {
    Optional<String> host = text.contains("/") ? Optional.empty() : KnownHosts.find(tables, text);
    if (host.isPresent()) {
      return HostTicket.of(tables, config, racks, host.get(), now);
    }
    FabricReport report = FabricReport.of(tables, fabric, config, now);
    SwitchName.WithPort place =
        SwitchName.WithPort.parse(text.strip())
            .orElseThrow(
                () ->
                    new NotFoundException(
                        report.state().named(text).isEmpty()
                            ? "no known host is named '"
                                + text
                                + "', or several are; for a link between switches, give SWITCH/PORT"
                            : "'"
                                + text
                                + "' is a switch: add a port's number, as in SWITCH/7; `bhealth fabric SWITCH` lists its ports"));
    List<FabricState.Judged> named = report.state().named(place.name());
    if (named.size() != 1) {
      throw new NotFoundException(report.whyNot(place.name()));
    }
    FabricState.Switch node = named.get(0).node();
    FabricState.Port port =
        node.port(place.port())
            .orElseThrow(
                () ->
                    new NotFoundException(
                        node.name()
                            + " has no port "
                            + place.port()
                            + " in use; `bhealth fabric SWITCH` lists its ports"));
    return port.host() != null
        ? HostTicket.of(tables, config, racks, port.host(), now)
        : LinkTicket.of(
            tables,
            config,
            racks,
            report,
            new SwitchPort(node.guid(), node.name(), port.number()),
            port);
  }
}
