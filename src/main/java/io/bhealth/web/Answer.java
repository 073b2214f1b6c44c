package io.bhealth.web;

import java.util.Map;
import java.util.function.Supplier;

/** What a request found, ready to be either a page or JSON. */
record Answer(String template, Map<String, ?> parameters, Supplier<Object> json) {}
