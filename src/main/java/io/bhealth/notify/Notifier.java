package io.bhealth.notify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.bhealth.exec.Command;
import io.bhealth.exec.Outcome;
import io.bhealth.exec.Runner;
import io.bhealth.model.Destination;
import io.bhealth.model.FileProblems;
import io.bhealth.model.Internal;
import io.bhealth.model.NotifyConfig;
import io.bhealth.model.Secret;
import io.bhealth.model.json.Json;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tries once to hand a notification to a destination. A failure is reported, and never thrown. */
public final class Notifier {
  private final NotifyConfig config;
  private final Runner runner;

  /** It has threads of its own, so a site with no webhook makes none. */
  private @Nullable Webhooks webhooks;

  public Notifier(NotifyConfig config, Runner runner) {
    this.config = config;
    this.runner = runner;
  }

  /** Those that are on. */
  @Internal
  public List<Destination> destinations() {
    return config.destinations();
  }

  /** Gives the command one line of JSON on stdin, and returns the problem if it failed. */
  public Optional<String> send(Map<String, Object> json) {
    if (config.command().isEmpty()) {
      return Optional.empty();
    }
    Reply reply = send(Destination.COMMAND, new String(Json.write(json), UTF_8));
    return reply.delivered()
        ? Optional.empty()
        : Optional.of(Destination.COMMAND.key() + " " + reply.said());
  }

  /** The destination is one that is on, and the body is a {@link Notification}'s JSON. */
  @Internal
  public Reply send(Destination destination, String body) {
    try {
      return switch (destination) {
        case COMMAND -> run(config.command(), body + "\n");
        case MAIL -> mail(Message.read(body), requireNonNull(config.mail()));
        case WEBHOOK -> post(requireNonNull(config.webhook()), body.getBytes(UTF_8));
        case SLACK ->
            post(requireNonNull(config.slack()), Json.write(SlackJson.write(Message.read(body))));
        case PAGERDUTY -> page(Message.read(body), requireNonNull(config.pagerDuty()));
      };
    } catch (IOException e) {
      return new Reply(false, FileProblems.describe(e));
    } catch (IllegalArgumentException e) {
      return new Reply(false, "the stored notification is damaged");
    }
  }

  private Reply mail(Message message, NotifyConfig.Mail mail) {
    return run(MailText.command(mail), MailText.write(message, mail));
  }

  private Reply run(List<String> command, String input) {
    Outcome outcome = runner.run(Command.of(command, config.timeout()).withInput(input));
    if (outcome.succeeded()) {
      return new Reply(true, command.get(0) + ": exit 0");
    }
    String failed = command.get(0) + " failed: ";
    return new Reply(
        false,
        failed + outcome.describe(),
        failed
            + (outcome instanceof Outcome.Exited exited
                ? "exit " + exited.status()
                : outcome.describe()));
  }

  private Reply post(Secret address, byte[] json) throws IOException {
    URI url = Secrets.url(address);
    return webhooks().post(url, json, Secrets.partsOf(url));
  }

  private Reply page(Message message, NotifyConfig.PagerDuty service) throws IOException {
    String key = Secrets.text(service.routingKey());
    return webhooks()
        .post(service.url(), Json.write(PagerDutyJson.write(message, key)), List.of(key));
  }

  private synchronized Webhooks webhooks() {
    if (webhooks == null) {
      webhooks = new Webhooks(config.timeout(), config.proxy());
    }
    return webhooks;
  }
}
