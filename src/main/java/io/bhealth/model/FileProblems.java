package io.bhealth.model;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;

/** Words for the file exceptions whose own message is only the file's name. */
public final class FileProblems {
  private FileProblems() {}

  /** A failed write names no file by itself. */
  @Internal
  public static IOException about(Path file, IOException problem) {
    return problem instanceof FileSystemException
        ? problem
        : new IOException(file + ": " + problem.getMessage(), problem);
  }

  /** {@code /etc/bhealth/bhealth.key: permission denied}. */
  public static String describe(IOException problem) {
    String message = String.valueOf(problem.getMessage());
    if (!(problem instanceof FileSystemException file) || file.getReason() != null) {
      return message;
    }
    if (problem instanceof NoSuchFileException) {
      return message + ": no such file or directory";
    }
    if (problem instanceof AccessDeniedException) {
      return message + ": permission denied";
    }
    if (problem instanceof FileAlreadyExistsException) {
      return message + ": a file of that name exists";
    }
    return problem instanceof NotDirectoryException
        ? message + ": not a directory"
        : problem.toString();
  }
}
