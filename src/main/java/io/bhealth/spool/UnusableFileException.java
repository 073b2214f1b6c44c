package io.bhealth.spool;

/** A spool file is at fault, not the file system. The message says how, for an administrator. */
final class UnusableFileException extends Exception {
  UnusableFileException(String reason) {
    super(reason);
  }
}
