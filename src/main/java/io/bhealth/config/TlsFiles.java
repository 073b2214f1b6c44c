package io.bhealth.config;

import io.bhealth.model.Internal;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What a port of the poller proves itself with, in PEM. */
@Internal
public record TlsFiles(Path certificate, Path privateKey) {
  /** Null for plain HTTP. */
  static @Nullable TlsFiles read(Section section) {
    Path certificate = section.get("certificate").optionalPath();
    Path key = section.get("private_key").optionalPath();
    if (certificate == null && key != null) {
      section.get("private_key").mistake("needs " + section.nameOf("certificate"));
    } else if (certificate != null && key == null) {
      section.get("certificate").mistake("needs " + section.nameOf("private_key"));
    }
    return certificate == null || key == null ? null : new TlsFiles(certificate, key);
  }
}
