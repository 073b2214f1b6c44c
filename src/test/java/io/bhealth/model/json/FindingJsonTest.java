package io.bhealth.model.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.model.Attribution;
import io.bhealth.model.Evidence;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.PortId;
import io.bhealth.model.Severity;
import java.util.List;
import org.junit.jupiter.api.Test;

class FindingJsonTest {
  private static final Finding SILENT =
      Finding.of(FindingKind.UNMEASURED, Severity.WARN, "n01", null, "silent", "no sample for 1 h");
  private static final Finding ERRORS =
      Finding.of(
              FindingKind.PHYSICAL_ERRORS,
              Severity.FAIL,
              "n01",
              PortId.of(Samples.status(Samples.PORT)),
              "symbol_error +500",
              "symbol_error rose by 500")
          .withEvidence(
              new Evidence(
                  "symbol_error", 500, true, 480, Samples.START.time(), Samples.END.time(), 0.4))
          .inJob(Attribution.SHARED, false);

  @Test
  void readsWhatItWrote() {
    for (Finding finding : List.of(SILENT, ERRORS)) {
      assertThat(FindingJson.read(Json.read(Json.write(FindingJson.write(finding)))))
          .isEqualTo(finding);
    }
  }

  @Test
  void theMessageStandsAlone() {
    assertThat(FindingJson.write(ERRORS))
        .containsEntry("kind", "physical-errors")
        .containsEntry("severity", "fail")
        .containsEntry("attribution", "shared")
        .containsEntry("from", "2026-01-01T00:00:00Z")
        .containsEntry("message", "n01 mlx5_0/1: symbol_error rose by 500");
  }

  @Test
  void whatIsUnknownIsWrittenAsNull() {
    assertThat(new String(Json.write(FindingJson.write(SILENT)), UTF_8))
        .contains("\"port\":null", "\"attribution\":null", "\"amount\":null");
  }
}
