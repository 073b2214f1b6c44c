package io.bhealth.cli;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.report.FabricQuery;
import io.bhealth.report.NotFoundException;
import io.bhealth.report.json.TicketJson;
import io.bhealth.report.text.TicketText;
import io.bhealth.report.ticket.Inventory;
import io.bhealth.report.ticket.Ticket;
import io.bhealth.report.ticket.TicketQuery;
import io.bhealth.web.TicketPage;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "ticket",
    description = "Write down what a technician needs to repair a host or a link.")
final class TicketCommand extends Subcommand {
  /** A link as reports print it, {@code leaf01 port 5}, or without the word. */
  private static final Pattern SPELLED_OUT = Pattern.compile("(.+?) (?:port )?(\\d{1,3})");

  @Parameters(
      paramLabel = "HOST|SWITCH/PORT",
      arity = "1..*",
      description = "A host, or either end of a link between switches, such as leaf01/33.")
  List<String> words = List.of();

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
    String subject = subject();
    Config config = invocation.config();
    TicketQuery query =
        new TicketQuery(
            config,
            new FabricQuery(config.limits()),
            new Inventory(),
            invocation.clock().instant());
    try {
      return invocation.read(tables -> query.find(tables, subject));
    } catch (NotFoundException e) {
      throw new CommandFailure(String.valueOf(e.getMessage()), e);
    }
  }

  private String subject() {
    if (words.size() == 1) {
      return words.get(0);
    }
    Matcher link = SPELLED_OUT.matcher(String.join(" ", words));
    if (!link.matches()) {
      throw CommandFailure.usage("a ticket is for one host, or one link such as leaf01/33");
    }
    return link.group(1) + "/" + link.group(2);
  }
}
