package io.bhealth.cli;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.config.DeadRules;
import io.bhealth.host.Check;
import io.bhealth.host.Occasion;
import io.bhealth.host.Sampled;
import io.bhealth.model.Expectation;
import io.bhealth.model.FileProblems;
import io.bhealth.model.Finding;
import io.bhealth.model.Labels;
import io.bhealth.model.Link;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Words;
import io.bhealth.model.json.FindingJson;
import io.bhealth.model.json.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "check",
    description =
        "Show this host's links now, and what is wrong with them. Needs no configuration or privilege.",
    footer =
        "%nExit status: 0 ok, 1 warn, 2 fail, 3 unknown or no ports. With --nhc: 2 fail, else 0.")
final class CheckCommand extends Subcommand {
  private static final String ROW = "%-16s %-13s %-10s %-6s %-20s %-19s %s";

  @Option(names = "--json", description = "Write JSON.")
  boolean json;

  @Option(
      names = "--accept",
      description =
          "First record the links as they are now as the expected ones, after a deliberate change. For root or the owner of state_dir.")
  boolean accept;

  @Option(
      names = "--nhc",
      description =
          "For a health checker that closes hosts: fail only for what bhealth would close this host for, rising errors included, and never for a mistake in the configuration.")
  boolean nhc;

  @Override
  public Integer call() throws IOException, ConfigException {
    if (accept) {
      Sampled sampled = SampleCommand.take(new Occasion.Accept(), invocation.config(), invocation);
      invocation.message(
          "accepted the links as they are now"
              + (sampled.delivered() ? "" : "; the poller will hear of it when the spool is back"));
    }
    if (nhc) {
      return failOnlyIfClosable();
    }
    Config config = invocation.configOrDefaults();
    DeadRules.in(config).forEach(invocation::message);
    Check check;
    try {
      check = Check.of(config);
    } catch (IOException e) {
      invocation.message(FileProblems.describe(e));
      return status(Check.Result.UNKNOWN);
    }
    if (check.ports().isEmpty()) {
      invocation.message("no ports under " + config.host().infinibandPath());
    }
    if (json) {
      invocation.out().println(Json.pretty(toJson(check)));
    } else if (!check.ports().isEmpty()) {
      lines(check).forEach(line -> invocation.out().println(Words.printable(line).stripTrailing()));
    }
    return status(check.result());
  }

  /** The caller takes any status but 0 for a bad host, so whatever keeps us from looking is 0. */
  private int failOnlyIfClosable() {
    Check check;
    try {
      check = Check.forClosing(invocation.configOrDefaults());
    } catch (ConfigException e) {
      e.mistakes().forEach(mistake -> invocation.message("not checked: " + mistake));
      return 0;
    } catch (IOException e) {
      invocation.message("not checked: " + FileProblems.describe(e));
      return 0;
    } catch (RuntimeException e) {
      invocation.message("not checked: " + e);
      return 0;
    }
    if (json) {
      invocation.out().println(Json.pretty(toJson(check)));
    } else {
      check.findings().forEach(finding -> invocation.out().println(Words.printable(line(finding))));
    }
    return check.result() == Check.Result.FAIL ? status(Check.Result.FAIL) : 0;
  }

  private static int status(Check.Result result) {
    return switch (result) {
      case OK -> 0;
      case WARN -> 1;
      case FAIL -> 2;
      case UNKNOWN -> 3;
    };
  }

  private static List<String> lines(Check check) {
    long up = check.ports().stream().filter(port -> port.link().state().isUp()).count();
    List<String> lines = new ArrayList<>();
    lines.add(
        check.host()
            + ": "
            + Labels.of(check.result())
            + ", "
            + up
            + " of "
            + Words.count(check.ports().size(), "port")
            + " up");
    lines.add("");
    lines.add(ROW.formatted("PORT", "STATE", "RATE", "WIDTH", "EXPECTED", "GUID", "PCI"));
    for (PortStatus port : check.ports()) {
      Link link = port.link();
      lines.add(
          ROW.formatted(
              port.name(),
              link.state(),
              Objects.toString(rate(link.rateGbps()), "-"),
              Objects.toString(link.widthLabel(), "-"),
              expected(port),
              Objects.toString(port.guid(), "-"),
              Objects.toString(port.pciAddress(), "-")));
    }
    lines.add("");
    check.findings().forEach(finding -> lines.add(line(finding)));
    lines.add(
        "Errors are judged only as rises: see 'bhealth host "
            + check.host()
            + "' on the management host.");
    return lines;
  }

  private static String line(Finding finding) {
    String place = finding.port() == null ? "" : " " + finding.port().name();
    return Labels.of(finding.severity())
        + " "
        + Labels.of(finding.kind())
        + place
        + ": "
        + finding.message();
  }

  private static String expected(PortStatus port) {
    Expectation expected = port.expected();
    if (expected == null) {
      return port.best() == null ? "never seen up" : "nothing expected";
    }
    String rate = rate(expected.rateGbps());
    String width = expected.width() == null ? "up" : expected.width() + "X";
    return (rate != null ? rate : width)
        + (expected.source() == Expectation.Source.RULE ? " (rule)" : " (best seen)");
  }

  private static Map<String, Object> toJson(Check check) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("host", check.host());
    json.put("result", Labels.of(check.result()));
    json.put("ports", Json.list(check.ports(), CheckCommand::portJson));
    json.put("findings", Json.list(check.findings(), FindingJson::write));
    return json;
  }

  private static Map<String, @Nullable Object> portJson(PortStatus port) {
    Expectation expected = port.expected();
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("port", port.name().toString());
    json.put("state", port.link().state().name());
    json.put("rate_gbps", number(port.link().rateGbps()));
    json.put("width", port.link().widthLabel());
    json.put("expected_rate_gbps", expected == null ? null : number(expected.rateGbps()));
    json.put("infiniband", port.infiniband());
    json.put("guid", port.guid());
    json.put("pci_address", port.pciAddress());
    return json;
  }

  private static @Nullable BigDecimal number(@Nullable Double value) {
    return value == null ? null : new BigDecimal(Words.number(value));
  }

  private static @Nullable String rate(@Nullable Double gbps) {
    return gbps == null ? null : Words.number(gbps) + " Gb/s";
  }
}
