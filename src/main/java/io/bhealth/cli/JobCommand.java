package io.bhealth.cli;

import io.bhealth.config.ConfigException;
import io.bhealth.config.Judges;
import io.bhealth.judge.Dispatch;
import io.bhealth.judge.JobJudge;
import io.bhealth.logs.Excerpt;
import io.bhealth.logs.NameService;
import io.bhealth.model.JobId;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.LsfJob;
import io.bhealth.model.Words;
import io.bhealth.model.json.Json;
import io.bhealth.report.AddressBook;
import io.bhealth.report.JobAnswer;
import io.bhealth.report.JobQuery;
import io.bhealth.report.NamedPeers;
import io.bhealth.report.TypedJobId;
import io.bhealth.report.json.ExcerptJson;
import io.bhealth.report.json.JobJson;
import io.bhealth.report.json.PeersJson;
import io.bhealth.report.text.ArrayText;
import io.bhealth.report.text.ExcerptText;
import io.bhealth.report.text.ExpiredJobText;
import io.bhealth.report.text.JobText;
import io.bhealth.report.text.PeersText;
import io.bhealth.report.text.Style;
import io.bhealth.web.job.JobPage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "job", description = "Say whether the network hurt a job.")
final class JobCommand extends Subcommand {
  /** One question must not keep the poller from the other users'. */
  private static final int MOST_REMOTELY = 20;

  private static final String RULE = "-".repeat(78);

  @Parameters(
      arity = "1..*",
      paramLabel = "ID",
      description = "4711, an element such as '4800[3]', or an array's id to sum it up.")
  List<String> ids = new ArrayList<>();

  @Option(names = "--all", description = "Fold nothing, and list every port.")
  boolean all;

  @Option(
      names = "--run",
      paramLabel = "N",
      description = "Report on this run: 1 is the latest, 2 the one before.")
  int run = 1;

  @Option(names = "--json", description = "Print JSON: for several ids, an array of their reports.")
  boolean json;

  @Option(names = "--html", description = "Print the job's page as one self-contained file.")
  boolean html;

  @Option(
      names = "--link",
      description = "Print an address of the job's page, which expires in a day.")
  boolean link;

  private final List<Object> asJson = new ArrayList<>();
  private boolean printedText;

  @Override
  public Integer call() throws ConfigException, IOException {
    List<JobId> jobs = ids.stream().flatMap(JobCommand::parse).toList();
    if (html && jobs.size() > 1) {
      throw CommandFailure.usage("--html prints one job's page: give one id");
    }
    if (invocation.isRemote() && jobs.size() > MOST_REMOTELY) {
      throw CommandFailure.usage(
          "the poller reports on at most " + MOST_REMOTELY + " jobs at a time");
    }
    if (html && json) {
      throw CommandFailure.usage("give --html or --json, not both");
    }
    if (link && (html || json)) {
      throw CommandFailure.usage("--link prints an address alone: leave out --html and --json");
    }
    if (run < 1) {
      throw CommandFailure.usage("--run counts from 1, the latest");
    }
    return invocation.hereOrAtThePoller(() -> report(jobs));
  }

  /** One id, or several parted by commas or blanks. */
  private static Stream<JobId> parse(String word) {
    Stream<String> each =
        word.matches("(?s)\\s*\\d[\\d\\[\\],\\s]*")
            ? Stream.of(word.strip().split("[,\\s]+"))
            : Stream.of(word);
    return each.map(
        id ->
            TypedJobId.parse(id)
                .orElseThrow(
                    () ->
                        CommandFailure.usage(
                            "'"
                                + word
                                + "' is not a job id; write one such as 4711 or '4800[3]'")));
  }

  /** A job that cannot be reported on keeps no other from it. */
  private int report(List<JobId> jobs) throws ConfigException, IOException {
    int status = 0;
    for (JobId job : new LinkedHashSet<>(jobs)) {
      try {
        report(job);
      } catch (CommandFailure failure) {
        if (jobs.size() == 1) {
          throw failure;
        }
        invocation.out().flush();
        invocation.message(String.valueOf(failure.getMessage()));
        status = Math.max(status, failure.status());
      }
    }
    if (json) {
      invocation.printJson(jobs.size() == 1 ? asJson.get(0) : asJson);
    }
    return status;
  }

  private void report(JobId job) throws ConfigException, IOException {
    JobJudge judge = Judges.ofJobs(invocation.policy());
    JobAnswer answer =
        invocation.read(
            tables ->
                new JobQuery(tables, judge, invocation.clock().instant())
                    .find(job, invocation.viewer()));
    Style style = invocation.style();
    int runs = answer instanceof JobAnswer.Single several ? several.runs().size() : 1;
    if (answer instanceof JobAnswer.None none) {
      throw new CommandFailure(none.reason());
    } else if (run > runs) {
      throw new CommandFailure(
          answer instanceof JobAnswer.Array
              ? "job " + job + " is an array; give --run with one of its elements"
              : "job " + job + " has only " + Words.count(runs, "run"));
    } else if (answer instanceof JobAnswer.Expired expired) {
      if (html || link) {
        throw new CommandFailure(
            "the detail of job "
                + job
                + " has expired, so it has no page; leave out "
                + (html ? "--html" : "--link")
                + " for its verdict");
      }
      print(() -> JobJson.write(expired), () -> ExpiredJobText.of(expired, style));
    } else if (link) {
      JobLinks.print(invocation, job, run, answer);
    } else if (answer instanceof JobAnswer.Single single) {
      LsfJob lsf = single.only(run).latest().dispatch().lsf();
      List<Excerpt> output = lsf == null ? List.of() : invocation.outputOf(lsf);
      NamedPeers peers = peersIn(output, single.only(run).latest().dispatch(), runs > 1);
      if (html) {
        printFile(
            invocation
                .read(tables -> JobPage.whole(tables, single, run, style.zone()))
                .seenBy(invocation.viewer())
                .quoting(output)
                .naming(PeersText.lines(peers, style, true)));
        return;
      }
      print(
          () -> with(output, PeersJson.write(peers, style), JobJson.write(single, run)),
          () -> JobText.of(single.only(run), style, all, peers) + ExcerptText.of(output, style));
    } else if (html && answer instanceof JobAnswer.Array array) {
      printFile(JobPage.whole(array));
    } else if (answer instanceof JobAnswer.Array array) {
      print(() -> JobJson.write(array), () -> ArrayText.of(array, style, all));
    }
  }

  private NamedPeers peersIn(List<Excerpt> output, Dispatch dispatch, boolean ranBefore)
      throws ConfigException {
    if (output.stream().allMatch(file -> file.mentions().isEmpty())) {
      return NamedPeers.NONE;
    }
    LinkPolicy links = invocation.policy().links();
    AddressBook book = invocation.read(tables -> AddressBook.read(tables, dispatch, links, output));
    book.complete(NameService.SYSTEM, output);
    return NamedPeers.of(output, book, dispatch, ranBefore);
  }

  private static Map<String, Object> with(
      List<Excerpt> output, List<Object> peers, Map<String, Object> report) {
    report.put("output", Json.list(output, ExcerptJson::write));
    report.put("output_peers", peers);
    return report;
  }

  private void printFile(JobPage page) {
    invocation.out().print(page.asFile(invocation.clock().getZone(), invocation.clock().instant()));
  }

  private void print(Supplier<Object> data, Supplier<String> text) {
    if (json) {
      asJson.add(data.get());
    } else {
      invocation.out().print((printedText ? "\n" + RULE + "\n" : "") + text.get());
      printedText = true;
    }
  }
}
