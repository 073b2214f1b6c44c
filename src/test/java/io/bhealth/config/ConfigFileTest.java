package io.bhealth.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.bhealth.congestion.tuning.Setting;
import io.bhealth.congestion.tuning.TuningPolicy;
import io.bhealth.model.ClosingPolicy;
import io.bhealth.model.HostGlob;
import io.bhealth.model.Limit;
import io.bhealth.model.Limits;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.LinkRule;
import io.bhealth.model.LsfConfig;
import io.bhealth.model.LsfMetricsConfig;
import io.bhealth.model.LsfSource;
import io.bhealth.model.NotifyConfig;
import io.bhealth.model.PortName;
import io.bhealth.model.PostingConfig;
import io.bhealth.model.RetentionPolicy;
import io.bhealth.model.dump.IbdiagnetConfig;
import io.bhealth.model.fabric.SweepConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigFileTest {
  private static final Path SHIPPED = Path.of("config/bhealth.yaml");

  @TempDir Path directory;

  @Test
  void everyDefaultIsPinned() {
    assertThat(ConfigFile.defaults())
        .isEqualTo(
            new Config(
                Path.of("/etc/bhealth/bhealth.key"),
                Path.of("/shared/bhealth/spool"),
                "/var/lib/bhealth/bhealth.db",
                new HostConfig(
                    Path.of("/sys/class/infiniband"),
                    Path.of("/proc"),
                    Path.of("/var/lib/bhealth-host"),
                    Path.of("/run/bhealth"),
                    Duration.ofSeconds(15),
                    Duration.ofSeconds(5),
                    HostConfig.Reset.JOB_START,
                    Duration.ofMinutes(10),
                    512,
                    Duration.ofDays(30),
                    10_000,
                    List.of(),
                    List.of(),
                    List.of(),
                    List.of(),
                    new SourcesConfig(
                        Path.of("/dev/kmsg"),
                        new SourcesConfig.Program(List.of(Path.of("mlxlink"), Path.of("mstlink"))),
                        new SourcesConfig.Program(List.of(Path.of("ethtool"))),
                        Duration.ofMinutes(15))),
                LinkPolicy.NONE,
                Limits.defaults(),
                1,
                Duration.ofMinutes(5),
                new ClosingPolicy(
                    true, List.of(new HostGlob("*")), 20, 0.1, Duration.ofHours(1), true),
                new NotifyConfig(List.of(), Duration.ofSeconds(10)),
                new LsfConfig(
                    null,
                    null,
                    Duration.ofSeconds(30),
                    Duration.ofSeconds(15),
                    Duration.ofMinutes(1),
                    null),
                new LsfMetricsConfig(
                    null,
                    Map.of(
                        LsfSource.LSCLUSTERS,
                        Duration.ofMinutes(1),
                        LsfSource.LSHOSTS,
                        Duration.ofMinutes(1),
                        LsfSource.BHOSTS,
                        Duration.ofSeconds(15),
                        LsfSource.LSLOAD,
                        Duration.ofSeconds(15),
                        LsfSource.BQUEUES,
                        Duration.ofSeconds(15),
                        LsfSource.BSLOTS,
                        Duration.ofMinutes(1),
                        LsfSource.BJOBS,
                        Duration.ofMinutes(1)),
                    true,
                    1000),
                new PostingConfig(Set.of(), 100),
                new DiagsConfig(Path.of("/usr/sbin"), false),
                new MetricsConfig(null, null, Duration.ofSeconds(15), List.of(), List.of()),
                new WebConfig(new Endpoint("127.0.0.1", 9732), null),
                new IbdiagnetConfig(
                    null, Duration.ofMinutes(10), Path.of("/usr/bin/ibdiagnet"), List.of()),
                new TuningConfig(
                    false,
                    Path.of("/etc/opensm/opensm.conf"),
                    List.of(),
                    Duration.ofSeconds(30),
                    Setting.FIRM,
                    Setting.GENTLE,
                    new TuningPolicy(
                        2, 4, Duration.ofMinutes(15), Duration.ofHours(1), Duration.ofMinutes(30))),
                new SweepConfig(null, Duration.ofMinutes(2), List.of(), null, false, true),
                new RetentionPolicy(
                    Duration.ofDays(7), Duration.ofDays(35), Duration.ofDays(365))));
  }

  @Test
  void theShippedFileHoldsTheDefaults() throws Exception {
    assertThat(read(Files.readString(SHIPPED))).isEqualTo(read(""));
  }

  @Test
  void theShippedFileAndTheManualNameEveryKey() throws Exception {
    String shipped = Files.readString(SHIPPED);
    String manual = Files.readString(Path.of("docs/configuration.md"));
    Deque<String> sections = new ArrayDeque<>(keysOfferedFor("zzzzzz: 1"));
    List<String> keys = new ArrayList<>(sections);
    for (String section : sections) {
      keys.addAll(keysOfferedFor(section + ": {zzzzzz: 1}"));
    }

    assertThat(keys).contains("mode", "lock_id", "width", "symbol_error");
    for (String key : keys) {
      assertThat(shipped).containsPattern("\\b" + key + ":");
      assertThat(manual).containsPattern("[`.]" + key + "[`.]");
    }
  }

  @Test
  void readsEachKindOfValue() throws Exception {
    Config config =
        read(
            """
            mode: observe
            spool_dir: ./spool
            store: data/b.db
            host: {deadline: 1500ms, reset: near-limit, max_outbox: 010, exclude_devices: [mlx5_4, mlx5_2/2]}
            links:
              - {hosts: ["gpu*", "a{1,2}"], ports: mlx5_0/1, rate: 400 Gb/s, width: 4X}
              - {hosts: no, rate: 2.5, width: 2, exclude_devices: mlx5_1}
            limits:
              symbol_error: {idle_warn: never, fail: 500}
              wait_per_word: .5
            gate: {exit_code: 0}
            closing: {hosts: "n*", max_share: 2.5%, max_age: 1h30m, reopen: manual}
            notify: {command: [bin/tell, "", "a b", 010]}
            lsf: {profile: ../profile.lsf, lock_id: bhealth}
            """);

    assertThat(config.spoolDir()).isEqualTo(directory.resolve("spool"));
    assertThat(config.store()).isEqualTo(directory + "/data/b.db");
    assertThat(config.host().deadline()).hasMillis(1500);
    assertThat(config.host().reset()).isEqualTo(HostConfig.Reset.NEAR_LIMIT);
    assertThat(config.host().maxOutbox()).isEqualTo(10);
    List<PortName> first = List.of(new PortName("mlx5_0", 1));
    assertThat(config.links().rules())
        .containsExactly(
            new LinkRule(new HostGlob("gpu*"), first, 400.0, 4, List.of()),
            new LinkRule(new HostGlob("a{1,2}"), first, 400.0, 4, List.of()),
            new LinkRule(new HostGlob("no"), List.of(), 2.5, 2, List.of("mlx5_1")));
    assertThat(config.links().excludeDevices()).containsExactly("mlx5_4", "mlx5_2/2");
    assertThat(config.limits().counters())
        .containsEntry("symbol_error", new Limit(10L, null, 500L));
    assertThat(config.limits().waitPerWord()).isEqualTo(0.5);
    assertThat(config.gateExitCode()).isZero();
    assertThat(config.closing())
        .isEqualTo(
            new ClosingPolicy(
                false, List.of(new HostGlob("n*")), 20, 0.025, Duration.ofMinutes(90), false));
    assertThat(config.notifications().command())
        .containsExactly(directory + "/bin/tell", "", "a b", "010");
    assertThat(config.lsf().profile()).isEqualTo(directory.resolve("../profile.lsf"));
    assertThat(config.lsf().lockId()).isEqualTo("bhealth");
  }

  @Test
  void aJdbcUrlIsNotAPath() throws Exception {
    assertThat(read("store: jdbc:postgresql://db/bhealth").store())
        .isEqualTo("jdbc:postgresql://db/bhealth");
  }

  @Test
  void rulesMayShareKeysThroughAnAnchor() throws Exception {
    Config config = read("links:\n- &fast {hosts: a, rate: 400}\n- {<<: *fast, hosts: b}");

    assertThat(config.links().ruleFor("b").orElseThrow().rateGbps()).isEqualTo(400);
  }

  @Test
  void aFileAsPeopleSaveItReadsAsACleanOne() throws Exception {
    String clean =
        "mode: observe\nhost:\n  reset: near-limit\n  exclude_counters: [VL15_dropped]\n";
    Config expected = read(clean);

    assertThat(read("\uFEFF" + clean.replace("\n", "  \r\n\r\n"))).isEqualTo(expected);
    assertThat(read(clean.toUpperCase(Locale.ROOT).replace("R-L", "R_L"))).isEqualTo(expected);
    assertThat(read("---\n" + clean + "closing:\nlinks:\nlsf: ~")).isEqualTo(expected);
    assertThat(ConfigFile.read(write(clean.getBytes(UTF_16)))).isEqualTo(expected);
  }

  @Test
  void reportsEveryMistakeWithItsLineAndLikelyMeaning() {
    assertThat(
            mistakes(
                "mode: obsreve\nspool_dri: x\ndeadline: 5s\nhost:\n  reset: never\n  Reset: never\n"))
        .containsExactly(
            "1: mode: expected enforce or observe (did you mean observe?), found 'obsreve'",
            "2: unknown key spool_dri; did you mean spool_dir?",
            "3: unknown key deadline; it belongs under host (check the indentation)",
            "6: host.Reset is given twice, first on line 5");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          mode:                                        | mode: expected enforce or observe, found nothing
          mode:observe                                 | expected lines of 'key: value'
          spool_dir: Off                               | off needs delivery.listen and delivery.urls
          delivery: {urls: mgmt01:9733}                | expected an http or https address such as http://mgmt01:9733
          delivery: {urls: ['http://a:99999']}         | expected an http or https address
          delivery: {listen: 9733}                     | an address and port such as 0.0.0.0:9733
          web: {certificate: c.pem}                    | web.certificate: needs web.private_key
          gate: {exit_code: 99}                        | 99 kills the job
          gate: {exit_code: 98}                        | 98 and 99
          gate: {exit_code: 256}                       | from 0 to 255
          host: {deadline: 5}                          | with its unit
          host: {deadline: 1h}                         | from 100ms to 1m
          host.deadline: 5s                            | it belongs under host
          host: {exclude_devices: mlx5_0 mlx5_1}       | write several as
          host: {additional_counters: [../../etc]}     | a counter's file name
          closing: {max_share: 1}                      | such as 10%
          closing: {max_share: 101%}                   | up to 100%
          closing: {max_hosts: 99999999999999999999}   | a whole number
          closing: {hosts: *}                          | in quotes
          closing: {hosts: "n[16-01]"}                 | rising ranges
          closing: {hosts: "n[1"}                      | a host pattern
          closing: {hosts: "a b"}                      | without blanks
          groups: [{hosts: a}]                         | a group needs a name
          groups: [{name: a}]                          | a group needs hosts
          groups: [{name: a, hosts: a, mode: watch}]   | enforce or observe
          verify: {min_load: 20}                       | a percentage
          links: [{rate: 400}]                         | a rule needs hosts
          links: [{hosts: a, ports: [ib0]}]            | such as mlx5_0/1
          links: [{hosts: a, rate: NaN}]               | a rate in Gb/s
          links: [{hosts: a, width: 3X}]               | 1X, 2X, 4X
          limits: {port_xmit_discards: {fail: 5}}      | may only warn
          limits: {symbol_error: {fail: 0}}            | from 1 up, or never
          limits: {symbol_errors: {fail: 5}}           | did you mean symbol_error?
          notify: {command: mail -s x root}            | no shell splits it
          lsf: {lock_id: all}                          | other than all
          key_file: ~/key                              | not expanded
          store: postgresql://db/x                     | starts with jdbc:
          """)
  void namesTheCause(String text, String cause) {
    assertThat(mistakes(text)).singleElement().asString().startsWith("1: ").contains(cause);
  }

  @Test
  void namesWhatIsWrongWithTheFileItself() throws Exception {
    assertThat(mistakes("host:\n\treset: never"))
        .containsExactly("2: YAML does not allow a tab here; use spaces");
    assertThat(mistakes("#".repeat(YamlDocument.MAX_BYTES + 1)).get(0)).contains("1 MiB");
    assertThat(mistakes("a: " + "[".repeat(10_000)).get(0)).contains("bad YAML");
    assertThat(mistakes("mode: \"\\e[2J\"").get(0)).endsWith("found '?[2J'");
    Path latin = write("# caf\u00e9\n".getBytes(ISO_8859_1));
    assertThatThrownBy(() -> ConfigFile.read(latin)).hasMessageContaining("save it as UTF-8");
    assertThatThrownBy(() -> ConfigFile.read(directory.resolve("none")))
        .hasMessageContaining("no such file");
  }

  @Test
  void noBreakSpacesFromAWebPageAreNamedOrHarmless() throws Exception {
    assertThat(mistakes("mode:\u00a0observe\nstore: a").get(0))
        .contains("line 1 has a no-break space");
    assertThat(mistakes("host:\n\u00a0\u00a0reset: never").get(0)).contains("no-break space");
    assertThat(read("spool_dir: /spool\u00a0").spoolDir()).isEqualTo(Path.of("/spool"));
  }

  @Test
  void aHookSurvivesAnUnknownKeyButNotABadValue() throws Exception {
    List<String> warnings = new ArrayList<>();
    Path file = write("mode: observe\nfuture: {a: 1}".getBytes(UTF_8));

    assertThat(ConfigFile.readLeniently(file, warnings::add).closing().enforce()).isFalse();
    assertThat(warnings).singleElement().asString().contains(":2: unknown key future");

    write("mode: perhaps".getBytes(UTF_8));
    assertThrows(ConfigException.class, () -> ConfigFile.readLeniently(file, warnings::add));
  }

  private List<String> keysOfferedFor(String text) {
    String marker = "the keys here are ";
    return mistakes(text).stream()
        .filter(mistake -> mistake.contains(marker))
        .flatMap(mistake -> Arrays.stream(mistake.split(marker, 2)[1].split(", ", -1)))
        .toList();
  }

  private List<String> mistakes(String text) {
    return assertThrows(ConfigException.class, () -> read(text)).mistakes().stream()
        .map(mistake -> mistake.replace(directory + "/bhealth.yaml:", ""))
        .toList();
  }

  private Config read(String text) throws IOException, ConfigException {
    return ConfigFile.read(write(text.getBytes(UTF_8)));
  }

  private Path write(byte[] bytes) throws IOException {
    return Files.write(directory.resolve("bhealth.yaml"), bytes);
  }
}
