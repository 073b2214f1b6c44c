package io.bhealth.web;

import io.javalin.config.RoutesConfig;

/** Not built yet. */
record ReportPages(Pages pages) {
  void register(RoutesConfig routes) {}
}
