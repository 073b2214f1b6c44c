package io.bhealth.logs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.exec.Background;
import io.bhealth.exec.Timebox;
import io.bhealth.model.FileProblems;
import io.bhealth.model.LsfJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Searches a job's own files for lines about the fabric, with the rights of this process. */
public final class JobOutput {
  public static final Duration DEADLINE = Duration.ofSeconds(3);

  private static final int HEAD_BYTES = 1 << 20;
  private static final int TAIL_BYTES = 3 << 20;
  private static final int MOST_LINES = 5;
  private static final int LONGEST_LINE = 300;

  private JobOutput() {}

  /** One excerpt for each file that LSF named, errors first. */
  public static List<Excerpt> search(LsfJob job, Duration deadline) {
    List<Background<Excerpt>> searches = new ArrayList<>();
    String stderr = job.files().stderr();
    String stdout = job.files().stdout();
    if (stderr != null) {
      searches.add(start(stderr, deadline, () -> search(job, stderr, ".err")));
    }
    if (stdout != null) {
      searches.add(start(stdout, deadline, () -> search(job, stdout, ".out")));
    }
    return searches.stream().map(Background::result).distinct().toList();
  }

  /** Side by side, so that a hung file system costs the other file none of its time. */
  static Background<Excerpt> start(String file, Duration deadline, Callable<Excerpt> search) {
    return Background.start(
        () -> {
          try {
            return Timebox.call(file, deadline, search);
          } catch (Timebox.NoAnswerException e) {
            return Excerpt.unread(file, "its file system did not answer in time");
          } catch (IOException e) {
            return Excerpt.unread(
                file, String.valueOf(Objects.requireNonNullElse(e.getCause(), e).getMessage()));
          }
        });
  }

  private static Excerpt search(LsfJob job, String named, String extension) {
    Path path = Path.of(named);
    if (Files.isDirectory(path)) {
      path =
          path.resolve(
              job.id().id() + (job.id().index() == 0 ? "" : "." + job.id().index()) + extension);
    }
    try (Content content = OwnedFile.open(path, job.user())) {
      long size = content.size();
      boolean partial = size > HEAD_BYTES + TAIL_BYTES;
      String head = new String(content.read(0, partial ? HEAD_BYTES : (int) size), UTF_8);
      String tail = partial ? new String(content.read(size - TAIL_BYTES, TAIL_BYTES), UTF_8) : "";
      List<String> found =
          Stream.concat(head.lines(), tail.lines()).filter(FabricWords::occurIn).toList();
      return new Excerpt(
          path.toString(),
          found.stream().map(JobOutput::shorten).distinct().limit(MOST_LINES).toList(),
          found.size(),
          partial,
          !path.toString().contains(Long.toString(job.id().id())),
          null,
          Mentions.in(partial ? wholeLines(head, tail) : head));
    } catch (IOException e) {
      return Excerpt.unread(path.toString(), FileProblems.describe(e).replace(path + ": ", ""));
    }
  }

  /** A line that is cut in a name or number would name another peer. */
  private static String wholeLines(String head, String tail) {
    return head.substring(0, head.lastIndexOf('\n') + 1) + tail.substring(tail.indexOf('\n') + 1);
  }

  private static String shorten(String line) {
    String text = line.strip();
    return text.codePointCount(0, text.length()) <= LONGEST_LINE
        ? text
        : text.substring(0, text.offsetByCodePoints(0, LONGEST_LINE)) + "...";
  }
}
