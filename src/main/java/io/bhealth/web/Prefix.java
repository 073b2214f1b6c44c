package io.bhealth.web;

import static java.util.Objects.requireNonNull;

import io.javalin.http.Context;
import java.net.URI;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpURI;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/**
 * The path under which a proxy shows the pages. The routes and templates know nothing of it: it is
 * taken off requests, if the proxy has not done that, and put on the addresses in answers.
 */
record Prefix(String path) implements HttpConfiguration.Customizer {
  /** Text that a template prints has no quotation mark left in it. */
  private static final Pattern OWN_ADDRESS = Pattern.compile("(?<= (?:href|src|action)=\")(?=/)");

  static Prefix of(@Nullable URI url) {
    return new Prefix(url == null ? "" : url.getPath());
  }

  static Prefix of(Context request) {
    return requireNonNull(request.attribute(Prefix.class.getName()));
  }

  void attachTo(Context request) {
    request.attribute(Prefix.class.getName(), this);
  }

  String inPage(String html) {
    return path.isEmpty() ? html : OWN_ADDRESS.matcher(html).replaceAll(path);
  }

  /** A page's own addresses are left to {@link #inPage}. */
  String inJson(String address) {
    return address.startsWith(Pages.API) ? path + address : address;
  }

  void redirect(Context request, String address) {
    request.redirect(path + address);
  }

  @Override
  public Request customize(Request request, HttpFields.Mutable responseHeaders) {
    String asked = request.getHttpURI().getPath();
    if (path.isEmpty() || asked == null || !(asked + "/").startsWith(path + "/")) {
      return request;
    }
    String own = asked.equals(path) ? "/" : asked.substring(path.length());
    return Request.serveAs(
        request,
        HttpURI.build(request.getHttpURI(), own, null, request.getHttpURI().getQuery())
            .asImmutable());
  }
}
