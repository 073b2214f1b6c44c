package io.bhealth.web;

import io.bhealth.model.json.Json;
import io.bhealth.report.Matches;
import io.bhealth.report.json.JobJson;
import io.bhealth.store.JobFilter;
import io.bhealth.store.JobSummaries;
import io.bhealth.store.ListedJob;
import io.javalin.http.Context;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The list of jobs, and the search for a job, a host, a switch or a user. */
final class SearchPages {
  private final Pages pages;

  SearchPages(Pages pages) {
    this.pages = pages;
  }

  /** On the page an array is one row, and a mistake shows beside its field. */
  Answer jobs(Context request) {
    JobsForm form = new JobsForm(new Parameters(request), pages.clock());
    boolean page = !request.path().startsWith(Pages.API);
    return new Answer(
        "jobs.jte", page ? jobsPage(request, form) : Map.of(), () -> jobsJson(request, form));
  }

  private Map<String, ?> jobsPage(Context request, JobsForm form) {
    if (form.hasMistakes()) {
      request.status(400);
      return Map.of("form", form);
    }
    String hosts = pages.read(form::hosts);
    Slice<ListedJob> jobs = slice(request, form, hosts, JobSummaries::folded);
    return Map.of("form", form, "jobs", jobs, "noHost", "".equals(hosts));
  }

  private Object jobsJson(Context request, JobsForm form) {
    form.refuseMistakes();
    return slice(request, form, pages.read(form::hosts), JobSummaries::list).json(JobJson::write);
  }

  private <T> Slice<T> slice(
      Context request,
      JobsForm form,
      @Nullable String hosts,
      BiFunction<JobSummaries, JobFilter, List<T>> list) {
    return new Parameters(request)
        .slice(
            "page",
            Parameters.ROWS,
            null,
            (offset, limit) ->
                pages.read(
                    tables ->
                        list.apply(tables.jobSummaries(), form.filter(hosts, limit, offset))));
  }

  /** A word that names one thing leads straight to it. */
  void page(Context request) {
    Matches matches = matches(request);
    if (!matches.isCertain()) {
      pages.html(request, answer(request, matches));
    } else if (matches.job() != null) {
      Prefix.of(request).redirect(request, Urls.job(matches.job()));
    } else if (matches.user() != null) {
      Prefix.of(request).redirect(request, Urls.jobsOf(matches.user()));
    } else if (!matches.switches().isEmpty()) {
      Prefix.of(request).redirect(request, Urls.ofSwitch(matches.switches().get(0).guid()));
    } else {
      Prefix.of(request).redirect(request, Urls.host(matches.hosts().get(0)));
    }
  }

  void json(Context request) {
    pages.json(request, answer(request, matches(request)).json().get());
  }

  private Matches matches(Context request) {
    String word = word(request);
    return pages.read(tables -> Matches.of(tables, word, pages.fabric()));
  }

  private static Answer answer(Context request, Matches matches) {
    Slice<String> hosts = new Parameters(request).slice("page", Parameters.ROWS, matches.hosts());
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("job", matches.job() == null ? null : matches.job().toString());
    json.put("user", matches.user());
    json.put("hosts", hosts.json(name -> name));
    json.put(
        "switches",
        Json.list(
            matches.switches(),
            one -> new TreeMap<>(Map.of("guid", one.guid(), "name", one.name()))));
    return new Answer(
        "search.jte",
        Map.of("query", word(request), "matches", matches, "hosts", hosts),
        () -> json);
  }

  private static String word(Context request) {
    return Objects.toString(new Parameters(request).text("q"), "");
  }
}
