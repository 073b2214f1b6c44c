package io.bhealth.web;

import io.bhealth.config.TimeRange;
import io.bhealth.config.Times;
import io.bhealth.model.Labels;
import io.bhealth.model.Words;
import io.bhealth.report.text.Style;
import io.javalin.http.Context;
import java.time.Clock;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A request's query parameters, checked. One that is empty, as a form sends it, is absent. */
final class Parameters {
  static final int ROWS = 100;
  private static final int LONGEST = 200;
  private static final int MOST_ROWS = 1000;
  private static final int LAST_PAGE = 10_000;

  private final Context request;

  Parameters(Context request) {
    this.request = request;
  }

  @Nullable String text(String name) {
    String value = Objects.toString(request.queryParam(name), "").strip();
    if (value.length() > LONGEST || !value.equals(Words.printable(value))) {
      throw Refusal.badRequest(name + " must be at most " + LONGEST + " printable characters");
    }
    return value.isEmpty() ? null : value;
  }

  /** Unchecked, but fit to be shown again in its field. */
  String typed(String name) {
    String value = Words.printable(Objects.toString(request.queryParam(name), "").strip());
    return value.substring(0, Math.min(LONGEST, value.length()));
  }

  /** A list with commas. */
  <E extends Enum<E>> Set<E> choices(String name, Class<E> type) {
    String value = text(name);
    try {
      return value == null
          ? Set.of()
          : Stream.of(value.split(","))
              .map(word -> Labels.parse(type, word.strip()))
              .collect(Collectors.toSet());
    } catch (IllegalArgumentException e) {
      throw Refusal.badRequest(
          name
              + " must be any of "
              + Stream.of(type.getEnumConstants())
                  .map(Labels::of)
                  .collect(Collectors.joining(", ")));
    }
  }

  /** Any time that {@link Times} reads, looking back. */
  @Nullable Instant time(String name, Clock clock) {
    return time(name, value -> Times.parse(value, clock, Times.Direction.BACK));
  }

  private @Nullable Instant time(String name, Function<String, Instant> parser) {
    String value = text(name);
    try {
      return value == null ? null : parser.apply(value);
    } catch (IllegalArgumentException e) {
      throw Refusal.badRequest(name + " must be a time, but " + e.getMessage());
    }
  }

  /** The parameters {@code since} and {@code until}. */
  TimeRange range(Clock clock) {
    Instant since = time("since", clock);
    return new TimeRange(since, until(since, clock));
  }

  @Nullable Instant until(@Nullable Instant since, Clock clock) {
    TimeRange range =
        new TimeRange(
            since,
            time(
                "until",
                end ->
                    Times.parseEnd(
                        end, since == null ? null : text("since"), clock, Times.Direction.BACK)));
    Optional<String> mistake = range.mistake(new Style(clock.getZone(), false)::time);
    if (mistake.isPresent()) {
      throw Refusal.badRequest("until " + mistake.get());
    }
    return range.until();
  }

  /** The page of a list that the parameter {@code key} asks for. */
  <T> Slice<T> slice(String key, int rows, List<T> all) {
    return slice(
        key, rows, all.size(), (offset, limit) -> all.stream().skip(offset).limit(limit).toList());
  }

  /** The same for a list that is fetched by offset and limit. */
  <T> Slice<T> slice(
      String key, int rows, @Nullable Integer total, BiFunction<Integer, Integer, List<T>> fetch) {
    int limit = number("limit", rows, MOST_ROWS);
    int page = number(key, 1, LAST_PAGE);
    int offset = (page - 1) * limit;
    List<T> items = fetch.apply(offset, limit + 1);
    return new Slice<>(
        items.stream().limit(limit).toList(),
        offset,
        total,
        page == 1 ? null : address(key, page - 1),
        items.size() > limit ? address(key, page + 1) : null);
  }

  int number(String name, int otherwise, int most) {
    String value = text(name);
    if (value == null) {
      return otherwise;
    }
    int number = value.matches("\\d{1,9}") ? Integer.parseInt(value) : 0;
    if (number < 1 || number > most) {
      throw Refusal.badRequest(name + " must be a number from 1 to " + most);
    }
    return number;
  }

  private String address(String key, int page) {
    Map<String, List<String>> query = new LinkedHashMap<>(request.queryParamMap());
    query.put(key, List.of(Integer.toString(page)));
    StringJoiner address =
        new StringJoiner("&", Prefix.of(request).inJson(request.path()) + "?", "");
    query.forEach(
        (name, values) ->
            values.forEach(value -> address.add(Urls.encode(name) + "=" + Urls.encode(value))));
    return address.toString();
  }
}
