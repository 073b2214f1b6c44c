package io.bhealth.config;

import io.bhealth.model.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.Node;

/** One pass over a file: gathers its mistakes, and afterwards the keys that nobody asked for. */
final class Reading {
  private static final int MAX_SHOWN = 50;

  private record Mistake(int line, String text) {}

  private final Path file;
  private final List<Section> sections = new ArrayList<>();
  private final List<Mistake> mistakes = new ArrayList<>();

  Reading(Path file) {
    this.file = file;
  }

  Path resolve(String name) {
    Path path = file.toAbsolutePath().resolveSibling(name);
    // Where ".." leads depends on symbolic links, so it is left for the kernel.
    return path.toString().contains("..") ? path : path.normalize();
  }

  void register(Section section) {
    sections.add(section);
  }

  void mistake(@Nullable Node where, String text) {
    mistakes.add(new Mistake(lineOf(where), text));
  }

  static int lineOf(@Nullable Node node) {
    return node == null ? 1 : node.getStartMark().getLine() + 1;
  }

  List<String> unknownKeys() {
    return render(unknown());
  }

  void noteUnknownKeysAsMistakes() {
    mistakes.addAll(unknown());
  }

  void failOnMistakes() throws ConfigException {
    if (!mistakes.isEmpty()) {
      throw new ConfigException(render(mistakes));
    }
  }

  private List<Mistake> unknown() {
    List<Mistake> unknown = new ArrayList<>();
    for (Section section : sections) {
      for (Map.Entry<String, Node> key : section.unasked().entrySet()) {
        String text = "unknown key " + Value.shown(section.nameOf(key.getKey()));
        unknown.add(new Mistake(lineOf(key.getValue()), text + hint(section, key.getKey())));
      }
    }
    return unknown;
  }

  private String hint(Section section, String key) {
    if (key.indexOf(YamlDocument.NO_BREAK_SPACE) >= 0) {
      return "; it has a no-break space, which YAML does not take for a blank";
    }
    Optional<String> near = Spelling.nearest(key, section.asked());
    if (near.isPresent()) {
      return "; did you mean " + near.get() + "?";
    }
    Set<String> homes = new LinkedHashSet<>();
    for (Section other : sections) {
      for (String known : other.asked()) {
        if (known.equals(key) || other.nameOf(known).equals(key)) {
          homes.add(other.name().isEmpty() ? "at the top level" : "under " + other.name());
        }
      }
    }
    return homes.isEmpty() || homes.size() > 3
        ? "; the keys here are " + String.join(", ", section.asked())
        : "; it belongs " + String.join(" or ", homes) + " (check the indentation)";
  }

  private List<String> render(List<Mistake> found) {
    if (found.isEmpty()) {
      return List.of();
    }
    found.sort(Comparator.comparingInt(Mistake::line));
    List<String> lines = new ArrayList<>();
    for (Mistake mistake : found.subList(0, Math.min(MAX_SHOWN, found.size()))) {
      lines.add(Words.printable(file + ":" + mistake.line() + ": " + mistake.text()));
    }
    if (found.size() > MAX_SHOWN) {
      lines.add(Words.printable(file + ": and " + (found.size() - MAX_SHOWN) + " more"));
    }
    return lines;
  }
}
