package io.bhealth.spool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SiteKeyTest {
  @TempDir Path folder;

  @Test
  void aNewKeyIsPrivateAndIsNeverReplaced() throws IOException {
    Path file = folder.resolve("key");
    SiteKey key = SiteKey.create(file);

    assertThatThrownBy(() -> SiteKey.create(file)).isInstanceOf(FileAlreadyExistsException.class);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThat(SiteKey.read(file).fingerprint())
        .isEqualTo(key.fingerprint())
        .isNotEqualTo(SiteKey.create(folder.resolve("other")).fingerprint());
  }

  @Test
  void signsAsOpenSslDoes() throws IOException {
    // printf 'heading\nbody' | openssl dgst -sha256 -hmac kkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkk
    assertThat(SiteKey.read(key(32, "rw-r-----")).sign("heading", "body".getBytes(UTF_8)))
        .isEqualTo("bdd2dea74dfb69bf2a591b9e8d76772c543468c72f43cabaeb4bceba1f51355a");
  }

  @Test
  void saysWhyAKeyWillNotDo() {
    assertThatThrownBy(() -> SiteKey.read(key(31, "rw-------")))
        .hasMessageContaining("31 bytes, and needs 32");
    assertThatThrownBy(() -> SiteKey.read(key(32, "rw-r--r--")))
        .hasMessageContaining("world-readable");
    assertThatThrownBy(() -> SiteKey.read(folder.resolve("none")))
        .hasMessageContaining("does not exist");
    assertThatThrownBy(() -> SiteKey.read(folder)).hasMessageContaining("regular file");
  }

  private Path key(int length, String permissions) throws IOException {
    Path file = Files.writeString(folder.resolve("key"), "k".repeat(length));
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(permissions));
  }
}
