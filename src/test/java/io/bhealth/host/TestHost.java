package io.bhealth.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.config.ConfigFile;
import io.bhealth.config.Policy;
import io.bhealth.exec.Command;
import io.bhealth.exec.Outcome;
import io.bhealth.exec.Runner;
import io.bhealth.judge.Dispatch;
import io.bhealth.judge.FabricEvidence;
import io.bhealth.judge.HostRun;
import io.bhealth.judge.JobEvidence;
import io.bhealth.judge.JobJudge;
import io.bhealth.judge.SweepSeries;
import io.bhealth.model.Caller;
import io.bhealth.model.Delta;
import io.bhealth.model.JobId;
import io.bhealth.model.Notice;
import io.bhealth.model.RunEvent;
import io.bhealth.model.RunWindow;
import io.bhealth.model.Sample;
import io.bhealth.sim.Ran;
import io.bhealth.sim.SimCluster;
import io.bhealth.sim.SimHost;
import io.bhealth.sim.SimPort;
import io.bhealth.spool.Batch;
import io.bhealth.spool.Delivery;
import io.bhealth.spool.SiteKey;
import io.bhealth.spool.Spool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** A simulated host with its own key and spool, sampled in this process or by the built hooks. */
public final class TestHost {
  public static final Caller ROOT = new Caller("root", true);
  public static final Path TREE = SimCluster.BUILT;

  public final SimHost sim;
  public final List<String> warnings = new ArrayList<>();
  public final List<List<String>> resets = Collections.synchronizedList(new ArrayList<>());
  public Runner perfquery = this::reset;

  private final Path directory;
  private final Spool spool;

  public TestHost(Path directory, int ports) throws IOException {
    this.directory = directory;
    this.sim = new SimHost(directory, TREE, "n01", 1, ports, Instant.parse("2026-01-01T00:00:00Z"));
    Spool.createDirectory(file("spool"));
    this.spool = new Spool(file("spool"), SiteKey.create(file("bhealth.key")));
    configure(SimHost.PATIENT, "");
  }

  public Path file(String name) {
    return directory.resolve(name);
  }

  /** Writes the configuration, with more keys under {@code host} and at the top. */
  public void configure(String hostKeys, String topKeys) throws IOException {
    Files.writeString(
        sim.configFile(), "spool_dir: spool\n" + SimHost.settings(hostKeys) + topKeys + "\n");
  }

  public Config config() {
    try {
      return ConfigFile.read(sim.configFile());
    } catch (ConfigException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Each sample has a new sampler, so all that it knows has been through the state file. */
  public Sampled take(Occasion occasion) throws IOException {
    return new Sampler(config(), perfquery, warnings::add).sample(occasion);
  }

  public Sampled tick() throws IOException {
    sim.advance(Duration.ofMinutes(1));
    return take(new Occasion.Timer());
  }

  public Sampled start(long job) throws IOException {
    return take(new Occasion.JobStart(new JobId(job, 0), ROOT));
  }

  public Sampled end(long job) throws IOException {
    return take(new Occasion.JobEnd(new JobId(job, 0), ROOT));
  }

  /** Everything in the spool, in sequence. */
  public List<Sample> records() throws IOException {
    Batch batch = spool.read(10_000);
    assertThat(batch.rejections()).isEmpty();
    return batch.deliveries().stream().map(Delivery::sample).toList();
  }

  public void notice(Notice notice) throws IOException {
    spool.writeNotice(notice);
  }

  public void allowRefusals() throws IOException {
    notice(new Notice(sim.now(), List.of("n01"), Map.of(), policy()));
  }

  /** What the poller's rule makes of a job's window. */
  public Dispatch judge(Sample end) {
    RunWindow window = window(end);
    HostRun run =
        new HostRun(
            "n01", HostRun.State.ENDED, window.start().time(), window, List.of(), List.of(), null);
    FabricEvidence unswept =
        new FabricEvidence(
            Map.of(),
            List.of(),
            new SweepSeries(
                List.of(),
                mark -> {
                  throw new AssertionError("no sweeps");
                }));
    return new JobJudge(config().limits(), List.of())
        .judge(new JobEvidence(end.event().run().job(), null, List.of(run), 0, unswept, List.of()))
        .get(0);
  }

  public String policy() {
    try {
      return Policy.gateHashOf(ConfigFile.readLeniently(sim.configFile(), unknownKey -> {}));
    } catch (ConfigException e) {
      throw new IllegalStateException(e);
    }
  }

  public void unmountSpool() throws IOException {
    Files.move(file("spool"), file("unmounted"));
  }

  public void mountSpool() throws IOException {
    Files.move(file("unmounted"), file("spool"));
  }

  /** What a working perfquery does. */
  public Outcome reset(Command command) {
    List<String> arguments = command.arguments();
    resets.add(arguments.subList(1, arguments.size()));
    String device = arguments.get(arguments.indexOf("-C") + 1);
    SimPort port = sim.port(Integer.parseInt(device.substring("mlx5_".length())));
    if (arguments.contains("0x10000")) {
      port.set("port_xmit_wait", 0);
    } else {
      port.foreignReset();
    }
    return new Outcome.Exited(0, "", "");
  }

  /** Makes every read of a file block, as on an adapter whose firmware has stopped. */
  public static void hang(Path file) throws IOException {
    Files.deleteIfExists(file);
    Ran.run(List.of("mkfifo", file.toString()), Map.of()).ok();
  }

  public static RunWindow window(Sample end) {
    return ((RunEvent.Ended) end.event()).window();
  }

  public static Delta delta(Sample end, int port, String counter) {
    return window(end).ports().get(port).deltas().get(counter);
  }
}
