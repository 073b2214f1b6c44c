package io.bhealth.closing;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.model.Decision;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Moment;
import io.bhealth.model.Spent;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClosureMachineTest {
  private static final Instant NOW = Instant.parse("2026-01-05T08:00:00Z");
  private static final Moment ON_HOST = new Moment("boot", Duration.ofHours(1), NOW);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # closure     | episode     | event          | closure       | episode     | spent | effects
          NONE          |             | CLOSE          | CLOSING       |             |       | intend CLOSE
          NONE          | HOLD        | CLOSE          | CLOSING       |             |       | intend CLOSE
          NONE          |             | HOLD           | NONE          | HOLD        |       | add HOLD
          NONE          | HOLD        | WOULD_CLOSE    | NONE          | WOULD_CLOSE |       | add WOULD_CLOSE
          OURS          |             | OPEN           | OPENING       |             |       | intend OPEN
          CLOSING       |             | not done       | NONE          |             |       | DROP
          OPENING       |             | not done       | OURS          |             |       | DROP
          NONE          | HOLD        | not done       | NONE          | HOLD        |       |
          CLOSING       |             | closed by us   | OURS          |             |       | CONFIRM
          OURS          |             | closed by us   | OURS          |             |       |
          OPENING       |             | closed by us   | OURS          |             |       | DROP
          NONE          |             | closed by us   | OURS          |             |       | DROP
          CLOSING       |             | closed by them | SOMEONE_ELSES |             |       | DROP
          OURS          |             | closed by them | SOMEONE_ELSES |             |       | DROP
          NONE          | HOLD        | closed by them | SOMEONE_ELSES |             |       | DROP
          NONE          | WOULD_CLOSE | closed by them | SOMEONE_ELSES |             |       | DROP
          SOMEONE_ELSES |             | closed by them | SOMEONE_ELSES |             |       |
          NONE          | HOLD        | seen open      | NONE          | HOLD        |       |
          CLOSING       |             | seen open      | NONE          |             | all   | CONFIRM, add OPEN
          OURS          |             | seen open      | NONE          |             | all   | add OPEN
          OPENING       |             | seen open      | NONE          |             | rises | CONFIRM
          SOMEONE_ELSES |             | seen open      | NONE          |             | all   |
          NONE          | HOLD        | fails          | NONE          | HOLD        |       |
          NONE          | HOLD        | passes         | NONE          |             |       |
          OURS          |             | passes         | OURS          |             |       |
          NONE          | HOLD        | exemption ends | NONE          | HOLD        | rises |
          """)
  void transitions(
      Closure closure,
      Decision.Action episode,
      String event,
      Closure nextClosure,
      Decision.Action nextEpisode,
      String spent,
      String effects) {
    ClosureMachine.Transition next =
        ClosureMachine.next(new Standing(closure, false, episode, Spent.NOTHING), event(event));

    assertThat(next.standing().closure()).isEqualTo(nextClosure);
    assertThat(next.standing().episode()).isEqualTo(nextEpisode);
    assertThat(next.standing().spent())
        .isEqualTo(
            spent == null
                ? Spent.NOTHING
                : new Spent(
                    ON_HOST, NOW, spent.equals("all") ? new Spent.Opening(NOW, ON_HOST) : null));
    assertThat(next.effects().stream().map(ClosureMachineTest::words))
        .containsExactly(effects == null ? new String[0] : effects.split(", ", -1));
  }

  @ParameterizedTest
  @CsvSource({
    "OURS,    true,  LINK_DOWN,       false, true",
    "OURS,    true,  PHYSICAL_ERRORS, false, false",
    "OURS,    false, LINK_DOWN,       false, false",
    "OURS,    false, LINK_DOWN,       true,  true",
    "OURS,    false, PHYSICAL_ERRORS, true,  false",
    "CLOSING, false, LINK_DOWN,       true,  false",
  })
  void aClosureIsForDownLinksAloneUntilItHasAnotherCause(
      Closure closure, boolean before, FindingKind failure, boolean byRestart, boolean after) {
    Standing standing = new Standing(closure, before, null, Spent.NOTHING);
    ClosureEvent judged =
        new ClosureEvent.Judged(List.of(DeciderTest.failure(failure)), byRestart, false);

    assertThat(ClosureMachine.next(standing, judged).standing().linkDownOnly()).isEqualTo(after);
  }

  private static ClosureEvent event(String words) {
    List<Finding> failures = List.of(DeciderTest.failure(FindingKind.LINK_DOWN));
    return switch (words) {
      case "not done" -> new ClosureEvent.NotDone();
      case "closed by us" -> new ClosureEvent.SeenClosed(true);
      case "closed by them" -> new ClosureEvent.SeenClosed(false);
      case "seen open" -> new ClosureEvent.SeenOpen("n1", NOW, ON_HOST);
      case "fails" -> new ClosureEvent.Judged(failures, false, false);
      case "passes" -> new ClosureEvent.Judged(List.of(), false, false);
      case "exemption ends" -> new ClosureEvent.ExemptionEnded(NOW, ON_HOST);
      default ->
          new ClosureEvent.Decided(
              new Decision(NOW, "n1", Decision.Action.valueOf(words), "why", failures, List.of()));
    };
  }

  private static String words(ClosureMachine.Effect effect) {
    if (effect instanceof ClosureMachine.Add add) {
      return "add " + add.decision().action();
    }
    return effect instanceof ClosureMachine.Intend intend
        ? "intend " + intend.decision().action()
        : effect.toString();
  }
}
