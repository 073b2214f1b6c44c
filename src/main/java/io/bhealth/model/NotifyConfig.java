package io.bhealth.model;

import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The keys under {@code notify}. An empty command, like a null, is a destination that is off.
 *
 * @param wouldClose whether would-close decisions are notified too
 * @param proxy the HTTP proxy for all three kinds of webhook
 */
public record NotifyConfig(
    List<String> command,
    Duration timeout,
    @Internal boolean wouldClose,
    @Internal @Nullable Mail mail,
    @Internal @Nullable Secret webhook,
    @Internal @Nullable Secret slack,
    @Internal @Nullable PagerDuty pagerDuty,
    @Internal @Nullable URI proxy) {

  /** With no {@code from}, sendmail names the poller's account. */
  @Internal
  public record Mail(List<String> to, @Nullable String from, Path sendmail) {}

  /** A service of PagerDuty's, and where its Events API is. */
  @Internal
  public record PagerDuty(Secret routingKey, URI url) {}

  /** A command alone. */
  public NotifyConfig(List<String> command, Duration timeout) {
    this(command, timeout, false, null, null, null, null, null);
  }

  /** Those that are on. */
  @Internal
  public List<Destination> destinations() {
    return Stream.of(Destination.values()).filter(this::isOn).toList();
  }

  private boolean isOn(Destination destination) {
    return switch (destination) {
      case COMMAND -> !command.isEmpty();
      case MAIL -> mail != null;
      case WEBHOOK -> webhook != null;
      case SLACK -> slack != null;
      case PAGERDUTY -> pagerDuty != null;
    };
  }
}
