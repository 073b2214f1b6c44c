package io.bhealth.exec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The {@code lsf.conf} that LSF's commands run under.
 *
 * <p>Internal: it may change in any release.
 */
public record LsfConf(Path file, Map<String, String> settings) {
  private static final Pattern SETTING =
      Pattern.compile(
          "(?m)^\uFEFF?[ \\t]*(?:export +)?(\\w+)[ \\t]*=[ \\t]*(?:\"([^\"\\n]*)\"|'([^'\\n]*)'|([^\\s#]*))");
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{?(\\w+)}?");

  /** Where it may be, the likeliest place first. */
  public static List<Path> places(
      @Nullable Path profile, @Nullable Path binDir, Map<String, String> environment) {
    List<Path> places = new ArrayList<>();
    if (profile != null) {
      places.add(profile.resolveSibling("lsf.conf"));
    }
    String named = environment.getOrDefault("LSF_ENVDIR", "");
    if (!named.isEmpty()) {
      places.add(Path.of(named, "lsf.conf"));
    }
    // IBM's commands are in <LSF_TOP>/10.1/<platform>/bin, and Lava's in <top>/bin.
    for (Path above = binDir; above != null; above = above.getParent()) {
      places.add(above.resolve("conf/lsf.conf"));
      places.add(above.resolve("etc/lsf.conf"));
    }
    places.add(Path.of("/etc/lsf.conf"));
    return places;
  }

  /** Reads the first that exists. The remedy ends the message if none does. */
  public static LsfConf read(List<Path> places, String remedy) throws IOException {
    Path file =
        places.stream()
            .filter(Files::exists)
            .findFirst()
            .orElseThrow(
                () ->
                    new IOException(
                        "found no lsf.conf, as " + places.get(0) + " or elsewhere; " + remedy));
    Map<String, String> settings = new HashMap<>();
    Matcher setting = SETTING.matcher(new String(Files.readAllBytes(file), UTF_8));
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
    return new LsfConf(file, settings);
  }

  /** The directory that a setting names; empty if it is not set. */
  public Optional<Path> directory(String name) {
    return Optional.ofNullable(settings.get(name))
        .filter(value -> !value.isEmpty())
        .map(file::resolveSibling);
  }
}
