package io.bhealth.ib;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.bhealth.exec.Command;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.sim.StandInOpensm;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OpensmHelperTest {
  private static final String SITE =
      """
      congestion_control TRUE # the key is 5ec2e7
      cc_key 0x5ec2e7
      cc_sw_cong_setting_control_map 0x14
      cc_sw_cong_setting_threshold 2
      cc_ca_cong_setting_control_map 1
      cc_cct 0:0,0:1
      """;
  private static final String CHANGE = "set\ncc_sw_cong_setting_threshold 2 9\n";

  @TempDir Path dir;
  private Path conf;
  private StandInOpensm opensm;

  @BeforeEach
  void start() throws IOException {
    conf = Files.writeString(dir.resolve("opensm.conf"), SITE);
    Files.setPosixFilePermissions(conf, PosixFilePermissions.fromString("rw-------"));
    opensm = new StandInOpensm(dir.resolve("sm"), conf);
  }

  @AfterEach
  void stop() {
    opensm.close();
  }

  @Test
  void changesTheValueAndSignalsTheDaemon() throws IOException {
    assertThat(ask(conf, CHANGE)).isEqualTo(new OpensmHelper.Answer("done\n", 0));
    assertThat(opensm.loaded()).isEqualTo(SITE.replace("threshold 2", "threshold 9"));
  }

  @Test
  void showsNoKeyAndNoComment() throws IOException {
    assertThat(ask(conf, "show\n").text())
        .isEqualTo(
            "done\n" + SITE.replace(" # the key is 5ec2e7", "").replace("cc_key 0x5ec2e7", ""));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "set",
        "set\ncc_sw_cong_setting_threshold 2 16",
        "set\ncc_sw_cong_setting_threshold 16 2",
        "set\ncc_sw_cong_setting_threshold 2 -1",
        "set\ncc_sw_cong_setting_threshold 2 0x3",
        "set\ncc_sw_cong_setting_threshold 2 3 more",
        "set\ncc_sw_cong_setting_threshold 5 3",
        "set\ncc_sw_cong_setting_marking_rate 0 65536",
        "set\ncc_ca_cong_setting_ccti_increase 0 0 256",
        "set\ncc_ca_cong_setting_ccti_timer 16 0 1",
        "set\ncc_sw_cong_setting_control_map 20 0",
        CHANGE + "event_plugin_name 0 1"
      })
  void refusesAllElse(String request) throws IOException {
    assertThat(ask(conf, request).status()).isEqualTo(1);
    assertThat(conf).hasContent(SITE);
    assertThat(opensm.loaded()).isEmpty();
  }

  @Test
  void refusesAFileThatNoOpenSmRunsWith() throws IOException {
    Path other = Files.copy(conf, dir.resolve("other"));

    assertThat(ask(other, CHANGE).text()).contains("no OpenSM");
    assertThat(other).hasContent(SITE);
  }

  @Test
  void refusesADirectoryThatOthersCanWrite() throws IOException {
    Files.setPosixFilePermissions(dir, PosixFilePermissions.fromString("rwxrwx---"));

    assertThat(ask(conf, CHANGE).text()).contains(dir + " must belong to root");
    assertThat(conf).hasContent(SITE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "cc_ca_cong_setting_ccti_timer 10 20 | timer takes a service level before",
        "cc_ca_cong_setting_ccti_timer 16 0 20 | there is no service level 16",
        "cc_sw_cong_setting_threshold 0 2 3 | threshold takes no service level",
        "cc_sw_cong_setting_threshold 2 16 | must be from 0 to 15, not 16",
        "cc_sw_cong_setting_threshold 9 5 | threshold is 2, not 9"
      })
  void saysWhatIsWrongWithALine(String line, String reason) throws IOException {
    assertThat(ask(conf, "set\n" + line).text()).contains(reason);
  }

  @Test
  void makesOneChangeAtATime() throws IOException {
    try (FileChannel other = FileChannel.open(dir.resolve(".bhealth-opensm.lock"), CREATE, WRITE)) {
      other.lock();
      assertThatIOException()
          .isThrownBy(() -> ask(conf, CHANGE))
          .withMessageContaining("another bhealth-opensm");
      assertThat(conf).hasContent(SITE);
    }
  }

  @Test
  void theCallerLearnsOfOpenSmsEndFromTheExitStatus() throws IOException {
    OpensmHelper.Answer answer =
        new OpensmHelper(
                conf,
                command -> {
                  opensm.close();
                  return new ProcessRunner().run(Command.of(List.of("true"), command.deadline()));
                })
            .answer(new ByteArrayInputStream(CHANGE.getBytes(UTF_8)));
    String replay = "cat >/dev/null; echo 'failed: in other words'; exit " + answer.status();

    assertThat(
            Opensm.of(
                    conf,
                    List.of("sh", "-c", replay, "/bhealth-opensm"),
                    Duration.ofSeconds(30),
                    new ProcessRunner(),
                    () -> {})
                .change(Map.of(), Map.of()))
        .contains(new Opensm.Failure("in other words", true));
  }

  private static OpensmHelper.Answer ask(Path file, String request) throws IOException {
    return new OpensmHelper(file, new ProcessRunner())
        .answer(new ByteArrayInputStream(request.getBytes(UTF_8)));
  }
}
