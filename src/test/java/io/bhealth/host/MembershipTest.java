package io.bhealth.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.config.ConfigFile;
import io.bhealth.model.HostMembers;
import io.bhealth.model.Moment;
import io.bhealth.model.Notice;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MembershipTest {
  private static final HostMembers IN = new HostMembers(Map.of("gpus", List.of("n1")));

  @TempDir Path dir;
  private Membership membership;

  @BeforeEach
  void joinTheGroup() throws Exception {
    membership =
        new Membership(
            ConfigFile.read(
                Files.writeString(
                    dir.resolve("bhealth.yaml"),
                    "{host: {state_dir: .}, links: [{hosts: gpus, rate: 400}]}")));
    assertThat(renew(0, false, notice("n1", "n2"))).isEqualTo(IN);
  }

  private static Optional<Notice> notice(String... members) {
    return Optional.of(
        new Notice(
            Instant.EPOCH,
            List.of(),
            Map.of(),
            null,
            new HostMembers(Map.of("gpus", List.of(members)))));
  }

  private HostMembers renew(int minute, boolean hook, Optional<Notice> notice) {
    return membership.renewed(
        "n1", new Moment("boot", Duration.ofMinutes(minute), Instant.EPOCH), hook, () -> notice);
  }

  @Test
  void aTimerRenewsItAfterFiveMinutesAndAHookAfterAnHour() {
    assertThat(renew(4, false, notice("n2"))).isEqualTo(IN);
    assertThat(renew(59, true, notice("n2"))).isEqualTo(IN);
    assertThat(renew(5, false, notice("n2"))).isEqualTo(HostMembers.NONE);
    assertThat(renew(65, true, notice("n1"))).isEqualTo(IN);
  }

  @Test
  void itStandsWhileThereIsNoNotice() {
    assertThat(renew(600, false, Optional.empty())).isEqualTo(IN);
  }

  @Test
  void anotherHostsCopyOrADamagedOneIsNone() throws Exception {
    assertThat(membership.known("n2")).isEqualTo(HostMembers.NONE);
    Files.writeString(dir.resolve("membership.json"), "{");
    assertThat(membership.known("n1")).isEqualTo(HostMembers.NONE);
    assertThat(renew(1, true, notice("n1"))).isEqualTo(IN);
  }
}
