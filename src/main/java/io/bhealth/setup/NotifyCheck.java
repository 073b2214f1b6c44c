package io.bhealth.setup;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.Destination;
import io.bhealth.model.FileProblems;
import io.bhealth.model.Labels;
import io.bhealth.model.NotifyConfig;
import io.bhealth.model.Secret;
import io.bhealth.notify.Secrets;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Collectors;

/** Whether each destination of notifications could be used. Nothing is sent. */
final class NotifyCheck {
  private NotifyCheck() {}

  static Result of(Site site) {
    NotifyConfig notify = site.config().notifications();
    if (notify.destinations().isEmpty()) {
      return Result.skipped("no destination is set under notify, so nobody is told of a closure");
    }
    return notify.destinations().stream()
        .flatMap(destination -> problem(site, notify, destination).stream())
        .findFirst()
        .orElse(
            Result.ok(
                notify.destinations().stream().map(Labels::of).collect(Collectors.joining(", "))
                    + " can be used (nothing was sent: `bhealth notify --test` does that)"));
  }

  private static Optional<Result> problem(Site site, NotifyConfig notify, Destination destination) {
    return switch (destination) {
      case COMMAND -> program(site, notify.command().get(0), "first in notify.command");
      case MAIL ->
          program(site, requireNonNull(notify.mail()).sendmail().toString(), "in notify.sendmail");
      case WEBHOOK -> secret(site, requireNonNull(notify.webhook()), destination);
      case SLACK -> secret(site, requireNonNull(notify.slack()), destination);
      case PAGERDUTY -> secret(site, requireNonNull(notify.pagerDuty()).routingKey(), destination);
    };
  }

  private static Optional<Result> program(Site site, String program, String where) {
    Optional<Path> found =
        program.contains("/") ? Optional.of(Path.of(program)) : site.machine().onPath(program);
    return found.isEmpty()
            || !Machine.isProgram(found.get())
            || site.mayNot(site.pollerUser(), "-x", found.get())
        ? Optional.of(
            Result.fail(
                program + " is not a program that " + site.pollerUser() + " can run",
                "give its full path " + where + ", and make it executable"))
        : Optional.empty();
  }

  private static Optional<Result> secret(Site site, Secret secret, Destination destination) {
    Path file = secret.file();
    String fix =
        "put the secret alone in "
            + destination.key()
            + "_file, for "
            + site.pollerUser()
            + " to read";
    try {
      var unused =
          destination == Destination.PAGERDUTY ? Secrets.text(secret) : Secrets.url(secret);
    } catch (AccessDeniedException notForThisAccount) {
      // Only the poller's has to read it.
    } catch (IOException e) {
      return Optional.of(Result.fail(FileProblems.describe(e), fix));
    }
    return file != null && site.mayNot(site.pollerUser(), "-r", file)
        ? Optional.of(Result.fail(site.pollerUser() + " cannot read " + file, fix))
        : Optional.empty();
  }
}
