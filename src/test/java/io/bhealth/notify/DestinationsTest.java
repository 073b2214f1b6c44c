package io.bhealth.notify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.cli.Main;
import io.bhealth.config.ConfigException;
import io.bhealth.config.ConfigFile;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.model.Destination;
import io.bhealth.model.Notification;
import io.bhealth.model.Urgency;
import io.bhealth.model.json.Json;
import io.bhealth.testing.Receiver;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.Base64;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The shipped examples and {@code notify --test}, on a local listener and a stand-in sendmail. */
class DestinationsTest {
  private static final String TOKEN = "XXsecretXXtokenXX";
  private static final String KEY = "0123456789abcdef0123456789abcdef";
  private static final String USERS_TEXT = "<!channel> *R&D* <http://x|y>\r\nBcc: eve\n.\nrésumé";

  @TempDir Path dir;
  private Receiver receiver;
  private Path file;

  @BeforeEach
  void listen() throws IOException {
    receiver = new Receiver();
    file = dir.resolve("bhealth.yaml");
    Files.writeString(
        dir.resolve("slack.url"), "\uFEFF" + receiver.url("/services/" + TOKEN) + "\r\n");
    Files.writeString(dir.resolve("pagerduty.key"), KEY + "\n");
    Files.writeString(
        dir.resolve("sendmail"), "#!/bin/sh\necho \"$@\" >\"$0.arguments\"\ncat >\"$0.input\"\n");
    assertThat(dir.resolve("sendmail").toFile().setExecutable(true)).isTrue();
  }

  @AfterEach
  void close() {
    receiver.close();
  }

  @Test
  void pagerDutyGetsATriggerAndThenItsResolution() throws Exception {
    example("pagerduty");
    assertThat(run("notify --test", 0)).contains("pagerduty  delivered  HTTP 202: accepted");
    run("notify --test --resolve", 0);

    JsonNode trigger = receiver.bodies().get(0);
    assertThat(trigger.get("routing_key").asText()).isEqualTo(KEY);
    assertThat(trigger.get("event_action").asText()).isEqualTo("trigger");
    assertThat(trigger.at("/payload/summary").asText()).startsWith("Test of bhealth");
    assertThat(trigger.at("/payload/source").asText()).isEqualTo("bhealth");
    assertThat(trigger.at("/payload/severity").asText()).isEqualTo("error");
    assertThat(trigger.at("/links/0/href").asText()).isEqualTo("https://hpc.example.org/b/");
    assertThat(receiver.bodies().get(1).toString())
        .isEqualTo(
            "{\"routing_key\":\"%s\",\"event_action\":\"resolve\",\"dedup_key\":%s}"
                .formatted(KEY, trigger.get("dedup_key")));
  }

  @Test
  void pagerDutysLimitsAreKept() throws Exception {
    example("pagerduty");
    send(Destination.PAGERDUTY, "x".repeat(2000), Urgency.ERROR, "k".repeat(300));

    assertThat(receiver.bodies()).hasSize(1);
    assertThat(receiver.bodies().get(0).get("dedup_key").asText()).hasSizeBetween(1, 255);
    assertThat(receiver.bodies().get(0).at("/payload/summary").asText()).hasSize(200);
  }

  @Test
  void slackGetsUsersTextAsText() throws Exception {
    example("slack");
    send(Destination.SLACK, USERS_TEXT, Urgency.WARNING, "k");

    assertThat(receiver.posts().get(0).target()).isEqualTo("/services/" + TOKEN);
    assertThat(receiver.bodies().get(0).get("mrkdwn").asBoolean(true)).isFalse();
    assertThat(receiver.bodies().get(0).get("text").asText())
        .isEqualTo(
            "[warning] &lt;!channel&gt; *R&amp;D* &lt;http://x|y&gt;??Bcc: eve?.?résumé\nhttp://pages/");
  }

  @Test
  void usersTextAddsNoHeaderToAMail() throws Exception {
    example("mail");
    run("notify --test", 0);
    assertThat(dir.resolve("sendmail.arguments"))
        .hasContent("-i -f bhealth@example.org hpc-oncall@example.org");
    assertThat(Files.readString(dir.resolve("sendmail.input")))
        .contains("\nTo: hpc-oncall@example.org\nSubject: bhealth [error] Test of bhealth")
        .endsWith("Page: https://hpc.example.org/b/\n");

    send(Destination.MAIL, USERS_TEXT, Urgency.WARNING, "k\nBcc: eve");
    String headers = Files.readString(dir.resolve("sendmail.input")).split("\n\n", -1)[0];
    assertThat(headers).matches("[ -~\n]+").doesNotContain("Bcc");
    assertThat(
            Pattern.compile("=\\?UTF-8\\?B\\?(.*?)\\?=")
                .matcher(headers)
                .results()
                .map(word -> new String(Base64.getDecoder().decode(word.group(1)), UTF_8))
                .collect(Collectors.joining()))
        .isEqualTo("bhealth [warning] <!channel> *R&D* <http://x|y>??Bcc: eve?.?résumé");
  }

