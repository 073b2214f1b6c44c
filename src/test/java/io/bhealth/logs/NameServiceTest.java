package io.bhealth.logs;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class NameServiceTest {
  @Test
  void givesUpOnALookupThatNeverEnds() {
    CompletableFuture<InetAddress[]> lookup = new CompletableFuture<>();
    assertThat(new NameService(host -> lookup.join(), Duration.ZERO).ipsOf(List.of("n1")))
        .isEmpty();
    lookup.cancel(true);
  }
}
