package io.bhealth.lsf;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class CommentsTest {
  @Test
  void keepsWhatItCanOfTheMeaning() {
    assertThat(Comments.comment(" mlx5_0/1: 500 errors\nat 42% load; job 4800[3] \"$(id)\" "))
        .isEqualTo("mlx5_0/1 500 errors at 42 percent load job 4800.3 id");
  }

  @Test
  void marksOnce() {
    assertThat(Comments.closing("bhealth - bad cable")).isEqualTo("bhealth - bad cable");
    assertThat(Comments.closing("bad cable")).isEqualTo("bhealth - bad cable");
    assertThat(Comments.closing("")).isEqualTo("bhealth - no reason given");
    assertThat(Comments.opening("bhealth - verified")).isEqualTo("bhealth opened - verified");
  }

  @Property(tries = 300, seed = "1")
  void anyTextBecomesOneShortMarkedLine(@ForAll String text) {
    String comment = Comments.closing(text + "x y".repeat(text.length()));
    assertThat(comment).matches("bhealth - [A-Za-z0-9 ._@/-]{1,190}");
    assertThat(Comments.closing(comment)).isEqualTo(comment);
  }
}
