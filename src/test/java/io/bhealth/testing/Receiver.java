package io.bhealth.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A webhook's receiver on a loopback port. */
public final class Receiver implements AutoCloseable {
  /** One request, whatever it was answered. */
  public record Post(String target, String authorization, JsonNode json) {}

  private final HttpServer server;
  private final List<Post> posts = new CopyOnWriteArrayList<>();
  private volatile int status = 202;
  private volatile String answer = "accepted";
  private volatile boolean stalls;

  public Receiver() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::take);
    server.start();
  }

  public String url(String path) {
    return "http://127.0.0.1:" + server.getAddress().getPort() + path;
  }

  public void answer(int newStatus, String newAnswer) {
    status = newStatus;
    answer = newAnswer;
  }

  /** It sends an answer's headers, and never its end. */
  public void stall() {
    stalls = true;
  }

  public List<Post> posts() {
    return List.copyOf(posts);
  }

  public List<JsonNode> bodies() {
    return posts.stream().map(Post::json).toList();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void take(HttpExchange exchange) throws IOException {
    posts.add(
        new Post(
            exchange.getRequestURI().toString(),
            exchange.getRequestHeaders().getFirst("Authorization"),
            new ObjectMapper().readTree(exchange.getRequestBody().readAllBytes())));
    exchange.getResponseHeaders().add("Location", url("/elsewhere"));
    exchange.sendResponseHeaders(status, 0);
    exchange.getResponseBody().write(answer.getBytes(UTF_8));
    exchange.getResponseBody().flush();
    if (!stalls) {
      exchange.close();
    }
  }
}
