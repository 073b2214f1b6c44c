package io.bhealth.setup;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.config.ConfigFile;
import io.bhealth.sim.Ran;
import io.bhealth.sim.SimCluster;
import io.bhealth.testing.Requires;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A copy of the built tree that every account can reach, a simulated host and LSF, and a set-up
 * that {@code init} made for them. Its paths hold blanks.
 */
final class Bench {
  static final String POLLER = "daemon";
  static final String USER = "nobody";

  final Path folder;
  final Path home;
  final Path site;
  final Path config;
  final SimCluster cluster;
  final String printed;

  Bench(Path folder) throws IOException {
    Requires.root();
    Requires.program("sudo");
    Requires.that(run("unshare", "-m", "true").exit() == 0, "this test needs a mount namespace");
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    this.folder = folder.toRealPath();
    this.home = this.folder.resolve("the tree");
    this.site = this.folder.resolve("our site");
    this.config = site.resolve("bhealth.yaml");
    run("cp", "-R", SimCluster.BUILT.toString(), home.toString()).ok();
    this.cluster = new SimCluster(this.folder.resolve("sim"), 1);
    run("chmod", "-R", "a+rwX", cluster.folder().resolve("lsf").toString()).ok();
    administrator(POLLER);
    this.printed =
        Ran.run(
                List.of(bhealth(), "init", site.toString(), "--poller-user", POLLER, "--port", "0"),
                Map.of("PATH", cluster.lsf().binDir() + ":" + System.getenv("PATH")))
            .ok()
            .stdout();
    Config host = simulatedHost();
    edit("/sys/class/infiniband", host.host().infinibandPath().toString());
    edit("deadline: 5s", "deadline: 50s");
    edit("proc_path: /proc", "proc_path: " + host.host().procPath());
    edit("/usr/sbin", host.diags().binDir().toString());
    sudoers(printed("sudoers"));
  }

  String bhealth() {
    return home.resolve("bin/bhealth").toString();
  }

  /** The lines that init printed under a file's name. */
  String printed(String file) {
    String heading = "# " + site.resolve(file) + "\n";
    return printed.substring(printed.indexOf(heading) + heading.length()).split("\n\n", 2)[0]
        + "\n";
  }

  void administrator(String user) throws IOException {
    Files.writeString(cluster.folder().resolve("lsf/user"), user + "\n");
  }

  void edit(String from, String to) throws IOException {
    String text = Files.readString(config);
    assertThat(text).contains(from);
    Files.writeString(config, text.replace(from, to));
  }

  /** The whole policy that {@link #as} runs under. The machine's own is left alone. */
  void sudoers(String rules) throws IOException {
    Path file = Files.writeString(folder.resolve("sudoers"), "root ALL = (ALL) ALL\n" + rules);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("r--r-----"));
  }

  Ran as(String user, String... command) {
    List<String> words = new ArrayList<>(List.of("unshare", "-m", "sh", "-c"));
    words.add("mount --bind \"$0\" /etc/sudoers && cd / && exec \"$@\"");
    words.add(folder.resolve("sudoers").toString());
    words.addAll(List.of(Requires.program("runuser").toString(), "-u", user, "--"));
    words.addAll(List.of(command));
    return Ran.run(words, Map.of("LSB_JOBID", "4711"));
  }

  Ran doctor(String user) {
    return as(user, bhealth(), "doctor", "--json", "--config", config.toString());
  }

  /** Each check as {@code status: message -> remedy}. */
  static Map<String, String> checks(Ran doctor) {
    Map<String, String> checks = new LinkedHashMap<>();
    for (JsonNode check : doctor.json().get("checks")) {
      checks.put(
          check.get("check").asText(),
          check.get("status").asText()
              + ": "
              + check.get("message").asText()
              + " -> "
              + check.get("remedy").asText());
    }
    return checks;
  }

  static Ran run(String... command) {
    return Ran.run(List.of(command), Map.of());
  }

  private Config simulatedHost() {
    try {
      return ConfigFile.read(cluster.host("n01").configFile());
    } catch (ConfigException e) {
      throw new IllegalStateException(e);
    }
  }
}
