package io.bhealth.setup;

import io.bhealth.lsf.Dialect;
import io.bhealth.lsf.Hooks;
import io.bhealth.lsf.LsfCommands;
import io.bhealth.lsf.LsfException;
import io.bhealth.model.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Names the queues whose jobs do not run bhealth's hooks, as far as LSF shows that. */
final class QueueCheck {
  private static final int MOST_NAMED = 40;

  /** What a queue does at one end of a job. A queue counts as its worse end, which comes first. */
  private enum Cover {
    NONE,
    FIRST_HOST,
    /** A site's own script, which may run the hook or not. */
    OTHER_COMMAND,
    HOOK
  }

  private final LsfCommands lsf;
  private final Dialect dialect;
  private final Path lines;
  private final List<Hooks> queues;

  private QueueCheck(LsfCommands lsf, Path lines) throws LsfException {
    this.lsf = lsf;
    this.dialect = lsf.identify().dialect();
    this.lines = lines;
    this.queues = lsf.queueHooks();
  }

  static Result of(LsfCommands lsf, Path configFile) {
    try {
      return new QueueCheck(lsf, configFile.resolveSibling(Snippet.QUEUES.fileName())).judge();
    } catch (LsfException e) {
      return Result.unknown(String.valueOf(e.getMessage()), "read bqueues -l yourself");
    }
  }

  private Result judge() {
    List<Hooks> hooked = queues(Cover.HOOK);
    if (hooked.size() == queues.size()) {
      return Result.ok("every queue runs both hooks: " + names(hooked));
    }
    List<Hooks> bare = queues(Cover.NONE);
    List<Hooks> firstHost = queues(Cover.FIRST_HOST);
    List<Hooks> other = queues(Cover.OTHER_COMMAND);
    List<String> found = new ArrayList<>();
    tell(found, "no hook in ", bare.stream().filter(queue -> queue.commands().isEmpty()).toList());
    tell(
        found,
        "one of the two hooks is missing in ",
        bare.stream().filter(queue -> !queue.commands().isEmpty()).toList());
    tell(found, "hooks on a job's first host only in ", firstHost);
    tell(found, "another command, which may or may not run the hooks, in ", other);
    boolean lacking = !bare.isEmpty() || !firstHost.isEmpty();
    Optional<String> doubt = lacking ? doubt() : Optional.empty();
    doubt.ifPresent(found::add);
    String message = String.join("\n", found);
    String remedy =
        "where jobs go unmeasured, add the lines of %s to the queue as %s and %s, and run badmin reconfig"
            .formatted(lines, Hook.PRE.key(dialect), Hook.POST.key(dialect));
    return lacking && doubt.isEmpty()
        ? Result.warn(message, remedy)
        : Result.unknown(message, remedy);
  }

  /** Why the jobs of a queue without the hooks may run them all the same. */
  private Optional<String> doubt() {
    if (dialect == Dialect.LAVA) {
      return Optional.empty();
    }
    try {
      List<Hooks> profiles =
          lsf.applicationHooks().stream().filter(profile -> !profile.commands().isEmpty()).toList();
      if (!profiles.isEmpty()) {
        return Optional.of(
            "jobs may get them from an application profile, or from the cluster's default one: "
                + names(profiles));
      }
    } catch (LsfException e) {
      return Optional.of("jobs may get them from an application profile: " + e.getMessage());
    }
    // One queue with the hooks shows that this site sets them there, and that LSF prints them.
    return queues.stream().anyMatch(QueueCheck::runsAny)
        ? Optional.empty()
        : Optional.of("hooks that are set for the whole cluster, as by an esub, do not show here");
  }

  private List<Hooks> queues(Cover wanted) {
    return queues.stream()
        .filter(
            queue ->
                Collections.min(List.of(cover(queue, Hook.PRE), cover(queue, Hook.POST))) == wanted)
        .toList();
  }

  private Cover cover(Hooks queue, Hook hook) {
    String best = queue.commands().get(hook.key(dialect));
    if (best != null) {
      return hook.isRunBy(best) ? Cover.HOOK : Cover.OTHER_COMMAND;
    }
    String onFirstHost = queue.commands().get(hook.firstHostKey());
    if (onFirstHost != null) {
      return hook.isRunBy(onFirstHost) ? Cover.FIRST_HOST : Cover.OTHER_COMMAND;
    }
    return Cover.NONE;
  }

  private static boolean runsAny(Hooks queue) {
    return queue.commands().values().stream()
        .anyMatch(command -> Hook.PRE.isRunBy(command) || Hook.POST.isRunBy(command));
  }

  private static void tell(List<String> found, String what, List<Hooks> some) {
    if (!some.isEmpty()) {
      found.add(what + Words.count(some.size(), "queue") + ": " + names(some));
    }
  }

  private static String names(List<Hooks> some) {
    String names =
        some.stream().limit(MOST_NAMED).map(Hooks::name).collect(Collectors.joining(", "));
    return some.size() > MOST_NAMED
        ? names + " and " + (some.size() - MOST_NAMED) + " more"
        : names;
  }
}
