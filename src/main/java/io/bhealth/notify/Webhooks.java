package io.bhealth.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Posts JSON within a deadline. It follows no redirect, which could take a secret elsewhere. */
final class Webhooks {
  private static final int LARGEST_ANSWER = 16 << 10;

  private final Duration timeout;
  private final HttpClient client;

  Webhooks(Duration timeout, @Nullable URI proxy) {
    this.timeout = timeout;
    this.client =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(timeout)
            .proxy(
                proxy == null
                    ? HttpClient.Builder.NO_PROXY
                    : ProxySelector.of(
                        InetSocketAddress.createUnresolved(proxy.getHost(), proxy.getPort())))
            .build();
  }

  /** The reply has none of the {@code secrets} in it. */
  Reply post(URI url, byte[] json, List<String> secrets) {
    ByteArrayOutputStream answer = new ByteArrayOutputStream();
    CompletableFuture<HttpResponse<Void>> call =
        client.sendAsync(
            request(url, json),
            HttpResponse.BodyHandlers.ofByteArrayConsumer(
                part ->
                    part.filter(unused -> answer.size() < LARGEST_ANSWER)
                        .ifPresent(answer::writeBytes)));
    try {
      // The request's own timeout would end with the answer's headers.
      int status = call.get(timeout.toMillis(), TimeUnit.MILLISECONDS).statusCode();
      String said = Secrets.hide(secrets, answer.toString(UTF_8)).strip().replaceAll("\\s+", " ");
      return new Reply(status / 100 == 2, "HTTP " + status + (said.isEmpty() ? "" : ": " + said));
    } catch (ExecutionException e) {
      return new Reply(false, url.getHost() + ": " + Secrets.hide(secrets, describe(e)));
    } catch (TimeoutException e) {
      return new Reply(false, url.getHost() + ": no answer within notify.timeout");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return new Reply(false, "interrupted");
    } finally {
      call.cancel(true);
    }
  }

  private static HttpRequest request(URI url, byte[] json) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder()
            // A proxy would otherwise find the password in the request line, and log it.
            .uri(URI.create(url.toString().replaceFirst("^(\\w+://)[^/?#]*@", "$1")))
            .header("Content-Type", "application/json")
            .header("User-Agent", "bhealth")
            .POST(HttpRequest.BodyPublishers.ofByteArray(json));
    if (url.getUserInfo() != null) {
      request.header(
          "Authorization",
          "Basic " + Base64.getEncoder().encodeToString(url.getUserInfo().getBytes(UTF_8)));
    }
    return request.build();
  }

  /** The client's exceptions for the commonest failures have no message. */
  private static String describe(ExecutionException failure) {
    Throwable outer = Objects.requireNonNullElse(failure.getCause(), failure);
    for (Throwable cause = outer; cause != null; cause = cause.getCause()) {
      if (cause instanceof UnresolvedAddressException) {
        return "no such host, or no such proxy";
      }
    }
    if (outer.getMessage() != null) {
      return outer.getMessage();
    }
    return outer instanceof ConnectException ? "cannot connect" : outer.getClass().getSimpleName();
  }
}
