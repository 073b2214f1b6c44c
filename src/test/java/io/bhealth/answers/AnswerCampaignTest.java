package io.bhealth.answers;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.testing.InMemory;
import io.bhealth.testing.Integration;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Integration
class AnswerCampaignTest {
  @Test
  void aShortSeedMeetsTheTargets(@TempDir(factory = InMemory.class) Path work) {
    Scoreboard board = AnswerCampaign.score(work, List.of(new Plan(2, 120, false)));

    assertThat(board.meetsTargets()).as(board.report()).isTrue();
    assertThat(
            board.jobs(
                question ->
                    question.isAboutAKill()
                        && question.sentence().startsWith("No: not the network")))
        .isPositive();
    assertThat(board.jobs(question -> true)).isEqualTo(120);
    assertThat(board.jobs(question -> question.answer().isYes())).isPositive();
    assertThat(board.jobs(question -> question.answer() == Answer.NO)).isPositive();
  }
}
