package io.bhealth.testing;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** What released versions wrote, from {@code src/test/resources/released}. */
public final class Released {
  private Released() {}

  /** The content of a file that is kept with {@code .gz} added. */
  public static byte[] gunzip(String name) throws IOException {
    try (InputStream in = new GZIPInputStream(open(name + ".gz"))) {
      return in.readAllBytes();
    }
  }

  /** Copies the files whose names in an archive begin so, without that prefix. */
  public static void unzip(String archive, String prefix, Path into) throws IOException {
    try (ZipInputStream zip = new ZipInputStream(open(archive))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        if (entry.getName().startsWith(prefix)) {
          Path file = into.resolve(entry.getName().substring(prefix.length()));
          Files.createDirectories(file.getParent());
          Files.write(file, zip.readAllBytes());
        }
      }
    }
  }

  private static InputStream open(String name) {
    return Released.class.getResourceAsStream("/released/" + name);
  }
}
