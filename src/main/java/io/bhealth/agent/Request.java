package io.bhealth.agent;

import io.bhealth.host.Occasion;
import io.bhealth.model.Caller;
import io.bhealth.model.JobId;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a caller asks, in version 1 of the protocol: the first line of an HTTP request. */
sealed interface Request {
  int MAX_BYTES = 1024;

  Pattern HOOK =
      Pattern.compile(
          "POST /v1/(pre|post)\\?job=(\\d{1,10})&index=(\\d{1,10})&request=([0-9a-f]{1,32}) HTTP/1\\.[01]");

  Pattern PASS =
      Pattern.compile(
          "POST /v1/pass\\?time=(\\d{1,15})&length=(\\d{1,9})&digest=([0-9a-f]{64}) HTTP/1\\.[01]");

  /** The caller wants to put a question to the poller, in their own name. */
  record Vouch(String user, Instant time, int length, String digest) implements Request {}

  record Sample(Occasion.Hook hook) implements Request {}

  /** Needs no sample. */
  record Answered(Reply reply) implements Request {}

  static Request parse(String line, Caller caller) {
    if (line.startsWith("GET /v1/status ")) {
      return new Answered(Reply.ok("bhealth-agent " + ProcessHandle.current().pid()));
    }
    Matcher pass = PASS.matcher(line);
    if (pass.matches()) {
      return new Vouch(
          caller.user(),
          Instant.ofEpochMilli(Long.parseLong(pass.group(1))),
          Integer.parseInt(pass.group(2)),
          pass.group(3));
    }
    Matcher hook = HOOK.matcher(line);
    if (!hook.matches()) {
      return new Answered(new Reply(400, "not a request of protocol v1"));
    }
    long id = Long.parseLong(hook.group(2));
    long index = Long.parseLong(hook.group(3));
    if (id == 0 || index > Integer.MAX_VALUE) {
      return new Answered(new Reply(400, "no job has that id"));
    }
    JobId job = new JobId(id, (int) index);
    return new Sample(
        hook.group(1).equals("pre")
            ? new Occasion.JobStart(job, caller, hook.group(4))
            : new Occasion.JobEnd(job, caller, hook.group(4)));
  }
}
