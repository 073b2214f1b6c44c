package io.bhealth.logs;

import io.bhealth.model.JobId;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a file's name says of its lines.
 *
 * @param family the same for a log and its rotated copies
 * @param stderr whether it is a job's {@code .err}
 * @param rotated whether it ends as a rotated copy does
 */
public record LogName(
    String family,
    @Nullable String daemon,
    @Nullable String host,
    @Nullable JobId job,
    boolean stderr,
    boolean rotated) {
  // A short number after a hyphen is part of a host's name, as in node-17.
  private static final Pattern ROTATION =
      Pattern.compile(
          "(?:\\.\\d+|[-_]20\\d{6}[-\\d]*|-1\\d{9}|[-._]20\\d\\d-\\d\\d-\\d\\d[-_T\\d]*|\\.old|\\.bak)?(?:-\\d{10}\\.backup)?(?:\\.gz)?\\z");
  private static final Pattern UNREADABLE =
      Pattern.compile(".*\\.(?:bz2|xz|zst|lz4|zip|Z|tar|tgz|swp)");
  private static final Pattern DAEMON = Pattern.compile("(\\w[\\w-]*)\\.log(?:\\.(([^.]+).*))?");
  private static final Pattern JOB = Pattern.compile("(\\d{1,10})(?:[._-](\\d{1,9}))?\\.(out|err)");

  /** Empty unless it is named as LSF names a daemon's log or a job's output. */
  static Optional<LogName> recognise(String file) {
    return Optional.of(of(file))
        .filter(name -> (name.daemon != null || name.job != null) && !isUnreadable(file));
  }

  static boolean isUnreadable(String file) {
    return UNREADABLE.matcher(file).matches();
  }

  static LogName of(String file) {
    String live = ROTATION.matcher(file).replaceFirst("");
    boolean rotated = !live.equals(file);
    Matcher job = JOB.matcher(live);
    if (job.matches()) {
      int index = job.group(2) == null ? 0 : Integer.parseInt(job.group(2));
      return new LogName(
          live,
          null,
          null,
          new JobId(Long.parseLong(job.group(1)), index),
          job.group(3).equals("err"),
          rotated);
    }
    Matcher daemon = DAEMON.matcher(live);
    if (daemon.matches()) {
      String family = daemon.group(3) == null ? live : live.substring(0, daemon.end(3));
      return new LogName(family, daemon.group(1), daemon.group(2), null, false, rotated);
    }
    return new LogName(live, null, null, null, false, rotated);
  }
}
