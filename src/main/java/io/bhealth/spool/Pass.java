package io.bhealth.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The header that lets one request in. It is checked before the body is read, and names that body.
 *
 * <pre>bhealth1 KEY-FINGERPRINT SENDER TIME-MS NONCE BODY-LENGTH BODY-SHA256 SIGNATURE</pre>
 *
 * @param sender a host, or the user who asks a question
 * @param time by the poller's clock, as far as the sender knows it
 */
@Internal
public record Pass(String sender, Instant time, int length, String digest, String signature) {
  public static final String HEADER = "Authorization";

  /** In every refusal: why. A client that waited to send its body does not get to read one. */
  public static final String REASON_HEADER = "Bhealth-Reason";

  /** In a refusal of a pass for its time: the poller's, in milliseconds. */
  public static final String TIME_HEADER = "Bhealth-Time";

  /** The status of that refusal. */
  public static final int WRONG_TIME = 409;

  /** The status with which a standby poller refuses. */
  public static final int STANDING_BY = 421;

  /** What a request is for. The signature covers it. */
  public enum Purpose {
    RECORDS,
    /** Records that may close their host, and so go ahead of the others. */
    URGENT,
    NOTICE,
    QUESTION;

    public String path() {
      return "/v1/" + Labels.of(this);
    }
  }

  /** Makes the header for a body of this length and digest. */
  public interface Signer {
    String sign(Instant time, int length, String digest) throws IOException;
  }

  private static final String FORM =
      "(bhealth1 ([0-9a-f]{8}) ([\\w.*%+-]{1,800}) (\\d{1,15}) [0-9a-f]{1,16} (\\d{1,9}) ([0-9a-f]{64})) ([0-9a-f]{64})";

  /** Hooks only write passes, and need not compile this. */
  private static final class Reader {
    static final Pattern PATTERN = Pattern.compile(FORM);
  }

  public static Signer signer(SiteKey key, Purpose purpose, String sender) {
    return (time, length, digest) -> {
      String words =
          String.join(
              " ",
              "bhealth1",
              key.fingerprint(),
              URLEncoder.encode(sender, UTF_8),
              Long.toString(time.toEpochMilli()),
              Long.toHexString(ThreadLocalRandom.current().nextLong()),
              Integer.toString(length),
              digest);
      return words + " " + key.sign(purpose.path(), words.getBytes(UTF_8));
    };
  }

  /**
   * Reads a header whose signature holds.
   *
   * @throws IllegalArgumentException with the reason, for any other
   */
  public static Pass open(SiteKey key, Purpose purpose, @Nullable String header) {
    Matcher words = Reader.PATTERN.matcher(Objects.requireNonNullElse(header, ""));
    if (!words.matches()) {
      throw new IllegalArgumentException("the request is not signed");
    }
    if (!key.hasSigned(purpose.path(), words.group(1).getBytes(UTF_8), words.group(7))) {
      throw new IllegalArgumentException(
          words.group(2).equals(key.fingerprint())
              ? "the signature does not match"
              : Envelope.ANOTHER_KEY + " than the poller's");
    }
    return new Pass(
        URLDecoder.decode(words.group(3), UTF_8),
        Instant.ofEpochMilli(Long.parseLong(words.group(4))),
        Integer.parseInt(words.group(5)),
        words.group(6),
        words.group(7));
  }

  public boolean names(byte[] body) {
    return digest.equals(digestOf(body));
  }

  static String digestOf(byte[] body) {
    return HexFormat.of().formatHex(Hmac.sha256().digest(body));
  }
}
