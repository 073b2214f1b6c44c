package io.bhealth.setup;

import io.bhealth.lsf.Dialect;
import io.bhealth.lsf.Hooks;
import io.bhealth.lsf.LsfCommands;
import io.bhealth.lsf.LsfException;
import io.bhealth.model.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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
  private final HookPaths paths;
  private final List<Hooks> queues;

  private QueueCheck(LsfCommands lsf, HookPaths paths) throws LsfException {
    this.lsf = lsf;
    this.dialect = lsf.identify().dialect();
    this.lines = paths.configFile().resolveSibling(Snippet.QUEUES.fileName());
    this.paths = paths;
    this.queues = lsf.queueHooks();
  }

  static Result of(LsfCommands lsf, HookPaths paths) {
    try {
      return new QueueCheck(lsf, paths).judge();
    } catch (LsfException e) {
      return Result.unknown(String.valueOf(e.getMessage()), "read bqueues -l yourself");
    }
  }

  private Result judge() {
    Map<HookPaths.Stray, List<Hooks>> strays = strays();
    if (queues(Cover.HOOK).size() == queues.size() && strays.isEmpty()) {
      return Result.ok("every queue runs both hooks: " + names(queues));
    }
    List<Hooks> bare = queues(Cover.NONE);
    List<Hooks> firstHost = queues(Cover.FIRST_HOST);
    List<String> found = new ArrayList<>();
    tell(found, "no hook in ", bare.stream().filter(queue -> queue.commands().isEmpty()).toList());
    for (Hook hook : Hook.values()) {
      tell(
          found,
          "no " + hook.script() + " hook in ",
          queues(hook, Cover.NONE).stream().filter(queue -> !queue.commands().isEmpty()).toList());
    }
    tell(found, "hooks on a job's first host only in ", firstHost);
    for (Hook hook : Hook.values()) {
      tell(
          found,
          "another command, which may or may not run the " + hook.script() + " hook, in ",
          queues(hook, Cover.OTHER_COMMAND));
    }
    strays.forEach((stray, some) -> tell(found, stray.describe() + ", in ", some));
    boolean lacking = !bare.isEmpty() || !firstHost.isEmpty();
    Optional<String> doubt = lacking ? doubt() : Optional.empty();
    doubt.ifPresent(found::add);
    String message = String.join("\n", found);
    String remedy =
        ("where jobs go unmeasured, give the queue the lines of %s as %s and %s, after any command of"
                + " its own as that file shows, and run badmin reconfig")
            .formatted(lines, Hook.PRE.key(dialect), Hook.POST.key(dialect));
    return (lacking && doubt.isEmpty())
            || strays.keySet().stream().anyMatch(HookPaths.Stray::isMissing)
        ? Result.warn(message, remedy)
        : Result.unknown(message, remedy);
  }

  /** The recommended lines skip a hook that is not there, so nothing else shows a stale path. */
  private Map<HookPaths.Stray, List<Hooks>> strays() {
    Map<HookPaths.Stray, List<Hooks>> strays = new LinkedHashMap<>();
    for (Hooks queue : queues) {
      Stream.of(Hook.values())
          .flatMap(
              hook ->
                  paths.strays(hook, queue.commands().getOrDefault(hook.key(dialect), "")).stream())
          .distinct()
          .forEach(stray -> strays.computeIfAbsent(stray, unused -> new ArrayList<>()).add(queue));
    }
    return strays;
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

  private List<Hooks> queues(Hook hook, Cover wanted) {
    return queues.stream().filter(queue -> cover(queue, hook) == wanted).toList();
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
