package io.bhealth.ib;

/** The fabric, or a part of it, could not be swept. The message gives the cause. */
public final class FabricException extends RuntimeException {
  public FabricException(String message) {
    super(message);
  }
}
