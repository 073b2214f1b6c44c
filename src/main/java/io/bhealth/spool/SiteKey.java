package io.bhealth.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.model.Internal;
import io.bhealth.model.Words;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Set;

/** The secret that hosts and the poller share: the key file's bytes, exactly as they are. */
public final class SiteKey {
  private static final int MIN_BYTES = 32;
  private static final int MAX_BYTES = 1 << 20;

  private final byte[] bytes;
  private final Hmac hmac;

  private SiteKey(byte[] bytes) {
    this.bytes = bytes;
    this.hmac = new Hmac(bytes);
  }

  /**
   * Loads a key.
   *
   * @throws IOException with a message for the administrator, if the file will not do
   */
  public static SiteKey read(Path file) throws IOException {
    String subject = "the key file " + file;
    try {
      PosixFileAttributes attributes = Files.readAttributes(file, PosixFileAttributes.class);
      if (!attributes.isRegularFile() || attributes.size() > MAX_BYTES) {
        throw new IOException(subject + " must be a regular file of at most 1 MB");
      }
      if (attributes.permissions().contains(PosixFilePermission.OTHERS_READ)) {
        throw new IOException(
            subject + " is world-readable, so any user could forge records: run chmod o-rwx on it");
      }
      byte[] bytes = Files.readAllBytes(file);
      if (bytes.length < MIN_BYTES) {
        throw new IOException(
            subject
                + " has "
                + Words.count(bytes.length, "byte")
                + ", and needs "
                + MIN_BYTES
                + " or more");
      }
      return new SiteKey(bytes);
    } catch (NoSuchFileException e) {
      throw new IOException(subject + " does not exist", e);
    } catch (AccessDeniedException e) {
      throw new IOException(subject + " is not readable by " + System.getProperty("user.name"), e);
    }
  }

  /** Writes a new random key that only its owner can read. It never replaces a file. */
  public static SiteKey create(Path file) throws IOException {
    byte[] random = new byte[MIN_BYTES];
    new SecureRandom().nextBytes(random);
    SiteKey key = ofHex(HexFormat.of().formatHex(random));
    key.write(file);
    return key;
  }

  /** The key with which a login node vouches for its users. It signs no record. */
  @Internal
  public SiteKey forLoginNodes() {
    return ofHex(sign("key for login nodes", new byte[0]));
  }

  /** Writes it to a new file that only its owner can read. */
  @Internal
  public void write(Path file) throws IOException {
    try (FileChannel channel =
        FileChannel.open(
            file,
            Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))) {
      channel.write(ByteBuffer.wrap(bytes));
    }
  }

  private static SiteKey ofHex(String digits) {
    return new SiteKey((digits + "\n").getBytes(UTF_8));
  }

  /** Eight hex digits that tell keys apart, and are safe to show. */
  public String fingerprint() {
    return sign("fingerprint", new byte[0]).substring(0, 8);
  }

  /** Takes as long whatever part of the signature is right. */
  boolean hasSigned(String heading, byte[] body, String signature) {
    return MessageDigest.isEqual(sign(heading, body).getBytes(UTF_8), signature.getBytes(UTF_8));
  }

  /** The HMAC-SHA256, in hex, of a heading line and a body. */
  String sign(String heading, byte[] body) {
    return HexFormat.of().formatHex(hmac.of((heading + "\n").getBytes(UTF_8), body));
  }
}
