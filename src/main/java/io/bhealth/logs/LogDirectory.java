package io.bhealth.logs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.model.LsfConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds {@code LSF_LOGDIR} in {@code lsf.conf}. */
public final class LogDirectory {
  private static final Pattern SETTING =
      Pattern.compile(
          "(?m)^\uFEFF?[ \\t]*(?:export +)?(\\w+)[ \\t]*=[ \\t]*(?:\"([^\"\\n]*)\"|'([^'\\n]*)'|([^\\s#]*))");
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{?(\\w+)}?");

  private LogDirectory() {}

  public static Path find(LsfConfig lsf, Map<String, String> environment) throws IOException {
    List<Path> places = places(lsf, environment);
    Path conf =
        places.stream()
            .filter(Files::exists)
            .findFirst()
            .orElseThrow(
                () ->
                    new IOException(
                        "found no lsf.conf, as "
                            + places.get(0)
                            + " or elsewhere; set lsf.profile, or name the log directory"));
    Map<String, String> settings = new HashMap<>();
    Matcher setting = SETTING.matcher(new String(Files.readAllBytes(conf), UTF_8));
    while (setting.find()) {
      String value =
          Stream.of(setting.group(2), setting.group(3), setting.group(4))
              .filter(Objects::nonNull)
              .findFirst()
              .orElseThrow();
      settings.put(
          setting.group(1),
          VARIABLE
              .matcher(value)
              .replaceAll(
                  name ->
                      Matcher.quoteReplacement(
                          settings.getOrDefault(name.group(1), name.group()))));
    }
    String directory = settings.getOrDefault("LSF_LOGDIR", "");
    if (directory.isEmpty()) {
      throw new IOException(
          conf + " sets no LSF_LOGDIR, so the daemons may log to syslog; name the files to read");
    }
    return conf.resolveSibling(directory);
  }

  private static List<Path> places(LsfConfig lsf, Map<String, String> environment) {
    List<Path> places = new ArrayList<>();
    if (lsf.profile() != null) {
      places.add(lsf.profile().resolveSibling("lsf.conf"));
    }
    String named = environment.getOrDefault("LSF_ENVDIR", "");
    if (!named.isEmpty()) {
      places.add(Path.of(named, "lsf.conf"));
    }
    // IBM's commands are in <LSF_TOP>/10.1/<platform>/bin, and Lava's in <top>/bin.
    for (Path above = lsf.binDir(); above != null; above = above.getParent()) {
      places.add(above.resolve("conf/lsf.conf"));
      places.add(above.resolve("etc/lsf.conf"));
    }
    places.add(Path.of("/etc/lsf.conf"));
    return places;
  }
}
