package io.bhealth.lsf;

/**
 * What {@code lsid} says.
 *
 * @param product its first line, with the version
 */
public record Cluster(String name, String master, String product, Dialect dialect) {}
