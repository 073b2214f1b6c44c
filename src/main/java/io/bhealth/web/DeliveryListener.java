package io.bhealth.web;

import io.bhealth.config.Endpoint;
import io.bhealth.config.TlsFiles;
import io.bhealth.host.Deadline;
import io.bhealth.model.Internal;
import io.bhealth.model.Words;
import io.bhealth.spool.Inbox;
import io.bhealth.spool.Pass;
import io.bhealth.spool.SiteKey;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.Promise;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The poller's port for hosts. It believes only signatures, and no thread waits for a caller or for
 * the store. See {@link Doorkeeper}, {@link SlowLane} and {@link Admission} for its limits.
 */
@Internal
public final class DeliveryListener implements AutoCloseable {
  /** Answers users. */
  public interface Questions {
    CompletableFuture<byte[]> answer(String user, byte[] question);
  }

  private static final Logger LOG = LoggerFactory.getLogger(DeliveryListener.class);
  private static final int THREADS = 5;
  private static final int LONGEST_HEADERS = 4096;
  private static final int ACCEPT_QUEUE = 16_384;
  private static final Duration FOR_THE_BODY = Duration.ofSeconds(5);
  private static final Duration FOR_THE_STORE = Duration.ofSeconds(5);
  private static final Duration FOR_THE_ANSWER = Duration.ofSeconds(30);

  private final SiteKey key;
  private final SiteKey loginKey;
  private final Supplier<Optional<Inbox>> inbox;
  private final Questions questions;
  private final Clock clock;
  private final Admission admission;
  private final Doorkeeper doorkeeper = new Doorkeeper();
  private final Server server;
  private final SlowLane slowLane;
  private final ServerConnector connector;
  private Deadline logAgain = Deadline.after(Duration.ZERO);

  /** The inbox is empty while the poller stands by. */
  public DeliveryListener(
      Endpoint address,
      @Nullable TlsFiles tls,
      SiteKey key,
      Supplier<Optional<Inbox>> inbox,
      Questions questions,
      Clock clock)
      throws IOException {
    this.key = key;
    this.loginKey = key.forLoginNodes();
    this.inbox = inbox;
    this.questions = questions;
    this.clock = clock;
    this.admission = new Admission(clock);
    QueuedThreadPool threads = new QueuedThreadPool(THREADS, THREADS);
    threads.setName("delivery");
    threads.setDaemon(true);
    this.server = new Server(threads);
    HttpConfiguration settings = new HttpConfiguration();
    settings.setRequestHeaderSize(LONGEST_HEADERS);
    settings.setSendServerVersion(false);
    settings.setPersistentConnectionsEnabled(false);
    // Its cache of header fields would be built anew for each connection.
    settings.setHeaderCacheSize(0);
    HttpConnectionFactory http = new HttpConnectionFactory(settings);
    http.addEventListener(doorkeeper);
    this.connector = Connectors.of(server, address, Connectors.contextOf(tls), http);
    this.slowLane = new SlowLane(() -> threads.getQueueSize() > 0, connector::setAccepting);
    connector.setAcceptQueueSize(ACCEPT_QUEUE);
    server.addConnector(connector);
    server.setErrorHandler(
        (request, response, callback) -> {
          callback.succeeded();
          return true;
        });
    server.setHandler(
        new Handler.Abstract() {
          @Override
          public boolean handle(Request request, Response response, Callback callback) {
            serve(request, response, callback);
            return true;
          }
        });
    try {
      server.start();
    } catch (Exception e) {
      close();
      throw Connectors.cannotListen(address, e);
    }
    watchTheDoor();
  }

  public int port() {
    return connector.getLocalPort();
  }

  @Override
  public void close() {
    slowLane.close();
    LifeCycle.stop(server);
  }

  private void watchTheDoor() {
    doorkeeper.hangUpOnTheOverdue();
    server.getScheduler().schedule(this::watchTheDoor, Duration.ofMillis(250));
  }

  private void serve(Request request, Response response, Callback callback) {
    try {
      Pass.Purpose purpose = purposeOf(request);
      Pass pass = passOf(request, purpose);
      if (purpose != Pass.Purpose.QUESTION && inbox.get().isEmpty()) {
        throw standingBy();
      }
      if (purpose != Pass.Purpose.RECORDS) {
        take(purpose, pass, request, response, callback);
        return;
      }
      doorkeeper.allow(request.getConnectionMetaData().getConnection(), FOR_THE_BODY);
      if (!slowLane.offer(() -> take(purpose, pass, request, response, callback))) {
        throw Admission.busy();
      }
    } catch (Refusal refusal) {
      refuse(refusal, response, callback);
    }
  }

