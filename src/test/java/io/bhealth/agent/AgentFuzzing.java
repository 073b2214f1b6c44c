package io.bhealth.agent;

import io.bhealth.fuzz.FuzzTarget;
import io.bhealth.model.Caller;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** The first line of a request, which has to get some answer. */
public final class AgentFuzzing {
  private AgentFuzzing() {}

  public static List<FuzzTarget> targets() {
    return List.of(
        FuzzTarget.ofText(
            "request",
            () ->
                List.of(
                    "POST /v1/pre?job=4800&index=3&request=0a1b HTTP/1.1",
                    "GET /v1/status HTTP/1.0"),
            input ->
                Request.parse(
                    new String(input, StandardCharsets.ISO_8859_1), new Caller("user1", false))));
  }
}
