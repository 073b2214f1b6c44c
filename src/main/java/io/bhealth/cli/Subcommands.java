package io.bhealth.cli;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;

/** Every subcommand, in the order of the help. Each class carries picocli's {@code @Command}. */
final class Subcommands {
  private Subcommands() {}

  static Map<String, Supplier<Callable<Integer>>> all(Invocation invocation) {
    Map<String, Supplier<Callable<Integer>>> all = new LinkedHashMap<>();
    // Reports
    all.put("status", StatusCommand::new);
    all.put("job", JobCommand::new);
    all.put("jobs", JobsCommand::new);
    all.put("host", HostCommand::new);
    all.put("hosts", HostsCommand::new);
    all.put("actions", ActionsCommand::new);
    all.put("incidents", IncidentsCommand::new);
    all.put("fabric", FabricCommand::new);
    all.put("ticket", TicketCommand::new);
    all.put("report", ReportCommand::new);
    all.put("replay", ReplayCommand::new);
    all.put("suspects", SuspectsCommand::new);
    all.put("congestion", CongestionCommand::new);
    all.put("note", NoteCommand::new);
    all.put("open", OpenCommand::new);
    all.put("exempt", ExemptCommand::new);
    all.put("forget", ForgetCommand::new);

    // On an execution host
    all.put("check", CheckCommand::new);
    all.put("sample", SampleCommand::new);
    all.put("agent", AgentCommand::new);
    all.put("verify", VerifyCommand::new);

    // On the management host
    all.put("poll", () -> new PollCommand(invocation));
    all.put("sweep", SweepCommand::new);
    all.put("import", ImportCommand::new);
    all.put("notify", NotifyCommand::new);
    all.put("backup", BackupCommand::new);
    all.put("logs", LogsCommand::new);

    // For dashboards
    all.put("metrics", MetricsCommand::new);

    // Set-up
    all.put("init", InitCommand::new);
    all.put("login-key", LoginKeyCommand::new);
    all.put("move-store", MoveStoreCommand::new);
    all.put("doctor", DoctorCommand::new);

    return all;
  }
}
