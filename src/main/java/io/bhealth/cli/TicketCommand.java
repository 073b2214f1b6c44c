package io.bhealth.cli;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.report.FabricQuery;
import io.bhealth.report.json.TicketJson;
import io.bhealth.report.text.TicketText;
import io.bhealth.report.ticket.Ticket;
import io.bhealth.report.ticket.TicketQuery;
import io.bhealth.web.TicketPage;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "ticket",
    description = "Write down what a technician needs to repair a host or a link.")
final class TicketCommand extends Subcommand {
  @Parameters(
      paramLabel = "HOST|SWITCH/PORT",
      description = "A host, or either end of a link between switches, such as leaf01/33.")
  String subject = "";

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Option(names = "--html", description = "Print the ticket's page as one self-contained file.")
  boolean html;

  @Override
  public Integer call() throws ConfigException {
    if (html && json) {
      throw CommandFailure.usage("give --html or --json, not both");
    }
    Ticket ticket = find();
    if (json) {
      invocation.printJson(TicketJson.write(ticket));
    } else if (html) {
      invocation.out().print(TicketPage.asFile(ticket, invocation.clock().getZone()));
    } else {
      invocation.out().print(TicketText.of(ticket, invocation.style()));
    }
    return 0;
  }

  private Ticket find() throws ConfigException {
    Config config = invocation.config();
    TicketQuery query =
        new TicketQuery(config, new FabricQuery(config.limits()), invocation.clock().instant());
    try {
      return invocation.read(tables -> query.find(tables, subject));
    } catch (TicketQuery.NotFoundException e) {
      throw new CommandFailure(String.valueOf(e.getMessage()), e);
    }
  }
}
