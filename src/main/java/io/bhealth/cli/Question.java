package io.bhealth.cli;

import io.bhealth.logs.Excerpt;
import io.bhealth.logs.Mention;
import io.bhealth.logs.PeerAddress;
import io.bhealth.model.JobFiles;
import io.bhealth.model.JobId;
import io.bhealth.model.Labels;
import io.bhealth.model.LsfJob;
import io.bhealth.model.json.Fields;
import io.bhealth.model.json.Json;
import io.bhealth.report.json.ExcerptJson;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A user's {@code job} or {@code jobs}, for the poller to run.
 *
 * @param output what the user found in each job's files; null before the poller has named them
 */
record Question(
    List<String> arguments,
    ZoneId zone,
    boolean colour,
    @Nullable Map<JobId, List<Excerpt>> output) {
  /** More than this would not fit in a question, and tell nothing more. */
  private static final int MOST_MENTIONS = 1000;

  /**
   * What the command printed.
   *
   * @param jobs those whose output files the user should search, to ask again with what they say
   */
  record Answer(int status, String out, String err, List<LsfJob> jobs) {
    byte[] write() {
      return Json.write(
          Map.of("status", status, "out", out, "err", err, "jobs", Json.list(jobs, Answer::write)));
    }

    static Answer read(byte[] bytes) {
      Fields json = Json.read(bytes);
      return new Answer(
          json.integer("status"),
          json.text("out"),
          json.text("err"),
          json.has("jobs") ? json.list("jobs", Answer::readJob) : List.of());
    }

    private static Object write(LsfJob job) {
      Map<String, Object> json = new LinkedHashMap<>();
      json.put("job", job.id().toString());
      json.put("owner", job.user());
      Json.putIfPresent(json, "stdout", job.files().stdout());
      Json.putIfPresent(json, "stderr", job.files().stderr());
      return json;
    }

    private static LsfJob readJob(Fields json) {
      JobFiles files = new JobFiles(json.textOrNull("stdout"), json.textOrNull("stderr"));
      return new LsfJob(readId(json), json.text("owner"), null, null, "", Map.of(), files);
    }
  }

  Question with(Map<JobId, List<Excerpt>> found) {
    return new Question(arguments, zone, colour, found);
  }

  byte[] write() {
    Map<String, Object> json =
        new LinkedHashMap<>(Map.of("arguments", arguments, "zone", zone.getId(), "colour", colour));
    if (output != null) {
      int mentions = MOST_MENTIONS / Math.max(1, output.size());
      List<Object> jobs = new ArrayList<>();
      output.forEach(
          (job, files) ->
              jobs.add(
                  Map.of(
                      "job",
                      job.toString(),
                      "files",
                      Json.list(files, file -> write(file, mentions)))));
      json.put("output", jobs);
    }
    return Json.write(json);
  }

  static Question read(byte[] bytes) {
    Fields json = Json.read(bytes);
    try {
      return new Question(
          json.texts("arguments"),
          ZoneId.of(json.text("zone")),
          json.flag("colour"),
          json.has("output") ? readOutput(json) : null);
    } catch (DateTimeException e) {
      throw json.invalid("zone", "a time zone that the poller knows");
    }
  }

  private static Map<JobId, List<Excerpt>> readOutput(Fields json) {
    return json
        .list("output", job -> Map.entry(readId(job), job.list("files", Question::readExcerpt)))
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, (first, again) -> first));
  }

  private static JobId readId(Fields json) {
    return JobId.parse(json.text("job")).orElseThrow(() -> json.invalid("job", "a job's id"));
  }

  private static Object write(Excerpt excerpt, int mentions) {
    Map<String, @Nullable Object> json = ExcerptJson.write(excerpt);
    json.put("mentions", excerpt.mentions().stream().limit(mentions).map(Question::write).toList());
    return json;
  }

  private static Excerpt readExcerpt(Fields json) {
    return new Excerpt(
        json.text("file"),
        json.texts("lines"),
        Objects.requireNonNullElse(json.integerOrNull("matches"), 0),
        json.flag("partial"),
        json.flag("may_be_shared"),
        json.textOrNull("problem"),
        json.list("mentions", Question::readMention).stream()
            .filter(mention -> !mention.peer().isEmpty())
            .limit(MOST_MENTIONS)
            .toList());
  }

  private static Object write(Mention mention) {
    return Map.of(
        "peer",
        Json.list(
            mention.peer(),
            peer -> Map.of("kind", Labels.of(peer.kind()), "text", peer.text(), "key", peer.key())),
        "complaint",
        Labels.of(mention.complaint()),
        "host",
        mention.host(),
        "process",
        mention.process());
  }

  private static Mention readMention(Fields json) {
    return new Mention(
        json.list(
            "peer",
            peer ->
                new PeerAddress(
                    peer.label("kind", PeerAddress.Kind.class),
                    peer.text("text"),
                    peer.text("key"))),
        json.label("complaint", Mention.Complaint.class),
        json.text("host"),
        json.text("process"));
  }
}
