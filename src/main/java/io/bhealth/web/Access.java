package io.bhealth.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.config.Endpoint;
import io.bhealth.spool.PageTicket;
import io.javalin.http.Context;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Who gets an answer. With a token, whoever presents it. Without, whoever asks for a loopback name,
 * so that a page in a local browser cannot read the answers by pointing its own name at 127.0.0.1.
 */
final class Access {
  private static final int LARGEST_FILE = 4096;
  private static final Pattern TOKEN = Pattern.compile("[!-~]{16,1024}");
  private static final Pattern PORT = Pattern.compile(":\\d*$");

  private static final Pattern SHARED = Pattern.compile(PageTicket.PATH + "[\\w-][\\w.,)-]*/?");

  private final @Nullable String token;

  private Access(@Nullable String token) {
    this.token = token;
  }

  static Access of(@Nullable Path tokenFile) throws IOException {
    if (tokenFile == null) {
      return new Access(null);
    }
    String subject = "web.token_file " + tokenFile;
    PosixFileAttributes attributes = Files.readAttributes(tokenFile, PosixFileAttributes.class);
    if (!attributes.isRegularFile() || attributes.size() > LARGEST_FILE) {
      throw new IOException(subject + " must be a regular file of at most 4 kB");
    }
    if (attributes.permissions().contains(PosixFilePermission.OTHERS_READ)) {
      throw new IOException(subject + " is world-readable: run chmod o-rwx on it");
    }
    String token = new String(Files.readAllBytes(tokenFile), UTF_8).replace("\uFEFF", "").strip();
    if (!TOKEN.matcher(token).matches()) {
      throw new IOException(subject + " must hold one word of 16 to 1024 ASCII characters");
    }
    return new Access(token);
  }

  /** Ends a request that may not go on. A job's link carries its own proof. */
  void check(Context request) {
    if (SHARED.matcher(request.path()).matches()) {
      return;
    }
    if (token == null) {
      String host =
          PORT.matcher(Objects.requireNonNullElse(request.header("Host"), "localhost"))
              .replaceFirst("");
      if (!Endpoint.isLoopback(host)) {
        request.status(403).result("Ask for localhost, or set web.token_file.\n");
        request.skipRemainingHandlers();
      }
    } else if (!MessageDigest.isEqual(presented(request).getBytes(UTF_8), token.getBytes(UTF_8))) {
      request.status(401).header("WWW-Authenticate", "Basic realm=\"bhealth\"");
      request.skipRemainingHandlers();
    }
  }

  /** A bearer token, or a browser's password under any user name. */
  private static String presented(Context request) {
    String[] words = Objects.requireNonNullElse(request.header("Authorization"), "").split(" +", 2);
    if (words.length == 2 && words[0].equalsIgnoreCase("Bearer")) {
      return words[1];
    }
    if (words.length == 2 && words[0].equalsIgnoreCase("Basic")) {
      try {
        String pair = new String(Base64.getDecoder().decode(words[1]), UTF_8);
        return pair.substring(pair.indexOf(':') + 1);
      } catch (IllegalArgumentException notBase64) {
        return "";
      }
    }
    return "";
  }
}
