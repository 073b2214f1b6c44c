package io.bhealth.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.config.TlsFiles;
import io.bhealth.model.JobId;
import io.bhealth.sim.Ran;
import io.bhealth.sim.SimCluster;
import io.bhealth.spool.PageTicket;
import io.bhealth.spool.SiteKey;
import io.bhealth.testing.Certificates;
import io.bhealth.testing.Requires;
import io.bhealth.testing.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two ordinary accounts on a login node, and the pages behind TLS and a prefix. */
class UsersIT {
  private static final String PAGES = "https://hpc.example.org/tools/bhealth";

  @TempDir static Path folder;
  private static final List<Service> services = new ArrayList<>();
  private static SimCluster cluster;
  private static Path login;
  private static TlsFiles tls;
  private static String served;

  @BeforeAll
  static void twoJobsShareAFailingHost() throws Exception {
    Requires.root();
    Requires.program("curl");
    folder.toFile().setExecutable(true, false);
    login = Files.createDirectory(folder.resolve("login"));
    Ran.run(List.of("cp", "-rL", SimCluster.BUILT.toString(), login + "/tree"), Map.of()).ok();
    Path site =
        Files.createDirectory(
            folder.resolve("site"),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    tls = Certificates.in(site);
    Files.writeString(site.resolve("token"), "a-token-for-the-pages");
    Files.setPosixFilePermissions(
        site.resolve("token"), PosixFilePermissions.fromString("rw-------"));
    cluster =
        new SimCluster(site, 2)
            .configure("closing: {max_share: 100%}")
            .configureManagement(
                "{delivery: {listen: '127.0.0.1:0', admins: [bin]}, web: {url: '%s/', token_file: token, certificate: cert.pem, private_key: key.pem}}"
                    .formatted(PAGES));

    cluster.dispatch("4711", "nobody", "first-solver", "n01");
    cluster.dispatch("5822", "daemon", "second-solver", "n01");
    Path output =
        Files.writeString(
            login.resolve("4711.err"),
            "mlx5: n01: got completion with error: transport retry counter exceeded\n");
    Files.setOwner(
        output,
        output.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
    Files.setPosixFilePermissions(output, PosixFilePermissions.fromString("rw-------"));
    cluster.lsf().redirect(new JobId(4711, 0), login, "4711.err", "4711.err");
    cluster.advance(Duration.ofMinutes(19), 0.4);
    cluster.host("n01").port(0).raise("symbol_error", 500);
    cluster.finish("4711", 1);
    cluster.finish("5822");
    cluster.poll();

    services.add(new Service(cluster.command("poll"), site.resolve("poller.log")));
    served = services.get(0).await("serving (https://[^/]+)");
    Files.writeString(
        login.resolve("bhealth.yaml"),
        "host: {run_dir: run, state_dir: state}\ndelivery: {urls: '%s'}\n"
            .formatted(services.get(0).await("listening for hosts at (\\S+)")));
    cluster.bhealth("login-key", login + "/bhealth-login.key").ok();
    services.add(
        new Service(
            List.of(login + "/tree/bin/bhealth", "--config", login + "/bhealth.yaml", "agent"),
            site.resolve("agent.log")));
    services.get(1).await("questions alone");
  }

  @AfterAll
  static void stop() {
    services.forEach(Service::close);
  }

  @Test
  void eachSeesTheirOwnJobAndNothingOfTheOthers() {
    for (String form : List.of("--all", "--json", "--html")) {
      assertThat(as("nobody", "job", "4711", form).ok().stdout())
          .contains("first-solver", "symbol_error rose by 500", "transport retry counter exceeded")
          .doesNotContain("daemon", "second-solver")
          .doesNotContainPattern("\\b5822\\b");
    }
    assertThat(as("daemon", "job", "5822").ok().stdout())
        .contains("1 other job")
        .doesNotContain("4711", "nobody");
    assertThat(as("daemon", "jobs", "--json").ok().json().findValuesAsText("job_id"))
        .containsExactly("5822");

    Ran others = as("daemon", "job", "4711");
    assertThat(others.exit()).isEqualTo(1);
    assertThat(others.stdout() + others.stderr())
        .isEqualTo(as("daemon", "job", "4712").stderr().replace("4712", "4711"));
    assertThat(as("daemon", "jobs", "--host", "n[01-02],g*").ok().stdout()).contains("5822");
    assertThat(as("daemon", "jobs", "--host", "*****!").stderr()).contains("at most four");
    assertThat(as("daemon", "jobs", "--user", "nobody").stderr())
        .contains("only LSF's administrators");
  }

  @Test
  void severalJobsGoThroughThePollerWithTheirOutput() {
    Ran both = as("nobody", "job", "5822", "4711", "--json");

    assertThat(both.exit()).isEqualTo(1);
    assertThat(both.stderr()).contains("job 5822 is not known");
    assertThat(both.json()).hasSize(1);
    assertThat(both.stdout())
        .contains("transport retry counter exceeded")
        .doesNotContain("second-solver");
  }

  @Test
  void anAdministratorSeesAllButReadsOutputWithTheirOwnRights() {
    assertThat(as("bin", "job", "4711").ok().stdout())
        .contains("job 5822")
        .doesNotContain("transport retry counter exceeded");
    assertThat(as("root", "doctor").ok().stdout())
        .contains("takes questions from here", "the agent answers");
  }

  @Test
  void aLinkOpensThatJobsPageAlone() throws IOException {
    String link = as("nobody", "job", "4711", "--link").ok().stdout().strip();
    assertThat(link).startsWith(PAGES + "/shared/");
    String path = link.substring(PAGES.length());
    assertThat(get(path))
        .endsWith("200")
        .contains("first-solver", "symbol_error rose by 500")
        .doesNotContain("daemon", "second-solver", "href=\"/")
        .doesNotContainPattern("\\b5822\\b");
    assertThat(as("daemon", "job", "4711", "--link").exit()).isEqualTo(1);
    assertThat(get("/jobs/4711")).endsWith("401");

    SiteKey key = SiteKey.read(cluster.keyFile());
    PageTicket other =
        new PageTicket(new JobId(5822, 0), "daemon", 1, Instant.now().plusSeconds(600));
    assertThat(get(other.path(key))).endsWith("200");
    assertThat(get(other.path(key).replaceFirst("\\..*", path.substring(path.indexOf('.')))))
        .endsWith("403");
    assertThat(get(other.path(SiteKey.read(login.resolve("bhealth-login.key"))))).endsWith("403");
    assertThat(
            get(new PageTicket(other.job(), "daemon", 1, Instant.now().minusSeconds(1)).path(key)))
        .endsWith("410");
  }

  @Test
  void thePagesWorkWhetherOrNotTheProxyTakesOffItsPrefix() {
    for (String prefix : List.of("", "/tools/bhealth")) {
      String page = get(prefix + "/jobs", "-u", ":a-token-for-the-pages");
      assertThat(page)
          .endsWith("200")
          .contains("href=\"/tools/bhealth/jobs/4711\"")
          .doesNotContainPattern("(href|src|action)=\"/(?!tools/bhealth/(?!tools))");
      assertThat(get(prefix + "/api/v1/jobs?limit=1", "-u", ":a-token-for-the-pages"))
          .contains("\"next\":\"/tools/bhealth/api/v1/jobs?");
      assertThat(get(prefix + "/search?q=4711", "-i", "-u", ":a-token-for-the-pages"))
          .contains("Location: /tools/bhealth/jobs/4711");
    }
  }

  private static String get(String path, String... options) {
    List<String> command =
        new ArrayList<>(
            List.of(
                "curl",
                "-q",
                "-sS",
                "--noproxy",
                "*",
                "-w",
                "%{http_code}",
                "--cacert",
                tls.certificate().toString(),
                served + path));
    command.addAll(List.of(options));
    return Ran.run(command, Map.of()).ok().stdout();
  }

  private static Ran as(String user, String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Requires.program("setpriv").toString(),
                "--reuid=" + user,
                "--regid=65534",
                "--clear-groups",
                "env",
                "-C",
                "/",
                login + "/tree/bin/bhealth",
                "--config",
                login + "/bhealth.yaml"));
    command.addAll(List.of(arguments));
    return Ran.run(command, Map.of());
  }
}
