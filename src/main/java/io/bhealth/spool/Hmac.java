package io.bhealth.spool;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;

/**
 * HMAC-SHA256 (RFC 2104) over the JDK's SHA-256. {@code javax.crypto.Mac} gives the same bytes, but
 * starts five security providers and opens every jar to do so: a sixth of a hook's whole time.
 */
public final class Hmac {
  private static final int BLOCK_BYTES = 64;
  private static final int INNER_PAD = 0x36;
  private static final int OUTER_PAD = 0x5c;

  private final byte[] key;

  public Hmac(byte[] secret) {
    this.key =
        Arrays.copyOf(secret.length > BLOCK_BYTES ? sha256().digest(secret) : secret, BLOCK_BYTES);
  }

  /** The code of a heading followed by a body. */
  public byte[] of(byte[] heading, byte[] body) {
    MessageDigest inner = keyed(INNER_PAD);
    inner.update(heading);
    return keyed(OUTER_PAD).digest(inner.digest(body));
  }

  private MessageDigest keyed(int pad) {
    byte[] block = new byte[BLOCK_BYTES];
    for (int i = 0; i < BLOCK_BYTES; i++) {
      block[i] = (byte) (key[i] ^ pad);
    }
    MessageDigest digest = sha256();
    digest.update(block);
    return digest;
  }

  static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java has SHA-256", e);
    }
  }
}
