package io.bhealth.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.Context;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The stylesheets and scripts, which ship in the jars: clusters have no internet. */
public final class Assets {
  private static final Pattern NAME = Pattern.compile("[A-Za-z][A-Za-z.-]{0,40}\\.(css|js)");
  private static final String OWN = "/io/bhealth/web/assets/";
  private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";

  private Assets() {}

  /**
   * One of our own files, such as {@code style.css}, or of uPlot's, such as {@code uPlot.min.css}.
   */
  public static String text(String name) {
    String path = (name.startsWith("uPlot.") ? UPLOT : OWN) + name;
    try (InputStream file =
        NAME.matcher(name).matches() ? Assets.class.getResourceAsStream(path) : null) {
      if (file == null) {
        throw Refusal.notFound("there is no such file");
      }
      return new String(file.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The policy of a page that holds these assets: it runs them alone, and fetches nothing. */
  public static String inlinePolicy(List<String> names) {
    String hashes = names.stream().map(Assets::hash).collect(Collectors.joining(" "));
    return "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src "
        + hashes
        + "; script-src "
        + hashes;
  }

  static void serve(Context request) {
    String name = request.pathParam("name");
    request
        .result(text(name))
        .contentType((name.endsWith(".css") ? "text/css" : "text/javascript") + "; charset=utf-8");
  }

  private static String hash(String name) {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(text(name).getBytes(UTF_8));
      return "'sha256-" + Base64.getEncoder().encodeToString(digest) + "'";
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
