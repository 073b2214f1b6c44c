package io.bhealth.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.model.Internal;
import io.bhealth.model.JobId;
import java.time.Instant;
import java.util.Base64;
import java.util.Optional;

/** The signed part of a link to one job's page, which shows it as its owner sees it. */
@Internal
public record PageTicket(JobId job, String owner, int run, Instant expires) {
  public static final String PATH = "/shared/";

  private static final String HEADING = "link to a job";

  public String path(SiteKey key) {
    byte[] words = (job + " " + run + " " + expires.getEpochSecond() + " " + owner).getBytes(UTF_8);
    return PATH
        + Base64.getUrlEncoder().withoutPadding().encodeToString(words)
        + "."
        + key.sign(HEADING, words);
  }

  /** Empty unless it is genuine. */
  public static Optional<PageTicket> open(SiteKey key, String ticket) {
    int dot = ticket.indexOf('.');
    byte[] signed;
    try {
      signed = Base64.getUrlDecoder().decode(ticket.substring(0, Math.max(0, dot)));
    } catch (IllegalArgumentException notBase64) {
      return Optional.empty();
    }
    if (!key.hasSigned(HEADING, signed, ticket.substring(dot + 1))) {
      return Optional.empty();
    }
    String[] words = new String(signed, UTF_8).split(" ", 4);
    return JobId.parse(words[0])
        .map(
            job ->
                new PageTicket(
                    job,
                    words[3],
                    Integer.parseInt(words[1]),
                    Instant.ofEpochSecond(Long.parseLong(words[2]))));
  }
}
