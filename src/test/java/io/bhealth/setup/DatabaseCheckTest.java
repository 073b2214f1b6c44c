package io.bhealth.setup;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.testing.Integration;
import io.bhealth.testing.Postgres;
import org.junit.jupiter.api.Test;

@Integration
class DatabaseCheckTest {
  private final Postgres server = Postgres.shared();

  @Test
  void namesWhatIsWrongAndNeverThePassword() {
    String url = server.emptyDatabase();
    String guarded = url.replace("user=bhealth", "user=guarded&password=");
    assertThat(DatabaseCheck.of(url).message()).contains("can lose records");
    assertThat(DatabaseCheck.of(guarded + Postgres.PASSWORD).message())
        .contains("holds a password")
        .doesNotContain(Postgres.PASSWORD);
    assertThat(DatabaseCheck.of(guarded + "hush").message())
        .contains("password authentication failed")
        .doesNotContain("hush");
    assertThat(DatabaseCheck.of(url.replaceAll("/store\\d+", "/postgres")).message())
        .contains("may not make or change tables");
  }
}
