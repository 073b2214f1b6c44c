package io.bhealth.web;

import io.bhealth.model.Internal;
import io.bhealth.report.FabricState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The hosts and switches that a page can link to, and where a sentence names them. */
@Internal
public final class Places {
  public static final Places NONE = new Places(List.of(), List.of());

  private static final Pattern WORD = Pattern.compile("[\\w]+(?:[.-]\\w+)*");

  /** What follows the common start of several hosts' names: {@code [001-016,020]}. */
  private static final Pattern RANGE = Pattern.compile("\\[[\\d,-]+](?:[.-]?\\w+)*");

  /** A stretch of a sentence, and its page. */
  record Mention(int start, int end, String url) {}

  private record Place(String name, int wordAt, String url) {}

  private final Map<String, List<Place>> byFirstWord = new HashMap<>();

  /** A name that several switches share leads to none of them. */
  Places(List<String> hosts, List<FabricState.Switch> switches) {
    hosts.forEach(host -> add(host, Urls.host(host)));
    switches.stream()
        .collect(Collectors.groupingBy(FabricState.Switch::name))
        .forEach(
            (name, alike) -> {
              if (alike.size() == 1) {
                add(name, Urls.ofSwitch(alike.get(0).guid()));
              }
            });
  }

  List<Mention> in(String text) {
    List<Mention> found = new ArrayList<>();
    Matcher word = WORD.matcher(text);
    for (int from = 0; !byFirstWord.isEmpty() && word.find(from); ) {
      Optional<Mention> mention = named(text, word, from).or(() -> range(text, word));
      mention.ifPresent(found::add);
      from = mention.map(Mention::end).orElse(word.end());
    }
    return found;
  }

  private Optional<Mention> named(String text, Matcher word, int from) {
    return byFirstWord.getOrDefault(word.group(), List.of()).stream()
        .filter(
            place ->
                word.start() - place.wordAt >= from
                    && text.startsWith(place.name, word.start() - place.wordAt))
        .map(
            place ->
                new Mention(
                    word.start() - place.wordAt,
                    word.start() - place.wordAt + place.name.length(),
                    place.url))
        .filter(one -> one.end == text.length() || !Character.isLetterOrDigit(text.charAt(one.end)))
        .max(Comparator.comparingInt(Mention::end));
  }

  /** A job's id and index look the same, but have no letter before them. */
  private static Optional<Mention> range(String text, Matcher word) {
    int bracket = text.startsWith("-[", word.end()) ? word.end() + 1 : word.end();
    Matcher range = RANGE.matcher(text).region(bracket, text.length());
    return Character.isLetter(text.charAt(word.start())) && range.lookingAt()
        ? Optional.of(
            new Mention(
                word.start(),
                range.end(),
                "/hosts?name=" + Urls.encode(text.substring(word.start(), range.end()))))
        : Optional.empty();
  }

  /** A name of digits alone would turn every figure into a link. */
  private void add(String name, String url) {
    Matcher word = WORD.matcher(name);
    if (word.find() && name.chars().anyMatch(Character::isLetter)) {
      byFirstWord
          .computeIfAbsent(word.group(), unused -> new ArrayList<>())
          .add(new Place(name, word.start(), url));
    }
  }
}
