package io.bhealth.exec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.bhealth.testing.Wait;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class TimeboxTest {
  private static final Duration AMPLE = Duration.ofMinutes(1);

  @Test
  void givesTheWorksResultOrFailure() throws IOException {
    IOException own = new NoSuchFileException("gone");

    assertThat(Timebox.call("disk", AMPLE, () -> 7)).isEqualTo(7);
    assertThatThrownBy(
            () ->
                Timebox.call(
                    "disk",
                    AMPLE,
                    () -> {
                      throw own;
                    }))
        .isSameAs(own);
    assertThatThrownBy(() -> Timebox.call("disk", AMPLE, () -> Integer.parseInt("x")))
        .isInstanceOf(IOException.class)
        .hasMessageStartingWith("disk: java.lang.NumberFormatException");
  }

  @Test
  void sendsNoMoreWorkWhileTooMuchIsStuck() throws Exception {
    Timebox disk = new Timebox("disk", 2);
    CompletableFuture<Integer> mended = new CompletableFuture<>();
    for (int i = 0; i < 2; i++) {
      assertThatThrownBy(() -> disk.call(Duration.ZERO, mended::get))
          .hasMessage("no answer in time from disk");
    }
    assertThatThrownBy(() -> disk.call(AMPLE, () -> 7)).hasMessage("still no answer from disk");

    mended.complete(0);

    Wait.until(
        "the disk is tried again", () -> catchThrowable(() -> disk.call(AMPLE, () -> 7)) == null);
  }
}
