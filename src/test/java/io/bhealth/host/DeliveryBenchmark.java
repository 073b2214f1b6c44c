package io.bhealth.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.lsf.Dialect;
import io.bhealth.model.Sample;
import io.bhealth.sim.SimCluster;
import io.bhealth.sim.SimHost;
import io.bhealth.spool.Pass;
import io.bhealth.spool.RawRequest;
import io.bhealth.spool.SiteKey;
import io.bhealth.store.Store;
import io.bhealth.testing.ScriptedHost;
import io.bhealth.testing.Service;
import io.bhealth.testing.Wait;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.CompletionHandler;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.apache.commons.io.IOUtils;

/**
 * For {@code examples/benchmark-delivery}: made-up hosts all deliver to the built poller in one
 * second, with a real host's deadline and back-off, while a real agent's link dies.
 */
public final class DeliveryBenchmark {
  private static final Duration CALL = Duration.ofSeconds(2);

  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final AtomicInteger tries = new AtomicInteger();
  private final Random random = new Random(1);
  private final SiteKey key;
  private final InetSocketAddress poller;

  private DeliveryBenchmark(SiteKey key, int port) {
    this.key = key;
    this.poller = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }

  /** Arguments: an empty folder, and how many hosts. */
  public static void main(String[] arguments) throws Exception {
    Path folder = Path.of(arguments[0]);
    int count = Integer.parseInt(arguments[1]);
    SimCluster cluster =
        new SimCluster(folder, SimCluster.BUILT, Dialect.IBM, 3, 2, Duration.ZERO)
            .configure("{spool_dir: 'off', delivery: {listen: '127.0.0.1:0'}}");
    List<ScriptedHost> hosts = new ArrayList<>();
    StringBuilder listed = new StringBuilder();
    for (int n = 0; n < count; n++) {
      hosts.add(new ScriptedHost("c%05d".formatted(n), Clock.systemUTC()));
      listed.append("c%05d\tok\n".formatted(n));
    }
    Files.writeString(folder.resolve("lsf/hosts"), listed, StandardOpenOption.APPEND);
    boolean met = true;
    try (Service service =
        new Service(
            cluster.command("poll"),
            Map.of("JAVA_TOOL_OPTIONS", "-Xmx512m"),
            folder.resolve("poller.log"))) {
      int port = Integer.parseInt(service.await("listening for hosts at .*:(\\d+)\n"));
      cluster.configure("delivery: {urls: 'http://127.0.0.1:" + port + "'}");
      DeliveryBenchmark benchmark = new DeliveryBenchmark(SiteKey.read(cluster.keyFile()), port);
      for (SimHost real : cluster.hosts()) {
        met &= benchmark.burst(cluster, real, hosts);
      }
      try (Store store = Store.open(folder.resolve("bhealth.db").toString())) {
        long whole =
            store.read(
                tables ->
                    tables.hosts().all().stream()
                        .filter(host -> host.name().startsWith("c"))
                        .filter(
                            host ->
                                LongStream.rangeClosed(1, 3)
                                    .allMatch(n -> tables.samples().contains(host.newest().at(n))))
                        .count());
        System.out.printf("%,d of %,d hosts have all three records in the store%n", whole, count);
        met &= whole == count;
      }
    }
    System.exit(met ? 0 : 1);
  }

  @SuppressWarnings("try")
  private boolean burst(SimCluster cluster, SimHost real, List<ScriptedHost> hosts)
      throws Exception {
    List<String> command =
        List.of(
            SimCluster.BUILT + "/bin/bhealth", "--config", real.configFile().toString(), "agent");
    try (Service agent = new Service(command, real.directory().resolve("agent.log"))) {
      Map<String, byte[]> bodies = new LinkedHashMap<>();
      for (ScriptedHost host : hosts) {
        Sample sample = host.raise("packet_seq_err", 1).sample();
        bodies.put(sample.host(), RawRequest.body(key, sample));
      }
      Thread.sleep(10_000);
      CountDownLatch left = new CountDownLatch(hosts.size());
      tries.set(0);
      long start = System.nanoTime();
      bodies.forEach(
          (host, body) ->
              later(random.nextInt(1000), () -> deliver(host, body, Backoff.NONE, left)));
      Thread.sleep(500);
      real.advance(Duration.ofSeconds(10));
      real.port(0).down();
      long broken = System.nanoTime();
      Wait.until(
          "the closure",
          () -> cluster.changesAsked().stream().anyMatch(call -> call.contains(real.name())));
      double closing = (double) (System.nanoTime() - broken) / 1e9;
      boolean all = left.await(5, TimeUnit.MINUTES);
      System.out.printf(
          "%,d records stored in %.1f s and %,d tries; link down to badmin hclose %.2f s%s%n",
          hosts.size() - left.getCount(),
          (double) (System.nanoTime() - start) / 1e9,
          tries.get(),
          closing,
          all && closing <= 3 ? "" : ", MISSED");
      return all && closing <= 3;
    }
  }

  private void deliver(String host, byte[] body, Backoff last, CountDownLatch left) {
    tries.incrementAndGet();
    var unused =
        call(host, body)
            .whenComplete(
                (stored, failure) -> {
                  if (failure == null && stored) {
                    left.countDown();
                  } else {
                    Instant now = Instant.now();
                    Backoff next = last.after("", true, now, random);
                    later(next.left(now).toMillis(), () -> deliver(host, body, next, left));
                  }
                });
  }

  private CompletableFuture<Boolean> call(String host, byte[] body) {
    try {
      byte[] head =
          RawRequest.head(key, Pass.Purpose.RECORDS, host, Instant.now(), body).getBytes(UTF_8);
      ByteBuffer request =
          ByteBuffer.allocate(head.length + body.length).put(head).put(body).flip();
      ByteBuffer answer = ByteBuffer.allocate(1024);
      AsynchronousSocketChannel channel = AsynchronousSocketChannel.open();
      Step<Void> connected = new Step<>();
      channel.connect(poller, null, connected);
      return connected
          .thenCompose(done -> Step.<Integer>of(step -> channel.write(request, null, step)))
          .thenCompose(written -> Step.<Integer>of(step -> channel.read(answer, null, step)))
          .thenApply(read -> new String(answer.array(), UTF_8).startsWith("HTTP/1.1 200"))
          .orTimeout(CALL.toMillis(), TimeUnit.MILLISECONDS)
          .whenComplete((stored, failure) -> IOUtils.closeQuietly(channel));
    } catch (IOException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  private void later(long millis, Runnable work) {
    var unused = timer.schedule(work, millis, TimeUnit.MILLISECONDS);
  }

  private static final class Step<T> extends CompletableFuture<T>
      implements CompletionHandler<T, Object> {
    static <T> Step<T> of(Consumer<Step<T>> begin) {
      Step<T> step = new Step<>();
      begin.accept(step);
      return step;
    }

    @Override
    public void completed(T result, Object unused) {
      complete(result);
    }

    @Override
    public void failed(Throwable failure, Object unused) {
      completeExceptionally(failure);
    }
  }
}
