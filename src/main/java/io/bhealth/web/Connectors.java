package io.bhealth.web;

import io.bhealth.config.Endpoint;
import io.bhealth.config.TlsFiles;
import io.bhealth.spool.Tls;
import java.io.IOException;
import java.nio.channels.UnresolvedAddressException;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.jspecify.annotations.Nullable;

/** Opens the poller's ports, with or without TLS. */
final class Connectors {
  private Connectors() {}

  static @Nullable SSLContext contextOf(@Nullable TlsFiles tls) throws IOException {
    return tls == null ? null : Tls.server(tls.certificate(), tls.privateKey());
  }

  static ServerConnector of(
      Server server, Endpoint address, @Nullable SSLContext tls, HttpConnectionFactory http) {
    ServerConnector connector;
    if (tls == null) {
      connector = new ServerConnector(server, 1, 1, http);
    } else {
      // Whether the name fits the certificate is the client's to say.
      http.getHttpConfiguration().addCustomizer(new SecureRequestCustomizer(false));
      SslContextFactory.Server secure = new SslContextFactory.Server();
      secure.setSslContext(tls);
      connector =
          new ServerConnector(
              server, 1, 1, new SslConnectionFactory(secure, http.getProtocol()), http);
    }
    connector.setHost(address.host());
    connector.setPort(address.port());
    return connector;
  }

  static IOException cannotListen(Endpoint address, Throwable failure) {
    Throwable cause = failure;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    String reason =
        cause instanceof UnresolvedAddressException ? "no such host" : cause.getMessage();
    return new IOException("cannot listen on " + address + ": " + reason, failure);
  }
}
