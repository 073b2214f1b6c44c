package io.bhealth.lsf;

/** Which family of commands a cluster has. */
public enum Dialect {
  /** IBM Spectrum LSF, and Platform LSF before it. */
  IBM,
  /** Volclava and OpenLava. */
  LAVA
}
