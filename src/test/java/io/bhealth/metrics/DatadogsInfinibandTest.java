package io.bhealth.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigFile;
import io.bhealth.host.Observer;
import io.bhealth.model.metric.Point;
import io.bhealth.testing.Corpus;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * With {@code dogstatsd_values: datadog}, a sysfs tree gives the lines that Datadog's check would
 * send. The expected lines come from its rules, applied here to the same files.
 */
class DatadogsInfinibandTest {
  /** The check's lists of names. */
  private static final String COUNTERS =
      "VL15_dropped|symbol_error|link_(downed|error_recovery)|local_link_integrity_errors"
          + "|excessive_buffer_overrun_errors|port_rcv_(remote_physical_|switch_relay_)?errors"
          + "|port_xmit_wait|port_(rcv|xmit)_(constraint_errors|discards|(data|packets)(_64)?)"
          + "|(port_)?(uni|multi)cast_(rcv|xmit)_packets";

  private static final String HW_COUNTERS =
      "duplicate_request|(implied_nak|packet)_seq_err|lifespan|local_ack_timeout_err|np_cnp_sent"
          + "|np_ecn_marked_roce_packets|out_of_(buffer|sequence)|(req|resp)_cqe_(flush_)?error"
          + "|(req|resp)_remote_access_errors|req_remote_invalid_request|resp_local_length_error"
          + "|rnr_nak_retry_err|roce_adp_retrans(_to)?|roce_slow_restart(_cnps|_trans)?"
          + "|rp_cnp_(handled|ignored)|rx_(atomic|read|write)_requests|rx_dct_connect"
          + "|rx_icrc_encapsulated|[rt]x_(pkts|bytes)|rx_drops|(send|recv)_(wrs|bytes)"
          + "|rdma_(read|write)_(wrs|wr_err|bytes)|rdma_(write_recv|read_resp)_bytes"
          + "|retrans_(bytes|pkts|timeout_events)|(impaired_remote_conn|unresponsive_remote)_events";

