package io.bhealth.web;

import io.bhealth.report.JobAnswer;
import io.bhealth.report.Viewer;
import io.bhealth.spool.PageTicket;
import io.bhealth.spool.SiteKey;
import io.bhealth.store.Tables;
import io.bhealth.web.job.JobPage;
import io.javalin.http.Context;

/** The page behind a link from {@code job --link}: one file, which leads to no other. */
final class SharedPage {
  /** The file's own policy then names its styles and scripts by their hashes. */
  private static final String POLICY =
      "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:; form-action 'none'; base-uri 'none'; frame-ancestors 'none'";

  private final Pages pages;
  private final SiteKey key;

  SharedPage(Pages pages, SiteKey key) {
    this.pages = pages;
    this.key = key;
  }

  void serve(Context request) {
    try {
      PageTicket ticket =
          PageTicket.open(key, request.pathParam("ticket"))
              .orElseThrow(
                  () -> new Refusal(403, "This link is not whole, or not from this poller."));
      if (pages.now().isAfter(ticket.expires())) {
        throw new Refusal(410, "This link has expired. `bhealth job ID --link` makes a new one.");
      }
      request
          .contentType("text/html; charset=utf-8")
          .header("Content-Security-Policy", POLICY)
          .result(pages.read(tables -> page(tables, ticket)).asFile(pages.zone(), pages.now()));
    } catch (Refusal refusal) {
      request
          .status(refusal.status())
          .contentType("text/plain")
          .result(refusal.getMessage() + "\n");
    }
  }

  private JobPage page(Tables tables, PageTicket ticket) {
    Viewer owner = Viewer.user(ticket.owner());
    JobAnswer answer = JobRoutes.query(pages, tables).find(ticket.job(), owner);
    if (answer instanceof JobAnswer.Single job && ticket.run() <= job.runs().size()) {
      return JobPage.whole(tables, job, ticket.run(), pages.zone()).seenBy(owner);
    }
    if (answer instanceof JobAnswer.Array array) {
      return JobPage.whole(array);
    }
    throw new Refusal(410, "The detail of this job is no longer kept.");
  }
}
