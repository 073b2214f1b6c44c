package io.bhealth.web;

/** A request that gets a status and a reason in place of its answer. */
final class Refusal extends RuntimeException {
  private final int status;

  Refusal(int status, String reason) {
    super(reason, null, false, false);
    this.status = status;
  }

  static Refusal badRequest(String reason) {
    return new Refusal(400, reason);
  }

  static Refusal notFound(String reason) {
    return new Refusal(404, reason);
  }

  int status() {
    return status;
  }
}
