package io.bhealth.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.bhealth.config.Endpoint;
import io.bhealth.config.TlsFiles;
import io.bhealth.host.Courier;
import io.bhealth.host.Deadline;
import io.bhealth.host.TestHost;
import io.bhealth.model.Notice;
import io.bhealth.model.Pulse;
import io.bhealth.model.RunEvent;
import io.bhealth.model.Sample;
import io.bhealth.sim.SimHost;
import io.bhealth.spool.Delivery;
import io.bhealth.spool.Inbox;
import io.bhealth.spool.Parcel;
import io.bhealth.spool.Pass;
import io.bhealth.spool.PollerClient;
import io.bhealth.spool.RawRequest;
import io.bhealth.spool.SiteKey;
import io.bhealth.spool.Spool;
import io.bhealth.testing.Certificates;
import io.bhealth.testing.ScriptedHost;
import io.bhealth.testing.Wait;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The real sampler and listener, with the test in the place of the store. */
class DeliveryListenerTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  @TempDir Path directory;
  private final List<Sample> stored = new CopyOnWriteArrayList<>();
  private final List<Pulse> pulses = new CopyOnWriteArrayList<>();
  private final List<AutoCloseable> open = new ArrayList<>();
  private final ScheduledExecutorService store = Executors.newSingleThreadScheduledExecutor();
  private volatile boolean storing = true;
  private volatile Notice notice;
  private TestHost host;
  private SiteKey key;
  private Inbox inbox;
  private DeliveryListener listener;

  @BeforeEach
  void listen() throws IOException {
    host = new TestHost(directory, 1);
    key = SiteKey.read(host.file("bhealth.key"));
    inbox = new Inbox(key, Clock.systemUTC(), pulses::add, () -> Optional.ofNullable(notice));
    listener = listener(null, Optional.of(inbox));
    var unused = store.scheduleWithFixedDelay(this::store, 0, 5, TimeUnit.MILLISECONDS);
    deliverTo("off", "", url(listener));
  }

  @AfterEach
  void stop() throws Exception {
    store.shutdownNow();
    for (AutoCloseable one : open) {
      one.close();
    }
  }

  @Test
  void aRecordLeavesTheOutboxOnlyWhenItIsStored() throws Exception {
    storing = false;
    assertThat(host.start(1).delivered()).isFalse();
    assertThat(host.warnings).singleElement().asString().endsWith("the outbox holds 1 record");
    inbox.read(10, true);
    inbox.startOver();

    storing = true;
    Wait.until("the back-off's end", () -> host.tick().delivered());
    assertThat(stored).map(Sample::sequence).startsWith(1L);
    assertThat(host.file("state/outbox")).isEmptyDirectory();
  }

  @Test
  void hostsPassAStandbyAndRememberWhoLeads() throws Exception {
    deliverTo("spool", "", url(listener(null, Optional.empty())), url(listener));
    assertThat(host.start(1).delivered()).isTrue();

    assertThat(stored).hasSize(1);
    assertThat(host.records()).isEmpty();
    assertThat(host.warnings).isEmpty();
    assertThat(host.file("state/delivery.json")).content().contains(url(listener));
  }

  @Test
  void theSpoolTakesOverAndOnlyAFaultCutsTheBackOffShort() throws Exception {
    deliverTo("spool", "", url(listener));
    Files.createDirectories(host.file("state"));
    Files.writeString(
        host.file("state/delivery.json"),
        "{\"url\":\"\",\"failures\":9,\"until_ms\":%d,\"problem\":\"busy\"}"
            .formatted(System.currentTimeMillis() + 29_000));

    assertThat(host.start(1).delivered()).isTrue();
    assertThat(host.records()).hasSize(1);
    assertThat(stored).isEmpty();

    host.sim.port(0).down();
    host.tick();
    assertThat(stored).map(Sample::sequence).containsExactly(2L);
    assertThat(host.warnings).isEmpty();
  }

  @Test
  void theGateRefusesByANoticeThatCameOverHttp() throws Exception {
    host.tick();
    host.sim.port(0).down();
    assertThat(host.start(1).refusal()).isEmpty();

    notice = new Notice(host.sim.now(), List.of("n01"), Map.of(), host.policy());
    assertThat(host.start(2).refusal()).contains("mlx5_0/1 link DOWN");
    assertThat(stored.get(stored.size() - 1).event()).isInstanceOf(RunEvent.Refused.class);
  }

  @Test
  void aRecordThatCanNeverBeStoredIsKeptAsideAndHoldsUpNoOther() throws Exception {
    host.tick();
    Files.writeString(host.file("state/outbox/a.rec"), "x".repeat(100_000));
    assertThat(host.start(1).delivered()).isTrue();

    assertThat(stored).hasSize(2);
    assertThat(host.file("state/rejected/a.rec")).exists();
    assertThat(host.warnings).singleElement().asString().endsWith("not a bhealth file");
  }

  @Test
  void anAnswerThatThePollerDidNotSignRemovesNothing() throws Exception {
    HttpServer impostor =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    String earlier =
        answer(signed(Pass.Purpose.RECORDS, RawRequest.body(key)), RawRequest.body(key));
    byte[] receipt = earlier.substring(earlier.indexOf("bhealth 1 receipt")).getBytes(UTF_8);
    impostor.createContext(
        "/",
        exchange -> {
          exchange.getRequestBody().readAllBytes();
          exchange.sendResponseHeaders(200, receipt.length);
          exchange.getResponseBody().write(receipt);
          exchange.close();
        });
    impostor.start();
    open.add(() -> impostor.stop(0));
    deliverTo("off", "", "http://127.0.0.1:" + impostor.getAddress().getPort());

    assertThat(host.start(1).delivered()).isFalse();
    assertThat(host.warnings)
        .singleElement()
        .asString()
        .contains("another request", "holds 1 record");
  }

  @ParameterizedTest
  @ValueSource(ints = {-3, 3})
  void aHostWithAWrongClockDeliversEvenALargeParcel(int hours) throws Exception {
    PollerClient client =
        new PollerClient(
            URI.create(url(listener)),
            null,
            Clock.offset(Clock.systemUTC(), Duration.ofHours(hours)));
    byte[] record = Spool.seal(key, new ScriptedHost("n7", Clock.systemUTC()).sample());
    assertThat(
            client
                .deliver(key, "n7", Parcel.of(Collections.nCopies(100, record)), false, PATIENCE)
                .unusable())
        .isEmpty();
    assertThat(stored).hasSize(100);
  }

  @Test
  void itServesNothingElseAndBelievesOnlyAFreshSignatureOnce() throws Exception {
    byte[] body = RawRequest.body(key, new ScriptedHost("n7", Clock.systemUTC()).sample());
    for (String path : List.of("/", "/metrics", "/api/v1/hosts", "/v1/notice")) {
      assertThat(answer("GET " + path + " HTTP/1.1\r\nHost: a\r\n\r\n", new byte[0]))
          .startsWith("HTTP/1.1 404");
    }
    String head = signed(Pass.Purpose.RECORDS, body);
    // None of these sends its body, so each is refused by its head alone.
    Map.of(
            head.replaceFirst("Authorization: .*\r\n", ""), "403 the request is not signed",
            head.replace(" n7 ", " n8 "), "403 the signature does not match",
            head.replace("/v1/records", "/v1/urgent"), "403 the signature does not match",
            RawRequest.head(key.forLoginNodes(), Pass.Purpose.RECORDS, "n7", Instant.now(), body),
                "403 signed with another key",
            RawRequest.head(key, Pass.Purpose.RECORDS, "n7", Instant.now().minusSeconds(90), body),
                "409 the request is stale",
            signed(Pass.Purpose.RECORDS, new byte[Parcel.MOST_BYTES + 1]),
                "413 the request is over")
        .forEach(
            (spoilt, refusal) ->
                assertThat(answer(spoilt, new byte[0]))
                    .startsWith("HTTP/1.1 " + refusal.substring(0, 3))
                    .contains(refusal.substring(4)));
    assertThat(answer(signed(Pass.Purpose.RECORDS, body), new byte[body.length]))
        .contains("not the one that was signed");
    assertThat(stored).isEmpty();

    assertThat(answer(head, body)).startsWith("HTTP/1.1 200");
    assertThat(answer(head, new byte[0])).startsWith("HTTP/1.1 403").contains("made before");
    assertThat(stored).hasSize(1);
  }

  @Test
  void slowCallersAreHungUpOnAndStarveNobody() throws Exception {
    List<Socket> slow = new ArrayList<>();
    for (int count = 0; count < 300; count++) {
      slow.add(send(count % 2 == 0 ? "" : "POST /v1/records HTTP/1.1\r\nHo", new byte[0]));
    }
    slow.add(send(signed(Pass.Purpose.RECORDS, new byte[1000]), new byte[10]));

    assertThat(host.start(1).delivered()).isTrue();
    for (Socket caller : slow) {
      assertThat(caller.getInputStream().read()).isEqualTo(-1);
    }
  }

  @Test
  void anUrgentParcelIsStoredBeforeThoseThatWait() throws Exception {
    Inbox waiting = new Inbox(key, Clock.systemUTC(), pulses::add, Optional::empty);
    for (String name : List.of("n1", "n2", "n3")) {
      var unused =
          waiting.offer(
              new Pass(name, Instant.now(), 0, "", ""),
              RawRequest.body(key, new ScriptedHost(name, Clock.systemUTC()).sample()),
              name.equals("n3"),
              PATIENCE);
    }
    assertThat(waiting.read(500, true).deliveries())
        .map(one -> one.sample().host())
        .containsExactly("n3");
    assertThat(waiting.read(500, true).deliveries())
        .map(one -> one.sample().host())
        .containsExactly("n1", "n2");
  }

  @Test
  void rateAndRoomAreBoundedForEachSenderAndPurpose() {
    Instant now = Instant.now();
    Admission admission = new Admission(Clock.fixed(now, ZoneOffset.UTC));
    AtomicLong passes = new AtomicLong();
    BiFunction<String, Pass.Purpose, Runnable> admit =
        (sender, purpose) ->
            admission.admit(
                new Pass(sender, now, 100, "", "%016x".formatted(passes.incrementAndGet())),
                purpose);
    for (int count = 0; count < 50; count++) {
      admit.apply("n0", Pass.Purpose.RECORDS).run();
    }
    assertThatThrownBy(() -> admit.apply("n0", Pass.Purpose.RECORDS).run())
        .hasMessageContaining("one sender");

    List<Runnable> waiting =
        IntStream.rangeClosed(1, 1024)
            .mapToObj(n -> admit.apply("n" + n, Pass.Purpose.RECORDS))
            .toList();
    assertThatThrownBy(() -> admit.apply("late", Pass.Purpose.RECORDS).run())
        .hasMessageContaining("busy");
    admit.apply("failing", Pass.Purpose.URGENT).run();
    waiting.get(0).run();
    admit.apply("late", Pass.Purpose.RECORDS).run();
  }

  @Test
  void aPulseTravelsEitherWay() throws Exception {
    assertThat(
            new Courier(host.config(), Clock.systemUTC())
                .pulse(Deadline.after(PATIENCE), host.warnings::add))
        .isTrue();
    assertThat(pulses).map(Pulse::host).containsExactly("n01");

    deliverTo("spool", "");
    new Courier(host.config(), Clock.systemUTC())
        .pulse(Deadline.after(PATIENCE), host.warnings::add);
    assertThat(host.records()).isEmpty();
    assertThat(new Spool(host.file("spool"), key).takePulses()).isEqualTo(pulses);
    assertThat(host.file("spool")).isEmptyDirectory();
  }

  @Test
  void overTlsAHostTrustsOnlyItsOwnAuthority() throws Exception {
    TlsFiles own = Certificates.in(directory.resolve("own"));
    TlsFiles mixed =
        new TlsFiles(own.certificate(), Certificates.in(directory.resolve("other")).privateKey());
    assertThatThrownBy(() -> listener(mixed, Optional.empty()))
        .hasMessageContaining("is not a key for");
    String url = url(listener(own, Optional.of(inbox))).replace("http:", "https:");

    deliverTo("off", "ca_file: other/cert.pem, ", url);
    assertThat(host.start(1).delivered()).isFalse();
    deliverTo("off", "ca_file: own/cert.pem, ", url);
    Wait.until("the back-off's end", () -> host.tick().delivered());
    assertThat(stored).map(Sample::sequence).startsWith(1L);
  }

  private void store() {
    if (storing) {
      List<Delivery> deliveries = inbox.read(500, true).deliveries();
      deliveries.stream()
          .map(Delivery::sample)
          .sorted(Comparator.comparing(Sample::sequence))
          .forEach(stored::add);
      inbox.removeAll(deliveries);
    }
  }

  private DeliveryListener listener(TlsFiles tls, Optional<Inbox> leading) throws IOException {
    DeliveryListener started =
        new DeliveryListener(
            new Endpoint("127.0.0.1", 0),
            tls,
            key,
            () -> leading,
            (user, question) -> CompletableFuture.completedFuture(question),
            Clock.systemUTC());
    open.add(started);
    return started;
  }

  private void deliverTo(String spool, String moreKeys, String... urls) throws IOException {
    Files.writeString(
        host.sim.configFile(),
        "spool_dir: %s\ndelivery: {%surls: [%s]}\n%s"
            .formatted(
                spool,
                moreKeys,
                Stream.of(urls).map(url -> "'" + url + "'").collect(Collectors.joining(", ")),
                SimHost.settings(SimHost.PATIENT)));
  }

  private static String url(DeliveryListener listener) {
    return "http://127.0.0.1:" + listener.port();
  }

  private String signed(Pass.Purpose purpose, byte[] body) throws IOException {
    return RawRequest.head(key, purpose, "n7", Instant.now(), body);
  }

  private Socket send(String head, byte[] body) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), listener.port());
    open.add(socket);
    socket.setSoTimeout((int) PATIENCE.toMillis());
    socket.getOutputStream().write(head.getBytes(UTF_8));
    socket.getOutputStream().write(body);
    return socket;
  }

  private String answer(String head, byte[] body) {
    try {
      return new String(send(head, body).getInputStream().readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
