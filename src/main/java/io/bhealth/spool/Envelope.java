package io.bhealth.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.model.Labels;
import io.bhealth.model.Notice;
import io.bhealth.model.Pulse;
import io.bhealth.model.Sample;
import io.bhealth.model.json.Fields;
import io.bhealth.model.json.Json;
import io.bhealth.model.json.MomentJson;
import io.bhealth.model.json.NoticeJson;
import io.bhealth.model.json.SampleJson;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A signed file: one line, then the body.
 *
 * <pre>bhealth FORMAT KIND KEY-FINGERPRINT BODY-LENGTH SIGNATURE</pre>
 *
 * The signature covers the rest of that line and the body's exact bytes, so one kind cannot pass as
 * another. Every future format starts with the same two words.
 */
final class Envelope {
  static final String ANOTHER_KEY = "signed with another key";

  private static final int FORMAT = 1;
  private static final int MAX_HEADER = 200;
  private static final Pattern ANY_FORMAT = Pattern.compile("bhealth (\\d{1,6}) ");
  private static final Pattern HEADER =
      Pattern.compile("(bhealth 1 ([a-z]+) ([0-9a-f]{8}) (\\d{1,9})) ([0-9a-f]{64})\n");

  /** What a file is for. */
  enum Kind {
    RECORD,
    NOTICE,
    PROBE,
    PULSE,
    RECEIPT
  }

  private Envelope() {}

  static byte[] seal(SiteKey key, Kind kind, byte[] body) {
    String heading =
        "bhealth " + FORMAT + " " + Labels.of(kind) + " " + key.fingerprint() + " " + body.length;
    byte[] header = (heading + " " + key.sign(heading, body) + "\n").getBytes(UTF_8);
    byte[] sealed = Arrays.copyOf(header, header.length + body.length);
    System.arraycopy(body, 0, sealed, header.length, body.length);
    return sealed;
  }

  static byte[] seal(SiteKey key, Sample sample) {
    return seal(key, Kind.RECORD, Json.write(SampleJson.write(sample)));
  }

  static byte[] seal(SiteKey key, Notice notice) {
    return seal(key, Kind.NOTICE, Json.write(NoticeJson.write(notice)));
  }

  static byte[] seal(SiteKey key, Pulse pulse) {
    return seal(
        key,
        Kind.PULSE,
        Json.write(Map.of("host", pulse.host(), "at", MomentJson.write(pulse.at()))));
  }

  static Pulse openPulse(SiteKey key, byte[] sealed) throws UnusableFileException {
    return open(
        key,
        Kind.PULSE,
        sealed,
        json -> new Pulse(json.host("host"), MomentJson.read(json.object("at"))));
  }

  static <T> T open(SiteKey key, Kind kind, byte[] sealed, Function<Fields, T> codec)
      throws UnusableFileException {
    return decode(open(key, kind, sealed), codec);
  }

  static <T> T decode(byte[] body, Function<Fields, T> codec) throws UnusableFileException {
    try {
      return codec.apply(Json.read(body));
    } catch (IllegalArgumentException e) {
      throw new UnusableFileException("signed, but malformed: " + e.getMessage());
    }
  }

  /** The body, once its signature holds. */
  static byte[] open(SiteKey key, Kind kind, byte[] sealed) throws UnusableFileException {
    String start =
        new String(sealed, 0, Math.min(sealed.length, MAX_HEADER), StandardCharsets.ISO_8859_1);
    Matcher header = HEADER.matcher(start);
    if (!header.lookingAt()) {
      throw new UnusableFileException(whyNoHeader(start));
    }
    byte[] body = Arrays.copyOfRange(sealed, header.end(), sealed.length);
    if (!key.hasSigned(header.group(1), body, header.group(5))) {
      throw new UnusableFileException(whyUnsigned(key, header, body.length));
    }
    if (!header.group(2).equals(Labels.of(kind))) {
      throw new UnusableFileException("a " + header.group(2) + ", not a " + Labels.of(kind));
    }
    return body;
  }

  private static String whyNoHeader(String start) {
    Matcher format = ANY_FORMAT.matcher(start);
    if (!format.lookingAt()) {
      return start.isEmpty() ? "empty" : "not a bhealth file";
    }
    return Integer.parseInt(format.group(1)) > FORMAT
        ? "written in format "
            + format.group(1)
            + " by a newer bhealth: upgrade the poller, then move the file back into the spool"
        : "truncated or damaged in its first line";
  }

  private static String whyUnsigned(SiteKey key, Matcher header, int length) {
    if (!header.group(3).equals(key.fingerprint())) {
      return ANOTHER_KEY + " (" + header.group(3) + "; the key here is " + key.fingerprint() + ")";
    }
    return length < Integer.parseInt(header.group(4))
        ? "truncated: " + length + " of " + header.group(4) + " bytes"
        : "forged or damaged: the signature does not match";
  }
}
