package io.bhealth.spool;

import io.bhealth.model.Sample;
import java.io.IOException;
import java.time.Instant;
import java.util.stream.Stream;

/** Requests to the listener as bytes, so that they can be spoilt, repeated or sent in bulk. */
public final class RawRequest {
  private RawRequest() {}

  public static byte[] body(SiteKey key, Sample... samples) {
    return Parcel.of(Stream.of(samples).map(sample -> Spool.seal(key, sample)).toList()).write();
  }

  public static String head(
      SiteKey key, Pass.Purpose purpose, String sender, Instant time, byte[] body)
      throws IOException {
    return "POST %s HTTP/1.1\r\nHost: poller\r\nAuthorization: %s\r\nContent-Length: %d\r\n\r\n"
        .formatted(
            purpose.path(),
            Pass.signer(key, purpose, sender).sign(time, body.length, Pass.digestOf(body)),
            body.length);
  }
}