  private static final String NEW_IN_VERSION_2 = "req_(transport|rnr)_retries_exceeded";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"procfs", "node-exporter", "gpud-h100", "gcm-a100-stuck-init"})
  void everyLineOfACaptureIsTheChecks(String capture) throws Exception {
    Path tree = Corpus.path("infiniband/sysfs/" + capture + "/class/infiniband");
    for (int version : List.of(1, 2)) {
      List<String> expected = check(tree, version);
      List<String> sent = sent(tree, "dogstatsd_values: datadog" + (version == 2 ? "2" : ""));

      assertThat(sent).containsAll(expected).doesNotHaveDuplicates();
      assertThat(sent.stream().filter(line -> !expected.contains(line)))
          .as("bhealth adds only counters that the check does not read on that port")
          .allMatch(
              line ->
                  line.matches("infiniband\\.rdma\\.(" + NEW_IN_VERSION_2 + "):.*")
                      || isOnlyInCountersExt(tree, line));
    }
    assertThat(
            scrape(
                tree,
                "dogstatsd_values: datadog2, collection_type: both, dogstatsd_exclude: ib_ports"))
        .isEqualTo(scrape(tree, ""));
  }

  @Test
  void aDownPortWithSeveralGidsAndAnUnreadableCounter() throws Exception {
    Path tree = downRocePort();

    assertThat(sent(tree, "dogstatsd_values: datadog"))
        .containsExactlyInAnyOrderElementsOf(check(tree, 1));
    assertThat(sent(tree, "dogstatsd_values: datadog2"))
        .containsExactlyInAnyOrderElementsOf(check(tree, 2));
  }

  @Test
  void withoutTheSettingOnlyTheRateOfThatPortDiffers() throws Exception {
    String tags =
        "|g|#device:mlx5_0,gid_type:ib_roce_v1,gid_type:roce_v2,link_layer:ethernet,netdev:eth2,netdev:eth2.100,port:1";

    assertThat(sent(downRocePort(), ""))
        .containsExactlyInAnyOrder(
            "infiniband.port.rate:-1" + tags,
            "infiniband.port_state:1" + tags + ",port_state:DOWN",
            "infiniband.port_phys_state:7" + tags + ",port_phys_state:Phy Test",
            "infiniband.port_xmit_data:10" + tags,
            "infiniband.rdma.retrans_bytes:4096" + tags);
  }

  @ParameterizedTest
  @CsvSource({
    "ib_ports, port_xmit_data rdma.retrans_bytes",
    "ib_counters, port.rate port_state port_phys_state rdma.retrans_bytes",
    "ib_hw_counters, port.rate port_state port_phys_state port_xmit_data"
  })
  void aFamilyCanBeSwitchedOff(String family, String left) throws Exception {
    assertThat(sent(downRocePort(), "dogstatsd_exclude: [" + family + "]"))
        .map(line -> line.substring("infiniband.".length(), line.indexOf(':')))
        .containsExactlyInAnyOrder(left.split(" ", -1));
  }

  @Test
  void aMisspeltFamilyIsAMistake() {
    assertThatThrownBy(() -> config(folder, "dogstatsd_exclude: [ib_conters]"))
        .hasMessageContaining("did you mean ib_counters");
  }

  @Test
  void anUnreadableNarrowCounterIsNotReplacedByTheWideOne() throws Exception {
    Path tree = downRocePort();
    Path port = tree.resolve("mlx5_0/ports/1");
    Files.createDirectory(port.resolve("counters_ext"));
    Files.writeString(port.resolve("counters_ext/port_xmit_data_64"), "9000000000\n");
    Files.writeString(port.resolve("counters_ext/port_rcv_data_64"), "8000000000\n");
    Files.writeString(port.resolve("counters/port_xmit_data"), "N/A (no PMA)\n");

    assertThat(sent(tree, "dogstatsd_values: datadog"))
        .noneMatch(line -> line.startsWith("infiniband.port_xmit_data:"))
        .anyMatch(line -> line.startsWith("infiniband.port_rcv_data:8000000000|"));
  }

  @Test
  void aProcessThatExportsAgainDoesNotReadTheGidTablesAgain() throws Exception {
    Path tree = downRocePort();
    HostMetrics metrics = new HostMetrics(config(tree, ""));
    metrics.collect(Observer.Totals.NOW, Duration.ofMinutes(1));
    Files.writeString(tree.resolve("mlx5_0/ports/1/gid_attrs/ndevs/10"), "eth2.200\n");

    assertThat(metrics.collect(Observer.Totals.NOW, Duration.ofMinutes(1)))
        .flatMap(Point::moreTags)
        .contains("netdev:eth2.100")
        .doesNotContain("netdev:eth2.200");
  }

  @Test
  void withThePortsFamiliesOffTheirSeriesAreNotMade() throws Exception {
    assertThat(
            collect(
                config(
                    downRocePort(), "dogstatsd_exclude: [ib_ports, ib_counters, ib_hw_counters]")))
        .noneMatch(point -> String.valueOf(point.metric().datadog()).startsWith("infiniband."));
  }

  private static boolean isOnlyInCountersExt(Path tree, String line) {
    Matcher series =
        Pattern.compile("infiniband\\.(\\w+):.*device:(\\w+).*,port:(\\d+)").matcher(line);
    if (!series.matches()) {
      return false;
    }
    String name = series.group(1);
    Path port = tree.resolve(series.group(2) + "/ports/" + series.group(3));
    return !Files.exists(port.resolve("counters/" + name))
        && Stream.of(name, name + "_64")
            .anyMatch(file -> Files.exists(port.resolve("counters_ext/" + file)));
  }

  private Path downRocePort() throws IOException {
    Path tree = folder.resolve("infiniband");
    for (String line :
        """
        state=1: DOWN
        phys_state=7: Phy Test
        rate=40 Gb/sec (4X QDR)
        link_layer=Ethernet
        counters/symbol_error=N/A (no PMA)
        counters/port_xmit_data=10
        hw_counters/retrans_bytes=4096
        gid_attrs/ndevs/0=eth2
        gid_attrs/types/0=IB/RoCE v1
        gid_attrs/ndevs/1=eth2
        gid_attrs/types/1=RoCE v2
        gid_attrs/ndevs/2=
        gid_attrs/types/2=
        gid_attrs/ndevs/10=eth2.100
        gid_attrs/types/10=RoCE v2"""
            .lines()
            .toList()) {
      String[] file = line.split("=", 2);
      Path path = tree.resolve("mlx5_0/ports/1/" + file[0]);
      Files.createDirectories(path.getParent());
      Files.writeString(path, file[1] + "\n");
    }
    return tree;
  }

  private static List<String> check(Path tree, int version) throws IOException {
    List<String> lines = new ArrayList<>();
    for (Path device : list(tree)) {
      for (Path port : list(device.resolve("ports"))) {
        Set<String> tags = tags(device, port);
        BigDecimal gbps = new BigDecimal(text(port.resolve("rate")).replaceAll(" .*", ""));
        lines.add(line("port.rate", gbps.movePointRight(9).toBigIntegerExact(), tags));
        for (String file : List.of("state", "phys_state")) {
          String[] state = text(port.resolve(file)).split(": ", 2);
          Set<String> tagged = new HashSet<>(tags);
          tagged.add("port_" + file + ":" + (version == 1 ? state[1] : normal(state[1])));
          lines.add(line("port_" + file, new BigInteger(state[0]), tagged));
        }
        for (Path file : list(port.resolve("counters"))) {
          String name = file.getFileName().toString();
          if (name.matches(COUNTERS) && text(file).matches("\\d+")) {
            boolean inBytes = version == 2 && name.endsWith("_data");
            lines.add(line(name, new BigInteger(text(file)).shiftLeft(inBytes ? 2 : 0), tags));
          }
        }
        for (Path file : list(port.resolve("hw_counters"))) {
          String name = file.getFileName().toString();
          if (name.matches(HW_COUNTERS) || (version == 2 && name.matches(NEW_IN_VERSION_2))) {
            lines.add(line("rdma." + name, new BigInteger(text(file)), tags));
          }
        }
      }
    }
    assertThat(lines).isNotEmpty();
    return lines;
  }

  private static Set<String> tags(Path device, Path port) throws IOException {
    Set<String> tags =
        new HashSet<>(List.of("device:" + device.getFileName(), "port:" + port.getFileName()));
    tags.add("firmware_version:" + normal(text(device.resolve("fw_ver"))));
    tags.add("hca_type:" + normal(text(device.resolve("hca_type"))));
    tags.add("board_id:" + normal(text(device.resolve("board_id"))));
    tags.add("node_type:" + normal(text(device.resolve("node_type")).replaceFirst(".*?:", "")));
    tags.add("link_layer:" + normal(text(port.resolve("link_layer"))));
    for (Path gid : list(port.resolve("gid_attrs/ndevs"))) {
      tags.add("netdev:" + normal(text(gid)));
      tags.add("gid_type:" + normal(text(port.resolve("gid_attrs/types/" + gid.getFileName()))));
    }
    tags.removeIf(tag -> tag.endsWith(":"));
    return tags;
  }

  private static String normal(String text) {
    return text.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_.-]+", "_").replaceAll("^_+|_+$", "");
  }

  /** Datadog keeps every value as a double. */
  private static String line(String name, BigInteger value, Set<String> tags) {
    return "infiniband.%s:%s|g|#%s"
        .formatted(
            name,
            BigDecimal.valueOf(value.doubleValue()).stripTrailingZeros().toPlainString(),
            String.join(",", new TreeSet<>(tags)));
  }

  private static String text(Path file) throws IOException {
    return Files.exists(file) ? Files.readString(file).strip() : "";
  }

  private static List<Path> list(Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(directory)) {
      return files.toList();
    }
  }

  /** With each line's tags in order. */
  private List<String> sent(Path tree, String keys) throws Exception {
    Config config = config(tree, keys);
    return DogStatsdText.lines(collect(config), config.metrics())
        .map(line -> line.split("#", 2))
        .map(
            parts ->
                parts[0]
                    + "#"
                    + Stream.of(parts[1].split(",", -1)).sorted().collect(Collectors.joining(",")))
        .toList();
  }

  private String scrape(Path tree, String keys) throws Exception {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    PrometheusText.write(collect(config(tree, keys)), text);
    return text.toString(StandardCharsets.UTF_8);
  }

  private static List<Point> collect(Config config) throws IOException {
    return new HostMetrics(config).collect(Observer.Totals.NOW, Duration.ofMinutes(1));
  }

  private Config config(Path tree, String keys) throws Exception {
    return ConfigFile.read(
        Files.writeString(
            folder.resolve("bhealth.yaml"),
            "{host: {infiniband_path: '%s', state_dir: state}, metrics: {%s}}"
                .formatted(tree, keys)));
  }
}
