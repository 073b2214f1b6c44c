package io.bhealth.testing;

import io.bhealth.config.TlsFiles;
import io.bhealth.sim.Ran;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A self-signed certificate for 127.0.0.1, made by openssl. */
public final class Certificates {
  private Certificates() {}

  public static TlsFiles in(Path directory) throws IOException {
    TlsFiles files =
        new TlsFiles(
            Files.createDirectories(directory).resolve("cert.pem"), directory.resolve("key.pem"));
    List<String> command = new ArrayList<>(List.of(Requires.program("openssl").toString()));
    command.addAll(
        List.of(
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=poller -addext subjectAltName=IP:127.0.0.1"
                .split(" ")));
    command.addAll(
        List.of("-out", files.certificate().toString(), "-keyout", files.privateKey().toString()));
    Ran.run(command, Map.of()).ok();
    return files;
  }
}
