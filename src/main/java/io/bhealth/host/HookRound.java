package io.bhealth.host;

import static java.util.Objects.requireNonNull;

import io.bhealth.config.Config;
import io.bhealth.model.Notice;
import io.bhealth.model.RunEvent;
import io.bhealth.model.RunRef;
import io.bhealth.model.Sample;
import io.bhealth.spool.Spool;
import java.io.IOException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Consumer;

/** Answers hooks that arrived together, under the state's lock. */
final class HookRound {
  /** Reads the ports. */
  interface Reading {
    Draft take(Occasion occasion) throws IOException;
  }

  private final Config config;
  private final Courier courier;
  private final Deadline deadline;
  private final Consumer<String> warnings;

  HookRound(Config config, Courier courier, Deadline deadline, Consumer<String> warnings) {
    this.config = config;
    this.courier = courier;
    this.deadline = deadline;
    this.warnings = warnings;
  }

  /** In the hooks' order. {@code agrees} says whether the gate may go by a notice. */
  List<Sampled> answer(
      List<Occasion.Hook> hooks,
      HostState before,
      Reading reading,
      BiPredicate<Notice, HostState> agrees)
      throws IOException {
    IdentityHashMap<Occasion.Hook, Sampled> answers = new IdentityHashMap<>();
    List<Occasion.JobEnd> ends = new ArrayList<>();
    List<Occasion.JobStart> starts = new ArrayList<>();
    for (Occasion.Hook hook : hooks) {
      Optional<Receipts.Receipt> receipt = before.receipts().find(hook);
      if (receipt.isPresent()) {
        answers.put(hook, repeat(hook, receipt.get(), before));
      } else if (hook instanceof Occasion.JobStart start) {
        starts.add(start);
      } else if (hook instanceof Occasion.JobEnd end) {
        ends.add(end);
      }
    }
    if (!starts.isEmpty() || !ends.isEmpty()) {
      Draft draft = reading.take(starts.isEmpty() ? ends.get(0) : starts.get(0));
      // A job that takes the slot of another has shared nothing with it.
      for (Occasion.JobEnd end : ends) {
        answers.put(end, new Sampled(draft.end(end), true, false));
      }
      start(starts, draft, agrees, answers);
    }
    List<Sampled> inOrder = new ArrayList<>();
    for (Occasion.Hook hook : hooks) {
      inOrder.add(requireNonNull(answers.get(hook)));
    }
    return inOrder;
  }

  private void start(
      List<Occasion.JobStart> starts,
      Draft draft,
      BiPredicate<Notice, HostState> agrees,
      IdentityHashMap<Occasion.Hook, Sampled> answers)
      throws IOException {
    int cap = config.host().maxRunsPerUser();
    Optional<String> reason = reasonToRefuse(starts, draft.state(), agrees);
    Map<String, Occasion.JobStart> refused = new LinkedHashMap<>();
    for (Occasion.JobStart start : starts) {
      Sample record;
      if (reason.isEmpty() || draft.state().runs().wasRefused(start.job(), start.caller())) {
        record = draft.start(start, cap);
      } else {
        record = draft.refuse(start, reason.get());
        refused.put(Spool.fileName(record), start);
      }
      answers.put(start, new Sampled(record, true, false));
    }
    draft.commit();
    if (!refused.isEmpty()) {
      // Where the poller does not hear of the fault, a refusal would buy nothing.
      refused
          .keySet()
          .retainAll(
              courier.deliverOrWithdraw(List.copyOf(refused.keySet()), share(0.5), warnings));
      for (Occasion.JobStart start : refused.values()) {
        answers.put(start, new Sampled(draft.startInstead(start, cap), true, false));
      }
      draft.commit();
    }
  }

  private Optional<String> reasonToRefuse(
      List<Occasion.JobStart> starts, HostState state, BiPredicate<Notice, HostState> agrees) {
    for (Occasion.JobStart start : starts) {
      if (!state.runs().wasRefused(start.job(), start.caller())) {
        return new Gate(config)
            .refusal(
                state,
                () ->
                    courier
                        .notice(true, share(0.4), warnings)
                        .filter(notice -> agrees.test(notice, state)));
      }
    }
    return Optional.empty();
  }

  /** The hook was recorded, and its answer was lost, or it gave up waiting for that. */
  private Sampled repeat(Occasion.Hook hook, Receipts.Receipt receipt, HostState state) {
    String reason = receipt.refusal();
    // The lock is still held, so a hung spool gets only some of the time.
    RunEvent refusal =
        reason != null && courier.deliver(true, share(0.3), warnings)
            ? new RunEvent.Refused(new RunRef(hook.job(), hook.caller(), state.sequence()), reason)
            : null;
    return new Sampled(state.sample(List.of(), List.of(), refusal), false, false);
  }

  private Deadline share(double fraction) {
    return Deadline.after(deadline.share(fraction));
  }
}
