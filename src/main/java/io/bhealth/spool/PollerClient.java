package io.bhealth.spool;

import io.bhealth.exec.Timebox;
import io.bhealth.model.Internal;
import io.bhealth.model.Notice;
import io.bhealth.model.Words;
import io.bhealth.model.json.Fields;
import io.bhealth.model.json.NoticeJson;
import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.ProtocolException;
import java.net.Proxy;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** Calls one poller's listener: straight, with no proxy or redirect, and within a deadline. */
@Internal
public final class PollerClient {
  /** The poller answered, and said no. */
  public static final class RefusedException extends IOException {
    private static final long serialVersionUID = 1;

    private final int status;

    RefusedException(int status, String message) {
      super(message);
      this.status = status;
    }

    public boolean isForItsSignature() {
      return status == HttpURLConnection.HTTP_FORBIDDEN;
    }

    public boolean isStandingBy() {
      return status == Pass.STANDING_BY;
    }
  }

  private static final int LARGEST_ANSWER = 64 << 20;
  private static final int LONGEST_REASON = 200;
  private static final Duration LONGEST_CONNECT = Duration.ofMillis(1200);

  /** A larger body waits to be asked for: a refusal in the midst of it would not be heard. */
  private static final int SENT_UNASKED = 16 << 10;

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Answer(String pass, byte[] body) {}

  private final URI url;
  private final @Nullable Path caFile;
  private final Clock clock;
  private final Timebox calls;
  private volatile Duration pollerAhead = Duration.ZERO;
  private volatile @Nullable SSLSocketFactory sockets;

  /** One for each URL, in their order. */
  public static List<PollerClient> ofEach(List<URI> urls, @Nullable Path caFile, Clock clock) {
    List<PollerClient> pollers = new ArrayList<>();
    for (URI url : urls) {
      pollers.add(new PollerClient(url, caFile, clock));
    }
    return pollers;
  }

  public PollerClient(URI url, @Nullable Path caFile, Clock clock) {
    this.url = url;
    this.caFile = caFile;
    this.clock = clock;
    this.calls = new Timebox(url.toString(), 3);
  }

  /** Whether a call failed because the poller was busy, or too slow. */
  public static boolean tellsOfOverload(IOException failure) {
    return failure instanceof Timebox.NoAnswerException
        || (failure instanceof RefusedException refusal
            && refusal.status == HttpURLConnection.HTTP_UNAVAILABLE);
  }

  public URI url() {
    return url;
  }

  /** Returns once the records are stored. */
  public Receipt deliver(SiteKey key, String host, Parcel parcel, boolean urgent, Duration time)
      throws IOException {
    Pass.Purpose purpose = urgent ? Pass.Purpose.URGENT : Pass.Purpose.RECORDS;
    Answer answer = call(purpose, Pass.signer(key, purpose, host), parcel.write(), time);
    Receipt receipt = open(key, Envelope.Kind.RECEIPT, answer, Receipt::read);
    if (!answer.pass.endsWith(" " + receipt.request())) {
      throw new IOException(url + ": the answer is to another request");
    }
    return receipt;
  }

  public Notice notice(SiteKey key, String host, Duration time) throws IOException {
    Pass.Purpose purpose = Pass.Purpose.NOTICE;
    Answer answer = call(purpose, Pass.signer(key, purpose, host), new byte[0], time);
    return open(key, Envelope.Kind.NOTICE, answer, NoticeJson::read);
  }

  /** The answer is not signed, since whoever asks has no key to check it with. */
  public byte[] ask(Pass.Signer signer, byte[] question, Duration time) throws IOException {
    return call(Pass.Purpose.QUESTION, signer, question, time).body;
  }

  private <T> T open(SiteKey key, Envelope.Kind kind, Answer answer, Function<Fields, T> codec)
      throws IOException {
    try {
      return Envelope.open(key, kind, answer.body, codec);
    } catch (UnusableFileException e) {
      throw new IOException(url + ": the answer is not the poller's: " + e.getMessage(), e);
    }
  }

  private Answer call(Pass.Purpose purpose, Pass.Signer signer, byte[] body, Duration time)
      throws IOException {
    return calls.call(
        time,
        () -> {
          try {
            return post(purpose, signer, body, time);
          } catch (RefusedException e) {
            if (e.status != Pass.WRONG_TIME) {
              throw e;
            }
            return post(purpose, signer, body, time);
          }
        });
  }

  private Answer post(Pass.Purpose purpose, Pass.Signer signer, byte[] body, Duration time)
      throws IOException {
    String pass = signer.sign(clock.instant().plus(pollerAhead), body.length, Pass.digestOf(body));
    HttpURLConnection http = connection(purpose, time);
    try {
      http.setRequestProperty(Pass.HEADER, pass);
      send(http, body);
      if (http.getResponseCode() != HttpURLConnection.HTTP_OK) {
        throw refusal(http);
      }
      byte[] answer = http.getInputStream().readNBytes(LARGEST_ANSWER);
      if (answer.length < http.getContentLengthLong()) {
        throw new IOException("the answer was cut short");
      }
      return new Answer(pass, answer);
    } catch (RefusedException e) {
      throw e;
    } catch (IOException e) {
      throw new IOException(
          url + ": " + (e instanceof UnknownHostException ? "no such host" : e.getMessage()), e);
    } finally {
      http.disconnect();
    }
  }

  private HttpURLConnection connection(Pass.Purpose purpose, Duration time) throws IOException {
    HttpURLConnection http =
        (HttpURLConnection) URI.create(url + purpose.path()).toURL().openConnection(Proxy.NO_PROXY);
    if (caFile != null && http instanceof HttpsURLConnection https) {
      SSLSocketFactory known = sockets;
      known = known == null ? Tls.trusting(caFile).getSocketFactory() : known;
      sockets = known;
      https.setSSLSocketFactory(known);
    }
    http.setConnectTimeout((int) LONGEST_CONNECT.toMillis());
    // Only so that a thread that was left behind ends.
    http.setReadTimeout((int) time.plusSeconds(1).toMillis());
    http.setInstanceFollowRedirects(false);
    http.setDoOutput(true);
    http.setRequestProperty("Content-Type", "application/octet-stream");
    http.setRequestProperty("Connection", "close");
    return http;
  }

  private static void send(HttpURLConnection http, byte[] body) throws IOException {
    // With a stated length, Java does not send the request again by itself.
    http.setFixedLengthStreamingMode(body.length);
    if (body.length > SENT_UNASKED) {
      http.setRequestProperty("Expect", "100-continue");
    }
    try (OutputStream out = http.getOutputStream()) {
      out.write(body);
    } catch (ProtocolException refusedBeforeTheBody) {
      // The status says why.
    }
  }

  private RefusedException refusal(HttpURLConnection http) throws IOException {
    int status = http.getResponseCode();
    long pollerTime = http.getHeaderFieldLong(Pass.TIME_HEADER, 0);
    if (status == Pass.WRONG_TIME && pollerTime > 0) {
      pollerAhead = Duration.ofMillis(pollerTime - clock.millis());
    }
    String reason =
        Objects.requireNonNullElse(
            http.getHeaderField(Pass.REASON_HEADER), "status " + status + ", which is no poller's");
    return new RefusedException(
        status,
        url
            + ": "
            + Words.printable(reason.substring(0, Math.min(reason.length(), LONGEST_REASON))));
  }
}
