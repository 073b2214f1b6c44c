package io.bhealth.setup;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.config.ConfigFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LayoutTest {
  private static final Layout.Wishes IN_ETC =
      new Layout.Wishes(Path.of("/etc/bhealth"), null, null, null, null);

  @Test
  void aClusterKeepsItsStoreAndStateUnderVar() throws Exception {
    Layout layout = Layout.plan(IN_ETC, machine(Map.of()));

    assertThat(layout.store()).hasToString("/var/lib/bhealth/bhealth.db");
    assertThat(layout.stateDir()).hasToString("/var/lib/bhealth-host");
    assertThat(layout.pollerUser()).isEqualTo("lsfadmin");
  }

  @Test
  void theProfileOfTheCallersLsfIsWrittenDown(@TempDir Path conf) throws Exception {
    Path profile = Files.createFile(conf.resolve("profile.lsf"));
    Layout layout = Layout.plan(IN_ETC, machine(Map.of("LSF_ENVDIR", conf.toString())));

    Path file =
        Files.writeString(
            conf.resolve("c.yaml"),
            ConfigTemplate.fill(Path.of("."), layout, Ways.SPOOL_ALONE, SweepProspect.Way.NONE));

    assertThat(ConfigFile.read(file).lsf().profile()).isEqualTo(profile);
  }

  @Test
  void aNewSiteSendsDatadogTheValuesOfItsOwnChecks(@TempDir Path conf) throws Exception {
    Layout layout = Layout.plan(IN_ETC, machine(Map.of()));
    String text =
        ConfigTemplate.fill(Path.of("."), layout, Ways.SPOOL_ALONE, SweepProspect.Way.NONE);

    Path file = Files.writeString(conf.resolve("c.yaml"), text);

    assertThat(ConfigFile.read(file).metrics().sent().values().name()).isEqualTo("DATADOG");
  }

  private static Machine machine(Map<String, String> environment) {
    return new Machine(Path.of("/opt/bhealth"), "lsfadmin", environment);
  }
}
