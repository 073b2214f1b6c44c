package io.bhealth.web;

import io.bhealth.evaluator.StoredMembers;
import io.bhealth.model.HostGlob;
import io.bhealth.model.Labels;
import io.bhealth.report.KnownHosts;
import io.bhealth.report.Matches;
import io.bhealth.report.json.JobJson;
import io.bhealth.store.JobFilter;
import io.bhealth.store.JobSummary;
import io.bhealth.store.Tables;
import io.javalin.http.Context;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The list of jobs, and the search for a job, a host or a user. */
final class SearchPages {
  private final Pages pages;

  SearchPages(Pages pages) {
    this.pages = pages;
  }

  Answer jobs(Context request) {
    Parameters parameters = new Parameters(request);
    Instant since = parameters.since(pages.now());
    String user = parameters.text("user");
    String host = parameters.text("host");
    Set<JobFilter.Outcome> verdicts = parameters.choices("verdict", JobFilter.Outcome.class);
    Slice<JobSummary> jobs =
        parameters.slice(
            "page",
            Parameters.ROWS,
            null,
            (offset, limit) ->
                pages.read(
                    tables ->
                        tables
                            .jobSummaries()
                            .list(
                                JobFilter.of(
                                    since,
                                    user,
                                    host == null ? null : hosts(tables, host),
                                    verdicts,
                                    limit,
                                    offset))));
    return new Answer(
        "jobs.jte",
        Map.of(
            "jobs",
            jobs,
            "user",
            Objects.toString(user, ""),
            "host",
            Objects.toString(host, ""),
            "since",
            Objects.toString(parameters.text("since"), ""),
            "verdict",
            verdicts.stream().sorted().map(Labels::of).collect(Collectors.joining(","))),
        () -> jobs.json(JobJson::write));
  }

  /** A word that names one thing leads straight to it. */
  void page(Context request) {
    Matches matches = matches(request);
    if (matches.count() != 1) {
      pages.html(request, answer(request, matches));
    } else if (matches.job() != null) {
      Prefix.of(request).redirect(request, Urls.job(matches.job()));
    } else if (matches.user() != null) {
      Prefix.of(request).redirect(request, Urls.jobsOf(matches.user()));
    } else {
      Prefix.of(request).redirect(request, Urls.host(matches.hosts().get(0)));
    }
  }

  void json(Context request) {
    pages.json(request, answer(request, matches(request)).json().get());
  }

  private Matches matches(Context request) {
    String word = word(request);
    return pages.read(tables -> Matches.of(tables, word));
  }

  private static Answer answer(Context request, Matches matches) {
    Slice<String> hosts = new Parameters(request).slice("page", Parameters.ROWS, matches.hosts());
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("job", matches.job() == null ? null : matches.job().toString());
    json.put("user", matches.user());
    json.put("hosts", hosts.json(name -> name));
    return new Answer(
        "search.jte",
        Map.of("query", word(request), "matches", matches, "hosts", hosts),
        () -> json);
  }

  private static String word(Context request) {
    return Objects.toString(new Parameters(request).text("q"), "");
  }

  /** A page runs no LSF command, so it knows only the host groups that the configuration names. */
  private static String hosts(Tables tables, String pattern) {
    try {
      return KnownHosts.find(tables, pattern)
          .orElseGet(
              () ->
                  String.join(
                      ",",
                      KnownHosts.matching(
                          tables, StoredMembers.read(tables).widen(HostGlob.of(pattern)))));
    } catch (IllegalArgumentException noPattern) {
      return pattern;
    }
  }
}
