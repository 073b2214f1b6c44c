package io.bhealth.notify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.bhealth.model.Internal;
import io.bhealth.model.Secret;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Comparator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the configuration's secrets, and keeps them out of messages. */
@Internal
public final class Secrets {
  private static final int LARGEST_FILE = 8 << 10;

  /** Shorter parts of an address are words such as {@code hooks}. */
  private static final Pattern TOKEN = Pattern.compile("[^/?&=:@#]{8,}");

  private Secrets() {}

  /** A file is read at each use, so that a secret can be changed with no restart. */
  public static String text(Secret secret) throws IOException {
    Path file = secret.file();
    if (file == null) {
      return requireNonNull(secret.text());
    }
    BasicFileAttributes about = Files.readAttributes(file, BasicFileAttributes.class);
    String text =
        about.isRegularFile() && about.size() <= LARGEST_FILE
            ? new String(Files.readAllBytes(file), UTF_8).replace("\uFEFF", "").strip()
            : "";
    if (text.isEmpty() || text.chars().anyMatch(Character::isWhitespace)) {
      throw new IOException(file + " must be a file that holds the secret and nothing else");
    }
    return text;
  }

  public static URI url(Secret secret) throws IOException {
    return Secret.asUrl(text(secret))
        .orElseThrow(() -> new IOException(secret.file() + " holds no http or https address"));
  }

  /** What of an address could be its secret, longest first. Its host is not among that. */
  static List<String> partsOf(URI url) {
    return Stream.of(
            url.getRawUserInfo(),
            url.getUserInfo(),
            url.getRawPath(),
            url.getPath(),
            url.getRawQuery(),
            url.getQuery())
        .filter(part -> part != null && part.length() > 1)
        .flatMap(
            part ->
                Stream.concat(
                    Stream.of(part), TOKEN.matcher(part).results().map(MatchResult::group)))
        .sorted(Comparator.comparingInt(String::length).reversed())
        .toList();
  }

  /** A server's answer may quote the request. */
  static String hide(List<String> secrets, String text) {
    String hidden = text;
    for (String secret : secrets) {
      hidden = hidden.replace(secret, "(secret)");
    }
    return hidden;
  }
}
