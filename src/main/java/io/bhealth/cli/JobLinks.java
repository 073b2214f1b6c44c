package io.bhealth.cli;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.config.Endpoint;
import io.bhealth.config.PagesAddress;
import io.bhealth.config.WebConfig;
import io.bhealth.model.JobId;
import io.bhealth.report.JobAnswer;
import io.bhealth.spool.PageTicket;
import io.bhealth.spool.SiteKey;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;

/** Makes the address that {@code job --link} prints. */
final class JobLinks {
  private static final Duration LIFETIME = Duration.ofDays(1);

  private JobLinks() {}

  static void print(Invocation invocation, JobId job, int run, JobAnswer answer)
      throws ConfigException, IOException {
    String owner =
        answer instanceof JobAnswer.Array array
            ? array.representative().user()
            : ((JobAnswer.Single) answer).summary().user();
    if (owner == null) {
      throw new CommandFailure(
          "LSF has not yet named the owner of job " + job + ", so it has no link");
    }
    Config config = invocation.config();
    Instant expires = invocation.clock().instant().plus(LIFETIME);
    String path = new PageTicket(job, owner, run, expires).path(SiteKey.read(config.keyFile()));
    invocation.out().println(pagesAt(invocation, config.web()) + path);
    invocation.out().flush();
    invocation.message(
        "anyone with this link can see the job's page until " + invocation.style().time(expires));
  }

  private static String pagesAt(Invocation invocation, WebConfig web) {
    Endpoint listen = web.listen();
    if (listen == null) {
      throw new CommandFailure(
          "the poller serves no pages, as web.listen is off; --html prints the page");
    }
    if (web.url() == null && Endpoint.isLoopback(listen.host())) {
      invocation.message("only the poller's own host can open it, unless web.url names a proxy");
    }
    return PagesAddress.of(web)
        .orElseThrow(
            () -> new CommandFailure("web.listen does not tell where the pages are: set web.url"));
  }
}
