package io.bhealth.poller;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.lsf.Dialect;
import io.bhealth.testing.Integration;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Bit-error rates and modules in an ibdiagnet dump. */
@Integration
class DumpPhysicsTest {
  private static final String RATES = "NodeGuid,PortGuid,PortNum,field12,field13,field14,field15\n";
  private static final String MODULES =
      "NodeGuid,PortNum,Vendor,PN,SN,Temperature,LowTemperatureAlarm,HighTemperatureAlarm,SupplyVoltageReporting,LowSupplyVoltageAlarm,HighSupplyVoltageAlarm,RX1Power,RX2Power\n";

  @TempDir Path dir;

  @Test
  void readingsGoByTheSitesLimitsAndOnlyWarn() throws Exception {
    JsonNode dump =
        imported(
            "limits: {raw_ber: {fail: 1e-5}, module_rx_power: {warn: -6}}",
            section(
                    "PHY_DB16",
                    RATES + "0x1,0x1,1,2,5,15,255\n0x1,0x1,2,4,9,3,12\n0x1,0x1,3,0,0,N/A,N/A")
                + section(
                    "CABLE_INFO",
                    MODULES
                        + """
                        0x1,1,"Acme","AOC","MT77","55C",-10C,80C,33000,29700,36300,-999.999 dBm,1.5 dBm
                        0x1,2,Acme,AOC,MT88,85C,-10C,80C,2.5,2.97,3.63,0.1mW,1.2mW
                        0x1,3,Acme,DAC,MT99,N/A,N/A,N/A,0,0,0,N/A,N/A
                        0x1,4,NA,NA,NA,55,0,1,3300,0,1,0.001,0.001"""));

    assertThat(dump.get("findings").findValuesAsText("severity")).containsOnly("warn");
    assertThat(dump.get("findings").findValuesAsText("summary"))
        .containsExactly(
            "raw_ber 2e-5",
            "effective_ber 3e-12",
            "module_temperature 85 C",
            "module_voltage 2.5 V",
            "module_rx_power -10 dBm");
    assertThat(dump.at("/findings/0/message").asText())
        .contains("port 1", "average since", "the cable is Acme AOC, serial MT77");
    assertThat(dump.at("/physical/0/readings").findValuesAsText("value"))
        .containsExactly("2.0E-5", "0.0", "55.0", "3.3", "1.5");
    assertThat(dump.at("/physical/2/module/serial").asText()).isEqualTo("MT99");
    assertThat(dump.at("/physical/2/readings")).isEmpty();
    assertThat(dump.at("/physical/3/module").isNull()).isTrue();
  }

  @Test
  void aRateIsComparedWithThoseOfLikeLinks() throws Exception {
    StringBuilder ports =
        new StringBuilder("NodeGuid,PortNum,PortState,LinkWidthActv,LinkSpeedActv");
    StringBuilder rates = new StringBuilder(RATES + "0x1,0x1,8,1,3,1,5");
    for (int port = 1; port <= 7; port++) {
      ports.append("\n0x1," + port + ",4,2,2048");
      rates.append("\n0x1,0x1," + port + (port == 3 ? ",9,7" : ",4,9") + ",15,255");
    }
    JsonNode dump =
        imported(
            "",
            section("NODES", "NodeDesc,NodeType,NodeGUID\nleaf1,2,0x1")
                + section("PORTS", ports + "\n0x1,8,1,2,2048")
                + section("LINKS", "NodeGuid1,PortNum1,NodeGuid2,PortNum2")
                + section("PHY_DB16", rates.toString()));
    assertThat(dump.get("findings").findValuesAsText("message"))
        .singleElement()
        .asString()
        .contains(
            "leaf1", "port 3: raw_ber was 9e-7, against a median of 4e-9 on 6 comparable ports");
  }

  @Test
  void anotherLayoutCostsOnlyItsRows() throws Exception {
    JsonNode dump =
        imported(
            "",
            section("PHY_DB16", RATES + "0x1,0x1,1,2,5\n0x1,0x1,2,x,y,z,w\n0x1,0x1,3,2,5,15,255")
                + section("CABLE_INFO", "Guid,Port\n0x1,1"));
    assertThat(dump.get("outcome").asText()).isEqualTo("stored");
    assertThat(dump.get("findings").findValuesAsText("detail"))
        .hasSize(3)
        .contains(
            "PHY_DB16 has 2 rows that could not be read",
            "CABLE_INFO has 1 row that could not be read");
  }

  private static String section(String name, String rows) {
    return "START_" + name + "\n" + rows + "\nEND_" + name + "\n\n";
  }

  private JsonNode imported(String yaml, String dump) throws Exception {
    Path file = Files.writeString(dir.resolve("ibdiagnet2.db_csv"), dump);
    try (PollerRig rig = new PollerRig(dir, Dialect.IBM, 1, yaml)) {
      return rig.json("import ibdiagnet " + file + " --time 2026-01-05T07:00Z");
    }
  }
}
