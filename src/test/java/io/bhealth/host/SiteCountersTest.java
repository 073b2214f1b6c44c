package io.bhealth.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bhealth.judge.CounterJudge;
import io.bhealth.model.Rise;
import io.bhealth.model.Sample;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SiteCountersTest {
  private static final String ADDED =
      "deadline: 50s, additional_hw_counters: [req_remote_access_errors, rx_read_requests]";
  private TestHost host;

  @BeforeEach
  void createHost(@TempDir Path directory) throws IOException {
    host = new TestHost(directory, 1);
  }

  @Test
  void theOneWithALimitIsReportedAndJudged() throws IOException {
    host.configure(ADDED, "limits: {req_remote_access_errors: {warn: 5}}");
    host.tick();
    host.sim.port(0).raise("req_remote_access_errors", 5).raise("rx_read_requests", 900);
    host.tick();

    Sample record = host.records().get(1);
    assertThat(record.rises()).map(Rise::counter).containsExactly("req_remote_access_errors");
    assertThat(
            new CounterJudge(host.config().limits())
                .judgeHost(
                    "n01", record.statuses(), record.rises(), record.at(), null, rise -> true))
        .map(finding -> finding.kind() + " " + finding.severity() + " " + finding.summary())
        .containsExactly("OTHER_ERRORS WARN req_remote_access_errors 5 in 60 s");
  }

  @ParameterizedTest
  @CsvSource({
    "req_remote_access_errors: {fail: 5}, may only warn",
    "rx_write_requests: {warn: 5}, unknown key"
  })
  void aLimitMustWarnAndBeOfACounterThatIsRead(String limit, String mistake) throws IOException {
    host.configure(ADDED, "limits: {" + limit + "}");
    assertThatThrownBy(host::config).hasMessageContaining(mistake);
  }
}