  @Test
  void eachFailureIsToldAndNoneShowsASecret() throws Exception {
    Files.writeString(
        file,
        "notify: {command: [cat], webhook_file: absent, slack_file: slack.url, pagerduty: %s, pagerduty_url: '%s'}"
            .formatted(KEY, receiver.url("/v2/enqueue")));
    receiver.answer(404, "Cannot POST /services/" + TOKEN);
    assertThat(run("notify --test", 1))
        .contains(
            "command    delivered  cat: exit 0",
            "webhook    FAILED     " + dir.resolve("absent") + ": no such file or directory",
            "slack      FAILED     HTTP 404: Cannot POST (secret)");

    receiver.answer(400, "no such key as " + KEY);
    assertThat(run("notify --test --json", 1)).contains("HTTP 400: no such key as (secret)");
    assertThat(ConfigFile.read(file).toString()).doesNotContain(KEY);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "slack: 'hooks.example.org/%s'",
        "slack_file: 'https://hooks.example.org/%s'",
        "webhook: 'https://example.org/%s', webhook_file: x",
        "pagerduty: 'https://example.org/%s'",
        "proxy: 'http://me:%s@proxy:3128'",
        "mail: -oQ/tmp"
      })
  void aMistakeQuotesNoSecret(String keys) throws IOException {
    Files.writeString(file, "notify: {" + keys.formatted(TOKEN) + "}");
    assertThat(run("notify", 2)).contains("bhealth.yaml:1: notify.").doesNotContain(TOKEN);
  }

  @Test
  void aRedirectAStallAndAClosedPortAreFailures() throws Exception {
    Files.writeString(file, "notify: {slack_file: slack.url}");
    receiver.answer(307, "");
    assertThat(run("notify --test", 1)).contains("HTTP 307");
    assertThat(receiver.posts()).hasSize(1);

    receiver.answer(200, "o");
    receiver.stall();
    Files.writeString(file, "notify: {slack_file: slack.url, timeout: 300ms}");
    assertThat(run("notify --test", 1)).contains("FAILED     127.0.0.1: ");

    receiver.close();
    Files.writeString(file, "notify: {slack_file: slack.url}");
    assertThat(run("notify --test", 1)).contains("127.0.0.1: cannot connect").doesNotContain(TOKEN);
  }

  @Test
  void aWebhookGoesThroughTheProxyWithItsPassword() throws Exception {
    try (Receiver proxy = new Receiver()) {
      String url = receiver.url("/in?a=b").replace("//", "//me:p%40ss@");
      Files.writeString(file, "notify: {webhook: '%s', proxy: '%s'}".formatted(url, proxy.url("")));
      run("notify --test", 0);

      assertThat(receiver.posts()).isEmpty();
      Receiver.Post post = proxy.posts().get(0);
      assertThat(post.target()).isEqualTo(receiver.url("/in?a=b"));
      assertThat(post.authorization()).isEqualTo("Basic bWU6cEBzcw==");
      assertThat(post.json().get("link").asText()).isEqualTo("http://127.0.0.1:9732/");
    }
  }

  @Test
  void withNoDestinationItSaysWhatToSet() throws IOException {
    Files.writeString(file, "mode: observe");
    assertThat(run("notify --test", 1)).contains("nobody is notified", "notify.slack");
  }

  /** The shipped file, with this test's own receivers in it. */
  private void example(String name) throws IOException {
    String yaml =
        Files.readString(Path.of("config/notify", name + ".yaml"))
            .replace("https://events.pagerduty.com", receiver.url(""))
            .replace("/usr/sbin/sendmail", dir.resolve("sendmail").toString());
    assertThat(yaml).doesNotContainPattern("(?m)^[^#]*(https://|/usr/sbin)");
    Files.writeString(file, yaml + "web: {url: 'https://hpc.example.org/b'}\n");
  }

  private void send(Destination destination, String text, Urgency severity, String key)
      throws ConfigException {
    Notification notification =
        new Notification(
            text,
            severity,
            "http://pages/",
            key,
            false,
            Notification.facts(Instant.EPOCH, "open", ""));
    Reply reply =
        new Notifier(ConfigFile.read(file).notifications(), new ProcessRunner())
            .send(destination, new String(Json.write(notification.json()), UTF_8));
    assertThat(reply.delivered()).as(reply.said()).isTrue();
  }

  private String run(String line, int exitStatus) {
    StringWriter out = new StringWriter();
    String[] arguments = ("--config " + file + " " + line).split(" ");
    assertThat(Main.run(arguments, new PrintWriter(out), new PrintWriter(out), Clock.systemUTC()))
        .as("%s", out)
        .isEqualTo(exitStatus);
    return out.toString();
  }
}