  /** Reads and answers a request that has shown its pass. */
  private void take(
      Pass.Purpose purpose, Pass pass, Request request, Response response, Callback callback) {
    try {
      Runnable release = admission.admit(pass, purpose);
      if (purpose == Pass.Purpose.URGENT) {
        slowLane.noteAnUrgentOne();
      }
      Connection connection = request.getConnectionMetaData().getConnection();
      doorkeeper.allow(connection, FOR_THE_BODY);
      var unused =
          Promise.Completable.<ByteBuffer>with(body -> Content.Source.asByteBuffer(request, body))
              .thenCompose(
                  body -> {
                    doorkeeper.allow(connection, FOR_THE_ANSWER);
                    return answer(purpose, pass, BufferUtil.toArray(body));
                  })
              .whenComplete(
                  (answer, failure) -> {
                    Callback done = Callback.from(release, callback);
                    if (failure == null) {
                      response.write(true, answer, done);
                    } else {
                      refuse(refusalFor(failure), response, done);
                    }
                  });
    } catch (Refusal refusal) {
      refuse(refusal, response, callback);
    } catch (RuntimeException e) {
      callback.failed(e);
    }
  }

  private static Pass.Purpose purposeOf(Request request) {
    for (Pass.Purpose purpose : Pass.Purpose.values()) {
      if (request.getMethod().equals("POST")
          && purpose.path().equals(request.getHttpURI().getPath())) {
        return purpose;
      }
    }
    throw Refusal.notFound("this port takes signed requests from bhealth, and serves nothing else");
  }

  private Pass passOf(Request request, Pass.Purpose purpose) {
    Pass pass;
    try {
      pass =
          Pass.open(
              purpose == Pass.Purpose.QUESTION ? loginKey : key,
              purpose,
              request.getHeaders().get(Pass.HEADER));
    } catch (IllegalArgumentException e) {
      logSeldom(request, e);
      throw new Refusal(403, String.valueOf(e.getMessage()));
    }
    if (request.getHeaders().getLongField(HttpHeader.CONTENT_LENGTH) != pass.length()) {
      throw new Refusal(403, "the body is not the one that was signed");
    }
    return pass;
  }

  private CompletableFuture<ByteBuffer> answer(Pass.Purpose purpose, Pass pass, byte[] body) {
    if (!pass.names(body)) {
      throw new Refusal(403, "the body is not the one that was signed");
    }
    if (purpose == Pass.Purpose.QUESTION) {
      // An empty one is doctor's.
      return (body.length == 0
              ? CompletableFuture.completedFuture(body)
              : questions.answer(pass.sender(), body))
          .thenApply(ByteBuffer::wrap);
    }
    Inbox leading = inbox.get().orElseThrow(DeliveryListener::standingBy);
    return purpose == Pass.Purpose.NOTICE
        ? CompletableFuture.completedFuture(
            leading
                .notice()
                .orElseThrow(() -> new Refusal(503, "the poller has no policy message yet")))
        : leading
            .offer(pass, body, purpose == Pass.Purpose.URGENT, FOR_THE_STORE)
            // The thread that stores has better things to do than to answer.
            .thenApplyAsync(ByteBuffer::wrap, server.getThreadPool());
  }

  private synchronized void logSeldom(Request request, Exception unsigned) {
    if (logAgain.left().isZero()) {
      logAgain = Deadline.after(Duration.ofMinutes(1));
      LOG.warn(
          "refused {}: {}; no other is logged for a minute",
          Request.getRemoteAddr(request),
          unsigned.getMessage());
    }
  }

  private static Refusal standingBy() {
    return new Refusal(Pass.STANDING_BY, "this poller stands by");
  }

  private static Refusal refusalFor(Throwable failure) {
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
    if (cause instanceof Refusal refusal) {
      return refusal;
    }
    if (cause instanceof IllegalArgumentException) {
      return new Refusal(400, String.valueOf(cause.getMessage()));
    }
    LOG.debug("a request failed", cause);
    return new Refusal(503, "the poller is busy, or cannot use its store");
  }

  private void refuse(Refusal refusal, Response response, Callback callback) {
    String reason = Words.printable(String.valueOf(refusal.getMessage()));
    response.setStatus(refusal.status());
    response
        .getHeaders()
        .put(Pass.REASON_HEADER, reason)
        .put(HttpHeader.CONTENT_TYPE, "text/plain");
    if (refusal.status() == Pass.WRONG_TIME) {
      response.getHeaders().put(Pass.TIME_HEADER, clock.millis());
    }
    Content.Sink.write(response, true, reason + "\n", callback);
  }
}
