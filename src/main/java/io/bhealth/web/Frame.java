package io.bhealth.web;

import gg.jte.Content;
import io.bhealth.model.Internal;
import io.bhealth.report.text.ListText;
import io.bhealth.report.text.Style;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What every template knows, whatever it shows.
 *
 * @param standalone whether the page is a file, which holds its assets and links to no other page
 */
public record Frame(ZoneId zone, Instant now, boolean standalone, @Internal Places places) {
  /** One that links no name. */
  public Frame(ZoneId zone, Instant now, boolean standalone) {
    this(zone, now, standalone, Places.NONE);
  }

  /** For bhealth's own sentences. What a user wrote is printed as it is. */
  @Internal
  public Content prose(@Nullable String text) {
    return new Prose(Objects.toString(text, ""), true, places);
  }

  /** For one that may quote a person, and so has to keep every character. */
  @Internal
  public Content linked(@Nullable String text) {
    return new Prose(Objects.toString(text, ""), false, places);
  }

  /** {@code 2026-01-01 09:00:00 +01:00}. */
  public String time(Instant time) {
    return new Style(zone, false).time(time);
  }

  /** {@code 2026-01-01 09:00:00 to 09:15:00 UTC}. */
  public String span(Instant from, Instant to) {
    return new Style(zone, false).span(from, to);
  }

  /** {@code 5 min ago}. */
  public String age(@Nullable Instant time) {
    return ListText.age(time, now);
  }
}
