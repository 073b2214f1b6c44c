package io.bhealth.web.job;

import io.bhealth.judge.Dispatch;
import io.bhealth.logs.Excerpt;
import io.bhealth.model.Internal;
import io.bhealth.report.JobAnswer;
import io.bhealth.report.JobRun;
import io.bhealth.report.Viewer;
import io.bhealth.report.json.JsonOutput;
import io.bhealth.report.json.TimelineJson;
import io.bhealth.report.text.JobText;
import io.bhealth.report.text.JobWords;
import io.bhealth.report.text.Style;
import io.bhealth.report.timeline.Timeline;
import io.bhealth.report.timeline.TimelineQuery;
import io.bhealth.store.JobSummary;
import io.bhealth.store.Tables;
import io.bhealth.web.Frame;
import io.bhealth.web.Slice;
import io.bhealth.web.Templates;
import java.io.StringWriter;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** All that a job's page shows, read from the store and ready for its template. */
public record JobPage(String template, Map<String, Object> parameters) {
  /**
   * The page of one of a job's runs.
   *
   * @param run 1 for the latest, 2 for the one before, and so on
   */
  public static JobPage of(
      Tables tables,
      JobAnswer.Single job,
      int run,
      ZoneId zone,
      Function<List<PortMap.Row>, Slice<PortMap.Row>> paging) {
    List<JobRun> runs = job.runs();
    JobRun shown = runs.get(run - 1);
    Dispatch dispatch = shown.dispatch();
    Timeline timeline = TimelineQuery.of(tables, dispatch);
    JobWords words = JobText.words(job.only(run), new Style(zone, false));
    PortMap map = PortMap.of(dispatch);
    return new JobPage(
        "job/single.jte",
        Map.of(
            "runs",
            runs,
            "number",
            run,
            "shown",
            job.only(run),
            "words",
            words,
            "map",
            map,
            "path",
            PathMap.of(shown.seen().path(), dispatch.findings()),
            "timeline",
            timeline,
            "chart",
            chart(timeline),
            "slice",
            paging.apply(map.rows()),
            "output",
            List.of()));
  }

  public static JobPage of(
      JobAnswer.Array array, Function<List<JobSummary>, Slice<JobSummary>> paging) {
    List<JobSummary> worstFirst =
        array.elements().stream().sorted(Comparator.comparing(JobSummary::listedVerdict)).toList();
    return new JobPage("job/array.jte", Map.of("array", array, "slice", paging.apply(worstFirst)));
  }

  /** The latest run, with every host. */
  public static JobPage whole(Tables tables, JobAnswer.Single job, ZoneId zone) {
    return whole(tables, job, 1, zone);
  }

  @Internal
  public static JobPage whole(Tables tables, JobAnswer.Single job, int run, ZoneId zone) {
    return of(tables, job, run, zone, JobPage::unpaged);
  }

  public static JobPage whole(JobAnswer.Array array) {
    return of(array, JobPage::unpaged);
  }

  /** Adds what the job's own output says, which only its reader's own command may quote. */
  public JobPage quoting(List<Excerpt> output) {
    return with("output", output);
  }

  /** Adds what is said of the peers that the output names, under the same condition. */
  @Internal
  public JobPage naming(List<String> peers) {
    return with("peers", peers);
  }

  /** Without the other jobs on its hosts, unless the viewer may see them. */
  @Internal
  public JobPage seenBy(Viewer viewer) {
    if (viewer.seesAll() || !(parameters.get("timeline") instanceof Timeline timeline)) {
      return this;
    }
    Timeline own = timeline.withoutNeighbours();
    return with("timeline", own).with("chart", chart(own));
  }

  private static String chart(Timeline timeline) {
    StringWriter json = new StringWriter();
    JsonOutput.writeLine(TimelineJson.write(timeline), json);
    return json.toString().strip();
  }

  private JobPage with(String name, Object value) {
    Map<String, Object> more = new HashMap<>(parameters);
    more.put(name, value);
    return new JobPage(template, more);
  }

  /** One file that needs no server, and asks for nothing. */
  public String asFile(ZoneId zone, Instant now) {
    return Templates.render(template, new Frame(zone, now, true), parameters);
  }

  private static <T> Slice<T> unpaged(List<T> all) {
    return new Slice<>(all, 0, all.size(), null, null);
  }
}
