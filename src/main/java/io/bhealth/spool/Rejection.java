package io.bhealth.spool;

/** A spool entry that was set aside. Both texts are safe to print. */
public record Rejection(String fileName, String reason) {}
