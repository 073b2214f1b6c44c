package io.bhealth.web;

import io.bhealth.model.Internal;
import io.bhealth.report.json.TicketJson;
import io.bhealth.report.ticket.Ticket;
import java.time.ZoneId;
import java.util.Map;

/** A ticket as a page, or as one file. */
@Internal
public final class TicketPage {
  private static final String TEMPLATE = "ticket.jte";

  private TicketPage() {}

  public static String asFile(Ticket ticket, ZoneId zone) {
    return Templates.render(
        TEMPLATE, new Frame(zone, ticket.made(), true), Map.of("ticket", ticket));
  }

  static Answer answer(Ticket ticket) {
    return new Answer(TEMPLATE, Map.of("ticket", ticket), () -> TicketJson.write(ticket));
  }
}
