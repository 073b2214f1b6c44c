package io.bhealth.report.json;

import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.model.PortId;
import io.bhealth.model.json.CableIdJson;
import io.bhealth.model.json.FindingJson;
import io.bhealth.model.json.Json;
import io.bhealth.report.text.Style;
import io.bhealth.report.text.TicketWords;
import io.bhealth.report.ticket.PastFault;
import io.bhealth.report.ticket.Ticket;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The JSON of {@code ticket}. */
@Internal
public final class TicketJson {
  private TicketJson() {}

  public static Map<String, Object> write(Ticket ticket) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("subject", ticket.subject());
    json.put("host", ticket.host() == null ? null : ticket.host().name());
    json.put("summary", TicketWords.headline(ticket, new Style(ZoneOffset.UTC, false)));
    json.put("time", Values.time(ticket.made()));
    json.put("closed_by", ticket.host() == null ? null : ticket.host().standing().closedBy());
    json.put("closed_since", ticket.closed() == null ? null : Values.time(ticket.closed().since()));
    json.put("caveats", ticket.caveats());
    json.put("cables", Json.list(ticket.cables(), TicketJson::cable));
    json.put("evidence", Json.list(ticket.evidence(), FindingJson::write));
    json.put("past_faults", Json.list(ticket.past(), TicketJson::past));
    json.put("advice", Json.list(ticket.advice(), Values::advice));
    json.put("tried", Json.list(ticket.tried(), TicketJson::event));
    json.put("hosts", ticket.hosts());
    json.put("running_jobs", Json.list(ticket.running(), JobJson::write));
    json.put("more_running_jobs", ticket.moreRunning());
    json.put("proof", StepJson.write(ticket.proof()));
    return json;
  }

  private static Map<String, Object> cable(Ticket.Connection cable) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>(Values.link(cable.link()));
    CableIdJson.show(json, cable.module());
    json.put("replaced_module", cable.failed() == null ? null : CableIdJson.write(cable.failed()));
    json.put("earlier_fault", cable.known() == null ? null : cable.known().inWords());
    json.put("near", end(cable.near()));
    json.put("far", cable.far() == null ? null : end(cable.far()));
    json.put(
        "how_to_learn",
        Stream.of(TicketWords.of(cable), TicketWords.of(cable.near()), TicketWords.of(cable.far()))
            .flatMap(List::stream)
            .filter(fact -> fact.value() == null && fact.hint() != null)
            .map(fact -> fact.label() + ": " + fact.hint())
            .distinct()
            .toList());
    return json;
  }

  private static Map<String, Object> end(Ticket.End end) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    List.of("kind", "name", "adapter", "port", "guid", "pci_address")
        .forEach(field -> json.put(field, null));
    if (end instanceof Ticket.OnHost host) {
      json.put("kind", "host");
      json.put("name", host.host());
      PortId port = host.port();
      if (port != null) {
        json.put("adapter", port.name().device());
        json.put("port", port.name().number());
        json.put("guid", port.guid());
        json.put("pci_address", port.pciAddress());
      }
    } else if (end instanceof Ticket.OnSwitch at) {
      json.put("kind", "switch");
      json.put("name", at.port().name());
      json.put("port", at.port().number());
      json.put("guid", at.port().guid());
    } else if (end instanceof Ticket.Elsewhere other) {
      json.put("kind", "other");
      json.put("name", other.description());
    }
    json.put("rack", end.location().rack());
    json.put("position", end.location().position());
    json.put("inventory", end.location().details());
    json.put("inventory_remark", end.location().remark());
    return json;
  }

  private static Map<String, Object> event(Ticket.Event event) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("time", Values.time(event.time()));
    json.put("kind", Labels.of(event.kind()));
    json.put("author", event.author());
    json.put("text", event.text());
    return json;
  }

  private static Map<String, Object> past(PastFault fault) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("time", Values.time(fault.time()));
    json.put("outcome", Labels.of(fault.outcome()));
    json.put("finding", FindingJson.write(fault.finding()));
    return json;
  }
}
